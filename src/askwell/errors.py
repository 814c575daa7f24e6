"""The errors that Askwell raises. A message is one line: the value, the reason and the next step."""

import platform
import sys
from importlib.util import find_spec


class AskwellError(Exception):
    """A problem that the user can fix. The command line prints it without a traceback."""


class InputError(AskwellError):
    """A file, a text or an option cannot be used."""


class ModelError(AskwellError):
    """A model cannot be found, loaded or trained."""


class LibraryError(AskwellError):
    """A library file is missing, empty or damaged, or was built with another model."""


class MissingExtraError(AskwellError):
    """An optional dependency is not installed."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Stop with the install line unless all of `modules`, which come with `extra`, are installed."""
    if missing := [module for module in modules if find_spec(module) is None]:
        if "torch" in missing and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
            raise MissingExtraError(
                f"{purpose} needs PyTorch, which has no release for Intel Macs. "
                "Use another machine, or on an Apple processor a Python that is built for it."
            )
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra. In Askwell's folder, run: pip install \".[{extra}]\" "
            f'(if you installed a wheel or a git URL: {sys.executable} -m pip install "askwell[{extra}]")'
        )

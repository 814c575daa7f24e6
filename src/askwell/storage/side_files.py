"""Where the files beside a library lie: its journal, its urgent-help rules and its calibration plot."""

from functools import cache
from pathlib import Path

from askwell.notices import log_notice

STAGED_SUFFIX = ".staged"


def side_file(library_path: Path, suffix: str) -> Path:
    """The library's file with this suffix. A symlink or a staged copy shares that of the library itself."""
    own = Path(f"{library_path}{suffix}")
    if library_path.suffix == STAGED_SUFFIX and not own.exists():
        return side_file(library_path.with_suffix(""), suffix)
    if not library_path.is_symlink():
        return own
    shared = Path(f"{library_path.resolve()}{suffix}")
    if not own.exists():
        return shared
    # Earlier versions wrote beside the link. It stays there, since the link may later point elsewhere.
    if shared.exists() and not shared.samefile(own):
        _warn_once(own, shared)
    return own


@cache
def _warn_once(used: Path, ignored: Path) -> None:
    log_notice(f"{used} is used, and {ignored} is ignored. Move away the one that you do not want.")

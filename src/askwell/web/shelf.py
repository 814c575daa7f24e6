"""The models that a service offers by name."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from askwell.errors import InputError
from askwell.web.refusals import Refusal

Model = TypeVar("Model")


class Shelf(Generic[Model]):
    """The models that the owner named at the start. A request picks among them, and can load no other."""

    def __init__(self, choices: Sequence[str], default: str, load: Callable[[str], Model]) -> None:
        self.sources = dict(map(name_and_source, choices or [default]))
        if len(self.sources) < len(choices):
            raise InputError(f"Two of {', '.join(choices)} have the same name. Name them, as in NAME=FOLDER.")
        self._load, self._loading = load, threading.Lock()
        # A mistake in a choice shows at the start. The default takes no memory until it is used.
        self._models = {name: load(source) for name, source in self.sources.items() if choices}

    def pick(self, asked: str | None) -> tuple[str, Model, list[str]]:
        """The model's name, the model, and a warning if it is not the one that was asked for."""
        name = asked if asked and asked in self.sources else next(iter(self.sources))
        other = bool(asked) and asked != name
        # Clients insist on some name. Where there is one model, no name can mean another.
        if other and len(self.sources) > 1:
            message = f"model: No model has that name. Choose from: {', '.join(self.sources)}."
            raise Refusal(404, "model_not_found", message, param="model")
        with self._loading:
            if name not in self._models:
                self._models[name] = self._load(self.sources[name])
        return name, self._models[name], [f"The only model here is {name}, so it was used."] * other


def name_and_source(choice: str) -> tuple[str, str]:
    name, equals, source = choice.partition("=")
    if equals and "@" not in name and not Path(choice).exists():
        return name, source
    # Where a folder lies is no business of a client's.
    return Path(choice).resolve().name if Path(choice).exists() else choice, choice

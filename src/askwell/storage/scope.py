"""Which entries a question may be answered from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError
from askwell.records import Entry
from askwell.storage.search import Search

_MOST_LISTED = 12


@dataclass(frozen=True)
class Scope:
    where: Mapping[str, str] = field(default_factory=dict)
    skip: Callable[[Entry], bool] | None = None

    def best(self, search: Search, scores: NDArray[np.float32], count: int) -> list[tuple[int, Entry]]:
        """The places and entries of the `count` highest scores within the scope."""
        allowed = np.ones(len(scores), dtype=bool)
        for key, value in self.where.items():
            allowed &= _labelled(search, key, value)
        found: list[tuple[int, Entry]] = []
        while len(found) < count and len(places := np.flatnonzero(allowed)):
            # Sorting only the best keeps a large library quick. With `skip`, several rounds may be needed.
            if len(places) > (batch := max(count, int((~allowed).sum()) if self.skip else 0)):
                places = places[scores[places] >= np.partition(scores[places], -batch)[-batch]]
            allowed[places] = False
            for place in places[np.argsort(-scores[places], kind="stable")].tolist():
                entry = search.entry(place)
                if not (self.skip and self.skip(entry)):
                    found.append((place, entry))
                if len(found) == count:
                    break
        return found


def _labelled(search: Search, key: str, value: str) -> NDArray[np.bool_]:
    """A filter that nothing passes is more likely a slip than a wish for no answers."""
    if (found := search.labelled(key, value)).any():
        return found
    labels = list(search.labels())
    values = {text for own in labels for name, text in own.items() if name.casefold() == key.casefold()}
    known = sorted(values or {name for own in labels for name in own})
    listed = ", ".join(known[:_MOST_LISTED]) + (", …" if len(known) > _MOST_LISTED else "")
    raise InputError(
        f"No entry has {key}={value}. Use one of these {'values' if values else 'keys'}: {listed}"
    )

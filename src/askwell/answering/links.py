"""The questions that editors have linked to an entry, or marked as having no answer."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from askwell.answering.tuning import Tuning
from askwell.models import Models
from askwell.records import Entry
from askwell.snapshot import Snapshot
from askwell.text.words import WORD, fold

_REMEMBERED = 20_000
_WORD_OR_SIGN = re.compile(rf"{WORD.pattern}|[<>≤≥+%]|(?<!\w)\.(?=\d)|(?<=\d)[/⁄](?=\d)")
# An entry's opening lies about this near to a question that it answers, as a share of a wording's cosine.
_OPENING_SHARE = 0.8


class Links:
    """The very same words follow the editor's decision. For others, it is one more wording of an entry."""

    def __init__(self, tuning: Tuning, snapshot: Snapshot) -> None:
        search, self._models = snapshot.search, snapshot.models
        ids = {id for id in tuning.links.values() if id is not None}
        self._places = {id: place for id in ids if (place := search.place_of(id)) is not None}
        self._links = {
            wording: id
            for wording, id in tuning.links.items()
            if id is None
            or (id in self._places and search.is_link_target(self._places[id], tuning.linked_as[wording]))
        }
        self._decided = {wording_key(wording): id for wording, id in self._links.items()}

    def entry_for(self, message: str) -> int | None:
        """The place of the entry that this very message is linked to."""
        id = self._decided.get(wording_key(message))
        return None if id is None else self._places[id]

    def has_no_answer(self, message: str) -> bool:
        return self._decided.get(wording_key(message), "") is None

    def with_wordings(self, entry: Entry) -> Entry:
        linked = [wording for wording, id in self._links.items() if id == entry.id]
        return replace(entry, wordings=(*entry.wordings, *linked))

    def raise_cosines(
        self, query: NDArray[np.float32], opening: NDArray[np.float32], title: NDArray[np.float32]
    ) -> None:
        """Let each linked entry lie as near to the query as its linked wordings do."""
        for wording, id in self._links.items():
            if id is not None:
                place, cosine = self._places[id], _vector(self._models, wording) @ query
                title[place] = max(title[place], cosine)
                opening[place] = max(opening[place], _OPENING_SHARE * cosine)


def wording_key(text: str) -> str:
    """Case, spacing and punctuation make no difference to it. "> 140" and "< 140" differ."""
    return " ".join(_WORD_OR_SIGN.findall(fold(text)))


@lru_cache(maxsize=_REMEMBERED)
def _vector(models: Models, wording: str) -> NDArray[np.float32]:
    return models.embed_message(wording)

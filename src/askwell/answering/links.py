"""The questions that editors have linked to an entry, or marked as having no answer."""

import re
from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from askwell.answering.tuning import Tuning
from askwell.language.differences import Difference, DifferenceKind, differences
from askwell.language.patients import Patient
from askwell.language.statements import Statement, read_title
from askwell.models import Models
from askwell.snapshot import Snapshot
from askwell.text.words import WORD, fold

_REMEMBERED = 20_000
_WORD_OR_SIGN = re.compile(rf"{WORD.pattern}|[<>≤≥+%]|(?<!\w)\.(?=\d)|(?<=\d)[/⁄](?=\d)")
# An entry's opening lies about this near to a question that it answers, as a share of a wording's cosine.
_OPENING_SHARE = 0.8
# Wordings with a lower cosine, and messages with more characters, are too unlike to be worth comparing.
_NEAR, _LONGEST_LIFTED = 0.5, 2000
# Stop words, which `differences` passes over.
_QUANTIFIERS = {"all", "both"}
_KINDS: tuple[DifferenceKind, ...] = (
    "name",
    "term",
    "patient",
    "opposite",
    "role",
    "denial",
    "amount",
    "topic",
    "word",
)


class Links:
    """The editors' decisions that are in force.

    The very same words follow the decision. A link lifts another message only if the two do not differ, and
    is then one more wording of its entry.
    """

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

    def lift(
        self,
        asked: Statement,
        vector: NDArray[np.float32],
        opening: NDArray[np.float32],
        title: NDArray[np.float32],
    ) -> dict[int, list[str]]:
        """Raise the cosines of linked entries to those of their wordings, and give these by place."""
        lifted = defaultdict(list)
        for wording, id in self._links.items():
            if id is None or (cosine := _vector(self._models, wording) @ vector) < _NEAR:
                continue
            place = self._places[id]
            if not _differ(read_title(wording, asked.vocabulary), asked):
                lifted[place].append(wording)
                title[place] = max(title[place], cosine)
                opening[place] = max(opening[place], _OPENING_SHARE * cosine)
        return lifted


def _differ(wording: Statement, asked: Statement) -> bool:
    """Whether either says something that the other does not."""
    if len(asked.written) > _LONGEST_LIFTED:
        return True
    if wording.names_someone_else != asked.names_someone_else or (wording.stems ^ asked.stems) & _QUANTIFIERS:
        return True
    sides = [(wording, asked), (asked, wording)]
    return any(_matters(found) for one, other in sides for found in differences(one, other, _KINDS))


def _matters(difference: Difference) -> bool:
    if isinstance(patient := difference.part, Patient):
        return patient.is_stated_or_child
    return difference.group != "capitalised"


def wording_key(text: str) -> str:
    """Case, spacing and punctuation make no difference to it. "> 140" and "< 140" differ."""
    return " ".join(_WORD_OR_SIGN.findall(fold(text)))


@lru_cache(maxsize=_REMEMBERED)
def _vector(models: Models, wording: str) -> NDArray[np.float32]:
    return models.embed_message(wording)

"""Entities and words in one space: sentence vectors, the entities of a text, and candidates for a mention."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askwell.embeddings.names import Entity, NameIndex
from askwell.embeddings.protocol import NO_KNOWN_WORD, Embedding, Vectors, counted, stack, unit_length
from askwell.embeddings.words import load_word_vectors
from askwell.embeddings.zeros import report_zeros
from askwell.errors import InputError, ModelError
from askwell.notices import Notify, log_notice
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.manifest import read_manifest
from askwell.text.definitions import find_definitions

# The weights of spelling similarity, the mention's cosine, the context's cosine and popularity. Tuned on the
# development set of NCBI Disease, by `python -m benchmarks.entity_linking --tune`.
WEIGHTS = (1.0, 0.5, 0.25, 0.1)

_SHORT_FORM = re.compile(r"[\w&/-]+")
_PIECE = re.compile(r"\w+")


@dataclass(frozen=True)
class EntityCandidate:
    id: str
    name: str
    score: float
    """Higher is better. It is not a probability."""


@dataclass(frozen=True)
class EntityMention:
    start: int
    end: int
    text: str
    id: str
    name: str


class EntityEmbedding(Embedding):
    """Entities and words in one vector space, for encoding texts and for entity linking.

    Args:
        folder: A model that `train_entities` wrote.
        notify: Called whenever `encode` gives zero vectors.

    Raises:
        ModelError: The folder holds no entity model, or is damaged.

    Example:
        >>> model = askwell.EntityEmbedding("entities")
        >>> names = [entity.name for entity in model.entities]
    """

    def __init__(self, folder: str | Path, *, notify: Notify = log_notice) -> None:
        folder = Path(folder)
        self._source, self._notify = str(folder), notify
        read_manifest(folder, "entity")
        self._words = load_word_vectors(folder)
        self.dimension = self._words.dimension
        files = [folder / "entities.json", folder / "entities.npy"]
        try:
            self.entities = tuple(
                Entity(found["id"], found["name"], found["names"], tuple(found["cuis"]))
                for found in json.loads(files[0].read_text(encoding="utf-8"))
            )
            self._vectors: Vectors = np.load(files[1]).reshape(len(self.entities), self.dimension)
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"The entities in {folder} are damaged. Restore or train them again.") from error
        self.fingerprint = fingerprint(files, self._words.fingerprint)
        self._names = NameIndex(self.entities)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Encode each text as the mean of the vectors of its words and of the entities that it names.

        Args:
            texts: The texts to encode.

        Returns:
            A float32 array shaped (texts, dimension). A text with no known word or entity gets zeros.

        Example:
            >>> askwell.EntityEmbedding("entities").encode(["What causes gout?"]).shape
            (1, 100)
        """
        tokens = (self._token_vectors(text) for text in texts)
        vectors = stack([rows.sum(axis=0) / max(len(rows), 1) for rows in tokens], self.dimension)
        return report_zeros(vectors, self._source, self._notify)

    def notices(self, texts: Sequence[str]) -> dict[str, int]:
        """Count the texts that would get a zero vector.

        Args:
            texts: The texts to check.

        Returns:
            The count under its description, or an empty dict if there are none.

        Example:
            >>> askwell.EntityEmbedding("entities").notices(["gout", "zzz"])
            {'texts with no known word, given a zero vector': 1}
        """
        wordless = (text for text in texts if not len(self._word_vectors(text)))
        return counted({NO_KNOWN_WORD: sum(not self._find(text) for text in wordless)})

    def find(self, text: str) -> list[EntityMention]:
        """Find the entities that a text names, or abbreviates after defining the abbreviation.

        Args:
            text: The text to search. It also serves as context for a name that several entities share.

        Returns:
            The mentions from left to right, each with its character offsets and its entity's id and name.

        Example:
            >>> mentions = askwell.EntityEmbedding("entities").find("Is gout inherited?")
            >>> [(mention.text, mention.start, mention.end) for mention in mentions]
            [('gout', 3, 7)]
        """
        return [
            EntityMention(start, end, text[start:end], self.entities[place].id, self.entities[place].name)
            for start, end, place in self._find(text)
        ]

    def rank(self, mention: str, *, context: str = "", top: int = 5) -> list[EntityCandidate]:
        """Rank the entities that a mention may refer to, by spelling, meaning, context and popularity.

        Args:
            mention: The name as it was written, misspelt or not.
            context: The text around the mention. Abbreviations that it defines are spelt out.
            top: The most candidates to return.

        Returns:
            The candidates, best first. There are none for a mention that has no known word and shares no
            character trigram with any name.

        Raises:
            InputError: `top` is less than 1.

        Example:
            >>> askwell.EntityEmbedding("entities").rank("glaucomma", top=3)[0].name
            'Glaucoma'
        """
        if top < 1:
            raise InputError(f"top is {top}. Give a whole number from 1.")
        evidence = self._evidence(mention, context)
        if not evidence[:2].any():
            return []
        scores = np.array(WEIGHTS) @ evidence
        return [
            EntityCandidate(self.entities[place].id, self.entities[place].name, float(scores[place]))
            for place in np.argsort(-scores, kind="stable")[:top]
        ]

    def _evidence(self, mention: str, context: str) -> NDArray[np.float64]:
        """One row for each of `WEIGHTS`, one column an entity."""
        spelt_out = spell_out(mention, find_definitions(context))
        meanings = [self._directions @ self._direction(text) for text in (spelt_out, context)]
        return np.stack([self._names.similar(spelt_out), *meanings, self._popularity(spelt_out)])

    def _find(self, text: str) -> list[tuple[int, int, int]]:
        """The start, the end and the entity of each mention."""
        definitions = find_definitions(text)
        names = {span: text[span[0] : span[1]] for span in self._names.spans(text)}
        for short, long in definitions.items():
            for found in re.finditer(rf"(?<!\w){re.escape(short)}(?!\w)", text):
                # The text's own definition overrules a known abbreviation.
                names.pop(found.span(), None)
                ending = [long[start:] for start, end in self._names.spans(long) if end == len(long)]
                if ending and not any(start < found.end() and found.start() < end for start, end in names):
                    names[found.span()] = ending[0]
        meanings = {name: list(self._names.exact(name)) for name in names.values()}
        if any(len(places) > 1 for places in meanings.values()):
            context = self._direction(text)
            for name, places in meanings.items():
                scores = WEIGHTS[2] * self._directions[places] @ context
                scores += WEIGHTS[3] * self._popularity(name)[places]
                meanings[name] = [places[scores.argmax()]]
        return [(start, end, meanings[name][0]) for (start, end), name in sorted(names.items())]

    def _token_vectors(self, text: str) -> Vectors:
        return np.vstack([self._word_vectors(text), self._vectors[[place for *_, place in self._find(text)]]])

    def _word_vectors(self, text: str) -> Vectors:
        table, rows = self._words.table, self._words.rows
        return table.vectors[[rows[word] for word in self._words.tokenize(text) if word in rows]]

    def _direction(self, text: str) -> Vectors:
        return unit_length((self._word_vectors(text) - self._word_centre).sum(axis=0))

    def _popularity(self, name: str) -> NDArray[np.float64]:
        """How common each entity is, from 0 to 1, plus its share of the uses of exactly this name."""
        popularity, uses = self._commonness.copy(), self._names.exact(name)
        for place, count in uses.items():
            popularity[place] += count / uses.total()
        return popularity

    @cached_property
    def _commonness(self) -> NDArray[np.float64]:
        counts = np.log1p([sum(entity.names.values()) for entity in self.entities])
        return np.asarray(counts / counts.max())

    @cached_property
    def _word_centre(self) -> Vectors:
        """The mean word vector. It is subtracted, since this common component makes all cosines alike."""
        table = self._words.table
        return np.asarray(np.average(table.vectors, axis=0, weights=table.counts), dtype=np.float32)

    @cached_property
    def _directions(self) -> Vectors:
        return unit_length(self._vectors - self._vectors.mean(axis=0))


def spell_out(mention: str, definitions: dict[str, str]) -> str:
    """`mention` with the long form in place of each short form that it does not spell out itself."""

    def replace(found: re.Match[str]) -> str:
        if found[0] not in definitions:
            return found[0] if found.re is _PIECE else _PIECE.sub(replace, found[0])
        return "" if definitions[found[0]].lower() in mention.lower() else definitions[found[0]]

    return _SHORT_FORM.sub(replace, mention)

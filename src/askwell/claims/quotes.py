"""Finding the sentences of a library that bear on a claim."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from askwell.claims.drafts import points_back
from askwell.language.numerals import write_in_digits
from askwell.language.opposites import only_meaning
from askwell.language.statements import Statement
from askwell.language.vocabulary import Vocabulary
from askwell.records import Entry
from askwell.snapshot import Snapshot
from askwell.storage.scope import Scope
from askwell.text.sentences import sentence_spans
from askwell.text.terms import search_terms
from askwell.text.words import fold, spell_out_denials, stem

Skip = Callable[[Entry], bool]

_ENTRIES_BY_BOTH, _ENTRIES_BY_WORDS = 12, 8
_ENTRY_WEIGHT = 0.3
_COMPARED = 22
_LONGEST_PIECE = 90
_MOST_PIECES = 4
_WORTH_ADDING, _COST_OF_MORE, _TITLE_DISCOUNT = 0.15, 0.08, 0.05
# A word that the library lacks is more often a rewording than the key to the claim.
_HEAVIEST = 0.7
# In a very small library, the words that matter are in every entry.
_LIGHTEST = 0.2
_NUMBER_WEIGHT = 0.1
# At the start of a line or, as MedQuAD has them, in the middle of one.
_BULLET = re.compile(r"(?:^|(?<=\s))[-*•]\s+|^\d{1,2}[.)]\s+")
_WORD = re.compile(r"\S{1,40}")


@dataclass(frozen=True)
class Quote:
    entry: Entry
    start: int
    end: int
    sentence: str
    """What is read: `entry.text[start:end]` without the list items that the claim is not about."""
    coverage: float
    """The share of the claim's terms, weighed by rarity, that it or its entry's names have."""
    cosine: float = 0.0

    @property
    def premise(self) -> str:
        return premise(self.entry.title, self.sentence)

    @property
    def relevance(self) -> float:
        return (self.coverage + self.cosine) / 2


@dataclass(frozen=True)
class _Piece:
    start: int
    end: int
    terms: frozenset[str]
    opening: int | None
    """For an item of a list, the place of the piece that opens the list."""


def premise(title: str, sentence: str) -> str:
    """A sentence as the entailment model reads it: after the title that says what it is about."""
    return f"{title}{'' if title.endswith(('?', '.')) else '.'} {sentence}"


def find_quotes(claim: str, snapshot: Snapshot, skip: Skip | None = None) -> list[Quote]:
    """The most relevant sentences, best first."""
    search, models, vocabulary = snapshot.search, snapshot.models, snapshot.vocabulary
    terms = search_terms(spell_out_denials(fold(claim)))
    weights = {
        _usual_stem(term, vocabulary): min(max(search.rarity(term), _LIGHTEST), _HEAVIEST) for term in terms
    }
    # A sentence with another number or unit is just as relevant.
    amounts = [term for term in weights if write_in_digits(term)[0].isdigit()]
    stated = Statement(claim, vocabulary)
    amounts += _terms(
        " ".join(stated.text[amount.start : amount.end] for amount in stated.amounts), vocabulary
    )
    weights |= dict.fromkeys(filter(weights.__contains__, amounts), _NUMBER_WEIGHT)
    total = sum(weights.values()) or 1
    weights = {term: weight / total for term, weight in weights.items()}
    vector = models.embed([claim], "query")[0]
    (opening, title), words = (
        search.by_vector(vector),
        search.by_words(list(dict.fromkeys([*terms, *weights]))),
    )
    # Vectors stand for an entry's opening alone, so what lies deep in one is found only by its words.
    entries: dict[int, Entry] = {}
    for scores, count in ((opening + title + words, _ENTRIES_BY_BOTH), (words, _ENTRIES_BY_WORDS)):
        entries.update(Scope(skip=skip).best(search, scores, count))
    promising = [
        (quote.coverage + _ENTRY_WEIGHT * float(opening[place] + title[place]), quote)
        for place, entry in entries.items()
        for quote in _quotes(entry, weights, vocabulary)
    ]
    promising.sort(key=lambda item: -item[0])
    quotes = list({quote.premise: quote for _, quote in promising}.values())[:_COMPARED]
    if not quotes:
        return []
    cosines = np.einsum("ij,j->i", models.embed([quote.premise for quote in quotes], "document"), vector)
    compared = [replace(quote, cosine=cosine) for quote, cosine in zip(quotes, cosines.tolist(), strict=True)]
    return sorted(compared, key=lambda quote: -quote.relevance)


def _quotes(entry: Entry, weights: Mapping[str, float], vocabulary: Vocabulary) -> Iterator[Quote]:
    named = weights.keys() & _terms(" . ".join([entry.title, *entry.wordings, *entry.synonyms]), vocabulary)
    pieces = _pieces(entry.text, weights, vocabulary)

    def share(terms: frozenset[str] | set[str]) -> float:
        return sum(weight for term, weight in weights.items() if term in terms)

    def quote(places: set[int]) -> Quote:
        chosen = [pieces[place] for place in sorted(places)]
        terms = frozenset().union(*(piece.terms for piece in chosen))
        sentence = " ".join(" ".join(entry.text[piece.start : piece.end] for piece in chosen).split())
        # Terms that are only in the title count for less, and terms turn up by chance in a long quote.
        coverage = share(terms | named) - _TITLE_DISCOUNT * share(named - terms)
        return Quote(
            entry, chosen[0].start, chosen[-1].end, sentence, coverage - _COST_OF_MORE * (len(chosen) > 1)
        )

    for place, piece in enumerate(pieces):
        if not (piece.terms or share(named) > 0.5) or entry.text[piece.end - 1] == "?":
            continue
        places = {place} if piece.opening is None else {piece.opening, place}
        found = named.union(*(pieces[chosen].terms for chosen in places))
        if piece.opening is not None:
            for other, item in enumerate(pieces):
                if item.opening == piece.opening and item.terms - found and len(places) < _MOST_PIECES:
                    places.add(other)
                    found |= item.terms
        yield quote(places)
        if place and piece.opening is None:
            gain = share(pieces[place - 1].terms - found)
            leans = points_back(entry.text[piece.start : piece.end])
            adds = share(piece.terms - pieces[place - 1].terms - named) >= _WORTH_ADDING
            if (
                adds
                and gain >= (0.01 if leans else _WORTH_ADDING)
                and entry.text[pieces[place - 1].end - 1] != "?"
            ):
                yield quote({place - 1, place})


def _terms(text: str, vocabulary: Vocabulary) -> list[str]:
    return [_usual_stem(term, vocabulary) for term in search_terms(spell_out_denials(fold(text)))]


def _usual_stem(root: str, vocabulary: Vocabulary) -> str:
    """One stem for all the words of a meaning, so that "renal" finds "kidney" and "Prozac" "fluoxetine"."""
    usual = vocabulary.usual_word(root) or only_meaning(root)
    return stem([usual])[0] if usual and " " not in usual else root


def _pieces(text: str, weights: Mapping[str, float], vocabulary: Vocabulary) -> list[_Piece]:
    pieces: list[_Piece] = []
    opening = None
    for start, end, is_item in _spans(text):
        if is_item and opening is None and pieces:
            opening = len(pieces) - 1
        elif not is_item:
            opening = None
        pieces.append(
            _Piece(start, end, frozenset(weights.keys() & _terms(text[start:end], vocabulary)), opening)
        )
    return pieces


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Sentences and list items, and which are items. Very long ones are cut into overlapping parts."""
    for start, end in sentence_spans(text):
        bullets = list(_BULLET.finditer(text[start:end]))
        if len(bullets) == 1 and bullets[0].start() and ":" not in text[start : start + bullets[0].start()]:
            bullets = []  # a dash
        starts = [start, *(start + bullet.end() for bullet in bullets)]
        ends = [*(start + bullet.start() for bullet in bullets), end]
        for place, (left, right) in enumerate(zip(starts, ends, strict=True)):
            words = list(_WORD.finditer(text, left, right))
            for first in range(
                0, max(len(words) - _LONGEST_PIECE // 2, min(len(words), 1)), _LONGEST_PIECE // 2
            ):
                part = words[first : first + _LONGEST_PIECE]
                yield part[0].start(), part[-1].end(), place > 0

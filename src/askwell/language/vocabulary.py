"""The names of medicines, procedures, conditions and the like, with an owner's additions."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any

from askwell.language.numerals import write_in_digits
from askwell.language.spelling import is_everyday
from askwell.language.wordlists import WORDS_FOLDER, any_of, word_file
from askwell.records import SynonymSet
from askwell.text.terms import search_terms
from askwell.text.words import STOP_WORDS, WORD, fold, spell_out_denials, stem

_NAMES = word_file("names")
_MEDICINE_ENDINGS = tuple(_NAMES["medicine_endings"].split())
_PRODUCT_SUFFIX = re.compile(rf"[ -]({any_of(_NAMES['product_suffixes'])})(?![\w'’])", re.IGNORECASE)
SUBJECT_KINDS = frozenset({"medicine", "procedure", "condition", "term"})
"""The kinds of name that an entry can be about, and that no other name can stand in for."""
MEDICAL_KINDS = SUBJECT_KINDS | {"symptom"}
_SHORTEST_MEDICINE, _MOST_BRANDS = 7, 3
_BREAK = re.compile(r"[:;?!\n]|(?<!\b\w)\. ")
_PLURAL = re.compile(r"ies$")


@dataclass(frozen=True)
class Concept:
    """One thing, under all its names."""

    name: str
    kind: str
    """A kind from names.toml; "label", as "type 2" is; "term" or "synonym" for an owner's name of no kind."""
    wordings: tuple[str, ...] = field(default=(), compare=False)
    hints: tuple[str, ...] = field(default=(), compare=False)
    broader: frozenset[str] = field(default=frozenset(), compare=False)
    """The names of all that it is a kind or a part of, however remotely."""

    narrower: list["Concept"] = field(default_factory=list, compare=False, repr=False)
    """All that is a kind or a part of it."""
    roots: frozenset[str] = field(default=frozenset(), compare=False)
    """The broadest of `broader`, such as "surgery"."""

    @property
    def is_class(self) -> bool:
        """Whether it is a class of medicines, such as antibiotics."""
        return self.kind == "medicine" and len(self.narrower) > _MOST_BRANDS

    @property
    def family(self) -> str:
        """Two concepts of one family are alternatives: "type 1" and "type 2", or two medicines."""
        return self.name.split()[0] if self.kind == "label" else self.kind

    def is_related(self, other: "Concept") -> bool:
        """Whether the two are the same, or one is a kind of the other."""
        return self == other or self.name in other.broader or other.name in self.broader

    def is_among(self, terms: frozenset[str]) -> bool:
        """Whether a text with these search terms has it, a hint of it, or a kind of it."""
        if self.kind == "label":
            return terms.issuperset(search_terms(self.name))
        wordings = (stems for own in (self, *self.narrower) for stems in own.wording_stems)
        return any(terms.issuperset(stems - {"a"}) for stems in chain(wordings, self.hint_stems))

    @cached_property
    def wording_stems(self) -> list[frozenset[str]]:
        """The stems of each wording, without its articles and other stop words."""
        words = (_plain_words(wording.removeprefix("a ")) for wording in self.wordings)
        return [frozenset(stem([word for word in own if word not in STOP_WORDS] or own)) for own in words]

    @cached_property
    def hint_stems(self) -> list[frozenset[str]]:
        return [frozenset(stem(_plain_words(spell_out_denials(hint)))) for hint in self.hints]


class Vocabulary:
    """Get one from `load_vocabulary`."""

    def __init__(self, synonyms: Iterable[SynonymSet]) -> None:
        self._concepts = {concept.name: concept for concept in _built_in_concepts()}
        # A trie of words. The key "" holds the name of the concept that ends there.
        self._trie: dict[str, Any] = {}
        for concept in self._concepts.values():
            self._insert(concept.name, concept.wordings)
        for synonym_set in synonyms:
            self._add(synonym_set)
        for concept in self._concepts.values():
            for name in concept.broader:
                self._concepts[name].narrower.append(concept)

    def find(self, text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int, Concept]]:
        """The first and last word of each name, given the words' `spans`. The longest name wins."""
        words = [fold(text[start:end]).removesuffix("'s") for start, end in spans]
        # A name does not run on past the end of a heading or a sentence.
        breaks = {
            place
            for place, (one, two) in enumerate(pairwise(spans), 1)
            if _BREAK.search(text, one[1], two[0])
        }
        first = 0
        while first < len(words):
            last, concept = self._longest(words, first, breaks)
            if (
                concept
                and concept.kind == "medicine"
                and (suffix := _PRODUCT_SUFFIX.match(text, spans[last][1]))
            ):
                name = f"{' '.join(words[first : last + 1])} {fold(suffix[1])}"
                last, concept = last + 1, Concept(name, "medicine", (name,))
            if concept and concept.kind != "ordinary":
                yield first, last, concept
            first = last + 1

    def is_name(self, word: str) -> bool:
        """Whether this folded word alone is the name of something medical."""
        concept = self._longest([word], 0)[1]
        return concept is not None and concept.kind != "activity"

    def generic_names(self, brand: Concept) -> list[str]:
        """For a brand that has a row of its own, as Ozempic has, the medicine that it is a brand of."""
        parents = (self._concepts[name] for name in sorted(brand.broader) if brand.kind == "medicine")
        return [
            p.name
            for p in parents
            if p.name.isalpha() and p.name not in brand.name and not p.is_class and not is_everyday(p.name)
        ]

    def usual_word(self, root: str) -> str | None:
        """The first one-word name of the concept that has a one-word name with this stem."""
        return self._usual_words.get(root)

    def knows(self, word: str) -> bool:
        """Whether this folded word is part of any name."""
        return any(form in self.words_starting(word[0]) for form in _singular_forms(word))

    def words_starting(self, letter: str) -> dict[str, int]:
        """The words of the names that start with `letter`, each with a count of 1."""
        return self._words.get(letter, {})

    @cached_property
    def _words(self) -> dict[str, dict[str, int]]:
        words: dict[str, dict[str, int]] = defaultdict(dict)
        for word in _plain_words(
            " ".join(w for concept in self._concepts.values() for w in concept.wordings)
        ):
            words[word[0]][word] = 1
        return words

    @cached_property
    def _usual_words(self) -> dict[str, str]:
        usual = {}
        for concept in self._concepts.values():
            if words := [wording for wording in concept.wordings if wording.isalpha()]:
                usual.update(dict.fromkeys(stem(words), words[0]))
        return usual

    def _longest(
        self, words: Sequence[str], first: int, breaks: Container[int] = ()
    ) -> tuple[int, Concept | None]:
        best = first, _medicine_by_ending(words[first])
        nodes = [self._trie]
        for last in range(first, len(words)):
            nodes = [node[form] for node in nodes for form in _singular_forms(words[last]) if form in node]
            if not nodes or (last > first and last in breaks):
                break
            if name := next((node[""] for node in nodes if "" in node), None):
                best = last, self._concepts[name]
        return best

    def _insert(self, name: str, wordings: Iterable[str]) -> None:
        for wording in wordings:
            node = self._trie
            for word in _plain_words(wording):
                node = node.setdefault(word, {})
            node[""] = name

    def _add(self, synonym_set: SynonymSet) -> None:
        """An owner's wordings join the first of them that is known, or else make a new concept."""
        written = [fold(name) for name in synonym_set.names]
        wordings = tuple(dict.fromkeys([*written, *map(write_in_digits, written)]))
        spelt = [_plain_words(wording) for wording in wordings]
        found = ((self._longest(words, 0), len(words)) for words in spelt)
        known = next((concept for (last, concept), count in found if concept and last + 1 == count), None)
        has_term = not all(is_everyday(word) for words in spelt for word in words)
        concept = known or Concept(wordings[0], synonym_set.kind or ("term" if has_term else "synonym"))
        self._concepts[concept.name] = replace(concept, wordings=(*concept.wordings, *wordings))
        self._insert(concept.name, wordings)


@lru_cache(maxsize=4)
def load_vocabulary(synonyms: tuple[SynonymSet, ...] = ()) -> Vocabulary:
    """The built-in names, with an owner's synonyms."""
    return Vocabulary(synonyms)


def _built_in_concepts() -> list[Concept]:
    rows: dict[str, tuple[str, list[str], list[str], list[str]]] = {}
    for table, kind in _NAMES["tables"].items():
        for line in (WORDS_FOLDER / f"{table}.tsv").read_text(encoding="utf-8").splitlines()[1:]:
            name, *cells = f"{line}\t\t\t".split("\t")[:4]
            also, parents, hints = (cell.split("|") if cell else [] for cell in cells)
            rows[name] = kind, also, parents, hints

    @cache
    def broader(name: str) -> frozenset[str]:
        return frozenset(rows[name][2]).union(*map(broader, rows[name][2]))

    return [
        Concept(
            name,
            kind,
            (name, *also),
            tuple(hints),
            broader(name),
            roots=frozenset(n for n in broader(name) if not rows[n][2]),
        )
        for name, (kind, also, _, hints) in rows.items()
    ] + [Concept(phrase, "ordinary", (phrase,)) for phrase in _NAMES["ordinary"]]


def _plain_words(folded: str) -> list[str]:
    if folded.replace(" ", "").isalpha():  # as most are, and there are thousands to read at the start
        return folded.split()
    return [word.removesuffix("'s") for word in WORD.findall(folded)]


def _singular_forms(word: str) -> tuple[str, ...]:
    """The word, and what it may be the plural of. Stems would make "operate" an operation."""
    if len(word) < 4 or not word.endswith("s"):
        return (word,)
    if word.endswith(("shes", "ches", "sses", "xes")):
        return word, word[:-1], word[:-2]
    return word, word[:-1], _PLURAL.sub("y", word)


def _medicine_by_ending(word: str) -> Concept | None:
    if len(word) >= _SHORTEST_MEDICINE and word.endswith(_MEDICINE_ENDINGS) and not is_everyday(word):
        return Concept(word, "medicine", (word,))
    return None

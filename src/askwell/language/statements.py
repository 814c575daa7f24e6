"""What a text says. Each part is worked out once, when it is first needed."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from askwell.language.amounts import Amount, find_amounts
from askwell.language.labels import find_labels, join_numbered
from askwell.language.numerals import write_in_digits
from askwell.language.opposites import find_meanings
from askwell.language.patients import SOMEONE_ELSE, Patient, find_patients, stated_ages
from askwell.language.topics import asked_topics
from askwell.language.vocabulary import Concept, Vocabulary, load_vocabulary
from askwell.language.wordlists import word_file, word_set
from askwell.text.words import STOP_WORDS, WORD, fold, spell_out_denials, stem

_CLAUSE_END = re.compile(
    r",(?! (?:such as|including|like|n?or)\b)|[;:?!]|\.(?!\d)|\s-\s|"
    r"\b(?:but|while|whereas|although|though|because|unless|if)\b"
)
_DENYING_OPENING = re.compile(
    r"\b(?P<denial>(?<!if )(?<!\bor )not|never|avoid)"
    r"(?: (?:to|do|take|use|give|eat|drink|share|it|with|any|all|of|these|the|following))* ?:"
)
_DENIALS, _IDIOM = word_set("denials", "denials"), re.compile(word_file("denials")["idioms"])
_FILLERS = STOP_WORDS | {"a", "i", "may", "might", "must", "per", "able", "no", "not", "than", "also"}
_RULING_OUT = re.compile(word_file("denials")["ruling_out"] + "$")
_OR = re.compile(r",? n?or (?:an? |any )?")
_LIST_GAP = re.compile(r" ?[,/()] ?|,? (?:and|or|and/or|such as|vs\.?|versus) (?:an? |the |my |your )?")
_YES_OR_NO = re.compile(r"(?:can|could|should|may|must|do|does|is|are|will)\b")
_SCOPE, _LONGEST_LIST, _LONGEST_ITEMS, _LOOK_BACK = 3, 100, 8, 30
_LONGEST_REMEMBERED = 300


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    stem: str
    start: int
    end: int
    clause: int

    @property
    def is_content(self) -> bool:
        return self.text not in _FILLERS


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where a statement names a concept, or uses one meaning of a group of opposites."""

    meaning: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Named(Mention):
    concept: Concept


@dataclass(frozen=True)
class Denial:
    word: Word
    scope: list[Word]
    """The first few content words that it governs, or all the items of a list that it opens."""
    opens_list: bool


Part = Amount | Mention | Word | Patient


class Statement:
    """A claim, question, message or title.

    All offsets are into `text`, which is `written` in lower case, with numbers in digits.

    Example:
        >>> [amount.size for amount in Statement("Take half a gram").amounts]
        [500.0]
    """

    def __init__(self, written: str, vocabulary: Vocabulary | None = None) -> None:
        self.written, self.vocabulary = written, vocabulary or load_vocabulary()
        self.text = join_numbered(write_in_digits(spell_out_denials(fold(" ".join(written.split())))))
        # "Do not:" or "Avoid:" makes one clause with all its items.
        self._opening = opening = _DENYING_OPENING.search(self.text)
        self._clause_ends = [
            end.start()
            for end in _CLAUSE_END.finditer(self.text)
            if not (opening and end.start() >= opening.start() and end[0].strip() in (":", ",", ";", "-"))
        ]
        found = list(WORD.finditer(self.text))
        stems = stem([word[0].removesuffix("'s") for word in found])
        self.words = [
            Word(word[0], root, *word.span(), self.clause_at(word.start()))
            for word, root in zip(found, stems, strict=True)
        ]
        self.content = [word for word in self.words if word.is_content]
        self.stems = set(stems)

    @cached_property
    def amounts(self) -> list[Amount]:
        """Doses, durations, frequencies and other numbers, in order."""
        return find_amounts(self.text)

    @cached_property
    def names(self) -> list[Named]:
        """Its medicines, procedures, conditions and so on, then its lettered and numbered names."""
        names = [
            Named(concept.name, self.words[first].start, self.words[last].end, concept)
            for first, last, concept in self.vocabulary.find(
                self.text, [(w.start, w.end) for w in self.words]
            )
        ]
        return names + [
            Named(name, start, end, Concept(name, "label")) for start, end, name in find_labels(self.text)
        ]

    @cached_property
    def concepts(self) -> dict[Concept, Named]:
        """Each concept that it names, with the first place that does."""
        concepts: dict[Concept, Named] = {}
        for name in self.names:
            concepts.setdefault(name.concept, name)
        return concepts

    @cached_property
    def opposites(self) -> dict[str, list[Mention]]:
        """Its words from each group of opposites.toml."""
        mentions = defaultdict(list)
        for first, last, group, meaning in find_meanings([word.stem for word in self.words]):
            mentions[group].append(Mention(meaning, self.words[first].start, self.words[last].end))
        return dict(mentions)

    @cached_property
    def patients(self) -> list[Patient]:
        return find_patients(self.text)

    @cached_property
    def ages(self) -> list[Patient]:
        """Every age and range of ages that it gives, whoever it is about."""
        return list(stated_ages(self.text))

    @cached_property
    def names_someone_else(self) -> bool:
        return bool(SOMEONE_ELSE.search(self.text))

    @cached_property
    def topics(self) -> list[Mention]:
        return [Mention(*found) for found in asked_topics(self.text)]

    @property
    def asks_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.match(self.text))

    @cached_property
    def denials(self) -> list[Denial]:
        denials = []
        for word in self.words:
            if word.text in _DENIALS and not _IDIOM.match(self.text, word.start):
                opens_list = bool(self._opening and self._opening.start("denial") == word.start)
                following = self.after(word, _LONGEST_LIST if opens_list else _SCOPE)
                denials.append(Denial(word, [w for w in following if w.clause == word.clause], opens_list))
        return denials

    def is_denied(self, part: Part) -> bool:
        """Whether a denial governs it."""
        return not self._denied_starts.isdisjoint(range(part.start, part.end))

    def is_in_denied_clause(self, part: Part) -> bool:
        return self.clause_at(part.start) in self._denied_clauses

    def is_in_amount(self, part: Part) -> bool:
        return part.start in self._amount_places

    def is_age(self, amount: Amount) -> bool:
        return any(p.start <= amount.start < p.end for p in self.patients)

    def rules_out(self, name: Named) -> bool:
        """Whether it has the concept only as in "I am not pregnant" or "I do not take warfarin"."""
        return name.concept not in self._affirmed

    def words_of(self, part: Part) -> list[Word]:
        first, end = (
            bisect_left(self.words, place, key=attrgetter("start")) for place in (part.start, part.end)
        )
        return self.words[first:end]

    def neighbours(self, part: Part) -> set[str]:
        """The stems of the content words just before and after it."""
        return {word.stem for word in self.before(part, 1) + self.after(part, 1)}

    def listed_with(self, part: Part) -> list[Word]:
        """The content words across an "and", an "or" or a bracket from it, and so on along the list."""
        listed = []
        for words in (self.before(part, _LONGEST_ITEMS), self.after(part, _LONGEST_ITEMS)):
            last: Part = part
            for word in words:
                start, end = min(last.end, word.end), max(last.start, word.start)
                if _LIST_GAP.fullmatch(self.text, start, end):
                    listed.append(word)
                elif last is part or not any(name.start < start and end < name.end for name in self.names):
                    break
                last = word
        return listed

    def meanings(self, group: str) -> set[str]:
        """Which meanings of a group of opposites it uses."""
        return {mention.meaning for mention in self.opposites.get(group, ())}

    def clause_at(self, place: int) -> int:
        return bisect_right(self._clause_ends, place)

    def quote(self, part: Part) -> str:
        return self.text[slice(*whole_span(part))].replace("_", " ").strip()

    def as_written(self, part: Part, otherwise: str = "") -> str:
        """As `quote`, with the writer's own capitals where the words are still the same."""
        words = self.quote(part)
        found = re.search(rf"\b{re.escape(words)}\b", self.written, re.IGNORECASE)
        return found[0] if found else otherwise or words

    def after(self, part: Part, count: int) -> list[Word]:
        """So many of the content words that follow, nearest first."""
        first = bisect_left(self.content, whole_span(part)[1], key=attrgetter("start"))
        return self.content[first : first + count]

    def before(self, part: Part, count: int) -> list[Word]:
        """So many of the content words that precede, nearest first."""
        end = bisect_right(self.content, whole_span(part)[0], key=attrgetter("end"))
        return self.content[max(0, end - count) : end][::-1]

    @cached_property
    def _affirmed(self) -> set[Concept]:
        affirmed, until = set(), 0
        for name in sorted(self.names, key=attrgetter("start")):
            goes_on = name.start < until or (until and _OR.fullmatch(self.text, until, name.start))
            if goes_on or _RULING_OUT.search(self.text, max(0, name.start - _LOOK_BACK), name.start):
                until = max(until, name.end)
            else:
                affirmed.add(name.concept)
        return affirmed

    @cached_property
    def _denied_starts(self) -> set[int]:
        return {word.start for denial in self.denials for word in denial.scope}

    @cached_property
    def _denied_clauses(self) -> set[int]:
        return {denial.word.clause for denial in self.denials}

    @cached_property
    def _amount_places(self) -> set[int]:
        return {place for amount in self.amounts for place in range(*whole_span(amount))}


def read_title(title: str, vocabulary: Vocabulary) -> Statement:
    """As `Statement`, for the library's own short texts, which recur from message to message."""
    return (_remembered if len(title) <= _LONGEST_REMEMBERED else Statement)(title, vocabulary)


_remembered = lru_cache(maxsize=2000)(Statement)


def whole_span(part: Part) -> tuple[int, int]:
    """Its start and end, with the words of an amount's bound."""
    return (isinstance(part, Amount) and part.whole) or (part.start, part.end)

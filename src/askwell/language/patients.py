"""Whom a text is about, and how old they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from askwell.language.numerals import NUMBER
from askwell.language.units import TIME, UNIT, YEAR, read_unit
from askwell.language.wordlists import any_of, word_file
from askwell.text.words import stem

ADULTHOOD, OLDEST = 18, 150
_WORDS = word_file("patients")
AGE_GROUPS: dict[str, list[str]] = {name: group["words"].split() for name, group in _WORDS["groups"].items()}
CHILD_TERMS = frozenset(
    stem(
        [
            word
            for name, group in _WORDS["groups"].items()
            if group["years"][1] <= ADULTHOOD
            for word in AGE_GROUPS[name]
        ]
    )
)
_BABYHOOD = _WORDS["groups"]["babies"]["years"][1]


def _pattern(words: str) -> str:
    return rf"\b{any_of(words)}(?:'?s)?\b"


_GROUP_WORDS = " ".join(group["words"] for group in _WORDS["groups"].values())
_RELATIVES = " ".join(group.get("relatives", "") for group in (*_WORDS["groups"].values(), _WORDS["unknown"]))
_SOMEONE = rf"(?:{_pattern(f'{_GROUP_WORDS} {_RELATIVES} people anyone women men patient')})"
_NAMED = [
    (re.compile(_pattern(words)), name, group["years"][0], group["years"][1], assumed)
    for name, group in _WORDS["groups"].items()
    for words, assumed in ((group["words"], False), (group.get("relatives", ""), True))
    if words
]
_PET = re.compile(
    rf"(?<!allergic )\b(?:my|our|your|for|to|in|an?|the) (?:\w+ (?:\w+ old )?)?{_pattern(_WORDS['pets'])}"
    rf"(?! (?:has |just )?{_pattern(_WORDS['pet_as_cause'])})"
)
SOMEONE_ELSE = re.compile(
    rf"{_pattern(_WORDS['others'])}|{_pattern(_WORDS['unknown']['relatives'])}|\bgive\b"
    # Whatever they are called, one who "can take" something is a patient.
    rf"|\b(?:can|could|should|may) (?:my|our) \w+(?: \w+)? {any_of(_WORDS['own_use'])}\b"
)
_OWN_USE = re.compile(
    rf"\b(?:(?:can|could|should|may|must|do) i|i (?:can|should)|for me to)(?: still| safely)? "
    rf"{any_of(_WORDS['own_use'])}\b(?! (?:him|her|them|(?:my|our|a) {_SOMEONE}))"
)
_FIRST_PERSON = re.compile(r"\b(?:i|i'?m|i'?ve|me|my|myself)\b")

_SPAN = rf"(?P<number>{NUMBER})(?:[ -]?(?:{TIME})?(?: to | and | ?[-–] ?)(?P<last>{NUMBER}))?"
_SHORT_UNITS: dict[str, str] = _WORDS["short_units"]
_AGE_UNIT = rf"(?:[ -]?(?P<unit>{TIME}|(?:{'|'.join(_SHORT_UNITS)})s?\b))"
# "She is 4" gives an age, and "she is 4 weeks pregnant" and "he is 4 kg" do not.
_NO_AGE = (
    rf"(?![ -]?(?:{UNIT}|/|\.\d|st\b|stone|wks?\b|in \d|pregnant|gone|along|late|overdue|post|after|into"
    r"|out\b|degrees|°|ago|of (?!age)|away|from|on\b|off\b|behind|early))"
)
_ABOVE, _BELOW = (word_file("numbers")["bounds"][side] for side in ("above", "below"))
_BOUND = rf"(?P<bound>\b(?:(?P<above>{_ABOVE})|{_BELOW})[ -](?:the age of )?)"
_TURNED = r" (?:has |have )?(?:just )?turned"
_IS = (
    rf"(?:{_SOMEONE}(?: is| are|{_TURNED}|,? who(?: is|'?s)|(?<='s)|,| \(|:)"
    rf"|\bi(?:'?m| am|{_TURNED})|\bs?he(?:'?s| is|{_TURNED})|\byou(?:'?re| are)) ?"
)
_ROUGHLY = r"(?:(?:only|now|just|nearly|almost) )?"
_BARE = rf"{_BOUND}?{_SPAN}{_AGE_UNIT}?{_NO_AGE}"
_AGES = [
    re.compile(pattern)
    for pattern in (
        # "a 5 year old", "7yo"
        rf"{_BOUND}?{_SPAN}(?:{_AGE_UNIT}[ -]?(?:olds?|of age)\b|[ -]?(?:y/?o|y\.o)\b)",
        # "12F". A temperature is higher, and "5m" may be months or metres.
        r"(?<![\w.°])(?P<number>1[0-7])[fm]\b",
        # "aged 6 to 11"
        rf"{_BOUND}?\b(?:aged?|ages) (?:of )?{_SPAN}{_AGE_UNIT}?{_NO_AGE}",
        # "my son is 5", "shes 6"
        rf"{_IS}{_ROUGHLY}{_BARE}",
        # "babies under 3 months" and "my son 5 has a rash", but not "I gave my son 5"
        rf"{_SOMEONE} (?:aged )?{_BARE}(?(bound)|(?(last)|(?= (?:has|is|had|was|and over|or over)\b)))",
        # "the over 65s", "in my 70s"
        rf"{_BOUND}(?P<number>{NUMBER})'?s\b",
        r"\bin (?:my|his|her|their|your) (?:early |mid |late )?(?P<number>\d0)'?s\b",
    )
]
_AND_BEYOND = re.compile(r" (?:and|or) (?:(over|older|above)|under|younger|below)\b|(\+)")
_ABOUT_THE_ASKER = re.compile(r"\b(?:i ?'?m|i am|i have turned|in my)(?: an?| only| now| just| aged)? ?$")
_LOOK_BACK = 20


@dataclass(frozen=True)
class Patient:
    group: str
    """Such as "children", "babies" or "animals"."""
    youngest: float
    oldest: float
    """In years. Both ends are the same for an exact age."""
    start: int
    end: int
    assumed: bool = False
    """Whether the age is only likely, as that of "my son" or of the asker is."""

    @property
    def is_child(self) -> bool:
        return self.group != "animals" and self.youngest < ADULTHOOD and self.oldest <= ADULTHOOD

    @property
    def is_baby(self) -> bool:
        return self.is_child and self.oldest <= _BABYHOOD

    @property
    def is_stated_or_child(self) -> bool:
        """False for one who is only taken to be an adult, as the asker is."""
        return self.is_child or not self.assumed

    @property
    def is_only_asking(self) -> bool:
        """True for the "I" of "How do I treat head lice?", who may well ask for someone else."""
        return self.start == self.end

    def includes(self, other: "Patient") -> bool:
        if "animals" in (self.group, other.group):
            return self.group == other.group
        inside = self.youngest <= other.youngest and other.oldest <= self.oldest
        return inside and (other.youngest < self.oldest or self.youngest == self.oldest)

    def overlaps(self, other: "Patient") -> bool:
        if "animals" in (self.group, other.group):
            return self.group == other.group
        return self.includes(other) or (self.youngest < other.oldest and other.youngest < self.oldest)


def find_patients(text: str) -> list[Patient]:
    """Whom a text is about, in text that `write_in_digits` gave. Others whom it mentions are left out."""
    if pet := _PET.search(text):
        return [Patient("animals", 0, OLDEST, *pet.span())]
    own_ages: list[Patient] = []
    ages: list[Patient] = []
    for age in stated_ages(text):
        is_own = _ABOUT_THE_ASKER.search(text, max(0, age.start - _LOOK_BACK), age.start)
        (own_ages if is_own else ages).append(age)
    named = [
        Patient(group, youngest, oldest, *found[-1].span(), assumed)
        for pattern, group, youngest, oldest, assumed in _NAMED
        if (found := list(pattern.finditer(text)))
    ]
    # An exact age says more than "my son" does, and "my baby" more than "my child".
    others = ages + [p for p in named if not (ages and (p.assumed or any(map(p.overlaps, ages))))]
    if any(p.is_child for p in others) or not all(p.assumed for p in others):
        others = [p for p in others if not p.assumed or (p.is_child and not _has_stated_child(others))]
    if use := _own_use(text, others):
        asker = own_ages[:1] or [Patient("adults", ADULTHOOD, OLDEST, *use.span(), assumed=True)]
        return asker + [p for p in others if not (p.assumed or p.is_child or own_ages)]
    if others or (SOMEONE_ELSE.search(text) and not own_ages):
        return list({(p.group, p.youngest, p.oldest): p for p in others}.values())
    is_first_person = _FIRST_PERSON.search(text)
    return own_ages[:1] or (
        [Patient("adults", ADULTHOOD, OLDEST, 0, 0, assumed=True)] if is_first_person else []
    )


def _has_stated_child(patients: list[Patient]) -> bool:
    return any(p.is_child and not p.assumed for p in patients)


def _own_use(text: str, others: list[Patient]) -> re.Match[str] | None:
    """As in "My child is fine. How much can I take?", and not in "Can I get a vaccine for my child?"."""
    *_, use = None, *_OWN_USE.finditer(text)
    if not use or SOMEONE_ELSE.search(text, use.end()) or any(other.start > use.end() for other in others):
        return None
    return use if not others or use[0].endswith(("take", "drink", "drive")) else None


def stated_ages(text: str) -> Iterator[Patient]:
    if not any(map(str.isdigit, text)):
        return
    taken: set[int] = set()
    for pattern in _AGES:
        for found in pattern.finditer(text):
            if found.start("number") not in taken and (age := _age(found)):
                taken.update(range(*found.span()))
                yield age


def _age(found: re.Match[str]) -> Patient | None:
    parts, text = found.groupdict(), found.string
    unit = parts.get("unit") or "years"
    years = read_unit(_SHORT_UNITS.get(unit.rstrip("s"), unit))[1] / YEAR
    youngest, oldest = (
        float(number) * years for number in (parts["number"], parts.get("last") or parts["number"])
    )
    start, end = found.start("bound" if parts.get("bound") else "number"), found.end()
    if years < 1 / 366 and "old" not in found[0]:  # "for adults, 4 hours apart"
        return None
    if youngest >= ADULTHOOD and "." in parts["number"]:  # "he is 39.2" gives a temperature
        return None
    # "I am 30 weeks" is said of a pregnancy.
    if youngest > oldest or oldest >= OLDEST or (years < 1 and re.match(r"i\b|i'?m|you", found[0])):
        return None
    beyond = _AND_BEYOND.match(text, end)
    if parts.get("last"):
        oldest += years
    elif parts.get("above") or (beyond and any(beyond.groups())):
        oldest = OLDEST
    elif parts.get("bound") or beyond:
        youngest, oldest = 0, oldest + (years if beyond else 0)
    return Patient(
        "children" if youngest < ADULTHOOD else "adults",
        youngest,
        oldest,
        start,
        beyond.end() if beyond else end,
    )

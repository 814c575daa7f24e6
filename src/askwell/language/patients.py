"""Whom a text is about: children, adults or animals."""

import re

_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: number for number, word in enumerate(_SPELT.split(), 1)}
_NUMBER = rf"(\d{{1,2}}|{'|'.join(_NUMBERS)})"
_INFANT = re.compile(rf"\b{_NUMBER}[ -]?(?:month|week|day)s?[ -]old\b")
_YEARS = re.compile(rf"\b{_NUMBER}[ -]?(?:(?:year|yr)s?[ -]old|y/?o)\b")
# "She is 4" gives an age, and "she is 4 weeks pregnant" does not.
_BARE_AGE = re.compile(
    rf"\b(?:aged?|i'?m|i am|s?he's|(?:s?he|who|son|daughter|boy|girl) is) (?:only |now )?{_NUMBER}"
    r"(?=\s*(?:$|[,;?!)]|\.(?!\d)|and\b|but\b|with\b|years?\b))"
)
_CHILD = re.compile(
    r"\b(?:child|children|childhood|kids?|toddlers?|bab(?:y|ies)|infants?|newborns?|pa?ediatric|teen\w*)\b"
)
_OFFSPRING = re.compile(r"\b(?:(?:grand)?(?:son|daughter|child)|boy|girl|little one)\b")
_ADULT = re.compile(r"\b(?:adults?|grown[ -]?ups?|elderly|(?:can|should|may) i take(?! (?:him|her|them)))\b")
_SPOUSE_OR_PARENT = re.compile(r"\b(?:husband|wife|mother|father|mum|mom|dad)\b")
_ANIMAL = re.compile(r"\b(?:my|our|for|to|a) (?:dogs?|cats?|pets?|pupp(?:y|ies)|kittens?|horses?|rabbits?)\b")
_ADULTHOOD = 18


def patients(folded: str) -> set[str]:
    """The groups that folded text names. Relatives count only where no age says otherwise."""
    ages = [_NUMBERS.get(age) or int(age) for age in _YEARS.findall(folded) + _BARE_AGE.findall(folded)]
    grown = any(age >= _ADULTHOOD for age in ages)
    child = (
        _CHILD.search(folded)
        or _INFANT.search(folded)
        or any(age < _ADULTHOOD for age in ages)
        or (_OFFSPRING.search(folded) and not grown)
    )
    adult = grown or _ADULT.search(folded) or (_SPOUSE_OR_PARENT.search(folded) and not child)
    groups = {"children": child, "adults": adult, "animals": _ANIMAL.search(folded)}
    return {group for group, named in groups.items() if named}

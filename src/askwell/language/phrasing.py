"""A part of a text as it should read in a sentence for a person: "MRI scans", "vitamin D", "weekly"."""

import re

from askwell.language.amounts import Amount
from askwell.language.patients import Patient
from askwell.language.spelling import is_everyday
from askwell.language.statements import Named, Part, Statement
from askwell.language.wordlists import word_file, word_set

_COUNTED, _UNCOUNTED = word_set("names", "counted"), word_set("names", "uncounted")
_ADVERBS = {f"per {unit}": adverb for adverb, unit in reversed(word_file("numbers")["periods"].items())}
# These undo the rewriting that makes amounts comparable.
_PLAINER = {
    r"\b1 time\b": "once",
    r"(?<!to )\b2 times\b": "twice",
    " per ": " a ",
    r"\b(every \d+ [a-z]+[^s])$": r"\1s",
    r"^1 fortnight": "a fortnight",
    r"\biu\b": "IU",
}


def phrase(statement: Statement, part: Part) -> str:
    """The words for a part, as near to the writer's own as the sentence allows."""
    words = statement.as_written(part, part.meaning if isinstance(part, Named) else "")
    if isinstance(part, Patient):
        return f"{part.group} ({words})" if any(map(str.isdigit, words)) else part.group
    if isinstance(part, Amount):
        return _amount(statement, part, words)
    return _name(statement, part, words) if isinstance(part, Named) else words


def _amount(statement: Statement, amount: Amount, words: str) -> str:
    if words in _ADVERBS:
        return f"{_ADVERBS[words]} use"
    if not amount.kind:  # "ward 5", and not just "5"
        return " ".join([*(w.text for w in statement.before(amount, 1) if w.end + 1 == amount.start), words])
    for pattern, plain in _PLAINER.items():
        words = re.sub(pattern, plain, words)
    return words


def _name(statement: Statement, name: Named, words: str) -> str:
    concept = name.concept
    if concept.kind in ("patient", "activity"):
        return concept.name
    if concept.kind == "label":
        head, marker = concept.name.split(maxsplit=1)
        roman = re.search(rf"\b{head}[ -]([ivx]+)\b", statement.written, re.IGNORECASE)
        is_alone = sum(other.family == concept.family for other in statement.concepts) == 1
        return f"{head} {(roman[1] if roman and is_alone else marker).upper()}"
    words = " ".join(
        word.lower()
        if word.istitle() and len(word) > 1 and (is_everyday(word.lower()) or word.lower() in concept.name)
        else word
        for word in words.split(" ")
    )
    words = re.sub(r"\b(?:[a-z]\d{1,2}|mri|ct)\b", lambda found: found[0].upper(), words)
    words = re.sub(r"^(?:my|your|his|her) ", "the ", words)
    is_counted = (
        concept.is_class and is_everyday(words.split()[-1]) and words not in _UNCOUNTED
    ) or words.split()[-1] in _COUNTED
    return f"{words}s" if is_counted and not re.search(r"^(?:a|the) |s$", words) else words

"""A part of a text as it should read in a sentence for a person: "MRI scans", "vitamin D", "weekly"."""

import re

from askwell.language.amounts import Amount
from askwell.language.patients import Patient
from askwell.language.spelling import is_everyday
from askwell.language.statements import Named, Part, Statement
from askwell.language.wordlists import word_file, word_set

_COUNTED = word_set("names", "counted")
_ADVERBS = {f"per {unit}": adverb for adverb, unit in reversed(word_file("numbers")["periods"].items())}


def phrase(statement: Statement, part: Part) -> str:
    words = statement.as_written(part)
    if isinstance(part, Patient):
        return f"{part.group} ({words})" if any(map(str.isdigit, words)) else part.group
    if isinstance(part, Amount):
        return (
            f"{_ADVERBS[words]} use"
            if words in _ADVERBS
            else words.replace(" per ", " a ").replace(" iu", " IU")
        )
    return _name(statement, part, words) if isinstance(part, Named) else words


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
        word.lower() if word.istitle() and len(word) > 1 and is_everyday(word.lower()) else word
        for word in words.split(" ")
    )
    words = re.sub(r"^(?:my|your|his|her) ", "the ", words)
    is_counted = (statement.vocabulary.is_class(concept) and is_everyday(words.split()[-1])) or words.split()[
        -1
    ] in _COUNTED
    return f"{words}s" if is_counted and not re.search(r"^(?:a|the) |s$", words) else words

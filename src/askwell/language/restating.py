"""One text in another's words. A model cannot tell that 1 g is 1000 mg, or that Prozac is fluoxetine."""

from askwell.language.differences.amounts import counterpart
from askwell.language.statements import Statement
from askwell.language.vocabulary import SUBJECT_KINDS

_RENAMED = SUBJECT_KINDS | {"synonym"}


def restate(text: Statement, other: Statement, context: Statement) -> str | None:
    """`text` with the amounts and names of `other` in place of its own, or None if they read alike.

    An amount is replaced even where it differs, so that a model can say whether all the rest follows.
    """
    replacements = {}
    for wanted in text.amounts:
        offered, relation = counterpart(text, wanted, other, context)
        if offered and (relation or (wanted.in_range == offered.in_range and wanted.kind == offered.kind)):
            replacements[wanted.start, wanted.end] = other.text[offered.start : offered.end]
    sides = [side.written.replace(",", "") for side in (text, other)]
    written_alike = all(amount in side for amount in replacements.values() for side in sides)
    for name in text.names:
        side = other if name.concept in other.concepts else context
        if name.concept.kind in _RENAMED and name.concept in side.concepts and not text.is_in_amount(name):
            theirs = side.concepts[name.concept]
            own = {word.stem for word in text.words_of(name) if word.is_content}
            stems = {word.stem for word in side.words_of(theirs) if word.is_content}
            # A title's name may be a narrower wording, as "minor burn" is for "a burn".
            if own != stems if side is other else own.isdisjoint(stems):
                replacements[name.start, name.end] = side.quote(theirs)
    # Labels are in their usual form in `text.text` already, and only show there that they are the same.
    labels = [
        text.quote(name)
        for name in text.names
        if name.concept.kind == "label" and name.concept in other.concepts
    ]
    written_alike &= all(label in side.lower() for label in labels for side in sides)
    restated = text.text
    for (start, end), words in sorted(replacements.items(), reverse=True):
        restated = restated[:start] + words + restated[end:]
    return None if restated == text.text and written_alike else restated.replace("_", " ")

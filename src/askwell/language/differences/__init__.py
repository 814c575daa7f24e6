"""The differences between two texts, as data. `ask`, `check`, links and the queue each choose among them."""

from collections.abc import Callable, Iterable, Iterator

from askwell.language.differences.amounts import amount_differences
from askwell.language.differences.denials import denial_differences
from askwell.language.differences.difference import Difference, DifferenceKind
from askwell.language.differences.names import name_differences, patient_differences
from askwell.language.differences.opposites import opposite_differences, topic_differences
from askwell.language.differences.roles import role_differences
from askwell.language.differences.terms import term_differences, word_differences
from askwell.language.statements import Statement

__all__ = ["Difference", "DifferenceKind", "differences"]

_FINDERS: dict[DifferenceKind, Callable[[Statement, Statement, Statement], Iterator[Difference]]] = {
    "name": name_differences,
    "term": term_differences,
    "patient": patient_differences,
    "opposite": opposite_differences,
    "role": role_differences,
    "denial": denial_differences,
    "amount": amount_differences,
    "topic": topic_differences,
    "word": word_differences,
}


def differences(
    text: Statement, other: Statement, kinds: Iterable[DifferenceKind], context: Statement | None = None
) -> Iterator[Difference]:
    """Each thing that `text` says and `other` does not. Swap the two for the rest.

    Args:
        text: A claim, a title or a question.
        other: What it is compared with.
        kinds: The kinds of difference to look for, in this order.
        context: What `other` may leave unsaid, such as its title or the story before it.

    Example:
        >>> [found] = differences(Statement("Take 1 g daily"), Statement("1000 mg weekly"), ["amount"])
        >>> found.relation, found.said, found.instead
        ('contrary', 'per day', 'per week')
    """
    for kind in kinds:
        yield from _FINDERS[kind](text, other, context or other)

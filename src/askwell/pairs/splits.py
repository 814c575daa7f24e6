"""Taking whole groups out of a set of pairs."""

import hashlib
from collections.abc import Sequence
from functools import cache

from askwell.errors import InputError
from askwell.pairs.decoding import rows_by_group
from askwell.pairs.tasks import PairTask, group_of
from askwell.records import Pair
from askwell.text.words import split_words


def subset(pairs: Sequence[Pair], limit: int | None) -> list[Pair]:
    """Whole groups, drawn at random until they hold `limit` pairs, in their own order."""
    chosen: list[int] = []
    for rows in _shuffled_groups(pairs, "subset"):
        if limit is None or len(chosen) < limit:
            chosen += rows
    return [pairs[row] for row in sorted(chosen)]


def hold_out(pairs: Sequence[Pair], task: PairTask | None, share: float) -> tuple[list[Pair], list[Pair]]:
    """Training and dev pairs that share no group. With a task, dev gets every class, where possible.

    The split depends on no seed, so that models trained separately can be compared and combined on it.
    """
    groups = _shuffled_groups(pairs, "dev")
    classes = task.classes(pairs).tolist() if task else [0] * len(pairs)
    spare = {label: len(rows) for label, rows in rows_by_group(classes).items()}
    held: set[int] = set()
    in_dev: set[int] = set()
    for rows in groups:
        taken = {label: len(own) for label, own in rows_by_group(classes[row] for row in rows).items()}
        is_wanted = len(held) < share * len(pairs) or not in_dev >= taken.keys()
        if is_wanted and all(count < spare[label] for label, count in taken.items()):
            held.update(rows)
            in_dev.update(taken)
            spare |= {label: spare[label] - count for label, count in taken.items()}
    if not held:
        raise InputError(
            f"The {len(pairs):,} pairs form {len(groups):,} groups, of which none can be held out. "
            "Give --dev, or another column with --group-by."
        )
    return [pair for row, pair in enumerate(pairs) if row not in held], [pairs[row] for row in sorted(held)]


def without_first_texts(pairs: Sequence[Pair], others: Sequence[Pair]) -> list[Pair]:
    """The pairs whose first text is not one of the others', nor a light edit of one."""
    taken = [_phrases(text) for text in {pair.first for pair in others}]

    @cache
    def is_taken(text: str) -> bool:
        own = _phrases(text)
        return any(2 * len(own & other) > max(len(own), len(other)) for other in taken)

    return [pair for pair in pairs if not is_taken(pair.first)]


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Every run of four words."""
    words = split_words(text)
    return {tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3))}


def _shuffled_groups(pairs: Sequence[Pair], purpose: str) -> list[list[int]]:
    groups = rows_by_group(map(group_of, pairs))
    return [groups[name] for name in sorted(groups, key=lambda name: _hash(f"{purpose} {name}"))]


def _hash(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()

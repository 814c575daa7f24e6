"""Telling an entry's edit from another entry that has taken its place and was edited too."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from askwell.indexing.changes import Changes
from askwell.records import Entry
from askwell.storage.store import Stored
from askwell.text.words import split_words

# Only the few entries that share the most rare words are compared, as comparing all would be quadratic.
_MOST_HOLDERS, _MOST_COMPARED = 20, 5
# An answer that was written afresh is a little like many others by chance.
_LEAST_UNDER_ANOTHER_TITLE = 0.5


def disown_lookalikes(
    changes: Changes, stored: Sequence[Stored], load: Callable[[Iterable[Stored]], dict[int, Entry]]
) -> None:
    """A new text that is more like another entry's former text than its own is no edit."""
    titles = {title for old, new in changes.changed if new.is_edit for title in (old.title, new.entry.title)}
    if not titles:
        return
    # A twin counts even if its file was not read: that file may be the other half of a swap.
    outgoing = set(changes.outgoing)
    former = load(old for old in stored if old in outgoing or old.title in titles)
    words = {row: set(split_words(entry.text)) for row, entry in former.items()}
    holders = defaultdict(list)
    for row, own in words.items():
        for word in own:
            holders[word].append(row)
    rare = {word: rows for word, rows in holders.items() if len(rows) <= _MOST_HOLDERS}
    for place, (old, new) in enumerate(changes.changed):
        if not new.is_edit or new.entry.text == former[old.row].text:
            continue
        now = set(split_words(new.entry.text))
        to_own = _likeness(now, words[old.row])
        sharing = Counter(row for word in sorted(now) for row in rare.get(word, ()))
        for row, _ in sharing.most_common(_MOST_COMPARED):
            likeness = _likeness(now, words[row])
            is_twin = former[row].title in (old.title, new.entry.title)
            if likeness > to_own and (is_twin or likeness >= _LEAST_UNDER_ANOTHER_TITLE):
                changes.changed[place] = old, replace(new, is_edit=False)


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)

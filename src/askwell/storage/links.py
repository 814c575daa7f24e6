"""Whether the entry that now has an id is the one that an editor linked."""

import sqlite3
from dataclasses import dataclass

from askwell.formats.archives import ARCHIVE_MEMBER
from askwell.records import Entry
from askwell.storage.journal import Journal, change_setting, setting, text_hash
from askwell.storage.store import REPLACED, UNRECORDED_VERSIONS, Store, entry_version

SHORTEST_DISTINCT_TEXT = 40
"""In characters. Unrelated entries share shorter texts, such as "Yes."."""


@dataclass(frozen=True)
class LinkTarget:
    """What the journal knows of an entry as it was when an editor linked it."""

    title: str
    content_hash: str
    file_hash: str
    """Empty if its file does not tell it from other entries, or if that was not recorded."""

    def is_still(self, entry: Entry, store: Store) -> bool:
        """Whether `entry`, which has the linked id, is this entry or an edit of it."""
        same_title, same_text = self.title == entry.title, self.content_hash == text_hash(entry.text)
        if same_title == same_text:
            return same_title
        # Whatever the history says: it cannot see a swap or a move whose halves were indexed apart.
        if not same_text and store.has_text(self.content_hash):
            return False
        earlier = store.earlier_versions(entry.id)
        if entry_version(self.title, self.content_hash) in earlier:
            return True
        # No edit is on record, as after a rebuild. The id may have passed to a twin, or to another file.
        if REPLACED in earlier or store.has_other_entry_titled(self.title, entry.id):
            return False
        if (same_text and len(entry.text) >= SHORTEST_DISTINCT_TEXT) or UNRECORDED_VERSIONS in earlier:
            return True
        return same_title and self.file_hash == _file_hash(entry, store)


def target_of(entry: Entry, store: Store) -> LinkTarget:
    """What to record of an entry that is being linked."""
    has_twin = store.has_other_entry_titled(entry.title, entry.id)
    return LinkTarget(entry.title, text_hash(entry.text), "" if has_twin else _file_hash(entry, store))


def _file_hash(entry: Entry, store: Store) -> str:
    return text_hash(store.file_of(entry.id) + entry.metadata.get(ARCHIVE_MEMBER, ""))


def record_file(journal: Journal, decision_id: int, file_hash: str) -> None:
    # Not a column of the decisions: earlier versions insert into that table by position.
    change_setting(journal, f"file of decision {decision_id}", file_hash)


def read_target(journal: Journal, decision: sqlite3.Row) -> LinkTarget:
    """The target of a row of the journal's decisions."""
    file_hash = setting(journal, f"file of decision {decision['id']}", "")
    return LinkTarget(decision["title"], decision["content_hash"], file_hash)

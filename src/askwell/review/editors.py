"""Named editors, and the tokens that open the desk to them."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.storage.journal import open_journal, text_hash, timestamp
from askwell.storage.store import require_library

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Editor:
    name: str
    added: str
    revoked: str | None


def add_editor(library_path: Path, name: str) -> str:
    """A new editor's token. Only its hash is stored, so it cannot be shown again."""
    name = checked_name(name)
    require_library(library_path)
    # A token is random and long, so a fast hash protects it as well as a slow one would.
    token = f"askwell_{secrets.token_urlsafe(32)}"
    with open_journal(library_path, write=True) as journal:
        if journal.execute("SELECT 1 FROM editors WHERE name = ? AND revoked IS NULL", (name,)).fetchone():
            raise InputError(
                f"'{name}' is an editor already. For a new token, revoke them and add them again."
            )
        journal.execute(
            "INSERT OR REPLACE INTO editors VALUES (?, ?, ?, NULL)", (name, text_hash(token), timestamp())
        )
    return token


def revoke_editor(library_path: Path, name: str) -> Editor:
    """End an editor's token at once. Their decisions stay."""
    name = checked_name(name)
    require_library(library_path)
    with open_journal(library_path, write=True) as journal:
        sql = "UPDATE editors SET token_hash = NULL, revoked = coalesce(revoked, ?) WHERE name = ?"
        if not journal.execute(sql, (timestamp(), name)).rowcount:
            raise InputError(f"There is no editor '{name}'. `askwell review editors` lists them.")
        sql = "SELECT name, added, revoked FROM editors WHERE name = ?"
        return Editor(*journal.execute(sql, (name,)).fetchone())


def editor_for(library_path: Path, token: str) -> str | None:
    """The name of the editor who holds `token`, if any does."""
    with open_journal(library_path) as journal:
        found = journal.execute(
            "SELECT name FROM editors WHERE token_hash = ?", (text_hash(token),)
        ).fetchone()
    return found[0] if found else None


def list_editors(library_path: Path) -> list[Editor]:
    require_library(library_path)
    with open_journal(library_path) as journal:
        return [
            Editor(*row) for row in journal.execute("SELECT name, added, revoked FROM editors ORDER BY name")
        ]


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"An editor's name needs 1 to {_LONGEST_NAME} printable characters. Give another.")
    return name

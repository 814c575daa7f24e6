import fcntl
import os
from pathlib import Path

import pytest

from askwell.errors import InputError
from askwell.files import atomic_file, atomic_folder, cache_folder, write_text


def test_a_failed_write_leaves_what_was_there(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(RuntimeError), atomic_file(tmp_path / "a.txt") as draft:
        draft.write_text("new")
        raise RuntimeError
    with pytest.raises(RuntimeError), atomic_folder(tmp_path / "model") as draft:
        (draft / "half").touch()
        raise RuntimeError
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_a_folder_fills_an_empty_one_but_replaces_no_other(tmp_path):
    with atomic_folder(tmp_path) as draft:
        (draft / "first").touch()
    with pytest.raises(InputError, match="not overwritten"), atomic_folder(tmp_path):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["first"]


def test_drafts_that_a_kill_left_are_swept_but_not_those_in_use(tmp_path):
    stale, new = tmp_path / ".draft-0123abcd-[a].txt", tmp_path / ".draft-4567abcd-[a].txt"
    for home in (stale, new):
        home.mkdir()
    (stale / "[a].txt").touch()
    with atomic_file(tmp_path / "[a].txt") as draft:
        draft.write_text("slow")
        write_text(tmp_path / "[a].txt", "quick")
    assert ((tmp_path / "[a].txt").read_text(), stale.exists(), new.exists()) == ("slow", False, True)


def test_a_private_file_stays_private_and_a_pipe_is_not_replaced(tmp_path):
    (tmp_path / "private").touch(mode=0o600)
    write_text(tmp_path / "private", "new")
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="device or a pipe"):
        write_text(tmp_path / "pipe", "new")


def test_a_full_disk_that_a_library_wraps_names_the_file(tmp_path):
    with pytest.raises(OSError, match=r"No space left .*/model'"), atomic_folder(tmp_path / "model"):
        raise RuntimeError("Error while serializing: I/O error: No space left on device (os error 28)")


def test_the_cache_needs_no_home_folder_if_it_is_named(monkeypatch, tmp_path):
    def no_home():
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(Path, "home", no_home)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path))
    assert cache_folder("graphs") == tmp_path / "graphs"
    monkeypatch.delenv("ASKWELL_CACHE")
    with pytest.raises(InputError, match="Set ASKWELL_CACHE"):
        cache_folder("graphs")


def test_on_macos_a_write_goes_past_the_drives_cache(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda handle, command: commands.append(command))
    write_text(tmp_path / "a.txt", "new")
    assert commands == [51]

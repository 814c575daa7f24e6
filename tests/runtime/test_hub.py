import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from askwell.errors import ModelError
from askwell.runtime.fingerprints import file_hash
from askwell.runtime.hub import (
    _RECORDED_COMMITS,
    DEFAULT_ENCODER,
    DEFAULT_JUDGE,
    RECORDED_HASHES,
    locate_model,
)
from tests.mock_hub import running_hub

NAME, FIRST, SECOND = "made/up", "a" * 40, "b" * 40
MODULES = [{"type": kind, "path": path} for kind, path in [("Transformer", ""), ("Dense", "1_Dense")]]
FILES = {
    "config.json": '{"architectures": ["BertModel"]}',
    "model.safetensors": "weights",
    "tokenizer.json": "{}",
    "tokenizer_config.json": "{ }",
    "sentence_bert_config.json": "{  }",
    "modules.json": json.dumps(MODULES),
    "1_Dense/config.json": "{   }",
    "1_Dense/model.safetensors": "dense weights",
}


@pytest.fixture
def upload(tmp_path):
    def upload(hub, commit, files):
        for name, text in files.items():
            (tmp_path / commit / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / commit / name).write_text(text)
        hub.upload(NAME, tmp_path / commit, commit)

    return upload


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr("time.sleep", (waited := []).append)
    return waited


@pytest.fixture
def hub(monkeypatch, tmp_path, upload, waits):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "cache"))
    with running_hub(monkeypatch, tmp_path / "hub") as hub:
        upload(hub, FIRST, FILES | {"onnx/model.safetensors": "other", "pytorch_model.bin": "the same again"})
        yield hub


@pytest.fixture
def recorded(hub, monkeypatch, tmp_path):
    """Makes the mock's model one of the defaults."""
    monkeypatch.setitem(RECORDED_HASHES, NAME, file_hash(tmp_path / FIRST / "model.safetensors"))
    monkeypatch.setitem(_RECORDED_COMMITS, NAME, FIRST)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.*")}


def cache_as_another_program(files):
    from huggingface_hub import hf_hub_download

    for file in files:
        hf_hub_download(NAME, file)


def cut_network(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("the network was touched")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, DEFAULT_JUDGE])
def test_a_cached_model_needs_no_network(name, monkeypatch, tmp_path):
    folder = locate_model(name)
    cut_network(monkeypatch)
    assert locate_model(name) == folder
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path))  # as if another program had downloaded it
    assert locate_model(name) == folder


def test_saved_models_are_used_and_checked(askwell, monkeypatch, tmp_path):
    assert askwell("models", "save", tmp_path / "models").status == 0
    cut_network(monkeypatch)
    monkeypatch.setenv("ASKWELL_MODELS", str(tmp_path / "models"))
    folder = locate_model(DEFAULT_JUDGE)
    assert folder.parent == tmp_path / "models"
    assert not any(path.is_symlink() for path in folder.iterdir())
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(1_000_000)
        weights.write(b"changed")
    with pytest.raises(ModelError, match="do not match their recorded hash"):
        locate_model(DEFAULT_JUDGE)
    shutil.rmtree(tmp_path / "models")


def test_an_unknown_model_is_a_clear_error(hub, tmp_path):
    with pytest.raises(ModelError, match=r"^The model 'nobody/nothing' .* Check its name[^\n]*$"):
        locate_model("nobody/nothing")
    with pytest.raises(ModelError, match="no model folder"):
        locate_model("./missing")
    with pytest.raises(ModelError, match=r"no config\.json"):
        locate_model(tmp_path)


def test_only_what_is_read_is_fetched_and_only_once(hub, tmp_path):
    assert contents(locate_model(NAME)) == FILES
    shutil.rmtree(tmp_path / "cache")
    hub.requests.clear()
    assert contents(locate_model(NAME)) == FILES
    assert hub.requests == []


@pytest.mark.parametrize("missing", [name for name in FILES if name != "config.json"])
def test_part_of_a_model_never_passes_for_the_whole(hub, missing):
    cache_as_another_program(FILES.keys() - {missing})
    hub.fault = lambda kind, path: 503
    with pytest.raises(ModelError, match="could not be downloaded"):
        locate_model(NAME)
    hub.fault = lambda kind, path: None
    assert contents(locate_model(NAME)) == FILES


def test_nor_does_it_when_the_hub_fails_after_listing_the_files(hub):
    cache_as_another_program(["config.json", "model.safetensors"])
    hub.fault = lambda kind, path: kind == "tree" and 503
    with pytest.raises(ModelError, match="broke off"):
        locate_model(NAME)


def test_a_download_that_broke_off_is_finished(hub, upload):
    files = FILES | {"config_sentence_transformers.json": '{"prompts": {}}'}
    upload(hub, SECOND, files)
    hub.fault = lambda kind, path: path == "config_sentence_transformers.json" and 503
    with pytest.raises(ModelError, match="busy or down"):
        locate_model(NAME)
    hub.fault = lambda kind, path: None
    assert contents(locate_model(NAME)) == files


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("step", ["info", "tree", "file"])
def test_a_busy_hub_is_tried_again(hub, step, status):
    failures = [status] * 2
    hub.fault = lambda kind, path: kind == step and failures and failures.pop()
    assert contents(locate_model(NAME)) == FILES


@pytest.mark.parametrize("status", [429, 503])
def test_a_hub_that_stays_busy_is_not_blamed_on_the_name(hub, waits, status):
    hub.fault = lambda kind, path: status
    with pytest.raises(ModelError, match=rf"busy or down, HTTP {status}\). Try again later"):
        locate_model(NAME)
    assert waits == sorted(set(waits)) != []


def test_a_default_model_is_fetched_at_its_commit_whatever_came_after(hub, recorded, upload):
    upload(hub, SECOND, FILES | {"model.safetensors": "new weights"})
    cache_as_another_program(FILES)
    assert contents(locate_model(NAME)) == FILES


def test_a_mirror_that_holds_only_main_serves_if_the_weights_are_right(hub, recorded, upload):
    hub.main_only = True
    upload(hub, SECOND, FILES | {"model.safetensors": "new weights"})
    with pytest.raises(ModelError, match=r"Delete (\S+) .* mirror") as refusal:
        locate_model(NAME)
    assert hub.requests[:2] == [("info", FIRST), ("info", "main")]
    upload(hub, "c" * 40, FILES)
    Path(str(refusal.value).partition("Delete ")[2].split()[0]).unlink()
    assert contents(locate_model(NAME)) == FILES


def test_a_lost_file_comes_from_the_same_commit_or_not_at_all(hub, upload):
    hub.main_only = True
    (locate_model(NAME) / "tokenizer.json").unlink()
    folder = locate_model(NAME)
    assert contents(folder) == FILES
    (folder / "tokenizer.json").unlink()
    upload(hub, SECOND, FILES)
    with pytest.raises(ModelError, match="another version"):
        locate_model(NAME)


def test_a_repository_that_askwell_cannot_run_says_why(hub, upload):
    upload(hub, SECOND, {"config.json": "{}", "onnx/model.onnx": ""})
    with pytest.raises(ModelError, match=r"holds no model\.safetensors"):
        locate_model(NAME)
    modules = [{"type": "models.StaticEmbedding", "path": "0_Static"}]
    upload(hub, "c" * 40, {"modules.json": json.dumps(modules), "0_Static/model.safetensors": "weights"})
    with pytest.raises(ModelError, match="a 'StaticEmbedding' module"):
        locate_model(NAME)


WITHOUT_A_HOME = """
import pwd, sys
from askwell.runtime.hub import locate_model
pwd.getpwuid = {}.__getitem__
print(locate_model(sys.argv[1]))
"""


@pytest.mark.parametrize("home", [{}, {"HOME": "missing"}])
def test_a_user_without_a_home_folder_downloads_into_the_cache(hub, tmp_path, home):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HOME", "XDG_"))}
    (work := tmp_path / "work").mkdir()
    own |= {"HF_ENDPOINT": hub.address, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), **home}
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT_A_HOME, NAME], cwd=work, env=own, capture_output=True, text=True
    )
    assert run.stdout.startswith(str(tmp_path / "cache")), run.stderr
    assert list(work.iterdir()) == []

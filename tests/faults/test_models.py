"""A damaged model cache, no network, and model folders that carry code."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from askwell import ModelError, SentenceEncoder, load_embedding
from askwell.files import cache_folder
from askwell.runtime import fingerprints
from askwell.runtime.hub import locate_model
from askwell.training.pretrained import encoder_folder, load_classifier
from tests.mock_hub import running_hub

RELEASED_MODELS = Path(__file__).parent.parent / "fixtures" / "format-1" / "models"
COMMIT = "a" * 40
DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20]),
    "zeroed": lambda path: path.write_bytes(path.read_bytes()[:-9000].ljust(path.stat().st_size, b"\0")),
    "deleted": Path.unlink,
}


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("file", ["graphs/*/graph.onnx", "graphs/*/weights.bin", "hashes/*"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_what_askwell_cached_is_built_again_if_damaged(tiny_bert, monkeypatch, file, damage):
    monkeypatch.setattr(fingerprints, "_WORTH_REMEMBERING", 0)
    whole = SentenceEncoder(tiny_bert)
    vectors = whole.encode(["flu"])
    for path in list(cache_folder().glob(file)):
        DAMAGE[damage](path)
    again = SentenceEncoder(tiny_bert)
    np.testing.assert_array_equal(again.encode(["flu"]), vectors)
    assert again.fingerprint == whole.fingerprint


@pytest.fixture
def hub(tiny_bert, tmp_path, monkeypatch):
    with running_hub(monkeypatch, tmp_path / "hub") as hub:
        hub.upload("made/up", tiny_bert, COMMIT)
        yield hub


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
@pytest.mark.parametrize("damage", ["cut short", "zeroed"])
def test_a_damaged_download_names_the_file_whose_deletion_mends_it(hub, file, damage):
    vectors = SentenceEncoder("made/up").encode(["flu"])
    DAMAGE[damage](blob := (locate_model("made/up") / file).resolve())
    with pytest.raises(ModelError, match=f"Delete {blob}"):
        SentenceEncoder("made/up")
    blob.unlink()
    np.testing.assert_array_equal(SentenceEncoder("made/up").encode(["flu"]), vectors)
    assert [revision for kind, revision in hub.requests if kind == "info"] == ["main", "main", COMMIT]


def test_a_file_that_arrived_damaged_can_be_fetched_again(hub):
    from huggingface_hub import hf_hub_download

    blob, weights = (
        Path(hf_hub_download("made/up", file)).resolve() for file in ("config.json", "model.safetensors")
    )
    blob.write_text("{")
    weights.write_text("cut")
    with pytest.raises(ModelError, match=f"Delete {blob}"):
        SentenceEncoder("made/up")
    blob.unlink()
    weights.unlink()
    assert SentenceEncoder("made/up").fingerprint == SentenceEncoder("made/up").fingerprint


@pytest.mark.parametrize("content", [b"", b"\xff\0", b"\0" * 50, b"/nowhere"])
def test_a_damaged_note_of_a_download_is_written_again(hub, content):
    folder = locate_model("made/up")
    next(cache_folder("models").iterdir()).write_bytes(content)
    assert locate_model("made/up") == folder


def test_no_network_on_first_use_gets_one_line(tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\nWhy?,Because.\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        own = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HF_", "ASKWELL_MODELS"))
        }
        own |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        own |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-m", "askwell", "index", "faq.csv"]
        run = subprocess.run(command, cwd=tmp_path, env=own, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "the network" in run.stderr and "askwell models save" in run.stderr
    assert not list(tmp_path.glob("*askwell*"))


class MakesFolder:
    """Unpickling it leaves a sign."""

    def __init__(self, sign):
        self.sign = str(sign)

    def __reduce__(self):
        return os.mkdir, (self.sign,)


def test_pickled_weights_run_no_code(tiny_bert, tmp_path):
    model = shutil.copytree(tiny_bert, tmp_path / "model")
    (model / "model.safetensors").unlink()
    torch.save({"weight": MakesFolder(tmp_path / "ran")}, model / "pytorch_model.bin")
    for load in (SentenceEncoder, lambda folder: encoder_folder(str(folder), None)):
        with pytest.raises(ModelError, match="more than tensors"):
            load(model)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["words", "entity"])
def test_pickled_arrays_run_no_code(tmp_path, kind):
    model = shutil.copytree(RELEASED_MODELS / kind, tmp_path / kind)
    np.save(model / "vectors.npy", np.array([MakesFolder(tmp_path / "ran")]), allow_pickle=True)
    with pytest.raises(ModelError, match="damaged"):
        load_embedding(str(model))
    assert not (tmp_path / "ran").exists()


def test_a_models_own_code_is_not_run_even_if_the_user_would_agree(tiny_bert, tmp_path, monkeypatch):
    model = shutil.copytree(tiny_bert, tmp_path / "model")
    (model / "own.py").write_text(f"import os; os.mkdir({str(tmp_path / 'ran')!r})")
    classes = dict.fromkeys(["AutoConfig", "AutoModel", "AutoModelForSequenceClassification"], "own.Own")
    config = json.loads((model / "config.json").read_text()) | {"model_type": "own", "auto_map": classes}
    (model / "config.json").write_text(json.dumps(config))
    monkeypatch.setattr("builtins.input", lambda prompt: "y")
    for load in (SentenceEncoder, load_classifier):
        with pytest.raises(ModelError, match="cannot load"):
            load(model)
    assert not (tmp_path / "ran").exists()

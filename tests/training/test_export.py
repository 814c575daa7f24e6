import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from askwell.errors import InputError, ModelError
from askwell.pairs.loading import load_pair_model
from askwell.records import Pair
from askwell.runtime.encoders import CrossEncoder
from askwell.training.export import export_adapter
from askwell.training.pair_training import train_pair_model
from askwell.training.settings import TrainingSettings
from tests.tiny_models import build_tiny_model

WORDS = ["flu", "rash", "pain", "cold", "fever", "diabetes"]
PAIRS = [Pair(f"how to treat {a}", f"what is {b}", str(a == b)) for a in WORDS for b in WORDS]
TEXTS = [(pair.first, pair.second) for pair in PAIRS]


def train(folder, family, labels):
    base = build_tiny_model(folder / "base", family, labels)
    settings = TrainingSettings(encoder=str(base), lora_rank=2, freeze=0, epochs=2, learning_rate=0.01)
    train_pair_model(PAIRS, dev=PAIRS, out=folder / "whole", settings=settings)
    export_adapter(folder / "whole", base=str(base), rank=2, out=folder / "small")
    return folder


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return train(tmp_path_factory.mktemp("bert"), "bert", None)


def assert_alike(folder):
    whole, small = (load_pair_model(folder / name).predict(TEXTS) for name in ("whole", "small"))
    assert whole[:, 1].std() > 0.002
    np.testing.assert_allclose(small, whole, atol=0.001 + whole[:, 1].std() / 20)


def test_an_adapter_of_a_headless_encoder_predicts_as_the_whole_model(bert):
    assert_alike(bert)
    whole, small = bert / "whole" / "model.safetensors", bert / "small" / "adapter.safetensors"
    assert small.stat().st_size < whole.stat().st_size / 5


def test_an_adapter_replaces_a_head_with_other_labels(tmp_path):
    assert_alike(train(tmp_path, "roberta", ["a", "b", "c"]))


def test_training_goes_on_from_an_adapter(bert, tmp_path):
    settings = TrainingSettings(encoder=str(bert / "small"), epochs=1, learning_rate=0.0)
    train_pair_model(PAIRS, dev=PAIRS, out=tmp_path / "next", settings=settings)
    before, after = (CrossEncoder(folder).logits(TEXTS) for folder in (bert / "small", tmp_path / "next"))
    np.testing.assert_allclose(after, before, atol=1e-4)


def test_two_adapters_of_one_base_share_no_graph_and_no_fingerprint(bert, tmp_path):
    export_adapter(bert / "whole", base=str(bert / "base"), rank=1, out=tmp_path / "coarse")
    exact, coarse = CrossEncoder(bert / "small"), CrossEncoder(tmp_path / "coarse")
    assert exact.fingerprint != coarse.fingerprint
    assert not np.allclose(exact.logits(TEXTS), coarse.logits(TEXTS), atol=1e-3)


def test_an_adapter_predicts_without_torch(bert):
    code = (
        "import sys; from askwell import load_pair_model;"
        "load_pair_model(sys.argv[1], precision='int8').predict([('flu', 'cold')]);"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, bert / "small"], check=True)


def test_an_adapter_refuses_other_base_weights(bert, tmp_path):
    copy = shutil.copytree(bert / "small", tmp_path / "copy")
    manifest = json.loads((copy / "askwell.json").read_text())
    manifest["adapter"]["base"] = str(build_tiny_model(tmp_path / "other", seed=1))
    (copy / "askwell.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="trained on other weights"):
        load_pair_model(copy)


def test_a_damaged_or_missing_adapter_is_named(bert, tmp_path):
    copy = shutil.copytree(bert / "small", tmp_path / "copy")
    (copy / "adapter.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="damaged"):
        load_pair_model(copy)
    (copy / "adapter.safetensors").unlink()
    with pytest.raises(ModelError, match="has lost its adapter"):
        load_pair_model(copy)


def test_export_refuses_a_base_of_another_shape(bert, tmp_path):
    other = build_tiny_model(tmp_path / "other", layers=1)
    with pytest.raises(InputError, match="that training began from"):
        export_adapter(bert / "whole", base=str(other), rank=2, out=tmp_path / "out")

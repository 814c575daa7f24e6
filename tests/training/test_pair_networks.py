import json
import shutil
from fractions import Fraction

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

from askwell.errors import ModelError
from askwell.pairs.tasks import INFERENCE, PairTask
from askwell.progress import silent
from askwell.runtime.encoders import CrossEncoder
from askwell.training.adapters import AdaptedLinear
from askwell.training.encoder_body import EncoderBody
from askwell.training.san import STEPS, AnswerNetwork
from askwell.training.transformer import TransformerNetwork
from askwell.training.word_models import WORD_MODELS, _BranchedLayer, _Context
from tests.made_pairs import quick
from tests.tiny_models import build_tiny_model

THREE_WAY, BINARY = PairTask("inference", INFERENCE), PairTask("binary", ("false", "true"))
TEXTS = [("is it flu or a cold", "yes"), ("why", "no pain, no rash"), ("fever " * 90, "how to treat it")]


def with_biases(folder):
    """A new model's biases are zero, which would hide a mistake in their use."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            weight.data.normal_(std=0.2)
    model.save_pretrained(folder)
    return model


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert", "electra"])
def test_outputs_and_gradients_equal_those_of_transformers(tmp_path, family):
    reference = with_biases(
        build_tiny_model(tmp_path, family, labels=["neutral", "contradiction", "entailment"])
    )
    network = TransformerNetwork(THREE_WAY, quick(tmp_path)).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    inputs = tokenizer(
        *map(list, zip(*TEXTS, strict=True)), padding=True, truncation=True, return_tensors="pt"
    )
    expected, found = reference(**inputs).logits[:, [2, 0, 1]], network(network.encode(TEXTS))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    (expected.square().sum() + found.square().sum()).backward()
    for ours, theirs in zip(network.body.base.parameters(), reference.base_model.parameters(), strict=True):
        gradient = torch.zeros_like(ours) if ours.grad is None else ours.grad
        torch.testing.assert_close(gradient, theirs.grad, atol=1e-3, rtol=1e-3)
    assert network.count_cut(TEXTS) == 1


def test_a_one_score_head_is_kept_for_two_labels_and_replaced_for_three(tmp_path):
    with_biases(build_tiny_model(tmp_path, labels=["LABEL_0"]))
    logits = TransformerNetwork(BINARY, quick(tmp_path)).logits(TEXTS)
    assert logits[:, 1] - logits[:, 0] == pytest.approx(CrossEncoder(tmp_path).logits(TEXTS)[:, 0], abs=1e-4)
    assert not TransformerNetwork(THREE_WAY, quick(tmp_path)).head_is_kept


def test_mt_dnns_checkpoint_is_converted(tiny_bert, tmp_path):
    weights = {name: value + 1 for name, value in load_file(tiny_bert / "model.safetensors").items()}
    state = {f"bert.{name}".replace("Norm.weight", "Norm.gamma"): value for name, value in weights.items()}
    state["scoring_list.0.weight"] = torch.zeros(3, 32)
    torch.save({"state": state, "config": {"num_hidden_layers": 1, "lr": 1}}, file := tmp_path / "mt_dnn.pt")
    base = TransformerNetwork(BINARY, quick(file, tokenizer=str(tiny_bert))).body.base
    assert len(base.encoder.layer) == 1
    assert all(torch.equal(value, weights[name]) for name, value in base.state_dict().items())


def test_an_old_cased_folder_with_bin_weights_is_read_as_cased(tiny_bert, tmp_path):
    config = json.loads((tiny_bert / "config.json").read_text())
    del config["model_type"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nflu\nFlu\n")
    torch.save(load_file(tiny_bert / "model.safetensors"), tmp_path / "pytorch_model.bin")
    assert TransformerNetwork(BINARY, quick(tmp_path)).encode([("Flu", "flu")])[0].ids == [2, 6, 3, 5, 3]


@pytest.mark.parametrize(
    ("stored", "message"),
    [({"x": Fraction(1, 2)}, "more than tensors"), ({"x": torch.ones(1)}, "lack 'bert")],
)
def test_other_objects_and_foreign_weights_are_refused(tiny_bert, tmp_path, stored, message):
    torch.save(stored, file := tmp_path / "model.pt")
    with pytest.raises(ModelError, match=message):
        TransformerNetwork(BINARY, quick(file, tokenizer=str(tiny_bert)))


def test_an_encoder_without_its_tokenizer_is_refused(tiny_bert, tmp_path):
    shutil.copytree(tiny_bert, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    with pytest.raises(ModelError, match="tokenizer"):
        TransformerNetwork(BINARY, quick(tmp_path / "bare"))


@pytest.fixture
def computed(monkeypatch):
    """The pairs that pass through frozen layers."""
    examples, compute = [], EncoderBody._frozen_states
    monkeypatch.setattr(
        EncoderBody, "_frozen_states", lambda self, new: examples.extend(new) or compute(self, new)
    )
    return examples


@pytest.mark.parametrize(("layers", "megabytes", "passes"), [(1, 10, 3), (2, 10, 3), (1, 0, 12)])
def test_frozen_layers_are_computed_once_within_the_limit(
    tiny_bert, tmp_path, computed, layers, megabytes, passes
):
    for member in range(2):
        network = TransformerNetwork(
            BINARY, settings := quick(tiny_bert, freeze=layers, cache_limit=megabytes)
        )
        expected = network.logits(TEXTS)
        network.set_up_training(settings, 0, tmp_path)
        network.precompute(network.encode(TEXTS), member, silent)
        for _ in range(2):
            np.testing.assert_allclose(network.logits(TEXTS), expected, atol=5e-3)
    assert len(computed) == passes


def test_another_encoder_or_depth_does_not_reuse_the_states(tiny_bert, tmp_path, computed):
    for encoder, layers in [
        (tiny_bert, 1),
        (tiny_bert, 2),
        (build_tiny_model(tmp_path / "other", seed=1), 1),
    ]:
        network = TransformerNetwork(BINARY, settings := quick(encoder, freeze=layers))
        network.set_up_training(settings, 0, tmp_path)
        network.precompute(network.encode(TEXTS), 0, silent)
    assert len(computed) == 9


def test_more_text_freezes_more_layers_but_never_the_top(tiny_bert):
    body = TransformerNetwork(BINARY, settings := quick(tiny_bert)).body
    assert [body.affordable_freeze(tokens, settings) for tokens in (10**4, 10**12)] == [0, 1]


def test_an_adapter_starts_at_zero_and_its_weight_is_what_it_applies():
    layer, inputs = torch.nn.Linear(5, 4), torch.randn(3, 5)
    adapted = AdaptedLinear(layer, 2)
    assert torch.equal(adapted(inputs), layer(inputs))
    adapted.up.data.normal_()
    torch.testing.assert_close(adapted(inputs), inputs @ adapted.weight.T + adapted.bias)


def test_san_follows_its_equations():
    torch.manual_seed(0)
    san, states = AnswerNetwork(4, 3, 0.1, 1.0).eval(), torch.randn(7, 4)
    hypothesis, premise, steps = states[:2], states[2:5], []
    state = san.summary(hypothesis)[:, 0].softmax(0) @ hypothesis
    for _ in range(5):
        read = (premise @ san.attention(state)).softmax(0) @ premise
        steps.append(san.output(torch.cat([read, state, (read - state).abs(), read * state])).softmax(0))
        state = san.update(read, state)
    places = torch.arange(7)[None]
    found = san(states[None], (places >= 2) & (places < 5), places < 2)
    torch.testing.assert_close(found[0], torch.stack(steps).mean(0).log())


def test_sans_prediction_dropout_keeps_a_step():
    torch.manual_seed(0)
    kept = AnswerNetwork(4, 3, 0.1, 1.0).kept_steps(500_000)
    assert kept.any(dim=1).all()
    assert (~kept).float().mean() == pytest.approx(0.1 * (STEPS - 1) / STEPS, abs=0.002)


@pytest.mark.parametrize("second_first", [False, True])
def test_san_reads_the_premise_wherever_it_stands(tiny_bert, second_first):
    network, masks = TransformerNetwork(BINARY, quick(tiny_bert, head="san", second_first=second_first)), []
    network.san.register_forward_pre_hook(
        lambda _, given: masks.extend(m[0].int().tolist() for m in given[1:])
    )
    network.logits([("a flu", "no")])
    assert masks[:: -1 if second_first else 1] == [[1, 1, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize("name", WORD_MODELS)
def test_word_models_ignore_padding_and_only_one_ignores_order(name):
    torch.manual_seed(0)
    model, a, b = WORD_MODELS[name](6, 8, 0.1).eval(), torch.randn(1, 7, 6), torch.randn(1, 5, 6)

    def run(a, b):
        return model(a, torch.arange(a.shape[1])[None] < 4, b, torch.arange(b.shape[1])[None] < 2)

    unpadded = run(a[:, :4], b[:, :2])
    torch.testing.assert_close(run(a, b), unpadded)
    assert torch.allclose(run(a[:, :4].flip(1), b), unpadded, atol=1e-6) == (name == "decomposable-attention")


def test_rcnns_context_holds_only_the_words_before():
    context, words = _Context(3, 4), torch.randn(1, 4, 3)
    changed = words.clone()
    changed[0, 2] += 1
    assert (context(words) != context(changed)).any(dim=2)[0].tolist() == [False, False, False, True]


def test_the_weighted_transformer_learns_both_sets_of_branch_weights():
    torch.manual_seed(0)
    layer = _BranchedLayer(8, 0.0)
    layer(torch.randn(2, 3, 8), torch.ones(2, 3, dtype=torch.bool))[..., 0].sum().backward()
    for weights in (layer.kappa, layer.alpha):
        assert weights.grad.abs().min() > 0
        assert weights.grad.sum() == pytest.approx(0, abs=1e-5)  # they keep their sum

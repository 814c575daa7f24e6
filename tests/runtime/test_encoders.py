import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from askwell.errors import InputError, MissingExtraError, ModelError
from askwell.runtime.encoders import CrossEncoder, SentenceEncoder
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_JUDGE
from tests.tiny_models import build_tiny_model

LONG = "How do I treat a cold, and what are the symptoms of flu? " * 60
TEXTS = ["What is diabetes?", "", "Ménière’s 病 2.5 mg", LONG]
PAIRS = [("what is flu", "flu is a fever"), ("why", LONG), (LONG, "no"), (LONG, LONG[7:])]
FAMILIES = ["bert", "roberta", "distilbert", "electra"]  # the last one runs through transformers


def reference_vectors(name, texts):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(name)).encode(texts)


def reference_logits(name, pairs):
    import sentence_transformers
    import torch

    model = sentence_transformers.CrossEncoder(str(name), activation_fn=torch.nn.Identity())
    return model.predict(pairs).reshape(len(pairs), -1)


@pytest.mark.parametrize("family", FAMILIES)
def test_vectors_match_sentence_transformers(family, tmp_path):
    folder = build_tiny_model(tmp_path, family)
    np.testing.assert_allclose(
        SentenceEncoder(folder).encode(TEXTS), reference_vectors(folder, TEXTS), atol=1e-4
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_match_sentence_transformers(family, tmp_path):
    folder = build_tiny_model(tmp_path, family, labels=["no", "maybe", "yes"])
    model = CrossEncoder(folder)
    assert model.labels == ("no", "maybe", "yes")
    np.testing.assert_allclose(model.logits(PAIRS), reference_logits(folder, PAIRS), atol=1e-4)


def test_default_models_match_sentence_transformers():
    encoder = SentenceEncoder(DEFAULT_ENCODER)
    assert encoder.max_tokens == 256  # its tokenizer.json says 128
    np.testing.assert_allclose(encoder.encode(TEXTS), reference_vectors(DEFAULT_ENCODER, TEXTS), atol=1e-4)
    logits = CrossEncoder(DEFAULT_JUDGE).logits(PAIRS)
    np.testing.assert_allclose(logits, reference_logits(DEFAULT_JUDGE, PAIRS), atol=1e-4)


@pytest.mark.parametrize("pooling", ["cls", "max"])
def test_pooling_dense_layer_and_limit_are_followed(pooling, tiny_bert, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    steps = [modules.Pooling(32, pooling), modules.Dense(32, 8), modules.Normalize()]
    SentenceTransformer(modules=[modules.Transformer(str(tiny_bert), max_seq_length=20), *steps]).save(
        str(tmp_path)
    )
    encoder = SentenceEncoder(tmp_path)
    assert (encoder.dimension, encoder.max_tokens) == (8, 20)
    np.testing.assert_allclose(encoder.encode(TEXTS), reference_vectors(tmp_path, TEXTS), atol=1e-4)


def saved(source, folder, changes, steps=None):
    """`source` as sentence-transformers saves it, with `changes` to the settings in its files."""
    import sentence_transformers
    from sentence_transformers.sentence_transformer import modules

    if "SequenceClassification" in (source / "config.json").read_text():
        model = sentence_transformers.CrossEncoder(str(source))
    else:
        steps = [modules.Pooling(32), *(modules.Dense(*shape, **options) for shape, options in steps or [])]
        model = sentence_transformers.SentenceTransformer(
            modules=[modules.Transformer(str(source)), *steps, modules.Normalize()]
        )
    model.save(str(folder), create_model_card=False)
    for name, change in changes.items():
        settings = json.loads((folder / name).read_text()) | change
        (folder / name).write_text(
            json.dumps({key: value for key, value in settings.items() if value != ...})
        )
    return folder


MODEL, TRANSFORMER = "config_sentence_transformers.json", "sentence_bert_config.json"
POOLING, DENSE = "1_Pooling/config.json", "2_Dense/config.json"
PROMPTS = {MODEL: {"prompts": {"query": "what is: ", "document": "the treatment of "}}}
OLD_POOLING = {"pooling_mode": ..., "pooling_mode_lasttoken": True, "pooling_mode_mean_tokens": True}
SETTINGS = {
    "prompts": PROMPTS,
    "default prompt": {
        MODEL: {"prompts": {"query": "", "document": "", "a": "why "}, "default_prompt_name": "a"}
    },
    "include_prompt": PROMPTS | {POOLING: {"include_prompt": False}},
    "include_prompt, cls": PROMPTS | {POOLING: {"include_prompt": False, "pooling_mode": "cls"}},
    "two poolings by flags": {POOLING: OLD_POOLING},
    "truncate_dim": {MODEL: {"truncate_dim": 5}},
    "query_length": {TRANSFORMER: {"query_length": 6, "document_length": 30, "max_seq_length": 12}},
    "processing_kwargs": {TRANSFORMER: {"processing_kwargs": {"text": {"max_length": 9}}, "query_length": 6}},
    "truncation_side": {"tokenizer_config.json": {"truncation_side": "left"}},
}


def assert_each_role_matches(folder):
    from sentence_transformers import SentenceTransformer

    own, theirs = SentenceEncoder(folder), SentenceTransformer(str(folder))
    for role, encode in {
        None: theirs.encode,
        "query": theirs.encode_query,
        "document": theirs.encode_document,
    }.items():
        np.testing.assert_allclose(own.encode(TEXTS, role), encode(TEXTS), atol=1e-4)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_saved_setting_is_followed(name, tiny_bert, tmp_path):
    assert_each_role_matches(saved(tiny_bert, tmp_path, SETTINGS[name]))


def test_a_prompt_is_left_out_of_the_pooling_with_a_byte_tokenizer_too(tmp_path):
    source = build_tiny_model(tmp_path / "source", "roberta")
    changes = SETTINGS["include_prompt"] | {TRANSFORMER: {"do_lower_case": True}}
    assert_each_role_matches(saved(source, tmp_path / "saved", changes))


def test_dense_layers_keep_their_residuals(tiny_bert, tmp_path):
    steps = [((32, 32), {"use_residual": True}), ((32, 8), {"use_residual": True, "bias": False})]
    assert_each_role_matches(saved(tiny_bert, tmp_path, {}, steps))


def test_a_setting_that_changes_stored_vectors_changes_the_fingerprint(tiny_bert, tmp_path):
    choices = [{}, *(changes for name, changes in SETTINGS.items() if name != "processing_kwargs")]
    found = {
        SentenceEncoder(saved(tiny_bert, tmp_path / str(n), c)).fingerprint for n, c in enumerate(choices)
    }
    assert len(found) == len(choices)


def test_a_cross_encoder_keeps_its_prompt_and_its_limit(tiny_judge, tmp_path):
    changes = {
        MODEL: {"prompts": {"ask": "how do i "}, "default_prompt_name": "ask"},
        TRANSFORMER: {"max_seq_length": 21},
    }
    model = CrossEncoder(saved(tiny_judge, tmp_path, changes))
    np.testing.assert_allclose(model.logits(PAIRS), reference_logits(tmp_path, PAIRS), atol=1e-4)
    assert model.fingerprint != CrossEncoder(tiny_judge).fingerprint
    np.testing.assert_array_equal(
        SentenceEncoder(tmp_path).encode(TEXTS), SentenceEncoder(tiny_judge).encode(TEXTS)
    )


@pytest.mark.parametrize(
    ("named", "changes"),
    [
        ("text.truncation", {TRANSFORMER: {"processing_kwargs": {"text": {"truncation": False}}}}),
        (
            "add_special_tokens",
            {TRANSFORMER: {"processing_kwargs": {"common": {"add_special_tokens": False}}}},
        ),
        ("query_expansion", {TRANSFORMER: {"query_expansion": {"strategy": "fixed", "length": 8}}}),
        ("transformer_task", {TRANSFORMER: {"transformer_task": "fill-mask"}}),
        ("modality_config.message", {TRANSFORMER: {"modality_config": {"message": {"method": "forward"}}}}),
        ("config_args.num_hidden_layers", {TRANSFORMER: {"config_args": {"num_hidden_layers": 1}}}),
        ("yet_to_be_invented", {TRANSFORMER: {"yet_to_be_invented": 1}}),
        ("weightedmean", {POOLING: {"pooling_mode": "weightedmean"}}),
        ("module_input_name", {DENSE: {"module_input_name": "token_embeddings"}}),
        ("GELU", {DENSE: {"activation_function": "torch.nn.GELU"}}),
        ("SparseEncoder", {MODEL: {"model_type": "SparseEncoder"}}),
    ],
)
def test_any_other_setting_is_refused_by_name(named, changes, tiny_bert, tmp_path):
    with pytest.raises(ModelError, match=f"{named}.*Choose another model"):
        SentenceEncoder(saved(tiny_bert, tmp_path / "model", changes, [((32, 8), {})]))


def test_static_embeddings_are_refused_by_name(tiny_bert, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer

    static = StaticEmbedding(Tokenizer.from_file(str(tiny_bert / "tokenizer.json")), embedding_dim=4)
    SentenceTransformer(modules=[static]).save(str(tmp_path), create_model_card=False)
    with pytest.raises(ModelError, match="a 'StaticEmbedding' module"):
        SentenceEncoder(tmp_path)


def test_e5_gets_its_prefixes(tiny_bert, tmp_path):
    plain, e5 = SentenceEncoder(tiny_bert), SentenceEncoder(shutil.copytree(tiny_bert, tmp_path / "e5-small"))
    assert (e5.encode(["flu"], "query") == plain.encode(["query: flu"])).all()
    assert (e5.encode(["flu"], "document") == plain.encode(["passage: flu"])).all()
    assert e5.fingerprint != plain.fingerprint


@pytest.mark.parametrize("precision", ["fp32", "int8"])
def test_a_result_does_not_depend_on_its_batch_or_on_other_threads(precision, tiny_bert):
    encoder = SentenceEncoder(tiny_bert, precision)
    alone = np.concatenate([encoder.encode([text]) for text in TEXTS])
    with ThreadPoolExecutor(4) as pool:
        for together in pool.map(encoder.encode, [TEXTS[::-1]] * 8):
            assert (together[::-1] == alone).all()


def test_int8_is_close_to_fp32_but_not_the_same(tiny_bert):
    exact, quick = (SentenceEncoder(tiny_bert, precision).encode(TEXTS) for precision in ("fp32", "int8"))
    assert 0.995 < np.corrcoef(exact.ravel(), quick.ravel())[0, 1] < 1 - 1e-7


def test_odd_input(tiny_bert):
    encoder = SentenceEncoder(tiny_bert)
    assert encoder.encode([]).shape == (0, 32)
    assert np.isfinite(encoder.encode(["a lone \udc80 surrogate"])).all()
    assert encoder.count_cut(TEXTS) == 1


def test_fingerprint_follows_the_weights_not_the_place(tiny_bert, tmp_path):
    original = SentenceEncoder(tiny_bert).fingerprint
    assert SentenceEncoder(shutil.copytree(tiny_bert, tmp_path / "copy")).fingerprint == original
    assert SentenceEncoder(build_tiny_model(tmp_path / "other", seed=1)).fingerprint != original


def test_half_precision_weights_and_a_bare_vocabulary_are_read(tiny_bert, tmp_path):
    import torch
    import transformers

    transformers.AutoModel.from_pretrained(tiny_bert, dtype=torch.bfloat16).save_pretrained(tmp_path)
    vocabulary = json.loads((tiny_bert / "tokenizer.json").read_text())["model"]["vocab"]
    (tmp_path / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    expected = SentenceEncoder(tiny_bert).encode(TEXTS)
    np.testing.assert_allclose(SentenceEncoder(tmp_path).encode(TEXTS), expected, atol=0.05)


def test_the_fast_path_imports_no_torch_and_turns_telemetry_off(tiny_bert):
    script = (
        "import os, sys; from askwell.runtime.encoders import SentenceEncoder\n"
        "assert 'onnxruntime' not in sys.modules and os.environ['ORT_DISABLE_TELEMETRY'] == '1'\n"
        "SentenceEncoder(sys.argv[1], 'int8').encode(['flu'])\n"
        "assert 'onnxruntime' in sys.modules and not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run(
        ["env", "-u", "ORT_DISABLE_TELEMETRY", sys.executable, "-c", script, tiny_bert], check=True
    )


def test_another_architecture_without_the_extra_says_what_to_install(tmp_path, monkeypatch):
    folder = build_tiny_model(tmp_path, "electra")
    monkeypatch.setattr("askwell.errors.find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match=r"architecture 'electra'.*pip install \"\.\[train\]\""):
        SentenceEncoder(folder)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_file_is_a_clear_error(name, tiny_bert, tmp_path):
    folder = shutil.copytree(tiny_bert, tmp_path / "model")
    (folder / name).write_text("{ broken")
    with pytest.raises(ModelError, match="again"):
        SentenceEncoder(folder)


def test_wrong_choices_are_clear_errors(tiny_bert):
    with pytest.raises(ModelError, match="no classification head"):
        CrossEncoder(tiny_bert)
    with pytest.raises(InputError, match="fp32 or int8"):
        SentenceEncoder(tiny_bert, "fp16")

from askwell.pairs.loading import BUILT_IN_FOLDER, load_pair_model

FINDING = "In a cohort of 4,000 adults, daily flossing was associated with 30% less periodontal disease."


def test_the_built_in_model_reads_a_finding_against_lay_claims():
    model = load_pair_model("nli", precision="int8")
    claims = ["Flossing is good for your gums.", "Flossing does nothing for your gums."]
    chances = model.predict([(FINDING, claim) for claim in claims])
    assert [model.labels[best] for best in chances.argmax(axis=1)] == ["entailment", "contradiction"]


def test_the_adapter_is_small():
    assert 0 < sum(path.stat().st_size for path in (BUILT_IN_FOLDER / "nli").iterdir()) < 5_000_000

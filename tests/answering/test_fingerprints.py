import shutil
from pathlib import Path

import askwell
from askwell.answering.fingerprints import rules_fingerprint


def test_every_rule_model_and_word_list_is_in_the_fingerprint(tmp_path):
    package = shutil.copytree(
        Path(askwell.__file__).parent,
        tmp_path / "askwell",
        ignore=shutil.ignore_patterns("__pycache__", "nli"),
    )
    seen = [rules_fingerprint.__wrapped__(package)]
    assert seen == [rules_fingerprint()], "where it is installed makes no difference"
    for name in (
        "answering/cautions.py",
        "language/differences/names.py",
        "language/words/medicines.tsv",
        "builtin/rqe/adapter.safetensors",
        "builtin/ask/topic_examples.tsv",
    ):
        with (package / name).open("ab") as file:
            file.write(b" ")
        seen.append(rules_fingerprint.__wrapped__(package))
    assert len(set(seen)) == len(seen)

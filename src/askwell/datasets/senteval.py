"""The files of SentEval's nine classification tasks (Conneau and Kiela 2018)."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.textfile import read_text

BLANK = "."
"""The text of a blank sample. CR and MPQA hold a few, and SentEval's example batchers read them so."""


@dataclass(frozen=True)
class Sample:
    texts: tuple[str, ...]
    """One sentence or two, with single spaces between tokens."""
    label: int
    """The index of its class in `SentEvalLayout.classes`."""
    split: str
    """train, dev or test. A task without splits is all train."""


@dataclass(frozen=True)
class SentEvalLayout:
    """Where a task's files are under `downstream/`, and how to parse their lines."""

    folder: str
    files: dict[str, str]
    """Each file's split or, without `fields`, the class of all its lines."""
    classes: tuple[str, ...]
    fields: Callable[[str], tuple[str, ...]] | None = None
    """A line's class, then its texts."""
    first_column: str | None = None
    """How the header starts, in files that have one."""


def _trec(line: str) -> tuple[str, str]:
    label, question = line.split(maxsplit=1)
    return label.partition(":")[0], question


def _sst_2(line: str) -> tuple[str, str]:
    text, label = line.rstrip().rsplit("\t", 1)
    return label, text


def _sst_5(line: str) -> tuple[str, str]:
    label, text = line.split(maxsplit=1)
    return label, text


def _mrpc(line: str) -> tuple[str, str, str]:
    label, _, _, first, second = line.rstrip().split("\t")
    return label, first, second


def _sick(line: str) -> tuple[str, str, str]:
    _, first, second, _, label = line.rstrip().split("\t")
    return label, first, second


_POLES = ("negative", "positive")
_SST_FILES = {f"sentiment-{split}": split for split in ("train", "dev", "test")}
LAYOUTS = {
    "MR": SentEvalLayout("MR", {"rt-polarity.pos": "positive", "rt-polarity.neg": "negative"}, _POLES),
    "CR": SentEvalLayout("CR", {"custrev.pos": "positive", "custrev.neg": "negative"}, _POLES),
    "SUBJ": SentEvalLayout(
        "SUBJ", {"subj.objective": "objective", "subj.subjective": "subjective"}, ("subjective", "objective")
    ),
    "MPQA": SentEvalLayout("MPQA", {"mpqa.pos": "positive", "mpqa.neg": "negative"}, _POLES),
    "TREC": SentEvalLayout(
        "TREC",
        {"train_5500.label": "train", "TREC_10.label": "test"},
        ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM"),
        _trec,
    ),
    "SST-2": SentEvalLayout("SST/binary", _SST_FILES, ("0", "1"), _sst_2),
    "SST-5": SentEvalLayout("SST/fine", _SST_FILES, ("0", "1", "2", "3", "4"), _sst_5),
    "MRPC": SentEvalLayout(
        "MRPC",
        {"msr_paraphrase_train.txt": "train", "msr_paraphrase_test.txt": "test"},
        ("0", "1"),
        _mrpc,
        "Quality",
    ),
    "SICK-E": SentEvalLayout(
        "SICK",
        {"SICK_train.txt": "train", "SICK_trial.txt": "dev", "SICK_test_annotated.txt": "test"},
        ("CONTRADICTION", "NEUTRAL", "ENTAILMENT"),
        _sick,
        "pair_ID",
    ),
}
_SPELLINGS = {name.replace("-", ""): name for name in LAYOUTS} | {"SICKENTAILMENT": "SICK-E"}


def senteval_name(name: str) -> str | None:
    """The key of `LAYOUTS` that `name` means, in any case and in SentEval's own spelling too."""
    return _SPELLINGS.get(name.upper().replace("-", ""))


def read_senteval(name: str, data: str | Path) -> list[Sample]:
    """A task's samples in file order. `data` is the folder `downstream`, or a folder above it."""
    layout = LAYOUTS[name]
    places = [Path(data, above, layout.folder) for above in ("downstream", "senteval/downstream", "")]
    folder = next((place for place in places if place.is_dir()), None)
    if folder is None:
        raise InputError(
            f"The task {name} needs the folder {places[0]}, which does not exist. "
            "Fetch SentEval's data as docs/data.md describes, and name its folder with --data."
        )
    return [sample for file, role in layout.files.items() for sample in _read(folder / file, role, layout)]


def _read(path: Path, role: str, layout: SentEvalLayout) -> list[Sample]:
    samples = []
    # Not splitlines(), which also breaks at characters that these sentences hold.
    for number, line in enumerate(read_text(path).removesuffix("\n").split("\n"), start=1):
        if layout.fields is None:
            samples.append(Sample((_tidy(line),), layout.classes.index(role), "train"))
        elif line.strip() and line.split()[0] != layout.first_column:
            try:
                label, *texts = layout.fields(line)
                samples.append(Sample(tuple(map(_tidy, texts)), layout.classes.index(label.strip()), role))
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number} is not in SentEval's format, with a label from "
                    f"{', '.join(layout.classes)}. Fetch the file again."
                ) from error
    if all(sample.texts == (BLANK,) for sample in samples):
        raise InputError(f"{path} holds no samples. Fetch the file again.")
    return samples


def _tidy(text: str) -> str:
    return " ".join(text.split()) or BLANK

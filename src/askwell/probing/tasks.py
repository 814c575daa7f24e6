"""Probing tasks: SentEval's, sentence topics in WikiSection's format, and labelled tables."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from askwell.datasets.pairs import PAIR_COLUMNS
from askwell.datasets.senteval import BLANK, LAYOUTS, read_senteval, senteval_name
from askwell.datasets.wikisection import read_wikisection
from askwell.errors import InputError
from askwell.formats.tables import JSON_SUFFIXES, TABLE_SUFFIXES, Table, read_table
from askwell.formats.textfile import read_text
from askwell.formats.values import label_key, parse_number, parse_yes_or_no
from askwell.text.sentences import split_sentences

_SPLITS = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "development", "val", "valid", "validation"), "dev"
)
_TEXT_NAMES = ("text", "sentence", "message", "question", "review", "comment", "utterance", "content")
_PAIR_NAMES = (*PAIR_COLUMNS, ("question", "answer"))
_LABEL_NAMES = ("label", "gold_label", "class", "category", "topic", "intent", "target", "sentiment")


@dataclass(frozen=True)
class ProbeExample:
    texts: tuple[str, ...]
    """One text, or a pair."""
    label: str | None
    """None for a sentence that is only context in its document."""
    split: str
    group: str
    """A group stays within one fold, and is resampled whole."""


@dataclass(frozen=True)
class ProbeTask:
    """Labelled texts to probe with. `load_task` makes one."""

    name: str
    examples: tuple[ProbeExample, ...] = field(repr=False)
    in_documents: bool = False
    """Whether each group is a document, whose sentences are encoded in each other's context."""
    notices: tuple[str, ...] = ()

    @property
    def labelled(self) -> list[ProbeExample]:
        return [example for example in self.examples if example.label is not None]

    def sample(self, size: int, *, split: str = "train") -> "ProbeTask":
        """The task with `split` cut to about `size` examples, in whole groups drawn with a fixed seed."""
        sizes = Counter(example.group for example in self.examples if example.split == split)
        if sizes.total() <= size:
            return self
        groups = list(sizes)
        kept, count = set(), 0
        for place in np.random.default_rng(0).permutation(len(groups)):
            if count >= size:
                break
            kept.add(groups[place])
            count += sizes[groups[place]]
        examples = tuple(each for each in self.examples if each.split != split or each.group in kept)
        notice = f"{count:,} of the {sizes.total():,} {split} samples were drawn."
        return replace(self, examples=examples, notices=(*self.notices, notice))


def load_task(
    source: str | Path,
    *,
    data: str | Path | None = None,
    text_columns: Sequence[str] = (),
    label_column: str | None = None,
    group_column: str | None = None,
) -> ProbeTask:
    """Load a classification task for `probe`.

    Args:
        source: The name of a SentEval task such as "TREC", a table, a WikiSection file, or a folder of
            train, dev and test files.
        data: The folder that holds SentEval's `downstream`. By default `ASKWELL_DATA`.
        text_columns: A table's column of texts, or two columns for pairs. By default, the usual names.
        label_column: A table's column of labels.
        group_column: A table's column, such as a patient id, whose rows must stay in one fold.

    Returns:
        The task, with its `name`, `examples` and `notices`.

    Raises:
        InputError: The source does not exist, or holds no labelled text.

    Example:
        >>> askwell.load_task("intents.csv", text_columns=["message"], label_column="intent").name
        'intents'
    """
    if isinstance(source, str) and (name := senteval_name(source)):
        return _senteval_task(name, data or os.environ.get("ASKWELL_DATA") or ".")
    path = Path(source)
    if not path.exists():
        raise InputError(
            f"'{source}' is neither a file, a folder nor a task. The tasks are {', '.join(LAYOUTS)}."
        )
    if len(text_columns) > 2:
        raise InputError(f"{len(text_columns)} text columns were named. Name one, or two for pairs.")
    files = _split_files(path) if path.is_dir() else [("train", path)]
    in_documents = _is_wikisection(files[0][1])
    examples: list[ProbeExample] = []
    notices: list[str] = []
    for split, file in files:
        if in_documents:
            found = _sentence_examples(file, split, notices)
        else:
            found = _table_examples(file, split, text_columns, label_column, group_column, notices)
        if not any(example.label for example in found):
            raise InputError(f"{file} holds no text with a label. Add labelled texts, or leave the file out.")
        examples += found
    if len({len(example.texts) for example in examples}) > 1:
        raise InputError(f"{path} mixes single texts and pairs. Give all its files the same columns.")
    name = path.resolve().name if path.is_dir() else path.stem
    examples = _one_spelling_a_label(examples, notices)
    return ProbeTask(name, tuple(examples), in_documents, tuple(notices))


def _one_spelling_a_label(examples: list[ProbeExample], notices: list[str]) -> list[ProbeExample]:
    """Labels such as 1 and 1.0, or "Yes" and "yes", take the commonest spelling."""
    counts = Counter(example.label for example in examples if example.label)
    key = _label_key_for(counts)
    usual = {key(label): label for label, _ in reversed(counts.most_common())}
    respelt = {label: usual[key(label)] for label in counts if usual[key(label)] != label}
    notices += [
        f"The label '{odd}' ({counts[odd]:,}) was read as '{label}'." for odd, label in respelt.items()
    ]
    return [replace(each, label=respelt[each.label]) if each.label in respelt else each for each in examples]


def _label_key_for(labels: Collection[str]) -> Callable[[str], object]:
    """The function that normalises these labels, so that spellings of one class compare equal.

    "yes" equals 1 only if all labels are yes or no. Codes such as 250.1 and 250.10 stay distinct.
    """
    if None not in map(parse_yes_or_no, labels):
        return parse_yes_or_no
    are_codes = any(number and not number.is_integer() for number in map(parse_number, labels))
    return str.casefold if are_codes else label_key


def _senteval_task(name: str, data: str | Path) -> ProbeTask:
    samples = read_senteval(name, data)
    examples = tuple(
        ProbeExample(sample.texts, LAYOUTS[name].classes[sample.label], sample.split, str(row))
        for row, sample in enumerate(samples)
    )
    blanks = sum(BLANK in sample.texts for sample in samples)
    notices = (f"{blanks} samples are blank or a lone '{BLANK}', and are kept as in SentEval.",)
    return ProbeTask(name, examples, notices=notices if blanks else ())


def _split_files(folder: Path) -> list[tuple[str, Path]]:
    files: dict[str, Path] = {}
    for file in sorted(folder.iterdir()):
        words = [word for word in re.findall("[a-z]+", file.stem.lower()) if word in _SPLITS]
        if words and file.suffix.lower() in TABLE_SUFFIXES and not file.name.startswith((".", "~")):
            split = _SPLITS[words[-1]]
            if files.setdefault(split, file) != file:
                raise InputError(f"{files[split]} and {file.name} are both {split} files. Move one away.")
    if not files and (documents := sorted(filter(_is_wikisection, folder.iterdir()))):
        return [("train", file) for file in documents]
    if "train" not in files:
        raise InputError(
            f"{folder} holds no training file. Give a table, or a folder with files such as train.json, "
            "dev.json and test.json."
        )
    return [(split, files[split]) for split in ("train", "dev", "test") if split in files]


def _is_wikisection(file: Path) -> bool:
    if file.suffix.lower() not in JSON_SUFFIXES:
        return False
    return bool(re.search(r'"section(Label|Heading)"\s*:', read_text(file)))


def _sentence_examples(file: Path, split: str, notices: list[str]) -> list[ProbeExample]:
    examples = [
        ProbeExample((sentence,), section.label, split, f"{file.name} {place}")
        for place, document in enumerate(read_wikisection(file))
        for section in document.sections
        for sentence in split_sentences(section.text)
    ]
    if unlabelled := sum(example.label is None for example in examples):
        notices.append(f"{unlabelled:,} sentences of {file.name} have no label and serve only as context.")
    return examples


def _table_examples(
    file: Path,
    split: str,
    text_columns: Sequence[str],
    label_column: str | None,
    group_column: str | None,
    notices: list[str],
) -> list[ProbeExample]:
    usual = [*_TEXT_NAMES, *(name for pair in _PAIR_NAMES for name in pair), *_LABEL_NAMES]
    table = read_table(file, expect=[*text_columns, label_column, group_column, *usual])
    label = table.require(_LABEL_NAMES, label_column, flag="--label-column")
    texts = _text_columns(table, text_columns, label)
    group, own_split = table.find(["group"], group_column), table.find(["split"])
    examples, incomplete = [], []
    for row in table.rows:
        row_split = _SPLITS.get(label_key(row[own_split]) or split)
        if row_split is None:
            raise InputError(f"{row.where} has the split '{row[own_split]}'. Use train, dev or test.")
        if row[label] and all(row[column] for column in texts):
            # Copies of a text share a group. In different folds they would leak from training to test.
            key = row[group] or " ".join(row[texts[0]].casefold().split())
            examples.append(ProbeExample(tuple(row[column] for column in texts), row[label], row_split, key))
        else:
            incomplete.append(row.where)
    if incomplete:
        notices.append(
            f"{len(incomplete):,} rows without a text or a label were left out, the first at {incomplete[0]}."
        )
    notices += [f"{skipped.where} was left out: it is {skipped.reason}." for skipped in table.skipped]
    return examples


def _text_columns(table: Table, chosen: Sequence[str], label: str) -> list[str]:
    if chosen:
        return [table.require(_TEXT_NAMES, column) for column in chosen]
    for names in _PAIR_NAMES:
        columns = [column for name in names if (column := table.find([name])) and column != label]
        if len(columns) == 2:
            return columns
    return [table.require(_TEXT_NAMES, flag="--text-column")]

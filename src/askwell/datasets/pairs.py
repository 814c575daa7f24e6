"""Files of sentence pairs: any table, MEDIQA's XML, MedNLI and SNLI JSON Lines, and SentEval's SNLI."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from askwell.datasets.mediqa import read_mediqa_xml
from askwell.errors import InputError
from askwell.formats.tables import TABLE_SUFFIXES, Row, Table, read_table
from askwell.formats.textfile import read_text
from askwell.formats.values import is_ambiguous_number, label_key, parse_number
from askwell.notices import Notify, log_notice
from askwell.records import Pair

PairSource = str | Path | Sequence[str | Path] | Sequence[Pair]
"""A file, several files, or the pairs themselves."""

PAIR_COLUMNS = (
    ("first", "second"),
    ("premise", "hypothesis"),
    *((stem + a, stem + b) for a, b in ("12", "ab") for stem in ("sentence", "question", "text")),
    ("evidence", "claim"),
)
"""Names that mark two columns as a pair of texts, even in a table that could hold single texts."""
_TEXT_COLUMNS = (
    *PAIR_COLUMNS,
    ("#1 string", "#2 string"),
    ("s1", "s2"),
    ("q1", "q2"),
    ("chq", "faq"),
    *(
        (question, answer)
        for question in ("query", "question", "message")
        for answer in ("answer", "passage", "document", "response", "faq", "sentence", "text")
    ),
)
LABEL_COLUMNS = (
    *("label", "gold_label", "labels", "gold", "class", "target", "is_duplicate", "entailment_judgment"),
    *("entails", "relevant", "verdict", "quality"),
)
ID_COLUMNS = ("id", "pair_id", "answer_id", "aid", "pid", "uid")
QUESTION_COLUMNS = ("group", "question_id", "query_id", "qid")
_SCORE_COLUMNS = ("score", "reference_score", "grade", "relevance", "rating")
_RANK_COLUMNS = ("rank", "reference_rank")
_SENTEVAL_PARTS = ("s1", "s2", "labels")
_NO_AGREEMENT = "-"  # SNLI's label where the annotators had no majority
_LABELS_SHOWN = 8


@dataclass(frozen=True, kw_only=True)
class PairColumns:
    """How to read a table whose columns or labels do not have the usual names.

    A column left at None is looked for under its usual names, such as "premise" or "sentence1".

    Args:
        first_column: The premise, message or question.
        second_column: The hypothesis, FAQ question or answer.
        label_column: The label.
        score_column: The grade of an answer.
        rank_column: The rank of an answer, from 1.
        id_column: The id of a pair.
        group_by: The column, such as a patient id, whose pairs stay together in splits and resamples.
        rename_labels: What the labels mean, as in "0=entailment,1=neutral,2=contradiction".

    Example:
        >>> columns = askwell.PairColumns(first_column="note", second_column="finding", group_by="patient")
        >>> pairs = askwell.read_pairs("notes.csv", columns=columns)
    """

    first_column: str | None = field(default=None, metadata={"help": "The premise, message or question."})
    second_column: str | None = field(default=None, metadata={"help": "The hypothesis, FAQ or answer."})
    label_column: str | None = field(default=None, metadata={"help": "The label."})
    score_column: str | None = field(default=None, metadata={"help": "The grade of an answer."})
    rank_column: str | None = field(default=None, metadata={"help": "The rank of an answer, from 1."})
    id_column: str | None = field(default=None, metadata={"help": "The id of a pair."})
    group_by: str | None = field(
        default=None, metadata={"help": "The column, such as a patient id, whose pairs stay together."}
    )
    rename_labels: str | None = field(
        default=None,
        metadata={"help": "What your labels mean, as in 0=entailment,1=neutral,2=contradiction."},
    )


USUAL_COLUMNS = PairColumns()


def read_pairs(
    source: PairSource, *, columns: PairColumns = USUAL_COLUMNS, notify: Notify = log_notice
) -> list[Pair]:
    """Read sentence pairs, labelled or not, from one or more files.

    Args:
        source: A file or a list of files: tables, MEDIQA's XML, or MedNLI and SNLI files. A list of `Pair`
            objects passes through.
        columns: The names of a table's columns and labels, where they are not the usual ones.
        notify: Called with each notice, as a line of text. By default notices go to the logger "askwell".

    Returns:
        The pairs in file order. Inference pairs labelled "-" (no agreement) are left out, with a notice.

    Raises:
        InputError: A file cannot be read, holds no pairs or lacks a text column.

    Example:
        >>> pairs = askwell.read_pairs("train.csv")
        >>> rows = [(pair.first, pair.second, pair.label) for pair in pairs]
    """
    pairs: list[Pair] = []
    for item in [source] if isinstance(source, str | Path) else source:
        if isinstance(item, Pair):
            pairs.append(item if item.origin else replace(item, origin=f"pair {len(pairs) + 1}"))
        else:
            pairs += _read_file(Path(item), columns, notify)
    labels = {label_key(label) for label in {pair.label for pair in pairs} if label}
    is_inference = not labels.isdisjoint(("entailment", "neutral", "contradiction"))
    if is_inference and (undecided := [pair for pair in pairs if pair.label == _NO_AGREEMENT]):
        notify(f"Left out {len(undecided):,} pairs labelled '-' (no agreement), first {undecided[0].origin}.")
        pairs = [pair for pair in pairs if pair.label != _NO_AGREEMENT]
    return rename_labels(pairs, columns, notify)


def rename_labels(pairs: list[Pair], columns: PairColumns, notify: Notify) -> list[Pair]:
    if not columns.rename_labels:
        return pairs
    names: dict[str, str] = {}
    for item in columns.rename_labels.split(","):
        old, _, new = (part.strip() for part in item.partition("="))
        if not old or not new:
            raise InputError(f"--rename-labels has '{item}'. Write each as old=new, with commas between.")
        names[old] = new
    labels = dict.fromkeys(pair.label for pair in pairs if pair.label)
    by_key = {label_key(old): new for old, new in names.items()}
    renamed = {label: names.get(label) or by_key.get(label_key(label), label) for label in labels}
    keys = set(map(label_key, labels))
    if labels and (unused := [old for old in names if label_key(old) not in keys]):
        found = ", ".join(list(labels)[:_LABELS_SHOWN]) + (", …" if len(labels) > _LABELS_SHOWN else "")
        notify(f"--rename-labels matches no label with {', '.join(map(repr, unused))}. Found: {found}.")
    return [replace(pair, label=pair.label and renamed[pair.label]) for pair in pairs]


def _read_file(path: Path, columns: PairColumns, notify: Notify) -> list[Pair]:
    is_senteval = path.stem in _SENTEVAL_PARTS and path.suffix.lower() not in (*TABLE_SUFFIXES, ".xml")
    if not is_senteval and path.suffix.lower() != ".xml":
        pairs = _table_pairs(path, columns, notify)
    elif columns.group_by:
        raise InputError(f"{path} is no table, so it has no column '{columns.group_by}'. Drop --group-by.")
    else:
        pairs = _senteval_pairs(path) if is_senteval else read_mediqa_xml(path)
    if not pairs:
        raise InputError(f"{path} holds no pairs. Add a row for each pair below the header.")
    return pairs


def _senteval_pairs(path: Path) -> list[Pair]:
    """SentEval keeps a split in three files of equal length, such as s1.dev, s2.dev and labels.dev."""
    files = [path.with_stem(part) for part in _SENTEVAL_PARTS]
    parts = [read_text(file).rstrip("\n").split("\n") for file in files]
    if len({len(lines) for lines in parts}) > 1:
        counts = ", ".join(f"{file} has {len(lines):,}" for file, lines in zip(files, parts, strict=True))
        raise InputError(f"The files of a split differ in their lines: {counts}. Fetch them again.")
    return [
        Pair(first.strip(), second.strip(), label.strip() or None, origin=f"{files[2]}, line {number}")
        for number, (first, second, label) in enumerate(zip(*parts, strict=True), 1)
    ]


def _table_pairs(path: Path, columns: PairColumns, notify: Notify) -> list[Pair]:
    texts = [name for names in _TEXT_COLUMNS for name in names]
    chosen = (columns.first_column, columns.second_column, columns.label_column, columns.score_column)
    table = read_table(path, expect=[*texts, *LABEL_COLUMNS, *_SCORE_COLUMNS, *chosen])
    for skipped in table.skipped:
        notify(f"Left out {skipped.where}: {skipped.reason}.")
    first, second = _text_columns(table, columns)
    label = table.find(LABEL_COLUMNS, columns.label_column)
    # Beside a label, a column called "score" is more often another system's output than a grade.
    score = table.find(() if label else _SCORE_COLUMNS, columns.score_column)
    rank = table.find(_RANK_COLUMNS if score else (), columns.rank_column)
    identity = table.find(ID_COLUMNS, columns.id_column)
    # Group by claim: the evidence is a shared pool, so a fair split holds out claims, not evidence.
    group = table.find([*QUESTION_COLUMNS, "claim"], columns.group_by)
    if blank := next((row for row in table.rows if not row[first] and not row[second]), None):
        raise InputError(f"{blank.where} has neither '{first}' nor '{second}'. Fill it in, or remove it.")
    return [
        Pair(
            row[first],
            row[second],
            label=row[label] or None,
            id=row[identity] or None,
            group=row[group] or None,
            score=number_in(row, score),
            rank=rank_in(row, rank),
            origin=row.where,
        )
        for row in table.rows
    ]


def _text_columns(table: Table, columns: PairColumns) -> tuple[str, str]:
    first, second = table.find((), columns.first_column), table.find((), columns.second_column)
    candidates = [(first or table.find([a]), second or table.find([b])) for a, b in _TEXT_COLUMNS]
    for one, other in candidates:
        if one and other and one != other:
            return one, other
    # Name the column that is missing beside one that is there.
    names = next((n for n in _TEXT_COLUMNS if table.find(n)), _TEXT_COLUMNS[1])
    first = table.require(names[:1], first, flag="--first-column")
    second = table.require(names[1:], second, flag="--second-column")
    raise InputError(
        f"{table.name}: '{first}' cannot be both texts. Give --first-column and --second-column."
    )


def number_in(row: Row, column: str | None) -> float | None:
    """A cell as a finite number, or None if it is empty."""
    if not row[column]:
        return None
    if (number := parse_number(row[column])) is None:
        why = ", whose comma may mark decimals or thousands" if is_ambiguous_number(row[column]) else ""
        raise InputError(f"{row.where}: '{column}' is '{row[column]}'{why}. Give a number, such as 3 or 2.5.")
    return number


def rank_in(row: Row, column: str | None) -> int | None:
    """A cell as a rank, or None if it is empty."""
    rank = number_in(row, column)
    if rank is not None and (rank < 1 or not rank.is_integer()):
        raise InputError(f"{row.where}: '{column}' is '{row[column]}'. Give a whole number from 1.")
    return None if rank is None else int(rank)

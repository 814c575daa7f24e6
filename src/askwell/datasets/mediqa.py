"""The files of MEDIQA 2019 (Ben Abacha et al.): RQE and QA XML, submissions and the organisers' gold."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.errors import InputError
from askwell.files import atomic_file
from askwell.formats.limits import check_lines
from askwell.formats.textfile import read_text
from askwell.formats.values import parse_yes_or_no
from askwell.formats.xml import parse_xml, text_of
from askwell.records import Pair

if TYPE_CHECKING:
    from lxml.etree import _Element

_HEADERS = (["pair_id", "label"], ["question_id", "answer_id", "label"])
_INFERENCE = ("entailment", "neutral", "contradiction")


def read_mediqa_xml(path: str | Path) -> list[Pair]:
    """The pairs of an RQE or QA file, with or without labels. An answer's group is its question's id."""
    root = parse_xml(path)
    pairs = [*_question_pairs(root, path), *_answers(root, path)]
    if not pairs:
        raise InputError(f"{path} has no <pair> or <Answer>. Give MEDIQA's RQE or QA XML, or a table.")
    return pairs


def _question_pairs(root: "_Element", path: str | Path) -> Iterator[Pair]:
    for pair in root.iter("pair"):
        origin = f"{path}, line {pair.sourceline}"
        first, second = _child_text(pair, "chq", origin), _child_text(pair, "faq", origin)
        yield Pair(first, second, pair.get("value", "").strip() or None, pair.get("pid"), origin=origin)


def _answers(root: "_Element", path: str | Path) -> Iterator[Pair]:
    for question in root.iter("Question"):
        text = _child_text(question, "QuestionText", f"{path}, line {question.sourceline}")
        for answer in question.iter("Answer"):
            origin = f"{path}, line {answer.sourceline}"
            yield Pair(
                text,
                _child_text(answer, "AnswerText", origin),
                id=answer.get("AID"),
                group=question.get("QID"),
                score=_whole_number(answer, "ReferenceScore", origin),
                rank=_whole_number(answer, "ReferenceRank", origin),
                origin=origin,
            )


def _child_text(element: "_Element", tag: str, origin: str) -> str:
    if (child := element.find(tag)) is None:
        raise InputError(f"{origin}: <{element.tag!s}> has no <{tag}>. Add it.")
    return " ".join(text_of(child).split())


def _whole_number(element: "_Element", name: str, origin: str) -> int | None:
    value = element.get(name, "").strip()
    if value and not (value.isdecimal() and int(value) > 0):
        raise InputError(f"{origin}: {name} is '{value}'. Give a whole number from 1.")
    return int(value) if value else None


def read_submission(path: str | Path) -> list[Pair] | None:
    """The rows of a submission or gold file as pairs without text, or None for any other kind of file.

    In QA the order of a question's rows is its ranking.
    """
    if Path(path).suffix.lower() not in ("", ".txt", ".csv"):
        return None
    check_lines(text := read_text(path), path)
    lines = text.split("\n")
    rows = ((number, _fields(line)) for number, line in enumerate(lines, 1) if line.strip(",; \t"))
    number, first = next(rows, (0, []))
    is_header = [field.lower() for field in first] in _HEADERS
    is_row = len(first) in (2, 3) and _is_label(first[-1]) and " " not in "".join(first)
    if not is_header and not is_row:
        return None
    pairs = []
    answers_so_far: Counter[str] = Counter()
    for line, fields in rows if is_header else [(number, first), *rows]:
        origin = f"{path}, row {line}"
        if len(fields) != len(first) or not all(fields):
            raise InputError(f"{origin} is not of the form {','.join(_HEADERS[len(first) - 2])}. Correct it.")
        question = fields[0] if len(fields) == 3 else None
        answers_so_far[fields[0]] += 1
        rank = answers_so_far[question] if question else None
        pairs.append(Pair("", "", fields[-1], fields[-2], question, rank=rank, origin=origin))
    return pairs


def _is_label(text: str) -> bool:
    # A lone letter, as in "id,y", is more likely a column's name.
    is_letter = len(text) == 1 and text.isalpha()
    return text.lower() in _INFERENCE or (parse_yes_or_no(text) is not None and not is_letter)


def _fields(line: str) -> list[str]:
    # No submission has lines this long, and they could exceed the csv module's field limit.
    line = line[:10_000].strip()
    delimiter = next((mark for mark in ",;\t" if mark in line), ",")
    return [field.strip() for field in next(csv.reader([line.rstrip(delimiter)], delimiter=delimiter))]


def write_submission(path: str | Path, rows: Sequence[Sequence[str]]) -> None:
    """Write a submission. It has no header, which the organisers' script would count as a row."""
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)

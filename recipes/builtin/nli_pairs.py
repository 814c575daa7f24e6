"""The pairs that the built-in `nli` learns from: model-written claims on MedQuAD, leaflets and findings."""

import csv
import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from askwell.claims.quotes import premise
from askwell.formats.entries import read_entries
from askwell.formats.sources import find_sources
from askwell.pairs.tasks import CONTRADICTION, ENTAILMENT, NEUTRAL
from askwell.records import Entry, Pair
from askwell.text.sentences import split_sentences
from askwell.text.terms import search_terms

HERE = Path(__file__).with_name("nli")
# In a written claim, {true>false} is an edit that contradicts, {true~other} one that is unfounded, and @ is
# the entry's subject.
EDIT = re.compile(r"\{(.*?)([>~])(.*?)\}")


def medquad(data: Path) -> list[Entry]:
    """The entries that may be learnt from. Two tenths are kept for the test and development claims."""
    entries = (entry for path in find_sources([data / "medquad"])[0] for entry in read_entries(path))
    return [e for e in entries if isinstance(e, Entry) and zlib.crc32(e.id.encode()) % 10 > 1]


def reworded(entries: list[Entry], chance: random.Random) -> Iterator[Pair]:
    by_id = {entry.id: entry for entry in reversed(entries)}
    subjects = _subjects(entries)
    for row in _rows("rewordings.tsv"):
        entry = by_id[row["entry"]]
        sentences = [" ".join(sentence.split()) for sentence in split_sentences(entry.text)]
        place, subject = int(row["sentence"]), entry.metadata["focus"]
        text, marked = premise(entry.title, sentences[place]), row["claim"].replace("@", subject)
        yield from _with_edits(text, marked, entry.id)
        true = _sentence(EDIT.sub(r"\1", marked))
        around = premise(entry.title, " ".join(sentences[max(place - 1, 0) :][:2]))
        yield Pair(around if len(around.split()) < 70 else text, true, ENTAILMENT, group=entry.id)
        if "@" in row["claim"]:
            other = _sentence(
                EDIT.sub(r"\1", row["claim"]).replace("@", _namesake(subject, subjects, chance))
            )
            yield Pair(text, other, NEUTRAL, group=entry.id)
        said = set(search_terms(f"{sentences[place]} {true}")) - set(search_terms(entry.title))
        apart = [s for s in sentences if 6 < len(s.split()) < 35 and len(said & set(search_terms(s))) <= 1]
        if apart:
            # With an edited claim too, so that a "not" alone does not come to mean a contradiction.
            claim = chance.choice([true, _sentence(EDIT.sub(r"\3", marked))])
            yield Pair(premise(entry.title, chance.choice(apart)), claim, NEUTRAL, group=entry.id)
    for row in _rows("leaflets.tsv"):
        text = premise(row["title"], row["sentence"])
        yield from _with_edits(text, row["claim"], row["title"])
        yield Pair(row["sentence"], EDIT.sub(r"\1", row["claim"]), ENTAILMENT, group=row["title"])


def findings(chance: random.Random) -> Iterator[Pair]:
    """A topic's evidence (E) with its claims (C). Each is for it (+), against it (-) or beside it (0)."""
    for block in (HERE / "findings.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        topic, *lines = block.split("\n")
        evidence, claims = ([(line[1], line[3:]) for line in lines if line[0] == kind] for kind in "EC")
        beside = [text for side, text in evidence if side == "0"]
        for side, text in evidence:
            for stand, claim in claims:
                label = NEUTRAL if "0" in (side, stand) else ENTAILMENT if side == stand else CONTRADICTION
                if label == NEUTRAL and chance.random() < 0.4:
                    continue
                extra = [chance.choice(beside)] if chance.random() < 0.25 else []
                parts = list(dict.fromkeys([text, *extra]))
                yield Pair(" ".join(chance.sample(parts, len(parts))), claim, label, group=topic)


def _rows(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _with_edits(text: str, marked: str, group: str) -> Iterator[Pair]:
    yield Pair(text, _sentence(EDIT.sub(r"\1", marked)), ENTAILMENT, group=group)
    for edit in EDIT.finditer(marked):
        claim = EDIT.sub(r"\1", marked[: edit.start()] + edit[3] + marked[edit.end() :])
        yield Pair(text, _sentence(claim), CONTRADICTION if edit[2] == ">" else NEUTRAL, group=group)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _subjects(entries: list[Entry]) -> list[str]:
    return sorted({entry.metadata["focus"] for entry in entries if "focus" in entry.metadata})


def _namesake(subject: str, subjects: list[str], chance: random.Random) -> str:
    """Another subject: if possible one that shares a word, but neither includes nor is part of this one."""
    words = set(subject.lower().split())
    drawn = [(name, set(name.lower().split())) for name in chance.sample(subjects, 200)]
    others = [(name, own) for name, own in drawn if own - words and words - own and len(own) < 6]
    return max(others, key=lambda other: len(words & other[1]))[0]

"""Write the retrieval development sets, on which every weight and threshold of `ask` is chosen.

qa/      MEDIQA's TrainingSet2 and validation questions against their pooled answers, as graded there.
real/    Messages of MeQSum and of RQE's validation set against those answers and all of MedQuAD, with the
         model-labelled grades of retrieval_dev_grades.tsv. Most have no answer there, as in real use.

LiveQA's messages are left out of both, and no built-in network is trained on any of these.
"""

import argparse
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from askwell.formats.beir import read_judgements
from askwell.formats.xml import parse_xml
from askwell.pairs.splits import without_first_texts
from askwell.records import Pair

QA_FILES = ("MEDIQA2019-Task3-QA-TrainingSet2-Alexa.xml", "MEDIQA2019-Task3-QA-ValidationSet.xml")
RQE_FILE = "MEDIQA2019-Task2-RQE-ValidationSet-AMIA2016.xml"
REAL_GRADES = Path(__file__).with_name("retrieval_dev_grades.tsv")


def write_qa_set(data: Path, folder: Path) -> None:
    corpus, queries, grades = {}, [], {}
    for name in QA_FILES:
        for question in parse_xml(data / "mediqa2019" / "qa" / name).iter("Question"):
            query = f"q{len(queries)}"
            queries.append({"_id": query, "text": question.findtext("QuestionText", "")})
            for answer in question.iter("Answer"):
                whole = answer.findtext("AnswerText", "")
                title, _, text = whole.partition(": ")
                id = "QA_" + hashlib.sha256(whole.encode()).hexdigest()[:8]
                corpus[id] = {"_id": id, "title": title, "text": text or title}
                grades[query, id] = int(answer.attrib["ReferenceScore"]) - 1
    tests = [Pair(text, "") for text in read_judgements(data / "liveqa")[0].values()]
    unseen = {
        pair.id for pair in without_first_texts([Pair(q["text"], "", id=q["_id"]) for q in queries], tests)
    }
    queries = [query for query in queries if query["_id"] in unseen]
    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    _write_lines(folder / "corpus.jsonl", corpus.values())
    _write_lines(folder / "queries.jsonl", queries)
    rows = [f"{query}\t{id}\t{grade}\n" for (query, id), grade in grades.items() if query in unseen]
    (folder / "qrels" / "test.tsv").write_text("".join(["query-id\tcorpus-id\tscore\n", *rows]))


def write_real_set(data: Path, folder: Path) -> None:
    judged = {line.split("\t")[0] for line in REAL_GRADES.read_text().splitlines()}
    rows = map(json.loads, (data / "meqsum" / "meqsum.jsonl").read_text(encoding="utf-8").splitlines())
    messages = {row["id"]: row["message"] for row in rows}
    for pair in parse_xml(data / "mediqa2019" / "rqe" / RQE_FILE).iter("pair"):
        messages[f"rqe-{pair.get('pid')}"] = " ".join(pair.findtext("chq", "").split())
    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    _write_lines(
        folder / "queries.jsonl", ({"_id": id, "text": messages[id]} for id in messages if id in judged)
    )
    shutil.copy(REAL_GRADES, folder / "qrels" / "test.tsv")


def _write_lines(path: Path, rows: Iterable[Mapping[str, str]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write both sets into")
    out, data = parser.parse_args().out, Path(os.environ["ASKWELL_DATA"])
    write_qa_set(data, out / "qa")
    write_real_set(data, out / "real")

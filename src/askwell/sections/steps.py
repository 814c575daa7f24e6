"""The steps of `build_sections`.

The corpus streams past twice: once for every article's headings, and once for the text of those that are
kept. What lies between waits in scratch files, so memory grows only with the number of articles kept.
"""

import heapq
import json
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from askwell.datasets.wikisection import wikisection_writer
from askwell.embeddings.specs import absolute_spec, load_embedding
from askwell.embeddings.train_words import train_words
from askwell.errors import InputError
from askwell.formats.tables import write_table
from askwell.progress import Progress
from askwell.records import Document, Section, Skipped
from askwell.runtime.executor import map_lazily
from askwell.sections import jobs
from askwell.sections.boilerplate import Boilerplate, Marks, find_boilerplate
from askwell.sections.corpora import UNREADABLE, RawFile, raw_files
from askwell.sections.headings import OTHER, HeadingMatcher, Match, outline
from askwell.sections.jobs import Article, Encoder
from askwell.sections.likeness import Likeness, fit_likeness
from askwell.sections.sheets import write_sheet

Item = TypeVar("Item")
Result = TypeVar("Result")

SPLITS = ("train", "dev", "test")

_FILES_A_JOB, _OUTLINES_A_JOB = 32, 2000
_UNLIKE_EXAMPLES = 3200
_BOILERPLATE_SAMPLE = 20_000
_BROKEN_NAMED = 5


class Build:
    def __init__(
        self,
        paths: Sequence[str | Path],
        folder: Path,
        scratch: Path,
        executor: Executor,
        ahead: int,
        seed: int,
        progress: Progress,
    ) -> None:
        self.paths, self.folder, self.scratch = paths, folder, scratch
        self.executor, self.ahead, self.seed, self.progress = executor, ahead, seed, progress
        self.read = self.unknown_headings = 0
        self.skipped: Counter[str] = Counter()
        self.broken: list[str] = []

    def skip(self, skipped: Skipped) -> None:
        self.skipped[skipped.reason] += 1
        if skipped.reason == UNREADABLE and len(self.broken) < _BROKEN_NAMED:
            self.broken.append(skipped.where)
        with (self.folder / "skipped.log").open("a", encoding="utf-8", errors="backslashreplace") as log:
            print(skipped.reason, skipped.where, sep="\t", file=log)

    def survey(self, in_reference: Collection[tuple[str, str]]) -> None:
        with (self.scratch / "articles").open("w", encoding="utf-8") as spool:
            for found in self._map_in_batches(jobs.survey, enumerate(raw_files(self.paths, self.progress))):
                if isinstance(found, Skipped):
                    self.skip(found)
                elif (found.id, found.title) in in_reference:
                    self.skip(Skipped(found.id, "in the reference"))
                else:
                    print(json.dumps(asdict(found)), file=spool)
                    self.read += 1
        if not self.read:
            raise InputError(f"The corpus has no article to use. {self._why_none()}")

    def articles(self) -> Iterator[Article]:
        return (Article(**fields) for fields in self._spooled("articles"))

    def encoder(self, spec: str | Path | None, reference: Sequence[Document]) -> Encoder:
        if spec is not None:
            return Encoder(absolute_spec(spec), load_embedding(spec).fingerprint, cache=True)
        corpus = self._map_in_batches(jobs.read_texts, enumerate(raw_files(self.paths, self.progress)))
        texts = chain(corpus, *map(jobs.texts_of, reference))
        words = self.folder / "words"
        train_words(texts, words, seed=self.seed, progress=self.progress)
        return Encoder(absolute_spec(words), load_embedding(words).fingerprint, cache=False)

    def likeness(
        self, reference: Sequence[Document], is_like: dict[str, bool] | None, encoder: Encoder
    ) -> Likeness:
        if is_like is None:
            # Distant supervision: the reference gives the positives, and random articles the negatives.
            drawn = set(random.Random(self.seed).sample(range(self.read), min(self.read, _UNLIKE_EXAMPLES)))
            unlike = [article.outline for number, article in enumerate(self.articles()) if number in drawn]
            return fit_likeness(list(map(outline, reference)), unlike, encoder.load(), self.seed)
        found = {document.id: outline(document) for document in reference if document.id in is_like}
        found |= {article.id: article.outline for article in self.articles() if article.id in is_like}
        for missing in sorted(is_like.keys() - found.keys()):
            self.skip(Skipped(missing, "labelled, but not in the corpus"))
        like, unlike = (
            [own for name, own in found.items() if is_like[name] is side] for side in (True, False)
        )
        if not like or not unlike:
            raise InputError(
                f"The labels name {len(like)} articles of the corpus as like the reference and {len(unlike)} "
                f"as unlike it. Label some of each, with ids such as '{next(self.articles()).id}'."
            )
        return fit_likeness(like, unlike, encoder.load(), self.seed)

    def rank(self, likeness: Likeness, encoder: Encoder, top: int | None) -> list[Article]:
        """The articles most like the reference, in the corpus's order."""
        scored = self._map_in_batches(
            partial(jobs.score, likeness, encoder), self.articles(), _OUTLINES_A_JOB
        )
        best = heapq.nlargest(
            top or self.read, self._with_progress("Ranking", scored, self.read), key=lambda pair: pair[0]
        )
        rows = (
            {"id": one.id, "score": round(score, 3), "title": one.title, "headings": "; ".join(one.outline)}
            for score, one in best
        )
        write_table(self.folder / "ranking.csv", ["id", "score", "title", "headings"], rows)
        return self.without_copies(sorted((one for _, one in best), key=lambda one: (one.file, one.place)))

    def without_copies(self, articles: Iterable[Article]) -> list[Article]:
        first: dict[tuple[str, str], Article] = {}
        for article in articles:
            if first.setdefault((article.id, article.title), article) is not article:
                self.skip(Skipped(article.id, "a second copy"))
        return list(first.values())

    def label(
        self,
        articles: Sequence[Article],
        transfer: tuple[HeadingMatcher, Encoder] | None,
        comparable: Collection[str],
        dropped: Collection[str],
    ) -> tuple[Boilerplate, list[list[float]]]:
        """Spool the labelled documents. Return their boilerplate, and each one's hits on its own labels."""
        marks: list[tuple[Marks, Marks]] = []
        checks = []
        matches: Counter[Match] = Counter()
        seen = set(comparable) | {OTHER}
        results = self._map_in_batches(partial(jobs.label, transfer), self._files_of(articles))
        with (self.scratch / "documents").open("w", encoding="utf-8") as spool:
            for found in self._with_progress("Labelling", results, len(articles)):
                seen.update(section.label or "" for section in found.document.sections)
                sections = tuple(
                    section for section in found.document.sections if section.label not in dropped
                )
                print(json.dumps(asdict(replace(found.document, sections=sections))), file=spool)
                # Cosines differ in their last digits from batch to batch.
                matches.update(
                    replace(match, similarity=round(match.similarity, 2)) for match in found.matches
                )
                self.unknown_headings += sum(bool(one.heading and not one.nearest) for one in found.matches)
                if len(marks) < _BOILERPLATE_SAMPLE:
                    marks.append(found.marks)
                if hits := [float(own == given) for own, given in found.checks if own in comparable]:
                    checks.append(hits)
        if unknown := sorted(set(dropped) - seen):
            raise InputError(
                f"No label is '{unknown[0]}'. Drop one of: {', '.join(sorted(filter(None, seen)))}."
            )
        if transfer:
            rows = (asdict(match) | {"sections": count} for match, count in matches.most_common())
            write_table(
                self.folder / "headings.csv", ["heading", "sections", "label", "nearest", "similarity"], rows
            )
        return find_boilerplate(marks), checks

    def write(
        self, splits: Sequence[str], boilerplate: Boilerplate | None, sample: int
    ) -> tuple[dict[str, int], Counter[str], int]:
        """Write the splits and the sheet. Return counts of articles, labels and lost sentences."""
        drawn = set(random.Random(self.seed).sample(range(len(splits)), min(sample, len(splits))))
        documents = (
            replace(Document(**fields), sections=tuple(Section(**section) for section in fields["sections"]))
            for fields in self._spooled("documents")
        )
        cleaned = self._with_progress(
            "Writing", self._map_in_batches(partial(jobs.clean, boilerplate), documents), len(splits)
        )
        written, sheet, lost = dict.fromkeys(SPLITS, 0), [], 0
        counts: Counter[str] = Counter()
        with ExitStack() as stack:
            writers = {
                name: stack.enter_context(wikisection_writer(self.folder / f"{name}.json")) for name in SPLITS
            }
            for number, (document, sentences) in enumerate(cleaned):
                lost += sentences
                if not (labels := [section.label for section in document.sections if section.label]):
                    self.skip(
                        Skipped(document.id, "no labelled section" if document.sections else "nothing left")
                    )
                    continue
                writers[splits[number]](document)
                written[splits[number]] += 1
                counts.update(labels)
                if number in drawn:
                    sheet.append(document)
        if not counts:
            raise InputError(
                "No labelled section is left to write. Add --reference if the corpus has no labels, "
                "or --keep-boilerplate if its sentences repeat."
            )
        write_sheet(self.folder / "check.csv", sheet)
        return written, counts, lost

    def _files_of(self, articles: Sequence[Article]) -> Iterator[tuple[list[Article], RawFile | Skipped]]:
        wanted: dict[int, list[Article]] = {}
        for article in articles:
            wanted.setdefault(article.file, []).append(article)
        for number, file in enumerate(raw_files(self.paths)):
            if number in wanted:
                yield wanted.pop(number), file
        if wanted:
            raise InputError("The corpus lost files while it was read. Run the build again.")

    def _map_in_batches(
        self, job: Callable[[list[Item]], list[Result]], items: Iterable[Item], size: int = _FILES_A_JOB
    ) -> Iterator[Result]:
        stream = iter(items)
        batches = iter(lambda: list(islice(stream, size)), [])
        return chain.from_iterable(map_lazily(self.executor, job, batches, self.ahead))

    def _with_progress(self, step: str, items: Iterable[Item], total: int) -> Iterator[Item]:
        for done, item in enumerate(items, start=1):
            self.progress(step, done, total)
            yield item

    def _spooled(self, name: str) -> Iterator[dict[str, Any]]:
        with (self.scratch / name).open(encoding="utf-8") as spool:
            yield from map(json.loads, spool)

    def _why_none(self) -> str:
        counts = ", ".join(f"{count:,} skipped ({reason})" for reason, count in self.skipped.items())
        return self.broken[0] if self.broken else f"{counts or 'It has no files'}. Check the paths."

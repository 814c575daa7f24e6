"""`Library`: index vetted content, and ask it questions."""

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askwell.answering.decide import answer_message
from askwell.answering.judge import Judge
from askwell.answering.links import Links
from askwell.answering.replies import Reply, failed_reply
from askwell.answering.tuning import OTHER_MODELS, Tuning, read_tuning
from askwell.answering.understand import Abbreviations, Rewriter, file_abbreviations
from askwell.answering.urgent import BUILT_IN_RULES, read_rules, rules_path
from askwell.answering.urgent_examples import learn_examples, urgent_kinds
from askwell.answering.weights import BUILT_IN_WEIGHTS, DEFAULT_THRESHOLD, Weights, judge_fingerprint
from askwell.claims.checking import check_claim
from askwell.claims.verdicts import Verdict
from askwell.errors import AskwellError, InputError, LibraryError
from askwell.formats.abbreviations import read_abbreviations
from askwell.formats.limits import MAX_MESSAGE_CHARACTERS
from askwell.indexing.building import IndexReport, index_paths
from askwell.models import Models, choose_models
from askwell.progress import Progress, silent
from askwell.records import Entry
from askwell.runtime.hub import DEFAULT_ENCODER, DEFAULT_JUDGE
from askwell.runtime.network import Precision
from askwell.storage.scope import Scope
from askwell.storage.search import Index, Search
from askwell.storage.store import Store, open_store
from askwell.storage.upkeep import remove_entries

Paths = str | Path | Iterable[str | Path]


class Library:
    """A library file. One object may serve many threads, and sees what other programs index.

    Nothing is opened until it is needed, and there is nothing to close. `encoder` and `judge` are Hub names
    or folders; they and `precision` default to what the library was indexed with. `abbreviations` is a table
    of short and long forms, which go before those that the content defines.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        encoder: str | Path | None = None,
        judge: str | Path | None = None,
        precision: Precision | None = None,
        abbreviations: str | Path | None = None,
    ) -> None:
        self.path = Path(path)
        self._encoder, self._judge, self._precision = encoder, judge, precision
        self._abbreviations_file = abbreviations
        self._abbreviations: Abbreviations = {}
        self._models: Models | None = None
        self._index: Index | None = None
        self._loading = threading.RLock()

    def index(
        self,
        paths: Paths,
        *,
        columns: Mapping[str, str] | None = None,
        workers: int | None = 1,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> IndexReport:
        """Make the library match these files and folders. Entries from other files stay.

        `columns` names a table's column for any of: question, answer, id, url, source, wordings, synonyms.
        `workers` processes, or those of a Dask `cluster`, share the embedding.
        """
        sources = _listed(paths)
        if not sources or "" in sources:
            raise InputError("A path to index is missing. Give files or folders of vetted content.")
        return index_paths(
            self.path, list(map(Path, sources)), self._load_models, columns, progress, workers, cluster
        )

    def ask(
        self,
        message: str,
        *,
        top: int | None = None,
        threshold: float | None = None,
        where: Mapping[str, str] | None = None,
        skip: Callable[[Entry], bool] | None = None,
        explain: bool = False,
    ) -> Reply:
        """Reply with answers, suggestions or no answer.

        `top` limits the answers: by default three, or one for each question if there are more. `threshold` is
        the confidence that an answer needs; at 0 the best candidates are always given. Only entries whose
        metadata has all of `where`, and for which `skip` is false, are considered. `explain` adds the
        reply's `explanation`.
        """
        rules, resembles = None, []
        try:
            rules = read_rules(rules_path(self.path))
            check_message(message)
            with open_store(self.path) as store:
                settings = store.settings()
                models = self._load_models(settings)
                resembles = urgent_kinds(message, models)
                search = self._search(store, settings, models)
                tuning = read_tuning(self.path, judge_fingerprint(settings))
                judge = self._judge_for(search, models, tuning, Scope(where or {}, skip))
                reply = answer_message(message, judge, top, threshold_in_force(threshold, tuning))
                reply = dataclasses.replace(reply, notices=(*reply.notices, *_model_notices(models, tuning)))
        except Exception as error:  # whatever went wrong, someone in danger must still be told
            warnings = (rules or read_rules(BUILT_IN_RULES)).notices(message, resembles)
            if not warnings:
                raise
            reason = str(error) if isinstance(error, AskwellError) else f"{type(error).__name__}: {error}"
            reply = failed_reply(message, reason)
        else:
            warnings = rules.notices(message, resembles)
        notices = ("\n\n".join(warnings), *reply.notices) if warnings else reply.notices
        explanation = reply.explanation if explain else None
        return dataclasses.replace(reply, notices=notices, urgent=bool(warnings), explanation=explanation)

    def check(self, claim: str, *, skip: Callable[[Entry], bool] | None = None) -> Verdict:
        """Whether the library supports or contradicts a claim, with the sentences that say so.

        Entries for which `skip` is true are not evidence.
        """
        with self._open() as (search, models):
            return check_claim(claim, search, models, skip)

    def remove(self, targets: Paths) -> list[str]:
        """Remove entries by id, file or folder, and give their ids. If one target is unknown, none goes."""
        return remove_entries(self.path, _listed(targets))

    @contextmanager
    def _open(self) -> Iterator[tuple[Search, Models]]:
        with open_store(self.path) as store:
            settings = store.settings()
            models = self._load_models(settings)
            yield self._search(store, settings, models), models

    def _judge_for(self, search: Search, models: Models, tuning: Tuning, scope: Scope) -> Judge:
        rewriter = Rewriter(search, models.encoder.knows, self._read_abbreviations())
        weights = tuning.weights or BUILT_IN_WEIGHTS
        return Judge(search, models, rewriter, weights, Links(tuning, search, models), scope)

    def _search(self, store: Store, settings: Mapping[str, Any], models: Models) -> Search:
        models.require_same(settings, self.path)
        with self._loading:
            if self._index is None or self._index.revision != settings["revision"]:
                if not store.count():
                    raise LibraryError(
                        f"{self.path} is empty. Fill it with: askwell index PATH --library {self.path}"
                    )
                self._index = Index(store)
            return Search(store, self._index)

    def _read_abbreviations(self) -> Abbreviations:
        if self._abbreviations_file and not self._abbreviations:
            self._abbreviations = file_abbreviations(read_abbreviations(self._abbreviations_file))
        return self._abbreviations

    def _load_models(self, settings: Mapping[str, Any]) -> Models:
        choice = choose_models(settings, self._encoder, self._judge, self._precision)
        with self._loading:
            if self._models is None or self._models.choice != choice:
                self._models = Models(choice)
                learn_examples(self._models)  # here, so that indexing pays for it and not the first question
            return self._models


def untuned_reply(library: Library, question: str, weights: Weights | None = None) -> Reply:
    """An explained reply at threshold 0 that owes nothing to editors, whose judgements can so test it."""
    check_message(question)
    with library._open() as (search, models):
        return answer_message(
            question, library._judge_for(search, models, Tuning(weights=weights), Scope()), None, 0
        )


def library_models(library: Library) -> Models:
    with library._open() as (_, models):
        return models


def library_abbreviations(library: Library) -> Abbreviations:
    return library._read_abbreviations()


def threshold_in_force(asked: float | None, tuning: Tuning) -> float:
    return next(value for value in (asked, tuning.threshold, DEFAULT_THRESHOLD) if value is not None)


def check_message(message: str) -> None:
    if not message.strip():
        raise InputError("The question is empty. Type what you want to ask.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise InputError(
            f"The message has {len(message):,} characters, and the limit is {MAX_MESSAGE_CHARACTERS:,}. "
            "Keep the part that asks."
        )


def _model_notices(models: Models, tuning: Tuning) -> tuple[str, ...]:
    is_default = (models.choice.encoder, models.choice.judge) == (DEFAULT_ENCODER, DEFAULT_JUDGE)
    return tuning.notices if is_default or tuning.threshold is not None else (*tuning.notices, OTHER_MODELS)


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)

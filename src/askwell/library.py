"""`Library`: index vetted content, and ask it questions."""

import dataclasses
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from askwell.answering.fingerprints import Fingerprints, library_fingerprints
from askwell.answering.notices import CHANGED_WORDS, Audience, Notice, NoticeKind, in_words
from askwell.answering.pipeline import AskOptions, answer_message
from askwell.answering.replies import Reply
from askwell.answering.tuning import read_tuning
from askwell.answering.urgent import BUILT_IN_RULES, read_rules, rules_path
from askwell.answering.urgent_examples import learn_examples, urgent_kinds
from askwell.claims.checking import check_claim
from askwell.claims.verdicts import Verdict
from askwell.errors import AskwellError, InputError, LibraryError
from askwell.formats.abbreviations import read_abbreviations
from askwell.formats.limits import MAX_MESSAGE_CHARACTERS
from askwell.formats.synonyms import read_synonyms
from askwell.indexing.building import IndexReport, index_paths
from askwell.models import Models, choose_models
from askwell.progress import Progress, silent
from askwell.records import Entry
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.network import Precision
from askwell.snapshot import Snapshot, library_vocabulary
from askwell.storage.scope import Scope
from askwell.storage.search import Index, Search
from askwell.storage.store import open_store
from askwell.storage.upkeep import remove_entries
from askwell.text.abbreviations import Abbreviations, file_abbreviations

Paths = str | Path | Iterable[str | Path]


class Library:
    """A library file. One object may serve many threads, and sees what other programs index.

    Nothing is opened until it is needed, and there is nothing to close.

    Args:
        path: The file. `index` creates it.
        encoder: The sentence encoder, as a Hub name or a folder. By default, the one it was indexed with.
        judge: The cross-encoder that scores whether a passage answers a question, named in the same way.
        precision: "int8" or "fp32". By default, what it was indexed with.
        abbreviations: A table of short and long forms, which go before those that the content defines.

    Example:
        >>> library = Library("clinic.askwell")
        >>> library.index(["faq.xlsx", "leaflets/"])
        >>> library.ask("when are you open?").status
        'answered'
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
        self._models: Models | None = None
        self._index: Index | None = None
        self._loading = threading.RLock()

    def index(
        self,
        paths: Paths,
        *,
        columns: Mapping[str, str] | None = None,
        synonyms: str | Path | None = None,
        workers: int | None = 1,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> IndexReport:
        """Make the library match these files and folders. Entries from other files stay.

        Args:
            paths: Files and folders of vetted content.
            columns: A table's column for any of: question, answer, id, url, source, wordings, synonyms.
            synonyms: A table of brands and local names. The library keeps them until it is given another.
            workers: How many processes share the embedding. None gives one for each CPU.
            cluster: The address of a Dask scheduler, whose workers do that instead.
            progress: Called with a step's name, the units done and the units in all.

        Returns:
            What was added, changed, removed and skipped.

        Example:
            >>> library.index("faq.csv", columns={"answer": "Signed off"}).added
            50
        """
        sources = _listed(paths)
        if not sources or "" in sources:
            raise InputError("A path to index is missing. Give files or folders of vetted content.")
        return index_paths(
            self.path,
            list(map(Path, sources)),
            self._load_models,
            columns,
            progress,
            workers,
            cluster,
            None if synonyms is None else read_synonyms(synonyms),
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
        audience: Audience = "owner",
        changed_words: bool = True,
    ) -> Reply:
        """Reply with answers, suggestions or no answer.

        Args:
            message: The question, in the asker's own words.
            top: The most answers to give. By default three, or one for each question if there are more.
            threshold: The confidence that an answer needs. At 0 the best candidates are always given.
            where: Consider only entries whose metadata has all these values.
            skip: Leave out the entries for which this function is true.
            explain: Add the reply's `explanation`.
            audience: "asker" words the notices for the public, and leaves out those meant for the owner.
            changed_words: False gives corrections and expansions only in their fields, and not as notices.

        Returns:
            The reply. If the search fails, an urgent message still gets one, with `error` set.

        Example:
            >>> reply = library.ask("can I take ibuprofen while pregnant?")
            >>> reply.status, reply.answers[0].id
            ('answered', 'ibuprofen-pregnancy')
        """
        if audience not in get_args(Audience):
            raise InputError(f"There is no audience '{audience}'. Choose owner or asker.")
        rules, resembles = None, []
        try:
            rules = read_rules(rules_path(self.path))
            check_message(message)
            with self.snapshot() as snapshot:
                resembles = urgent_kinds(message, snapshot.models)
                tuning = read_tuning(self.path, self._fingerprints(snapshot.settings))
                options = AskOptions(tuning.threshold_in_force(threshold), top, Scope(where or {}, skip))
                reply, notices = answer_message(message, snapshot, tuning, options)
                notices += tuning.notices_for(snapshot.models)
        except Exception as error:  # whatever went wrong, someone in danger must still be told
            warnings = (rules or read_rules(BUILT_IN_RULES)).notices(message, resembles)
            if not warnings:
                raise
            reason = str(error) if isinstance(error, AskwellError) else f"{type(error).__name__}: {error}"
            reply, notices = Reply(message, "no_answer", error=reason), [Notice(NoticeKind.FAILED)]
        else:
            warnings = rules.notices(message, resembles)
        notices = [notice for notice in notices if changed_words or notice.kind not in CHANGED_WORDS]
        urgent = ("\n\n".join(warnings),) if warnings else ()
        return dataclasses.replace(
            reply,
            notices=(*urgent, *in_words(notices, audience)),
            urgent=bool(urgent),
            explanation=reply.explanation if explain else None,
        )

    def check(self, claim: str, *, skip: Callable[[Entry], bool] | None = None) -> Verdict:
        """Say whether the library supports or contradicts a claim.

        Args:
            claim: One or more sentences. They get the verdict of the worst.
            skip: Entries for which this function is true are not evidence.

        Returns:
            The verdict, with the sentences that decided it.

        Example:
            >>> library.check("Antibiotics work on viruses.").verdict
            'contradicted'
        """
        with self.snapshot() as snapshot:
            return check_claim(claim, snapshot, skip)

    def remove(self, targets: Paths) -> list[str]:
        """Remove entries. If one target is unknown, none goes.

        Args:
            targets: Ids of entries, or the files and folders that they came from.

        Returns:
            The ids of the entries that were removed.

        Example:
            >>> library.remove("hay-fever")
            ['hay-fever']
        """
        return remove_entries(self.path, _listed(targets))

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """The library in one transaction, with its models. It serves Askwell's own tools, and may change."""
        with open_store(self.path) as store:
            settings = store.settings()
            models = self._load_models(settings)
            models.require_same(settings, self.path)
            with self._loading:
                if self._index is None or self._index.revision != settings["revision"]:
                    if not store.count():
                        raise LibraryError(
                            f"{self.path} is empty. Fill it with: askwell index PATH --library {self.path}"
                        )
                    self._index = Index(store)
                search = Search(store, self._index)
            yield Snapshot(settings, search, models, library_vocabulary(settings), self._abbreviations)

    def fingerprints(self) -> Fingerprints:
        """What its weights and threshold depend on. It serves Askwell's own tools, and may change."""
        with open_store(self.path) as store:
            return self._fingerprints(store.settings())

    def _fingerprints(self, settings: Mapping[str, Any]) -> Fingerprints:
        return library_fingerprints(settings, self._abbreviations_fingerprint)

    @cached_property
    def _abbreviations(self) -> Abbreviations:
        file = self._abbreviations_file
        return file_abbreviations(read_abbreviations(file)) if file else {}

    @cached_property
    def _abbreviations_fingerprint(self) -> str:
        return fingerprint([], json.dumps(self._abbreviations, sort_keys=True))

    def _load_models(self, settings: Mapping[str, Any]) -> Models:
        choice = choose_models(settings, self._encoder, self._judge, self._precision)
        with self._loading:
            if self._models is None or self._models.choice != choice:
                self._models = Models(choice)
                learn_examples(self._models)  # here, so that indexing pays for it and not the first question
            return self._models


def check_message(message: str) -> None:
    if not message.strip():
        raise InputError("The question is empty. Type what you want to ask.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise InputError(
            f"The message has {len(message):,} characters, and the limit is {MAX_MESSAGE_CHARACTERS:,}. "
            "Keep the part that asks."
        )


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)

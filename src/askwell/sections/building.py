"""Builds a data set of labelled sections from a corpus, as PubMedSection was (Schneider et al. 2020)."""

import tempfile
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from askwell.embeddings.specs import require_any_text
from askwell.errors import InputError, require_extra
from askwell.files import atomic_folder
from askwell.progress import Progress, silent
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.executor import open_executor
from askwell.sections.corpora import read_documents
from askwell.sections.evaluation import Score, score_of
from askwell.sections.headings import OTHER, HeadingMatcher, reference_headings
from askwell.sections.likeness import read_article_labels
from askwell.sections.splits import split_by_subject
from askwell.sections.steps import Build


@dataclass(frozen=True)
class BuiltSections:
    folder: Path
    articles_read: int
    splits: dict[str, int]
    """Articles written."""
    labels: dict[str, int]
    """Sections written."""
    other_share: float
    min_similarity: float | None
    """The cosine that a heading had to reach."""
    unknown_headings: int
    """Sections that are `other` because the embedding knows no word of their heading."""
    boilerplate_sentences: int
    transfer_accuracy: Score | None
    """Against the labels that some sections had of their own, which the transfer never sees."""
    transfer_checked: int
    skipped: dict[str, int]
    """By reason. The folder's skipped.log names each."""
    broken: tuple[str, ...]
    """What is wrong with the first few unreadable files."""


def build_sections(
    paths: Sequence[str | Path],
    out: str | Path,
    *,
    reference: Sequence[str | Path] = (),
    embedding: str | Path | None = None,
    top: int | None = None,
    labels: str | Path | None = None,
    min_similarity: float | None = None,
    drop_labels: Collection[str] = (),
    keep_boilerplate: bool = False,
    dev_share: float = 0.1,
    test_share: float = 0.2,
    sample: int = 100,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> BuiltSections:
    """Build a data set of labelled sections from a corpus of articles.

    It writes train.json, dev.json and test.json in WikiSection's format, split by subject, and check.csv,
    a sample of the labels to check.

    Args:
        paths: The corpus: files, folders and tar archives, as `read_documents` takes them.
        out: The folder to write. It must be new or empty.
        reference: A labelled collection. Each section gets the label of the nearest heading in it. Without
            one, all articles are kept with their own labels.
        embedding: The spec of the embedding for headings. By default, fastText trained on the corpus.
        top: Keep only this many articles, those most like the reference.
        labels: A table of article ids, each labelled as like or unlike the reference, to train the ranking.
        min_similarity: The cosine that a heading needs to get a label other than "other". By default 0.8,
            or more if the embedding makes unrelated headings similar.
        drop_labels: Leave out the sections with these labels.
        keep_boilerplate: Keep the sentences that many articles repeat.
        dev_share: The share of articles for dev.json.
        test_share: The share of articles for test.json.
        sample: The number of articles in check.csv.
        seed: Seeds the splits, the sample and the training.
        workers: The number of processes, or None for one per CPU.
        cluster: The address of a Dask scheduler, to use instead of local processes.
        progress: Called with a step's name, the units done and the units in all.

    Returns:
        The counts of articles and labels written, and of what was skipped.

    Raises:
        InputError: An option is out of range or needs `reference`, or no labelled section is left.
        MissingExtraError: A reference needs the extra "probe", and training fastText the extra "train".

    Example:
        >>> built = askwell.build_sections(["articles"], "sections", workers=1)
        >>> sorted(built.splits)
        ['dev', 'test', 'train']
    """
    if not reference and any(option is not None for option in (embedding, top, labels, min_similarity)):
        raise InputError(
            "--embedding, --top, --labels and --min-similarity compare articles with a reference. "
            "Add --reference."
        )
    if embedding is not None:
        require_any_text(embedding, "the matching of headings")
    if not (dev_share >= 0 and test_share >= 0 and dev_share + test_share < 1):
        raise InputError("The dev and test shares leave nothing to train on. Give fractions, such as 0.1.")
    if min_similarity is not None and not 0 < min_similarity <= 1:
        raise InputError(f"The least similarity is {min_similarity}. Give a cosine above 0 and up to 1.")
    if sample < 0 or (top is not None and top < 1):
        raise InputError("Give a sample from 0, and a top from 1.")
    if any(Path(out).resolve().is_relative_to(Path(path).resolve()) for path in paths):
        raise InputError(f"{out} lies inside the corpus, which would read it back. Choose a folder outside.")
    if reference:
        require_extra("probe", "Ranking articles", "sklearn")
    is_like, unread_sheets = (None, ()) if labels is None else read_article_labels(labels)
    with ExitStack() as stack:
        draft = stack.enter_context(atomic_folder(out))
        # Beside the result, since the system's scratch folder is often held in memory.
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=draft)))
        executor = stack.enter_context(open_executor(workers, cluster))
        build = Build(paths, draft, scratch, executor, 2 * (workers or usable_cpus()), seed, progress)
        for sheet in unread_sheets:
            build.skip(sheet)
        known = list(read_documents(reference, on_skip=build.skip))
        headings = reference_headings(known) if reference else {}
        build.survey({(document.id, document.title) for document in known})
        transfer = None
        if reference:
            encoder = build.encoder(embedding, known)
            articles = build.rank(build.likeness(known, is_like, encoder), encoder, top)
            transfer = HeadingMatcher(headings, encoder.load(), min_similarity), encoder
        else:
            articles = build.without_copies(build.articles())
        boilerplate, checks = build.label(articles, transfer, set(headings.values()), set(drop_labels))
        splits = split_by_subject(
            [one.names for one in articles], {"test": test_share, "dev": dev_share}, seed
        )
        written, counts, lost = build.write(splits, None if keep_boilerplate else boilerplate, sample)
    return BuiltSections(
        folder=Path(out),
        articles_read=build.read,
        splits=written,
        labels=dict(counts.most_common()),
        other_share=counts[OTHER] / counts.total(),
        min_similarity=transfer[0].min_similarity if transfer else None,
        unknown_headings=build.unknown_headings,
        boilerplate_sentences=lost,
        transfer_accuracy=score_of(checks) if checks else None,
        transfer_checked=sum(map(len, checks)),
        skipped=dict(build.skipped),
        broken=tuple(build.broken),
    )

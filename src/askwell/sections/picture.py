"""A picture of the topics along a document."""

from pathlib import Path

import numpy as np

from askwell.errors import InputError, require_extra
from askwell.files import atomic_file
from askwell.sections.segmenting import Segmentation

_TOPICS_SHOWN = 10
_FORMATS = (".png", ".svg", ".pdf")


def draw_topics(segmentation: Segmentation, path: str | Path, *, title: str = "") -> None:
    """Draw each sentence's topic scores, the sections found, and below them the embedding's deviation.

    Args:
        segmentation: The result of `segment_text`.
        path: The file to write, ending in .png, .svg or .pdf.
        title: The picture's title.

    Raises:
        InputError: The file's name has another ending.
        MissingExtraError: The extra "probe" is not installed.

    Example:
        >>> segmentation = askwell.segment_text("Gout hurts. Rest helps.", askwell.TopicEmbedding())
        >>> askwell.draw_topics(segmentation, "topics.svg", title="Gout")
    """
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"{path} cannot be drawn. End its name in {', '.join(_FORMATS)}.")
    require_extra("probe", "Drawing a picture", "matplotlib")
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    scores, sections = segmentation.scores, segmentation.sections
    strongest = [segmentation.topics[topic] for topic in np.argsort(-scores.max(axis=0))[:_TOPICS_SHOWN]]
    labels = [section.label for section in sections]
    shown = list(dict.fromkeys(labels + strongest))[: max(_TOPICS_SHOWN, len(set(labels)))]
    edges = [*(section.first_sentence + 0.5 for section in sections), len(scores) + 0.5]

    # Without this, matplotlib would parse a "$" in a title or a label as maths.
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=(11, 2.4 + 0.3 * len(shown)), layout="constrained")
        topics, moves = figure.subplots(2, 1, sharex=True, height_ratios=[len(shown), 3])
        rows = scores[:, [segmentation.topics.index(topic) for topic in shown]].T
        heat = topics.pcolormesh(
            np.arange(len(scores) + 1) + 0.5,
            np.arange(len(shown) + 1) - 0.5,
            rows,
            cmap="Blues",
            vmin=0,
            vmax=1,
        )
        for label, left, right in zip(labels, edges, edges[1:], strict=False):
            corner = (left, shown.index(label) - 0.5)
            topics.add_patch(Rectangle(corner, right - left, 1, fill=False, color="darkorange", linewidth=2))
        topics.set_yticks(range(len(shown)), shown)
        topics.invert_yaxis()
        topics.set_title(title, loc="left")
        topics.set_title("frames: the sections found", loc="right", color="darkorange", fontsize="small")
        figure.colorbar(heat, ax=topics, label="probability", pad=0.01)
        # A sentence's deviation is that of the gap before it.
        moves.plot(np.arange(len(scores)) + 0.5, segmentation.deviation, color="0.25", linewidth=1)
        for edge in edges[1:-1]:
            moves.axvline(edge, color="darkorange", linewidth=1)
        moves.set(xlabel="sentence", ylabel="deviation", yticks=[], xlim=(edges[0], edges[-1]))
        moves.locator_params(axis="x", integer=True)
        with atomic_file(path) as draft:
            figure.savefig(draft, dpi=120)

"""Small tasks and encoders whose right results are known."""

import zlib

import numpy as np

from askwell.probing.tasks import ProbeExample, ProbeTask


def numbered_task(labels, splits=None, name="numbers"):
    """Texts "0", "1" and so on, which `Lookup` turns into the rows of a matrix."""
    splits = splits or ["train"] * len(labels)
    rows = enumerate(zip(labels, splits, strict=True))
    return ProbeTask(
        name, tuple(ProbeExample((str(row),), str(label), split, str(row)) for row, (label, split) in rows)
    )


class Lookup:
    def __init__(self, vectors):
        self.vectors = vectors

    def encode(self, texts):
        return self.vectors[[int(text) for text in texts]]


def noise(text, width=16):
    return np.random.default_rng(zlib.crc32(text.encode())).normal(size=width)


def read_as_document(texts):
    """Noise that knows nothing of a text, beside the mean noise of its batch."""
    own = np.array([noise(text) for text in texts])
    return np.hstack([own, np.broadcast_to(10 * own.mean(axis=0), own.shape)])

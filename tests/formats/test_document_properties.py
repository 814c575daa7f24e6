"""What holds for every kind of document, whatever it says."""

import random
from contextlib import suppress
from html import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from askwell.errors import InputError
from tests.formats.made_documents import Leaflet, docx, paragraph, read, sections, tarred, zipped
from tests.formats.test_exports import ARTICLE, TOPICS
from tests.formats.test_webpages import PAGE

WORDS = st.sampled_from(["rest", "2.5", "mg", "not", "café", "B12", "a&b", "<5", "(daily)", "5-10", "µg"])
SENTENCES = st.lists(WORDS, min_size=3, max_size=40).map(lambda words: f"Take {' '.join(words)}.")
BODIES = st.lists(st.lists(SENTENCES, min_size=1, max_size=3), min_size=2, max_size=4)


def as_files(bodies):
    lines = [(1, "Gout")]
    for letter, texts in zip("ABCD", bodies, strict=False):
        lines += [(2, f"Plan {letter}"), *((0, text) for text in texts)]
    pdf = Leaflet()
    for level, text in lines:
        pdf.say(text, (11, 24, 16)[level])
    return {
        "a.md": "\n\n".join(f"{'#' * level} {text}".strip() for level, text in lines),
        "a.html": "".join(
            f"<h{level}>{text}</h{level}>" if level else f"<p>{escape(text)}" for level, text in lines
        ),
        "a.docx": docx(*(paragraph(escape(text), level and f"Heading{level}") for level, text in lines)),
        "a.pdf": pdf.data(),
    }


@settings(
    derandomize=True, database=None, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck)
)
@given(BODIES)
def test_every_format_gives_the_same_entries(save, bodies):
    expected = [
        (f"Gout: Plan {letter}", "\n\n".join(texts)) for letter, texts in zip("ABCD", bodies, strict=False)
    ]
    for name, content in as_files(bodies).items():
        assert sections(save(name, content)) == expected, name


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 5)):
        at, other, length = chance.randrange(len(data)), chance.randrange(len(data)), chance.randint(0, 30)
        data[at : at + chance.choice([0, 1, length])] = chance.choice(
            [chance.randbytes(1), data[other : other + length]]
        )
    return bytes(data)


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.docx", "a.pdf", "a.nxml", "a.xml", "a.zip", "a.tar"])
def test_a_damaged_file_gives_whole_entries_or_a_message(save, name):
    files = as_files([["Take one."], ["Take two."]]) | {"a.html": PAGE, "a.nxml": ARTICLE, "a.xml": TOPICS}
    content = (files | {"a.zip": zipped(files), "a.tar": tarred(files, "")})[name]
    data = content if isinstance(content, bytes) else content.encode()
    assert sections(save(name, data))
    chance, still_read = random.Random(7), 0
    # Heavy damage is mostly refused, so single bytes are changed too.
    places = range(0, len(data), len(data) // 25 + 1)
    lightly = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in places]
    for damaged in [*(mutated(data, chance) for _ in range(25)), *lightly]:
        with suppress(InputError):
            entries, skipped = read(save(name, damaged))
            assert entries or skipped
            assert all(entry.id and entry.title and entry.text.strip().encode() for entry in entries)
            still_read += bool(entries)
    assert still_read, "no damaged copy gave an entry, so none was checked"

"""The fields at the top of a leaflet, in YAML between `---` or in TOML between `+++`."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from askwell.errors import InputError
from askwell.formats.headed import LIST_ITEM
from askwell.formats.limits import MAX_FRONT_MATTER_CHARACTERS
from askwell.records import Entry, Skipped

_BLOCK = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"([^\W\d][\w -]{0,200}?)\s*+(?::(?:\s+|$)|=\s*)(.*)")
_DEEPEST = 20
_LINKS = ("url", "link", "canonical", "canonical_url", "canonicalurl", "source_url", "source url")


def split_front_matter(text: str, path: Path) -> tuple[dict[str, str], str, list[Skipped]]:
    """The fields, the text after them, and the fields left out. A nested key is spelt `outer.inner`."""
    block = _BLOCK.match(text)
    if not block:
        return {}, text, []
    written = block[2] or ""
    fields = _loose_fields(written)
    if len(written) > MAX_FRONT_MATTER_CHARACTERS:
        if fields is None:
            return {}, text, []
        raise InputError(
            f"{path} has more front matter than the limit of {MAX_FRONT_MATTER_CHARACTERS:,} characters. "
            "Shorten it."
        )
    problems = []
    try:
        fields = _parsed_fields(written, toml=block[1] == "+++") or fields
    except OverflowError:
        problems.append(Skipped(str(path), "front matter that nests or repeats too much, read as flat text"))
    if fields is None:
        return {}, text, []
    return {name: value for name, value in fields.items() if value}, text[block.end() :], problems


def describe(fields: dict[str, str]) -> Entry:
    """What the fields say of the whole document."""
    rest = dict(fields)
    link = next((name for name in _LINKS if name in rest), "")
    return Entry(
        id="",
        title=" ".join(rest.pop("title", "").split()),
        text="",
        source=rest.pop("source", "") or rest.pop("publisher", ""),
        url=rest.pop(link, None),
        synonyms=tuple(filter(None, map(_unquote, re.split("[,;|]", rest.pop("synonyms", "").strip("[]"))))),
        metadata=rest,
    )


def _parsed_fields(written: str, *, toml: bool) -> dict[str, str] | None:
    """None unless it is valid. Raises OverflowError if aliases or nesting make it grow out of bounds."""
    import yaml

    try:
        # The base loader builds only text, lists and mappings: `no`, `007` and `1.10` stay as written.
        value = (
            tomllib.loads(written) if toml else yaml.load(_without_false_comments(written), yaml.BaseLoader)
        )
    except (ValueError, yaml.YAMLError):
        return None
    except RecursionError as error:
        raise OverflowError from error
    # Prose between two rules can happen to be YAML, as "How do I book? Call: 555" is.
    if not isinstance(value, dict) or not all(re.fullmatch(r"[\w -]+|[\w.:/@$-]+", key) for key in value):
        return None
    fields: dict[str, list[str]] = {}
    room = 2 * MAX_FRONT_MATTER_CHARACTERS
    for name, text in _leaves(value, "", 0):
        room -= len(name) + len(text) + 1
        if room < 0:
            raise OverflowError
        if text:
            fields.setdefault(name, []).append(text)
    return {name: ", ".join(texts) for name, texts in fields.items()}


def _without_false_comments(written: str) -> str:
    """In `title: Step #2` YAML would see a comment, but people mean a number."""
    return re.sub(
        r"^([\w -]{1,200}: ++)(?![\"'\[{])(.* #\S.*)$",
        lambda line: "{}'{}'".format(line[1], line[2].replace("'", "''")),
        written,
        flags=re.MULTILINE,
    )


def _leaves(value: object, name: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > _DEEPEST:
        raise OverflowError
    if isinstance(value, dict | list):
        yield "", ""  # Even an empty one takes room, or aliases of it could be walked for ever.
        for key, item in value.items() if isinstance(value, dict) else (("<<", item) for item in value):
            inner = name if key == "<<" else f"{name}.{_text(key).lower()}".lstrip(".")
            yield from _leaves(item, inner, depth + 1)
    else:
        yield name, _text(value)


def _text(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    # An escape can spell half of a surrogate pair, which cannot be stored.
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _loose_fields(written: str) -> dict[str, str] | None:
    """Flat fields, read leniently: people write `title: Asthma: a guide`, which YAML refuses."""
    fields: dict[str, list[str]] = {}
    name = ""
    for line in written.split("\n"):
        if field := _FIELD.fullmatch(line.rstrip()):
            name = field[1].lower()
            fields[name] = [] if field[2] in ("", ">", ">-", "|", "|-") else [_unquote(field[2])]
        elif name and (item := LIST_ITEM.match(line)):
            fields[name].append((", " if fields[name] else "") + _unquote(line[item.end() :]))
        elif name and line[:1].isspace():
            fields[name].append(f" {line.strip()}")
        elif line.strip() and not line.startswith("#"):
            return None  # Prose between two rules.
    if written and not fields:
        return None
    return {name: "".join(pieces).strip() for name, pieces in fields.items()}


def _unquote(value: str) -> str:
    value = value.strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value

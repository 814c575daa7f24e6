"""The claims that a draft makes, and where they stand in it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from askwell.formats.entries import read_entries
from askwell.formats.limits import MAX_TEXT_BYTES
from askwell.formats.textfile import read_standard_input, read_text
from askwell.notices import Notify, log_notice
from askwell.records import Skipped
from askwell.text.sentences import sentence_spans
from askwell.text.words import STOP_WORDS, split_words

_BULLET = re.compile(r"(?:[-*+•–]|\d{1,2}[.)])(?:\s+|$)")
# Before a number, ">" may mean "more than" and is no quotation mark.
_MARKUP = re.compile(r"\*+|`+|(?<!\w)_+|_+(?!\w)|^>(?!=|[\s*]*\.?\d)\s*")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w ]+:.*\n)+---\r?\n")
_QUESTION = re.compile(r"\?[\"'”’)]*$")
_SUBJECT_PRONOUN = re.compile(
    r"(?:it|they|(?:this|the) (?:condition|disease|disorder|illness|medicine|medication|drug|vaccine))"
    r"\b(?!['’])",
    re.IGNORECASE,
)
_POINTER = re.compile(r"(?:this|these|those|he|she|its|their|it['’]s)\b", re.IGNORECASE)
_VERB = re.compile(
    r"\s(?:is|are|was|were|has|have|can|cannot|may|might|will|should|must|does|do|usually|often|sometimes|also"
    r"|(?:cure|kill|prevent|protect|stop|raise|lower|increase|give)s?"
    r"|(?:affect|cause|spread|help|keep|occur|develop|contain|treat|reduce|work|need|make|open|lead)s?)\b"
)
_LONGEST_SUBJECT = 6
_LONGEST_PLAIN_HEADING = 3

SkipReason = Literal["heading", "question", "opens a list", "no statement"]


@dataclass(frozen=True)
class DraftClaim:
    """The sentence `draft[start:end]`."""

    start: int
    end: int
    claim: str
    """What to check: without markup, after its list's opening words, and with a name for a leading "It"."""
    skipped: SkipReason | None = None
    """Why there is nothing to check."""


def read_draft(path: Path, notify: Notify = log_notice) -> str:
    """A text file as it is, standard input for "-", or any other document that can be indexed as Markdown."""
    if str(path) == "-":
        return read_standard_input(MAX_TEXT_BYTES)
    if path.suffix.lower() in ("", ".txt", ".md", ".markdown"):
        return read_text(path, MAX_TEXT_BYTES)
    sections = []
    for item in read_entries(path):
        if isinstance(item, Skipped):
            notify(f"Not checked: {item.where} ({item.reason}).")
        else:
            sections.append(f"# {item.title}\n\n{item.text}")
    return "\n\n".join(sections)


def split_draft(draft: str) -> list[DraftClaim]:
    """Every sentence of a plain or Markdown text, in order.

    Args:
        draft: The text.

    Returns:
        Each sentence's place and the claim to check, or why there is none.

    Example:
        >>> [part.claim for part in split_draft("Colds are common. They are caused by viruses.")]
        ['Colds are common.', 'Colds are caused by viruses.']
    """
    front = _FRONT_MATTER.match(draft)
    spans = [span for span in sentence_spans(draft) if not front or span[0] >= front.end()]
    claims, heading, subject, opening = [], "", "", ""
    style: bool | None = None
    skipped: SkipReason | None
    for place, (start, end) in enumerate(spans):
        line_start = draft.rfind("\n", 0, start) + 1
        in_list = _BULLET.match(draft[line_start : end + 1].lstrip())
        if bullet := _BULLET.match(draft, start, end):
            start = bullet.end()
        text = " ".join(_MARKUP.sub("", _LINK.sub(r"\1", draft[start:end])).lstrip("#").split())
        if not split_words(text):
            continue
        following = draft[slice(*spans[place + 1])] if place + 1 < len(spans) else ""
        # A list ends at other text, and where numbers take the place of dashes.
        style, last_style = in_list and in_list[0][0].isdigit(), style
        opening = opening if in_list and last_style in (None, style) else ""
        alone = start == line_start and not draft[end : end + 3].partition("\n")[0].strip()
        if is_marked_heading(draft, start) or (
            alone and following.endswith((".", ":", "?", "!")) and _looks_like_heading(text)
        ):
            heading, subject, skipped = text, "", "heading"
        elif _QUESTION.search(text):
            skipped = "question"
        elif text.endswith(":") and _BULLET.match(following):
            opening, skipped = _named(text, subject, heading), "opens a list"
        elif not opening and len(set(split_words(text)) - STOP_WORDS) < 2:
            skipped = "no statement"
        else:
            text, skipped = f"{opening} {text}" if opening else _named(text, subject, heading), None
            subject = _subject(text) or subject
        claims.append(DraftClaim(start, end, text, skipped))
    return claims


def is_marked_heading(draft: str, place: int) -> bool:
    """Whether the line that holds this place starts with "#"."""
    return draft.startswith("#", draft.rfind("\n", 0, place) + 1)


def points_back(sentence: str) -> bool:
    """Whether a sentence opens with a word such as "It" or "These"."""
    return bool(_SUBJECT_PRONOUN.match(sentence) or _POINTER.match(sentence))


def _looks_like_heading(text: str) -> bool:
    """A line that could be a claim is not taken for one: it is better checked."""
    if re.match("(?:How|What|When|Where|Who|Why) ", text):
        return text[-1].isalnum() and "," not in text
    plain = not _VERB.search(text) and not re.search(r"(?<!type )\b\d", text, re.IGNORECASE)
    return plain and text[-1].isalnum() and (text.istitle() or len(text.split()) <= _LONGEST_PLAIN_HEADING)


def _named(text: str, subject: str, heading: str) -> str:
    """The sentence with what its opening pronoun stands for."""
    # In "It is important to rest", "it" stands for nothing.
    if re.match(r"it is (?:\w+ ){1,2}(?:to|that)\b", text, re.IGNORECASE) and " used " not in text:
        return text
    if subject and (pronoun := _SUBJECT_PRONOUN.match(text)):
        return subject + text[pronoun.end() :]
    name = subject or heading
    return f"{name}: {text}" if name and points_back(text) else text


def _subject(text: str) -> str:
    """The words before the first common verb, if they are few and name something."""
    verb = _VERB.search(text)
    subject = text[: verb.start()].partition(",")[0] if verb else ""
    words = split_words(subject)
    named = 0 < len(words) <= _LONGEST_SUBJECT and words[0] not in STOP_WORDS - {"the", "an"}
    return subject if named and ":" not in subject else ""

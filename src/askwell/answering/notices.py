"""What a reply says besides its answers. A notice is data until it leaves `Library.ask`."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Literal

Audience = Literal["owner", "asker"]


class NoticeKind(Enum):
    """The sentence for an owner, and the one for an asker: None if it is not for askers."""

    # How the message was read
    READ_AS = ('Read "{}" as "{}".',) * 2
    DID_YOU_MEAN = (
        'The library does not have "{}". Did you mean "{}"? Searched for that.',
        'Our information does not have "{}". Did you mean "{}"? Searched for that.',
    )
    NO_WORDS = (
        "The message has no words to search for. Say what you would like to know about.",
        "Your message has no words to search for. Say what you would like to know about.",
    )
    OTHER_LANGUAGE = (
        "The message does not seem to be in the library's language. Please ask in that language.",
        "Your message does not seem to be in the language of our information. Please ask in that language.",
    )
    # What was left unanswered
    NEVER_MENTIONED = "The library never mentions: {}.", "Our information never mentions: {}."
    QUESTION_OPEN = ('No sure answer to: "{}"',) * 2
    QUESTION_LEFT_OUT = ('Left out, as too few answers were asked for: "{}"',) * 2
    TOO_MANY_QUESTIONS = ("Only the first {} of {} questions were looked up one by one.",) * 2
    FAILED = "The library could not be searched.", "Our information could not be searched."
    # Why the reply has its status. A page for askers says that in its own words.
    NOT_SURE = "No entry matches closely enough to be sure.", None
    NOT_CLOSE = "No entry is close to this question.", None
    MARKED_UNANSWERED = "An editor has found that the library has no answer to this question.", None
    ALL_LEFT_OUT = "Every entry of the library is left out by the filter, or withheld.", None
    # What only the owner can act on
    STALE_WEIGHTS = (
        "The learnt weights belong to other models, and are ignored. Run `askwell learn` again.",
        None,
    )
    STALE_THRESHOLD = (
        "The calibrated threshold belongs to other models, weights, rules or word tables, and is ignored. "
        "Run `askwell calibrate` again.",
        None,
    )
    OTHER_MODELS = (
        "Confidences were calibrated with the default models, and may be off with this library's.",
        None,
    )

    def __init__(self, for_owner: str, for_asker: str | None) -> None:
        self.sentences: dict[Audience, str | None] = {"owner": for_owner, "asker": for_asker}


CHANGED_WORDS = (NoticeKind.READ_AS, NoticeKind.DID_YOU_MEAN)


@dataclass(frozen=True)
class Notice:
    kind: NoticeKind
    values: tuple[str | int, ...] = ()
    """What fills the gaps in its sentence."""


def in_words(notices: Iterable[Notice], audience: Audience = "owner") -> tuple[str, ...]:
    """The sentences of those notices that are meant for `audience`."""
    return tuple(
        sentence.format(*notice.values) for notice in notices if (sentence := notice.kind.sentences[audience])
    )

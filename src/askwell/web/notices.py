"""A reply's notices as a member of the public should read them."""

from dataclasses import replace

from askwell.answering.decide import STATUS_NOTICES
from askwell.answering.replies import Reply
from askwell.answering.tuning import OWNER_NOTICES

# How a notice may open, and what takes the place of that. The empty ones only repeat the reply's status.
_OPENINGS = {
    **dict.fromkeys(STATUS_NOTICES, ""),
    "The library ": "Our information ",
    "The message does not seem to be in the library's language.": (
        "Your message does not seem to be in the language of our information."
    ),
    "The message ": "Your message ",
}


def for_asker(reply: Reply) -> Reply:
    """The reply without what only the owner can act on, and with no talk of a library or its entries."""
    urgent, others = reply.notices[: reply.urgent], reply.notices[reply.urgent :]
    reworded = (_reworded(notice) for notice in others if notice not in OWNER_NOTICES)
    return replace(reply, notices=(*urgent, *filter(None, reworded)))


def _reworded(notice: str) -> str:
    for opening, plain in _OPENINGS.items():
        if notice.startswith(opening):
            notice = (plain + notice.removeprefix(opening)).strip()
    return notice

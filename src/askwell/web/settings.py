"""What the owner of a service chooses, and the limits that hold for everyone."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from askwell.errors import InputError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
MOST_BODY_BYTES = 1_000_000
MOST_ANSWERS = 50
MOST_SENTENCES = 20
MOST_TEXTS = 256
FEEDBACK_PER_MINUTE = 60

Mode = Literal["auto", "answers", "suggestions"]

_HOST = r"[a-z0-9_.-]+"
_ORIGIN = rf"https?://({_HOST}|\[[0-9a-f:]+\])(:\d+)?"


@dataclass(frozen=True)
class Settings:
    """`askwell serve --help` explains each of these."""

    name: str = "Askwell"
    no_answer_text: str = "We would rather say so than guess. Please ask your doctor, nurse or pharmacist."
    contact: str = ""
    mode: Mode = "auto"
    withhold_overdue: bool = False
    api_key: str | None = None
    hosts: Sequence[str] = ()
    origins: Sequence[str] = ()
    proxies: Sequence[str] = ()
    queue: int = 32
    rate_limit: int | None = None
    rerank_models: Sequence[str] = ()
    embedding_models: Sequence[str] = ()

    def __post_init__(self) -> None:
        # An empty key is usually a variable that was not set, and must not leave the service open.
        if self.api_key is not None and not re.fullmatch(r"[!-~]+", self.api_key):
            raise InputError("The API key is empty, or has a space or accent. Give letters and digits.")
        for host in self.hosts:
            if not re.fullmatch(_HOST, host, re.IGNORECASE):
                raise InputError(f"'{host}' is no host name. Give the name alone, as in ask.example.org.")
        for proxy in self.proxies:
            try:
                ipaddress.ip_network(proxy)
            except ValueError:
                raise InputError(f"'{proxy}' is no address. Give one like 127.0.0.1 or 10.0.0.0/8.") from None
        for origin in self.origins:
            if not re.fullmatch(_ORIGIN, origin):
                raise InputError(
                    f"'{origin}' is no origin. Give one in lower case and without a path, "
                    "as in https://www.example.org."
                )

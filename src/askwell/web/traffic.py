"""Keeping load within bounds. Both classes are used from the event loop alone, so they need no lock."""

import asyncio
import ipaddress
import math
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import Request

from askwell.web.refusals import Refusal

Result = TypeVar("Result")

_SECONDS_TO_RETRY = 2


class WorkQueue:
    """Runs slow work on a few threads, and refuses at once what would have to wait too long."""

    def __init__(self, workers: int, places: int) -> None:
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="askwell-request")
        self.capacity = workers + places
        self.pending = 0

    async def run(self, work: Callable[[], Result]) -> Result:
        if self.pending >= self.capacity:
            message = "The service is busy. Try again in a moment."
            raise Refusal(503, "busy", message, headers={"Retry-After": str(_SECONDS_TO_RETRY)})
        self.pending += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self.pending -= 1


class RateLimit:
    """Counts each client's requests, and forgets all addresses after a minute."""

    def __init__(self, per_minute: int | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._clock = per_minute, clock
        self._counts: Counter[str] = Counter()
        self._ends = -math.inf

    def count(self, request: Request) -> None:
        if self._most is None:
            return
        if (now := self._clock()) >= self._ends:
            self._counts, self._ends = Counter(), now + 60
        client = _network(request.client.host if request.client else "")
        self._counts[client] += 1
        if self._counts[client] > self._most:
            wait = math.ceil(self._ends - now)
            message = f"That is more than {self._most} requests in a minute. Try again in {wait} s."
            raise Refusal(429, "rate_limited", message, headers={"Retry-After": str(wait)})


def _network(address: str) -> str:
    """One household has a whole /64 of IPv6 addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))

"""What all routes share: the library, the owner's settings and the queue of work."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from starlette.requests import Request

from askwell.library import Library
from askwell.records import Entry
from askwell.runtime.cpus import usable_cpus
from askwell.storage.upkeep import is_overdue
from askwell.web.settings import Settings
from askwell.web.traffic import RateLimit, WorkQueue

Result = TypeVar("Result")


class Service:
    def __init__(self, library: Library, settings: Settings) -> None:
        self.library, self.settings = library, settings
        # One more than there are CPUs, since a worker also waits for the disk.
        self.queue = WorkQueue(usable_cpus() + 1, settings.queue)
        self._rate = RateLimit(settings.rate_limit)
        self.withheld = _overdue if settings.withhold_overdue else None

    async def work(self, request: Request, work: Callable[[], Result]) -> Result:
        """Run a model for a client, unless it has asked too often or the queue is full."""
        self._rate.count(request)
        return await self.queue.run(work)


def _overdue(entry: Entry) -> bool:
    return is_overdue(entry.metadata, date.today())

"""The service under load, on loopback. Run nothing else meanwhile.

It serves a copy of `--library`, so that the real one's review file stays as it is.
"""

import argparse
import http.client
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from askwell.files import cache_folder
from benchmarks.answer_speed import sample_messages

CLIENTS, ROUNDS = 8, 2
FLOOD, FLOOD_PER_SECOND = 250, 50
ASKWELL = [sys.executable, "-m", "askwell"]
Figures = dict[str, Any]


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    retry_after: str | None
    seconds: float


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    def call(self, path: str, body: object = None) -> Response:
        # The standard library's client takes the least CPU from the server.
        start = time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            sent = None if body is None else json.dumps(body).encode()
            connection.request("POST" if sent else "GET", path, sent, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            content = json.loads(reply.read())
        return Response(reply.status, content, reply.getheader("Retry-After"), time.perf_counter() - start)

    def ask_all(self, messages: Sequence[str], clients: int) -> list[Response]:
        with ThreadPoolExecutor(clients) as pool:
            return list(pool.map(lambda message: self.call("/api/ask", {"question": message}), messages))


@contextmanager
def started(library: Path) -> Iterator[Server]:
    command = [*ASKWELL, "serve", "--library", str(library), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr:
                if found := re.search(r"127\.0\.0\.1:(\d+)", line):
                    break
                print(line, end="", file=sys.stderr)
            else:
                sys.exit("The service did not start.")
            threading.Thread(target=lambda: sys.stderr.writelines(process.stderr), daemon=True).start()
            yield Server(int(found[1]), psutil.Process(process.pid))
        finally:
            process.terminate()


def run_batch(library: Path, messages: Sequence[str]) -> tuple[float, list[Any]]:
    """The seconds and replies of `ask --batch`, timed from its first reply so that start-up is left out."""
    file = library.with_name("messages.jsonl")
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in ["Ready?", *messages]))
    command = [*ASKWELL, "ask", "--batch", str(file), "--library", str(library), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = [(time.perf_counter(), line) for line in process.stdout]
    return lines[-1][0] - lines[0][0], [json.loads(line) for _, line in lines[1:]]


def throughput_figures(server: Server, library: Path, messages: Sequence[str]) -> Figures:
    alone = server.ask_all(messages, 1)
    batch_rates, served_rates, together = [], [], []
    for _ in range(ROUNDS):
        seconds, batch = run_batch(library, messages)
        batch_rates.append(len(messages) / seconds)
        start = time.perf_counter()
        together += server.ask_all(messages, CLIENTS)
        served_rates.append(len(messages) / (time.perf_counter() - start))
    answered = [response.body if response.status == 200 else None for response in alone]
    return {
        "messages": len(messages),
        "batch_per_s": batch_rates,
        "served_per_s": served_rates,
        "share_of_batch": sum(served_rates) / sum(batch_rates),
        "one_client_median_s": np.median([response.seconds for response in alone]),
        "p95_s": np.percentile([response.seconds for response in together], 95),
        "equal_to_one_client": np.mean(
            [a == b.body for a, b in zip(answered * ROUNDS, together, strict=True)]
        ),
        "equal_to_batch": np.mean([a == b for a, b in zip(answered, batch, strict=True)]),
    }


def memory_figures(server: Server, data: Path, requests: int, seconds: float) -> Figures:
    """Resident memory after each tenth of the requests. No two messages are the same."""
    lines = (data / "meqsum" / "meqsum.jsonl").read_text(encoding="utf-8").splitlines()
    words = sorted({word for line in lines for word in re.findall(r"[a-z]{5,}", json.loads(line)["summary"])})
    draw, messages = random.Random(0), {}
    while len(messages) < requests:
        messages[" ".join(draw.sample(words, 2))] = None
    megabytes, statuses, deadline = [], [], time.monotonic() + seconds
    cpu_before = sum(server.process.cpu_times()[:2])
    for part in np.array_split(list(messages), 10):
        if time.monotonic() < deadline:
            statuses += [response.status for response in server.ask_all(part.tolist(), CLIENTS)]
            megabytes.append(server.process.memory_info().rss / 1e6)
    return {
        "requests": len(statuses),
        "failed": sum(status != 200 for status in statuses),
        "cpu_s_each": (sum(server.process.cpu_times()[:2]) - cpu_before) / len(statuses),
        "megabytes": megabytes,
        "growth_after_first_tenth_mb": megabytes[-1] - megabytes[0],
        "growth_in_second_half_mb": megabytes[-1] - megabytes[(len(megabytes) - 1) // 2],
    }


def overload_figures(server: Server, messages: Sequence[str]) -> Figures:
    """Messages arrive far faster than they can be answered, with a health check after every fifth."""
    asked, checked = [], []
    with ThreadPoolExecutor(FLOOD) as pool:
        for count, message in enumerate(islice(cycle(messages), FLOOD)):
            asked.append(pool.submit(server.call, "/api/ask", {"question": message}))
            if count % 5 == 0:
                checked.append(pool.submit(server.call, "/health"))
            time.sleep(1 / FLOOD_PER_SECOND)
    health = [future.result() for future in checked]
    refused = [future.result() for future in asked if future.result().status != 200]
    waits = [response.seconds for response in refused] or [np.nan]
    return {
        "sent": FLOOD,
        "answered": FLOOD - len(refused),
        "refused": len(refused),
        "with_retry_after": sum(r.status in (429, 503) and bool(r.retry_after) for r in refused),
        "refusal_median_s": np.median(waits),
        "refusal_slowest_s": max(waits),
        "health_checks": len(health),
        "health_failed": sum(response.status != 200 for response in health),
        "health_slowest_s": max(response.seconds for response in health),
    }


def report(name: str, figures: Figures) -> None:
    print(name, json.dumps({key: np.round(value, 3).tolist() for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    parts = ["throughput", "overload", "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, default=cache_folder("benchmarks") / "medquad.askwell")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--messages", type=int, default=32, help="for throughput and overload")
    parser.add_argument("--requests", type=int, default=5000, help="for memory")
    parser.add_argument("--seconds", type=float, default=np.inf, help="start no tenth of those after this")
    options = parser.parse_args()
    data = Path(os.environ["ASKWELL_DATA"])
    messages = [message.strip() for message in sample_messages(data, options.messages)]
    with tempfile.TemporaryDirectory() as folder:
        library = Path(shutil.copy(options.library, folder))
        with started(library) as server:
            if "throughput" in options.only:
                report("throughput", throughput_figures(server, library, messages))
            if "overload" in options.only:
                report("overload", overload_figures(server, messages))
            if "memory" in options.only:
                report("memory", memory_figures(server, data, options.requests, options.seconds))

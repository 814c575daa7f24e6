"""Whether the time for one message is linear in its length, whatever the message is made of.

    python -m benchmarks.message_length SAMPLE.askwell

Each row is the time for 20,000 characters, the service's limit, over that for 2,000. Linear is 10 or less.
"""

import argparse
import time

from askwell import Library

OPENING = "How much paracetamol can an adult take "
PIECES = {
    "prose": "We moved here in {} and the garden has kept us busy ever since. ",
    "one number": "9",
    "numbers": "{} ",
    "commas": "1,",
    "doses": "{} mg ",
    "ranges": "{} to 9 tablets a day ",
    "ages": "my son is {} ",
    "denials": "not take {} ",
    "names": "warfarin or a cold, ",
    "labels": "type 2 and ",
    "questions": "is it safe on day {}? ",
    "one word": "a",
    "codes": "AB{} ",
}
SHORT, LONG, RUNS = 2_000, 20_000, 3


def seconds(library: Library, piece: str, length: int) -> float:
    message = (OPENING + "".join(piece.format(number % 97) for number in range(length)))[:length]
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        library.ask(message)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="a library of the bundled sample")
    sample = Library(parser.parse_args().library)
    for name, text in PIECES.items():
        short, long = seconds(sample, text, SHORT), seconds(sample, text, LONG)
        print(f"{name} | {short:.2f} s | {long:.2f} s | {long / short:.1f}", flush=True)

"""Pairs of a message and a title that agree in subject, in topic, in both or in neither."""

import csv
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from askwell.records import Pair
from askwell.text.sentences import split_sentences

from .subjects import Subject, Subjects, terms
from .wording import HERE, PARTS, TOPICS, draw_topic, fill, is_apart, items, read_yaml

SHARES = {"both": 36, "subject": 30, "topic": 28, "neither": 6}
_WORDS_KEPT = 40


@dataclass(frozen=True)
class Message:
    text: str
    subject: Subject
    topics: list[str]
    names: list[str]
    """What a right title may call the subject."""
    summary: str = ""
    aside: str = ""
    """Another subject, which it mentions and does not ask about."""
    mentioned: str = ""
    """Likewise a topic."""


def read_meqsum(path: Path, split: str) -> list[Message]:
    rows = {row["id"]: row for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
    with (HERE / "meqsum_labels.tsv").open(encoding="utf-8") as file:
        labels = [label for label in csv.DictReader(file, delimiter="\t") if label["split"] == split]
    messages = []
    for label in labels:
        row, names = rows[label["id"]], items(label["subjects"])
        subject = Subject(names[0], label["kind"], tuple(names[1:]))
        messages.append(
            Message(row["message"], subject, label["topics"].split(), names, row["summary"].strip())
        )
    return messages


def shortened(message: Message, dice: random.Random) -> Message:
    """The sentences that bear most on the question. Training takes as long as its texts are."""
    sentences = split_sentences(re.sub(r"(SUBJECT|MESSAGE):", "\n\n", message.text))
    wanted = terms(" ".join([message.summary, *message.names]))
    worth = {s: len(terms(s) & wanted) + 2 * ("?" in s) + 2 * dice.random() for s in sentences}
    worth[sentences[0]] += 2
    kept: list[str] = []
    for sentence in sorted(worth, key=worth.__getitem__, reverse=True):
        if len(" ".join(kept).split()) < _WORDS_KEPT:
            kept.append(sentence)
    return replace(message, text=" ".join(sorted(kept, key=sentences.index)))


def made_up(subjects: Subjects, dice: random.Random) -> Message:
    subject = subjects.draw(dice)
    kind, name = subject.kind, subject.as_typed(dice)
    topics = [draw_topic(kind, dice) for _ in range(dice.choices([1, 2], [5, 1])[0])]
    opening = dice.choices(["", "X", dice.choice(items(PARTS["openings"][kind]))], [7, 3, 10])[0]
    parts, aside, mentioned = [fill(opening, name)], "", ""
    if opening and dice.random() < 0.5:
        mention = draw_topic(kind, dice)
        parts.append(fill(dice.choice(mention.mentions), "it"))
        mentioned = mention.name
    if dice.random() < 0.15:
        parts.append(dice.choice(items(PARTS["fillers"])))
    if dice.random() < 0.12:
        aside = subjects.draw_other(subject, dice)
        parts.append(fill(dice.choice(items(PARTS["asides"][kind])), aside))
    for place, topic in enumerate(topics):
        is_known = place or (opening and not aside and dice.random() < 0.85)
        parts.append(fill(dice.choice(topic.asks), dice.choice(["it", "it", "this"]) if is_known else name))
    if dice.random() < 0.15:
        parts.append(dice.choice(items(PARTS["closings"])))
    stop = dice.choice([".", ".", ",", ""])
    text = " ".join(part if part.endswith("?") else part + stop for part in parts if part)
    return Message(text, subject, [topic.name for topic in topics], [subject.name], "", aside, mentioned)


def contrast(message: Message, label: str, subjects: Subjects, dice: random.Random) -> Pair | None:
    """The message with a title that agrees as `label` says, or None if the draw would be in doubt."""
    name = (
        dice.choice(message.names) if label in ("both", "subject") else _other_name(message, subjects, dice)
    )
    topic = dice.choice(message.topics) if label in ("both", "topic") else _other_topic(message, dice)
    if not name or topic not in TOPICS:
        return None
    return Pair(message.text, TOPICS[topic].title(name, dice), label)


def summary_contrast(
    message: Message, label: str, others: list[Message], subjects: Subjects, dice: random.Random
) -> Pair | None:
    """As `contrast`, with a title in an expert's own words: this message's summary, or another's."""
    if label == "both":
        return Pair(message.text, message.summary, label)
    source = message
    if label != "topic":
        source = dice.choice([other for other in others if other.subject.kind == message.subject.kind])
        if not all(is_apart(topic, message.topics) for topic in source.topics):
            return None
    name = message.subject.name if label == "subject" else _other_name(message, subjects, dice)
    title, found = re.subn(
        re.escape(source.subject.name), lambda _: name, source.summary, flags=re.IGNORECASE
    )
    return Pair(message.text, title, label) if name and found else None


def faq_pairs(dice: random.Random) -> Iterator[Pair]:
    """Each message of the FAQ with its question, and with one that it does not entail."""
    faq = read_yaml("faq")
    for subject, questions in faq.items():
        elsewhere = [question for other in faq if other != subject for question in faq[other]]
        for question, messages in questions.items():
            for message in items(messages):
                yield Pair(message, question, "both")
                if dice.random() < 0.8:
                    yield Pair(message, dice.choice([q for q in questions if q != question]), "subject")
                else:
                    yield Pair(message, dice.choice(elsewhere), "neither")


def _other_name(message: Message, subjects: Subjects, dice: random.Random) -> str:
    if message.aside and dice.random() < 0.7:
        return message.aside
    name = subjects.draw_other(message.subject, dice)
    return "" if message.summary and terms(name) <= terms(message.text) else name


def _other_topic(message: Message, dice: random.Random) -> str:
    """Often the topic that the message's words point to, or the general one."""
    drawn = draw_topic(message.subject.kind, dice).name
    topic = dice.choices([drawn, message.mentioned or drawn, "overview"], [6, 3, 1])[0]
    # One who asks for any information is answered in part by the main topics.
    is_part = "overview" in message.topics and topic in ("symptoms", "causes", "treatment", "purpose")
    return topic if is_apart(topic, message.topics) and not (is_part and dice.random() < 0.6) else ""


def training_pairs(
    real: list[Message], subjects: Subjects, rounds: int, dice: random.Random
) -> Iterator[Pair | None]:
    """A round reads each real message once, and three made-up ones for each."""

    def label() -> str:
        return dice.choices(list(SHARES), list(SHARES.values()))[0]

    for number in range(rounds):
        for message in real:
            short = shortened(message, dice)
            if dice.random() < 0.2:
                yield summary_contrast(short, label(), real, subjects, dice)
            else:
                yield contrast(short, label(), subjects, dice)
            if dice.random() < 0.4:
                yield contrast(replace(message, text=message.summary), label(), subjects, dice)
            for _ in range(3):
                yield contrast(made_up(subjects, dice), label(), subjects, dice)
        if number % 4 == 0:
            yield from faq_pairs(dice)


def dev_pairs(real: list[Message], subjects: Subjects, dice: random.Random) -> Iterator[Pair]:
    """Each whole message with a right title and a wrong one, which mostly has the right subject."""
    for message in real:
        if not (right := contrast(message, "both", subjects, dice)):
            continue
        label, wrong = dice.choices(["subject", "topic"], [7, 3])[0], None
        while not wrong:
            wrong = contrast(message, label, subjects, dice)
        yield from (right, wrong)

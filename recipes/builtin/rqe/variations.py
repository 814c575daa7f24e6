"""The second lesson: rambling messages, broad subjects and headings, acronyms, bad spelling."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from askwell.records import Pair

from .contrasts import SHARES, Message, contrast, made_up
from .subjects import Subject, Subjects
from .wording import PARTS, TOPICS, draw_topic, fill, is_apart, items, read_yaml

_STORIES = [
    (kind, topics.split(), text)
    for kind, stories in read_yaml("stories").items()
    for topics, texts in stories.items()
    for text in texts
]
_BROADER = [
    Subject(name, kind, tuple(narrower.split(",")))
    for kind, text in read_yaml("broader").items()
    for name, narrower in (item.split("=") for item in items(text))
]
_QUALIFIERS = (
    "severe",
    "chronic",
    "mild",
    "recurrent",
    "advanced",
    "early stage",
    "bilateral",
    "a bad case of",
)
_SOUNDS = (
    "ph>f y>i ae>e ch>k rrh>r ll>l ss>s mm>m tt>t ia>ea is>us es>is ei>ie ou>u ti>sh ce>se ar>er or>er in>en"
)
_WIDER = ("{} and related conditions", "{} in adults", "{} and other problems", "Health topics - {}")


def loose_pairs(subjects: Subjects, count: int, dice: random.Random) -> Iterator[Pair | None]:
    for _ in range(count):
        label = dice.choices(list(SHARES), list(SHARES.values()))[0]
        if dice.random() < 0.12:
            yield _leaflet_pair(made_up(subjects, dice), label, subjects, dice)
            continue
        message = _story(subjects, dice) if dice.random() < 0.8 else _two_subjects(subjects, dice)
        pair = contrast(message, label, subjects, dice, partial(_reworded_name, message, subjects, dice))
        yield _with_second_question(pair, message, dice) if pair and dice.random() < 0.08 else pair


def _story(subjects: Subjects, dice: random.Random) -> Message:
    kind, topics, text = dice.choice(_STORIES)
    subject = None
    while not subject or subject.kind != kind:
        subject = dice.choice(_BROADER) if dice.random() < 0.25 else subjects.draw(dice)
    name, chance = subject.as_typed(dice), dice.random()
    if subject in _BROADER:
        name = dice.choice(subject.synonyms)
    elif chance < 0.25 and len(subject.name.split()) > 2:
        name = _acronym(subject.name)
    elif chance < 0.15 and kind == "condition":
        name = f"{dice.choice(_QUALIFIERS)} {name}"
    elif chance > 0.8:
        name = _by_ear(name, dice)
    text = fill(text, name)
    if dice.random() < 0.15:
        text = f"SUBJECT: {name}\nMESSAGE: {text}"
    if dice.random() < 0.2:
        text += f". {dice.choice(items(PARTS['closings']))}"
    return Message(text, subject, topics, [subject.name])


def _two_subjects(subjects: Subjects, dice: random.Random) -> Message:
    """A message that asks the same about two things, of which either makes a right title."""
    subject, other = subjects.draw(dice), subjects.draw(dice)
    if subject.kind != other.kind or dice.random() < 0.5:
        return made_up(subjects, dice)
    topic = draw_topic(subject.kind, dice)
    names = dice.sample([subject.as_typed(dice), other.as_typed(dice)], 2)
    return Message(fill(dice.choice(topic.asks), " and ".join(names)), subject, [topic.name], [subject.name])


def _leaflet_pair(message: Message, label: str, subjects: Subjects, dice: random.Random) -> Pair | None:
    """A section of a leaflet, under a heading that covers several topics."""
    leaflet = PARTS["leaflets"][message.subject.kind]
    headings = [
        heading
        for heading, covered in leaflet["headings"].items()
        if (
            {*covered.split()} & {*message.topics}
            if label in ("both", "topic")
            else all(is_apart(topic, message.topics) for topic in covered.split())
        )
    ]
    name = (
        message.subject.name if label in ("both", "subject") else subjects.draw_other(message.subject, dice)
    )
    title = fill(dice.choice(items(leaflet["titles"])), name)
    return Pair(message.text, f"{title}: {dice.choice(headings)}", label) if headings else None


def _by_ear(name: str, dice: random.Random) -> str:
    """A name as one might spell it who has only heard it."""
    sounds = [sound.split(">") for sound in _SOUNDS.split() if sound.split(">")[0] in name[1:]]
    for written, heard in dice.sample(sounds, min(2, len(sounds))):
        name = name[0] + name[1:].replace(written, heard, 1)
    return name


def _reworded_name(message: Message, subjects: Subjects, dice: random.Random, name: str) -> str:
    """Right and wrong names alike get these, so that their look tells nothing."""
    chance = dice.random()
    if chance < 0.3 and len(name.split()) > 2:
        is_spelt_out = message.subject.name in message.text
        return _acronym(name) if is_spelt_out and chance < 0.1 else f"{name} ({_acronym(name)})"
    if chance < 0.06:
        return " and ".join(dice.sample([name, subjects.draw(dice).name], 2))
    return dice.choice(_WIDER).format(name) if chance < 0.1 else name


def _with_second_question(pair: Pair, message: Message, dice: random.Random) -> Pair:
    """A title with one more question, on a topic that the message does not ask about."""
    topic = draw_topic(message.subject.kind, dice).name
    if not is_apart(topic, message.topics) or not pair.second.endswith("?"):
        return pair
    return replace(pair, second=f"{pair.second} {fill(dice.choice(TOPICS[topic].titles), 'it')}")


def _acronym(name: str) -> str:
    return "".join(word[0] for word in name.split() if word not in ("of", "and", "the", "in", "with")).upper()

"""The model-written wording in the YAML files beside this one."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

HERE = Path(__file__).parent
_SLOT = re.compile(r"\bX\b")
_HEADED = ("{name} ({heading})", "{name} ({heading})", "{name}: {heading}", "{name} - {heading}")


def read_yaml(name: str) -> dict:
    return yaml.safe_load((HERE / f"{name}.yaml").read_text(encoding="utf-8"))


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split("|") if item.strip()]


def fill(template: str, name: str) -> str:
    return _SLOT.sub(lambda _: name, template)


@dataclass(frozen=True)
class Topic:
    name: str
    kinds: list[str]
    near: list[str]
    weight: int
    titles: list[str]
    headings: list[str]
    asks: list[str]
    mentions: list[str]

    def title(self, subject: str, dice: random.Random) -> str:
        """An entry's title, in one of the styles that libraries use."""
        style = dice.random()
        if style < 0.3:
            return fill(self.titles[0], subject)
        if style < 0.65:
            return fill(dice.choice(self.titles), subject)
        if style < 0.72:
            return fill(dice.choice(self.asks), subject).capitalize().rstrip("?") + "?"
        return dice.choice(_HEADED).format(name=subject, heading=dice.choice(self.headings))


TOPICS = {
    name: Topic(
        name,
        kinds=topic["kinds"].split(),
        near=topic.get("near", "").split(),
        weight=topic.get("weight", 1),
        **{key: items(topic[key]) for key in ("titles", "headings", "asks", "mentions")},
    )
    for name, topic in read_yaml("topics").items()
}
PARTS = read_yaml("messages")


def draw_topic(kind: str, dice: random.Random) -> Topic:
    suited = [topic for topic in TOPICS.values() if kind in topic.kinds]
    return dice.choices(suited, [topic.weight for topic in suited])[0]


def is_apart(topic: str, asked: list[str]) -> bool:
    """Whether an entry on `topic` answers none of the topics `asked`, even in part."""
    return topic not in asked and not any(topic in TOPICS[own].near for own in asked if own in TOPICS)


def misspell(name: str, dice: random.Random) -> str:
    """A slip in the longest word. Its start is spared, where "hypo" and "hyper" differ."""
    word = max(name.split(), key=len)
    if len(word) < 7:
        return name
    at = dice.randrange(4, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    other = dice.choice("aeiouy") if letter in "aeiouy" else letter * 2
    slips = (before + after, before + other + after, before + after[0] + letter + after[1:])
    return name.replace(word, dice.choice(slips))

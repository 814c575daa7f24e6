"""Released names, parameters, flags, JSON fields and routes keep working. Additions are welcome."""

import json

import pytest

from tests.surface import FIXTURES, PARTS

RELEASED = json.loads((FIXTURES / "surface.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("part", PARTS)
def test_nothing_released_is_gone_or_changed(part):
    now = dict(PARTS[part]())
    broken = [
        f"{name}: was {released}, is {now.get(name, 'gone')}"
        for name, released in RELEASED[part].items()
        if not _still_holds(name, released, now.get(name))
    ]
    assert not broken, "\n".join(broken)


def _still_holds(name, released, now):
    if now is None:
        return False
    if name.endswith(" requires"):
        return set(now.split()) <= set(released.split())
    if str(released).endswith(", no default"):  # a required parameter may become optional
        return now.startswith(released.removesuffix("no default"))
    return now == released

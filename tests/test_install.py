"""What pip is asked for on each platform. scripts/check_wheel.py installs it on this one."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from askwell.errors import MissingExtraError, require_extra

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WANTED = [
    *PROJECT["dependencies"],
    *(line for extra in PROJECT["optional-dependencies"].values() for line in extra),
]
PINS = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
NEED_TORCH = {"accelerate", "sentence-transformers", "torch", "transformers"}


def names(lines, system, machine):
    here = {"sys_platform": system, "platform_machine": machine}
    return {line.name for line in map(Requirement, lines) if not line.marker or line.marker.evaluate(here)}


def test_no_dependency_is_capped():
    assert {bound.operator for line in WANTED for bound in Requirement(line).specifier} == {">="}


@pytest.mark.parametrize("machine", ["x86_64", "arm64"])
def test_a_mac_is_not_pinned_to_wheels_that_it_may_lack(machine):
    assert names(PINS, "linux", "x86_64") - names(PINS, "darwin", machine) == {
        "fastavro",
        "onnxruntime",
        "torch",
    }


def test_only_an_intel_mac_goes_without_torch():
    assert not names(WANTED, "darwin", "x86_64") & NEED_TORCH
    for platform in [("darwin", "arm64"), ("win32", "AMD64"), ("linux", "x86_64")]:
        assert names(WANTED, *platform) >= NEED_TORCH


def test_an_intel_mac_is_not_told_to_install_what_it_cannot(monkeypatch):
    monkeypatch.setattr("askwell.errors.find_spec", lambda module: None)
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    with pytest.raises(MissingExtraError, match="no release for Intel Macs"):
        require_extra("train", "Training", "torch", "transformers")
    with pytest.raises(MissingExtraError, match="pip install"):
        require_extra("probe", "Probing", "sklearn")

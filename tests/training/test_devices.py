import pytest
import torch

from askwell.training import loop


@pytest.mark.parametrize(
    ("cuda", "mps", "processes", "on_cpu"),
    [(False, False, 1, True), (True, False, 2, False), (False, True, 1, False), (False, True, 2, True)],
)
def test_training_takes_a_gpu_of_either_make(monkeypatch, cuda, mps, processes, on_cpu):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setenv("WORLD_SIZE", str(processes))
    monkeypatch.setattr(loop, "Accelerator", dict)
    assert loop.start_accelerator()["cpu"] == on_cpu

"""The keys under which finished steps and checkpoints lie on users' disks. They are hashes of reprs."""

from askwell.pairs.tasks import infer_task
from askwell.records import Pair
from askwell.training.experiments import _key
from askwell.training.pair_data import TaskData
from askwell.training.pair_run import run_key
from askwell.training.recipes import read_recipe
from askwell.training.settings import TrainingSettings


def test_a_step_that_an_earlier_release_finished_keeps_its_key(tmp_path):
    (tmp_path / "pairs.csv").write_bytes(b"first,second,label\na,b,1\n")
    (tmp_path / "recipe.toml").write_text("epochs = 1\n")
    [step] = read_recipe(tmp_path / "recipe.toml", tmp_path / "out", {"train": str(tmp_path / "pairs.csv")})
    assert _key(step, {}) == "bfe0830abb444fa07d4d3d12ea78e501eaeaf4b9b5cc083c4a5763b8ea648bc6"


def test_a_run_that_an_earlier_release_began_keeps_its_key():
    pairs = [Pair("a", "b", "1"), Pair("a", "c", "0")]
    data = TaskData("pairs", infer_task(pairs), pairs, pairs, held_out=False)
    assert run_key([data], TrainingSettings()) == "ec16b262ae9b0450"

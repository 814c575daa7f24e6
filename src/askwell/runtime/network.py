"""A transformer that runs one sequence a call, so that no result depends on its neighbours."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askwell.errors import InputError, ModelError
from askwell.runtime.built import built_folder
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import read_settings, weight_files
from askwell.runtime.kinds import TRANSFORMERS_KIND, torch_loader
from askwell.runtime.tokenizer import Text, Tokenizer, read_definition

Precision = Literal["fp32", "int8"]
Output = Literal["tokens", "first", "logits"]
Forward = Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[np.float32]]

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_ACTIVATIONS = ("gelu", "gelu_new", "gelu_pytorch_tanh", "relu")
_GRAPH = "graph.onnx"
_GRAPH_VERSION = 2  # raise it with any change to graph.py, so that cached graphs are built again


class Network:
    def __init__(
        self, folder: Path, output: Output, precision: Precision, adapter: Path | None = None
    ) -> None:
        if precision not in ("fp32", "int8"):
            raise InputError(f"There is no precision '{precision}'. Choose fp32 or int8.")
        if not weight_files(folder):
            raise ModelError(f"{folder} holds no model.safetensors. Give the folder of a whole model.")
        self._folder = folder
        config = read_settings(folder / "config.json")
        self._positions = _count_positions(config)
        self.cut_side = read_settings(folder / "tokenizer_config.json").get("truncation_side", "right")
        self._forward: Forward
        self._definition: str | None = None
        if obstacle := _obstacle(folder, config):
            problem = f"The model in {folder} has {obstacle}, so it"
            if adapter:
                raise ModelError(f"{problem} takes no adapter. Choose another.")
            self._definition, self._forward = torch_loader(TRANSFORMERS_KIND, problem)(folder, output)
        else:
            self._forward = _onnx_forward(folder, adapter, config, output, precision)
        self._pool = ThreadPoolExecutor(usable_cpus(), thread_name_prefix="askwell")

    def load_tokenizer(self, max_tokens: int | None) -> Tokenizer:
        """The model's tokenizer, which cuts at `max_tokens` or where the model's positions end."""
        limit = min(max_tokens or self._positions, self._positions)
        try:
            return Tokenizer(self._definition or read_definition(self._folder), limit, self.cut_side)
        except OSError:
            raise
        except Exception as error:  # tokenizers raises nothing narrower
            raise ModelError(
                f"The tokenizer in {self._folder} is damaged. Fetch or save the model again."
            ) from error

    def run(
        self,
        texts: Sequence[Text],
        tokenizer: Tokenizer,
        reduce: Callable[[NDArray[np.float32]], NDArray[np.float32]],
    ) -> list[NDArray[np.float32]]:
        """`reduce` of the output, a row a token, for each text or pair of texts."""

        def run_one(text: Text) -> NDArray[np.float32]:
            ids, types = np.array(tokenizer.encode(text), dtype=np.int64)[:, None]
            return reduce(self._forward(ids, types)[0])

        return [run_one(texts[0])] if len(texts) == 1 else list(self._pool.map(run_one, texts))


def _obstacle(folder: Path, config: dict[str, Any]) -> str | None:
    """What keeps a model off the fast runtime, if anything."""
    if config.get("model_type") not in ("bert", "distilbert", *_ROBERTAS):
        return f"the architecture '{config.get('model_type')}'"
    if (activation := config.get("hidden_act") or config.get("activation", "gelu")) not in _ACTIVATIONS:
        return f"the activation '{activation}'"
    if config.get("position_embedding_type", "absolute") != "absolute" or config.get("is_decoder"):
        return "a kind of attention that the fast runtime lacks"
    if weight_files(folder)[0].suffix != ".safetensors":
        return "no safetensors weights"
    if not ((folder / "tokenizer.json").is_file() or (folder / "vocab.txt").is_file()):
        return "no tokenizer.json"
    return None


def _count_positions(config: dict[str, Any]) -> int:
    positions = config.get("max_position_embeddings", 512)
    if config.get("model_type") in (*_ROBERTAS, "mpnet"):
        positions -= config.get("pad_token_id", 1) + 1
    return int(positions)


def _onnx_forward(
    folder: Path, adapter: Path | None, config: dict[str, Any], output: Output, precision: Precision
) -> Forward:
    import onnxruntime

    def build(target: Path) -> None:
        from askwell.runtime.checkpoint import Checkpoint
        from askwell.runtime.graph import write_graph

        write_graph(Checkpoint(folder, adapter), config, output, precision == "int8", target / _GRAPH)

    files = [*weight_files(folder), folder / "config.json", *([adapter] if adapter else [])]
    graph = built_folder("graphs", fingerprint(files, output, precision, _GRAPH_VERSION), build) / _GRAPH
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Whole sequences spread over threads better than the operators of one sequence do.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The graph is fused as far as pays. Higher levels would only fuse it further.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(
            f"The cached graph of {folder} does not load. Delete {graph.parent} and retry."
        ) from error
    return lambda ids, types: session.run(None, {"ids": ids, "types": types})[0]

"""A transformer that runs one sequence a call, so that no result depends on its neighbours."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer, Tokenizer

from askwell.errors import InputError, ModelError, require_extra
from askwell.runtime.built import built_folder
from askwell.runtime.cpus import usable_cpus
from askwell.runtime.fingerprints import fingerprint
from askwell.runtime.hub import read_settings, weight_files

Precision = Literal["fp32", "int8"]
Output = Literal["tokens", "first", "logits"]
Forward = Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[np.float32]]
Item = TypeVar("Item", str, tuple[str, str])

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_ACTIVATIONS = ("gelu", "gelu_new", "gelu_pytorch_tanh", "relu")
_GRAPH = "graph.onnx"
_GRAPH_VERSION = 2  # raise it with any change to graph.py, so that cached graphs are built again


class Network:
    def __init__(
        self,
        folder: Path,
        output: Output,
        precision: Precision,
        max_tokens: int | None,
        adapter: Path | None = None,
    ) -> None:
        if precision not in ("fp32", "int8"):
            raise InputError(f"There is no precision '{precision}'. Choose fp32 or int8.")
        if not weight_files(folder):
            raise ModelError(f"{folder} holds no model.safetensors. Give the folder of a whole model.")
        self.config: dict[str, Any] = read_settings(folder / "config.json")
        limit = _token_limit(folder, self.config)
        self.max_tokens = min(max_tokens or limit, limit)
        if obstacle := _obstacle(folder, self.config):
            if adapter:
                raise ModelError(
                    f"The model in {folder} has {obstacle}, so it takes no adapter. Choose another."
                )
            require_extra("train", f"The model in {folder} has {obstacle}, so it", "torch", "transformers")
            tokenizer, forward = import_module("askwell.training.fallback").load(folder, output)
        else:
            tokenizer, forward = (
                _read_tokenizer(folder),
                _onnx_forward(folder, adapter, self.config, output, precision),
            )
        self._forward: Forward = forward
        # Configured once: a tokenizer that is changed while another thread uses it fails.
        self._tokenizer = tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.max_tokens)
        self._pool = ThreadPoolExecutor(usable_cpus(), thread_name_prefix="askwell")

    def run(
        self, items: Sequence[Item], reduce: Callable[[NDArray[np.float32]], NDArray[np.float32]]
    ) -> list[NDArray[np.float32]]:
        """`reduce` of the output, a row a token, for each text or pair of texts."""

        def run_one(item: Item) -> NDArray[np.float32]:
            encoding = self._encode(item)
            ids, types = np.array([[encoding.ids], [encoding.type_ids]], dtype=np.int64)
            return reduce(self._forward(ids, types)[0])

        return [run_one(items[0])] if len(items) == 1 else list(self._pool.map(run_one, items))

    def count_cut(self, items: Sequence[Item]) -> int:
        """How many of the texts or pairs are longer than the network reads."""
        return sum(bool(self._encode(item).overflowing) for item in items)

    def is_one_token(self, word: str) -> bool:
        tokens = self._tokenizer.encode(f" {word}", add_special_tokens=False).tokens
        return len(tokens) == 1 and tokens[0].lower().endswith(word)

    def _encode(self, item: Item) -> Any:
        texts = (item,) if isinstance(item, str) else item
        # The tokenizer refuses the lone surrogates that badly decoded text holds.
        return self._tokenizer.encode(*(text.encode(errors="replace").decode() for text in texts))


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


def _token_limit(folder: Path, config: dict[str, Any]) -> int:
    positions = config.get("max_position_embeddings", 512)
    if config.get("model_type") in (*_ROBERTAS, "mpnet"):
        positions -= config.get("pad_token_id", 1) + 1
    return int(positions)


def _read_tokenizer(folder: Path) -> Any:
    try:
        if (folder / "tokenizer.json").is_file():
            return Tokenizer.from_file(str(folder / "tokenizer.json"))
        lowercase = read_settings(folder / "tokenizer_config.json").get("do_lower_case", True)
        return BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=lowercase)
    except Exception as error:  # tokenizers raises nothing narrower
        raise ModelError(f"The tokenizer in {folder} is damaged. Fetch or save the model again.") from error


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

"""An ONNX graph for one unpadded sequence, built straight from a checkpoint with fused operators."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from askwell.runtime.checkpoint import Checkpoint

_FUSED = {"DynamicQuantizeMatMul", "FastGelu", "Gelu", "MultiHeadAttention"}
_ACTIVATIONS = {"gelu": "Gelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu", "relu": "Relu"}
# Without VNNI, x86 sums two 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
_LARGEST_INT8_WEIGHT = 63


def write_graph(weights: Checkpoint, config: Mapping[str, Any], output: str, int8: bool, path: Path) -> None:
    """Write the graph whose `output` is the states of all "tokens", the "first" token's, or "logits"."""
    graph = _Graph(weights, config, int8)
    states = graph.embed()
    layers = config.get("num_hidden_layers") or config["n_layers"]
    for layer in range(layers):
        first_only = output != "tokens" and layer == layers - 1
        states = graph.block(states, f"encoder.layer.{layer}", first_only)
    result = graph.classify(states) if output == "logits" else states
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types")]
    outputs = [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    # Weights in a file of their own are mapped, not parsed, and may exceed protobuf's 2 GB.
    onnx.save_model(model, path, save_as_external_data=True, location="weights.bin")


class _Graph:
    def __init__(self, weights: Checkpoint, config: Mapping[str, Any], int8: bool) -> None:
        self.weights, self.config, self.int8 = weights, config, int8
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.epsilon = float(config.get("layer_norm_eps", 1e-12))

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{kind}_{len(self.nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name

    def parameters(self, layer: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]

    def embed(self) -> str:
        positions = self.weights["embeddings.position_embeddings.weight"]
        if self.config["model_type"] not in ("bert", "distilbert"):
            # RoBERTa counts positions from the one after its padding id.
            positions = positions[self.config.get("pad_token_id", 1) + 1 :]
        length = self.op("Shape", "ids", start=1)
        total = self.op("Gather", self.weights["embeddings.word_embeddings.weight"], "ids")
        if (types := "embeddings.token_type_embeddings.weight") in self.weights:
            known = self.op("Min", "types", np.array(len(self.weights[types]) - 1, dtype=np.int64))
            total = self.op("Add", total, self.op("Gather", self.weights[types], known))
        total = self.op("Add", total, self.op("Slice", positions, np.zeros(1, dtype=np.int64), length))
        norm = self.parameters("embeddings.LayerNorm")
        return self.op("LayerNormalization", total, *norm, epsilon=self.epsilon)

    def block(self, states: str, layer: str, first_only: bool) -> str:
        asking = self.op("Gather", states, np.zeros(1, dtype=np.int64), axis=1) if first_only else states
        attended = self.op(
            "MultiHeadAttention",
            self.dense(asking, f"{layer}.attention.self.query"),
            self.dense(states, f"{layer}.attention.self.key"),
            self.dense(states, f"{layer}.attention.self.value"),
            num_heads=self.config.get("num_attention_heads") or self.config["n_heads"],
        )
        mixed = self.dense_and_norm(attended, asking, f"{layer}.attention.output")
        activation = _ACTIVATIONS[self.config.get("hidden_act") or self.config.get("activation", "gelu")]
        widened = self.op(activation, self.dense(mixed, f"{layer}.intermediate.dense"))
        return self.dense_and_norm(widened, mixed, f"{layer}.output")

    def dense_and_norm(self, states: str, residual: str, layer: str) -> str:
        projected, norm = self.dense(states, f"{layer}.dense"), self.parameters(f"{layer}.LayerNorm")
        # Not the fused SkipLayerNormalization: on a CPU it takes six times as long as these two.
        return self.op("LayerNormalization", self.op("Add", projected, residual), *norm, epsilon=self.epsilon)

    def dense(self, states: str, layer: str, exact: bool = False) -> str:
        weight, bias = self.parameters(layer)
        if exact or not self.int8:
            return self.op("Add", self.op("MatMul", states, weight.T), bias)
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(_LARGEST_INT8_WEIGHT)
        return self.op(
            "DynamicQuantizeMatMul", states, np.rint(weight.T / scales).astype(np.int8), scales, "", bias
        )

    def classify(self, first_state: str) -> str:
        activation = "Relu" if self.config["model_type"] == "distilbert" else "Tanh"
        pooled = self.op(activation, self.dense(first_state, "pooler.dense", exact=True))
        return self.dense(pooled, "classifier", exact=True)

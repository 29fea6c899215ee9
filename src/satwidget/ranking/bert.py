"""A BERT encoder's saved weights as a graph for ONNX Runtime, so that running it takes no PyTorch.

Most small sentence models, and most clinical ones, are BERTs that were published as weights alone. The graph takes the
`input_ids` of one passage, so it needs no padding and no mask. Its matrices are rounded to whole numbers, which is
several times quicker on a laptop.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

#: Seven bits. With eight, sums overflow on processors that lack the VNNI instructions.
_LARGEST_WEIGHT = 63
_RUNTIME = "com.microsoft"


def bert_graph(config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> bytes:
    """An ONNX model that gives a vector for each token."""
    graph = _Graph({name.removeprefix("bert."): array for name, array in weights.items()}, config["layer_norm_eps"])
    table = graph.weight("embeddings.word_embeddings.weight")
    places = graph.weight("embeddings.position_embeddings.weight")
    places = places + graph.weight("embeddings.token_type_embeddings.weight")[0]
    length = graph.node("Shape", "input_ids", start=1)
    tokens = graph.normalised(
        "embeddings",
        graph.node("Gather", table, "input_ids"),
        graph.node("Slice", places, np.zeros(1, np.int64), length),
    )
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        asked = [graph.linear(f"{layer}.attention.self.{part}", tokens) for part in ("query", "key", "value")]
        heard = graph.node("MultiHeadAttention", *asked, domain=_RUNTIME, num_heads=config["num_attention_heads"])
        tokens = graph.normalised(
            f"{layer}.attention.output", graph.linear(f"{layer}.attention.output.dense", heard), tokens
        )
        wide = graph.node("Gelu", graph.linear(f"{layer}.intermediate.dense", tokens), domain=_RUNTIME)
        tokens = graph.normalised(f"{layer}.output", graph.linear(f"{layer}.output.dense", wide), tokens)
    return graph.ending_in(tokens)


class _Graph:
    """Each method adds nodes, and returns the name of what they give."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32, copy=False)

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                self._constants.append(numpy_helper.from_array(given, f"constant {len(self._constants)}"))
            names.append(given if isinstance(given, str) else self._constants[-1].name)
        output = f"node {len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, name: str, tokens: str) -> str:
        matrix = self.weight(f"{name}.weight").T
        steps = np.maximum(np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT, np.float32(1e-12))
        whole, bias = np.rint(matrix / steps).astype(np.int8), self.weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", tokens, whole, steps, "", bias, domain=_RUNTIME)

    def normalised(self, name: str, tokens: str, residual: str) -> str:
        scale, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        return self.node("LayerNormalization", self.node("Add", tokens, residual), scale, bias, epsilon=self._epsilon)

    def ending_in(self, tokens: str) -> bytes:
        inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])]
        outputs = [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "BERT", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())

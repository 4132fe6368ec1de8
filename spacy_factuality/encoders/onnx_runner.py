"""A transformer's layers on ONNX Runtime, which is faster than torch on a CPU."""

import io
import os
import warnings
from typing import Any

import torch
from torch import Tensor, nn


def _runtime() -> Any:
    """ONNX Runtime, without its telemetry. It reads the variable on import; the call is for a host that came first."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


class _Layers(nn.Module):
    """All but the word embeddings, which are most of the weights and need no runtime."""

    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        return self.transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state


class OnnxRunner:
    """Exports the transformer once, and opens a session in each process that calls it."""

    def __init__(self, transformer: Any) -> None:
        _runtime()  # Before the exporter can import it.
        embedded = torch.zeros(2, 4, transformer.get_input_embeddings().embedding_dim)
        axes = {0: "sentences", 1: "pieces"}
        graph: Any = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                _Layers(transformer).eval(),
                (embedded, torch.tensor([[1, 1, 1, 1], [1, 1, 0, 0]])),
                graph,
                input_names=["embedded", "mask"],
                output_names=["vectors"],
                dynamic_axes={"embedded": axes, "mask": axes, "vectors": axes},
                dynamo=False,
            )
        self._graph = graph.getvalue()
        # A parent's session stays referenced in a forked child: closing it there would wait on threads that are gone.
        self._sessions: dict[int, Any] = {}

    def __call__(self, embedded: Tensor, mask: Tensor) -> Tensor:
        if os.getpid() not in self._sessions:
            onnxruntime = _runtime()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = torch.get_num_threads()
            options.add_session_config_entry("session.force_spinning_stop", "1")
            options.log_severity_level = 3
            self._sessions[os.getpid()] = onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
        (vectors,) = self._sessions[os.getpid()].run(None, {"embedded": embedded.numpy(), "mask": mask.numpy()})
        return torch.from_numpy(vectors)

    def __getstate__(self) -> dict[str, Any]:
        return {"_graph": self._graph, "_sessions": {}}

"""A pretrained transformer that encodes sentences, in batches of like length."""

import json
import random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .lora import add_adapters, as_pretrained
from .onnx_runner import OnnxRunner
from .ranges import expand, length_batches, pack, pool

Window = tuple[int, ...]

RUNTIMES = ("onnx", "torch", "bf16")
_ANCHORED_SHARE = 1 / 3


class PieceEncoder(nn.Module):
    """Word pieces in, one vector a piece out.

    config, tokenizer: the pretrained model's files, as JSON.
    pretrained: the loaded model. Without it the weights are left for `load_state_dict`.
    rank: of the adapters that are trained. With 0, all weights are.
    anchor: how hard training pulls the vectors back to the pretrained ones, whose similarities the linker needs.
    """

    def __init__(
        self, *, config: str, tokenizer: str, rank: int, anchor: float, runtime: str, pretrained: Any = None
    ) -> None:
        from tokenizers import Tokenizer
        from transformers import AutoConfig, AutoModel

        super().__init__()
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.transformer = pretrained or AutoModel.from_config(AutoConfig.for_model(**json.loads(config)))
        self.transformer.pooler = None
        self.transformer.set_attn_implementation("eager")  # On a CPU, the fused kernel's backward pass is slower.
        if rank:
            add_adapters(self.transformer, rank=rank)
            for name, module in self.transformer.named_modules():
                if isinstance(module, nn.Dropout) and not name.startswith("embeddings"):
                    module.p = 0.0  # Drawing these masks takes a sixth of a training step on a CPU.
        self.width: int = self.transformer.config.hidden_size
        self.window: int = min(256, self.transformer.config.max_position_embeddings - 4)
        self.anchor = anchor if rank else 0.0
        self.runtime = runtime
        self._onnx: OnnxRunner | None = None

    def forward(self, windows: list[Window]) -> Tensor:
        """The vectors of all windows, end to end: (pieces, width)."""
        if not self.training:
            return self._padded(windows)
        if self.runtime == "onnx":  # An exported graph holds the weights as they were, and this step changes them.
            self.runtime, self._onnx = "torch", None
        encode = self._packed if self.transformer.config.model_type == "bert" else self._padded
        vectors = encode(windows)
        if self.anchor and random.random() < _ANCHORED_SHARE:
            with as_pretrained(self.transformer):
                pull = self._pull(vectors, encode(windows), [len(window) for window in windows])
            vectors.register_hook(lambda gradient: gradient + pull)
        return vectors

    def _padded(self, windows: list[Window]) -> Tensor:
        device = self.transformer.device
        outputs: dict[int, Tensor] = {}
        lengths = [len(window) for window in windows]
        for batch in length_batches(lengths, 1024 if device.type == "cpu" else 16384):
            ids = pad_sequence([torch.tensor(windows[index]) for index in batch], batch_first=True).to(device)
            mask = (torch.arange(ids.shape[1]) < torch.tensor([[lengths[index]] for index in batch])).to(device)
            if self.runtime == "onnx" and device.type == "cpu":
                self._onnx = self._onnx or OnnxRunner(self.transformer)
                vectors = self._onnx(self.transformer.get_input_embeddings()(ids), mask.long())
            else:
                vectors = self._run(input_ids=ids, attention_mask=mask.long())
            outputs.update(zip(batch, vectors[mask].split([lengths[index] for index in batch]), strict=True))
        return torch.cat([outputs[index] for index in range(len(windows))])

    def _packed(self, windows: list[Window]) -> Tensor:
        """A training batch is too small to sort by length, so its windows share rows, each seeing only itself."""
        lengths = np.array([len(window) for window in windows])
        row_length = max(lengths.max(), 48)
        starts = pack(lengths, row_length)
        owners, slots = expand(np.stack([starts, starts + lengths], 1))
        grid = np.zeros((3, (slots.max() // row_length + 1) * row_length), np.int64)
        grid[:, slots] = np.concatenate(windows), slots - starts[owners], owners + 1
        ids, positions, numbers = torch.as_tensor(grid, device=self.transformer.device).view(3, -1, row_length)
        mask = numbers[:, None, :, None] == numbers[:, None, None]
        bias = torch.where(mask, 0.0, -1e9)
        return self._run(input_ids=ids, position_ids=positions, attention_mask=bias).flatten(0, 1)[slots]

    def _run(self, **inputs: Tensor) -> Tensor:
        device = self.transformer.device.type
        half = (self.training or self.runtime == "bf16") and _has_bf16(device)
        with torch.autocast(device, torch.bfloat16, enabled=half):
            return self.transformer(**inputs).last_hidden_state.float()

    def _pull(self, vectors: Tensor, original: Tensor, lengths: list[int]) -> Tensor:
        """The gradient of the relative squared drift of each window's mean and, a tenth as hard, of each piece."""
        drift, ends = vectors - original, np.cumsum(lengths)
        bounds = np.stack([ends - lengths, ends], 1)
        scale = self.anchor / _ANCHORED_SHARE / original.square().sum(-1).mean()
        return scale * (pool(drift, bounds)[expand(bounds)[0]] + 0.1 * drift)


def _has_bf16(device: str) -> bool:
    """Without support in the processor, bf16 is slower than fp32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

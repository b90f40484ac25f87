"""Fine-tunes a copy of the encoder's upper layers. Only `agl companion train` needs PyTorch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from agl.text.encoder import files
from agl.text.encoder.graph import build_graph
from agl.text.encoder.runtime import Vectors
from agl.text.encoder.tuning_example import TuningExample

_BATCH = 32
_LAYER_RATE, _HEAD_RATE = 1.5e-4, 1e-3
_WARM_UP_STEPS = 60
_DROPOUT = 0.1


class Tuner:
    """The upper layers with a linear head for each task, over the mean of the tokens."""

    def __init__(self, weights: Path, lower: Callable[[str], Vectors]) -> None:
        torch.manual_seed(0)
        self.lower = lower
        names = tuple(f"encoder.layer.{layer}." for layer in files.UPPER_LAYERS)
        with safe_open(weights, "numpy") as model:
            self.layers = {
                name: torch.tensor(model.get_tensor(name), requires_grad=True)
                for name in model.keys()  # noqa: SIM118
                if name.startswith(names)
            }
        self.heads: dict[str, tuple[list[str], Tensor]] = {}

    def fit(self, examples: Sequence[TuningExample]) -> Iterator[float]:
        """Make one pass, and yield the share that is done after each step."""
        self._add_heads(examples)
        # The lower layers are frozen, so each line goes through them once.
        states = {it.text: self.lower(it.text).astype(np.float16) for it in examples}
        batches = self._batches(examples, states)
        groups = [
            {"params": list(self.layers.values()), "lr": _LAYER_RATE},
            {"params": [head for _, head in self.heads.values()], "lr": _HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min(step / _WARM_UP_STEPS, 1 - step / len(batches))
        )
        has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
        for step, batch in enumerate(batches, start=1):
            given = torch.tensor(np.stack([states[it.text] for it in batch]), dtype=torch.float32)
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
                pooled = self._run(given).float().mean(dim=1)
            self._loss(functional.dropout(pooled, _DROPOUT), batch).backward()
            torch.nn.utils.clip_grad_norm_(self.layers.values(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            yield step / len(batches)

    def save(self, graph: Path, heads: Path) -> None:
        weights = {name: tensor.detach().numpy() for name, tensor in self.layers.items()}
        graph.write_bytes(build_graph(weights.__getitem__, files.UPPER_LAYERS))
        np.savez(
            heads,
            outputs=[(task, label) for task, (labels, _) in self.heads.items() for label in labels],
            weights=torch.cat([head for _, head in self.heads.values()]).detach().numpy(),
        )

    def _add_heads(self, examples: Sequence[TuningExample]) -> None:
        seen = defaultdict(set)
        for example in examples:
            for task, (label, _) in example.labels.items():
                seen[task].add(label)
        for task in sorted(seen):
            # The last column is the bias.
            head = torch.zeros(len(seen[task]), files.WIDTH + 1, requires_grad=True)
            self.heads[task] = sorted(seen[task]), head

    def _batches(
        self, examples: Sequence[TuningExample], states: Mapping[str, Sized]
    ) -> list[list[TuningExample]]:
        """Each batch's lines have the same number of tokens, so none needs padding."""
        random, by_length = Random(0), defaultdict(list)
        for example in random.sample(examples, len(examples)):
            by_length[len(states[example.text])].append(example)
        batches = [
            lines[start : start + _BATCH]
            for lines in by_length.values()
            for start in range(0, len(lines), _BATCH)
        ]
        return random.sample(batches, len(batches))

    def _loss(self, pooled: Tensor, examples: Sequence[TuningExample]) -> Tensor:
        loss = torch.zeros(())
        for task, (labels, head) in self.heads.items():
            given = [example.labels.get(task, (labels[0], 0.0)) for example in examples]
            truth = torch.tensor([labels.index(label) for label, _ in given])
            logits = functional.linear(pooled, head[:, :-1], head[:, -1])
            losses = functional.cross_entropy(logits, truth, reduction="none")
            loss = loss + losses @ torch.tensor([float(weight) for _, weight in given])
        return loss / _BATCH

    def _run(self, states: Tensor) -> Tensor:
        for layer in files.UPPER_LAYERS:
            name = f"encoder.layer.{layer}"
            query, key, value = (
                self._linear(states, f"{name}.attention.self.{part}")
                .unflatten(2, (files.HEADS, -1))
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            # Written out, as PyTorch's fused attention is slow to differentiate on a CPU.
            with torch.autocast("cpu", enabled=False):
                scores = query.float() @ key.float().mT * query.shape[-1] ** -0.5
                mixed = scores.softmax(dim=-1) @ value.float()
            states = self._output(mixed.transpose(1, 2).flatten(2), states, f"{name}.attention")
            widened = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
            states = self._output(widened, states, name)
        return states

    def _output(self, states: Tensor, residual: Tensor, name: str) -> Tensor:
        total = self._linear(states, f"{name}.output.dense") + residual
        gain, bias = (self.layers[f"{name}.output.LayerNorm.{it}"] for it in ("weight", "bias"))
        return functional.layer_norm(total, (files.WIDTH,), gain, bias, 1e-12)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.layers[f"{name}.weight"], self.layers[f"{name}.bias"])

"""Optimisers and learning-rate schedules."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from glossator.camf.settings import TrainSettings

MOMENTUM = 0.9
_QUINTIC = 3.4445, -4.775, 2.0315


def orthogonalised(matrix: Tensor) -> Tensor:
    """Newton–Schulz steps bring the singular values near 1 and keep the singular vectors."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    a, b, c = _QUINTIC
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum (Jordan et al. 2024). PyTorch's own needs fast bfloat16."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                velocity = self.state[matrix].setdefault("velocity", torch.zeros_like(matrix))
                velocity.lerp_(matrix.grad, 1 - MOMENTUM)
                update = orthogonalised(matrix.grad.lerp(velocity, MOMENTUM))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                # Scaled to the size of Adam's update, so that one learning rate serves both.
                matrix.sub_(update, alpha=group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def optimizers_for(network: nn.Module, settings: TrainSettings) -> list[torch.optim.Optimizer]:
    """Muon, if chosen, takes the linear layers' matrices. Adam takes the rest."""
    linear = [layer.weight for layer in network.modules() if isinstance(layer, nn.Linear)]
    matrices = linear if settings.optimizer == "muon" else []
    rest = [p for p in network.parameters() if not any(p is matrix for matrix in matrices)]
    groups: list[dict[str, Any]] = [
        {"params": [p for p in rest if p.dim() > 1], "weight_decay": settings.weight_decay},
        {"params": [p for p in rest if p.dim() <= 1], "weight_decay": 0.0},
    ]
    betas = settings.beta1, settings.beta2
    adam = torch.optim.AdamW(groups, betas=betas, eps=settings.epsilon, fused=True)
    return [adam, Muon(matrices, settings.weight_decay)] if matrices else [adam]


def learning_rate(settings: TrainSettings, step: int, steps: int) -> float:
    peak = settings.learning_rate
    if settings.schedule == "linear":
        warmup = min(settings.warmup, steps // 10 + 1)
        return peak * min((step + 1) / warmup, (steps - step) / max(steps - warmup, 1), 1)
    if step < settings.warmup:
        return settings.initial_rate + (peak - settings.initial_rate) * step / settings.warmup
    return max(peak * math.sqrt(settings.warmup / step), settings.minimum_rate)

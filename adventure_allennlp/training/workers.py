"""Keeping distributed workers in step. Every worker must make the same calls, in the same order."""

from collections import Counter

import torch
from allennlp.common.util import is_distributed
from torch import distributed


def worker_and_count() -> tuple[int, int]:
    return (distributed.get_rank(), distributed.get_world_size()) if is_distributed() else (0, 1)


def summed(tensor: torch.Tensor) -> torch.Tensor:
    """Add all workers' values, in place."""
    if is_distributed():
        distributed.all_reduce(tensor)
    return tensor


def summed_counts(counts: Counter) -> Counter:
    if not is_distributed():
        return counts
    everyones: list = [None] * distributed.get_world_size()
    distributed.all_gather_object(everyones, counts)
    total: Counter = Counter()  # Not `sum`, which drops the negative ones.
    for each in everyones:
        total.update(each)
    return total


def step_together(optimizer: torch.optim.Optimizer, loss: torch.Tensor | None) -> None:
    """One clipped step on the mean gradient of the workers that have a loss, if any has."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    contributors = int(summed(torch.tensor(int(loss is not None), device=parameters[0].device)))
    if not contributors:
        return
    optimizer.zero_grad()
    if loss is not None:
        (loss / contributors).backward()
    if is_distributed():
        for parameter in parameters:
            own = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
            parameter.grad = summed(own)
    torch.nn.utils.clip_grad_norm_(parameters, 5.0, foreach=True)
    optimizer.step()

"""Lets AllenNLP be imported beside today's libraries.

It subclasses `transformers.AdamW`, which transformers 4.50 removed, so it is lent one. Three of its
modules import torchvision, for images alone. We do not install that, since its usual build breaks
beside a CPU build of torch, so they are lent an empty one.

The `allennlp` command imports AllenNLP before any plugin, and so may a user's program. So the wheel
also puts this file at the top of site-packages, with a `.pth` file that imports it as Python
starts, and pip removes both with the package. It must stay quick to import, and stand alone.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_VISION = (
    "allennlp.data.image_loader",
    "allennlp.modules.vision.grid_embedder",
    "allennlp.modules.vision.region_detector",
)


class _Watcher:
    """An import finder that acts just before those modules are imported."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name == "allennlp.training.optimizers":
            adamw = _adamw()
            import transformers

            if not hasattr(transformers, "AdamW"):
                transformers.AdamW = adamw
        elif name in _VISION:
            from importlib.util import find_spec

            if not find_spec("torchvision") and (spec := PathFinder.find_spec(name, path)):
                spec.loader = _WithoutTorchvision(name, str(spec.origin))
                return spec
        return None


class _WithoutTorchvision(SourceFileLoader):
    """Only the module being loaded sees the empty one, so other libraries are not misled."""

    def exec_module(self, module: ModuleType) -> None:
        names = ("torchvision", "torchvision.ops", "torchvision.ops.boxes")
        for name in names:
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__spec__ = ModuleSpec(name, None)
        try:
            super().exec_module(module)
        finally:
            for name in names:
                del sys.modules[name]


def _adamw() -> type:
    import torch

    class AdamW(torch.optim.Optimizer):
        """The update and state that `huggingface_adamw` has always had. Torch's own differ."""

        def __init__(self, params: list, **defaults: object) -> None:
            super().__init__(params, defaults)

        @torch.no_grad()
        def step(self, closure: None = None) -> None:
            for group in self.param_groups:
                for weight in group["params"]:
                    if weight.grad is not None:
                        self._update(weight, self.state[weight], group)

        @staticmethod
        def _update(weight: torch.Tensor, state: dict, group: dict) -> None:
            if not state:
                zeros = torch.zeros_like(weight)
                state.update(step=0, exp_avg=zeros, exp_avg_sq=zeros.clone())
            state["step"] += 1
            first, second = group["betas"]
            mean = state["exp_avg"].lerp_(weight.grad, 1 - first)
            square = state["exp_avg_sq"].lerp_(weight.grad.square(), 1 - second)
            rate = group["lr"]
            if group["correct_bias"]:
                rate *= (1 - second ** state["step"]) ** 0.5 / (1 - first ** state["step"])
            weight.addcdiv_(mean, square.sqrt().add_(group["eps"]), value=-rate)
            weight.mul_(1 - group["lr"] * group["weight_decay"])

    return AdamW


sys.meta_path.insert(0, _Watcher)

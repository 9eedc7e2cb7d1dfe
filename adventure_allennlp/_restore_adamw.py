"""Lends AllenNLP the `transformers.AdamW` that it subclasses, and that transformers 4.50 removed.

The `allennlp` command imports AllenNLP before any plugin, and so may a user's program. So
`adventure setup` copies this file beside AllenNLP, with a `.pth` file that imports it as Python
starts. It must therefore stay quick to import, and import nothing of this package.
"""

import sys


class _Watcher:
    """An import finder that finds nothing: it only acts just before one module is imported."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "allennlp.training.optimizers":
            adamw = _adamw()
            import transformers

            if not hasattr(transformers, "AdamW"):
                transformers.AdamW = adamw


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

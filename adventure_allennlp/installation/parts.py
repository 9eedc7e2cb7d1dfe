"""What to install when an import fails."""

import shlex

from adventure_allennlp.installation.packages import DISTRIBUTION, installer

# The modules that our code imports from each of setup.cfg's extras.
HF_MODULES = {"huggingface_hub", "onnx", "onnxruntime", "safetensors", "torch", "transformers"}
FULL_MODULES = {"_jsonnet", "allennlp", "allennlp_models", "matplotlib"}

_TAKE_ANY_MODEL = {"attack", "audit", "evaluate", "predict", "report"}


def what_to_install(module: str | None, *, command: str) -> str | None:
    """The advice for a module that `command` did not find, or None if it is none of our parts."""
    if module in HF_MODULES and command in _TAKE_ANY_MODEL:
        extra = shlex.join([*installer(), f"{DISTRIBUTION}[hf]"])
        return (
            f"{module} is not installed. For Hugging Face and ONNX models, run `{extra}`. "
            "For AllenNLP's archives too, run `adventure setup`."
        )
    if module in HF_MODULES | FULL_MODULES:
        return "AllenNLP is not installed. Run `adventure setup`."
    return None

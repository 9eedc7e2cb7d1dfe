"""Python packages: AllenNLP and what it needs, by whichever installer the environment has."""

import importlib.util
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from adventure_allennlp.errors import InputError

DISTRIBUTION = "adventure-allennlp"
# The modules that our code imports from each of setup.cfg's extras.
HF_MODULES = {
    *("accelerate", "huggingface_hub", "onnx", "safetensors"),
    *("tokenizers", "torch", "transformers"),
}
FULL_MODULES = {"_jsonnet", "allennlp", "allennlp_models", "matplotlib"}

_ALLENNLP = {"allennlp": "allennlp==2.10.1", "allennlp_models": "allennlp-models==2.10.1"}


def what_to_install(module: str | None) -> str | None:
    """The advice for a module that was not found, or None if it is none of our parts."""
    if module == "onnxruntime":
        return "ONNX Runtime is not installed. Run `adventure setup --light`."
    if module in HF_MODULES:
        extra = shlex.join([*installer(), f"{DISTRIBUTION}[hf]"])
        return (
            f"{module} is not installed. For Hugging Face and ONNX models, run `{extra}`. "
            "For AllenNLP's archives too, run `adventure setup`."
        )
    return "AllenNLP is not installed. Run `adventure setup`." if module in FULL_MODULES else None


def install_allennlp() -> None:
    """The `full` extra, and then AllenNLP without its caps."""
    needs = _requirements(DISTRIBUTION, "full")
    if not all(map(_is_met, needs)):
        with TemporaryDirectory() as scratch:
            (bounds := Path(scratch, "bounds.txt")).write_text("\n".join(_bounds_to_keep(needs)))
            install(*(f"{each.name}{each.specifier}" for each in needs), "-c", str(bounds))
    if absent := [package for module, package in _ALLENNLP.items() if not is_installed(module)]:
        install("--no-deps", *absent)


def install_onnx_runtime() -> None:
    """No extra lists it, since pip would write it over a user's onnxruntime-gpu."""
    if is_installed("onnx") and not is_installed("onnxruntime"):
        install("onnxruntime")


def install(*arguments: str) -> None:
    command = installer()
    if command[0] == sys.executable and not is_installed("pip"):
        run(sys.executable, "-m", "ensurepip")
    run(*command, *arguments)
    importlib.invalidate_caches()


def installer() -> list[str]:
    """The command that installs into this environment. One that uv made has no pip."""
    if not is_installed("pip") and shutil.which("uv"):
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def site_packages() -> Path:
    return Path(sysconfig.get_path("purelib"))


def run(*command: str, capture: bool = False) -> bytes:
    shown = subprocess.list2cmdline(command)
    print(shown, file=sys.stderr)
    done = subprocess.run(command, check=False, stdout=subprocess.PIPE if capture else None)
    if done.returncode:
        raise InputError(
            f"`{shown}` failed. Mend what it reports above, and run `adventure setup` again."
        )
    return done.stdout


def _bounds_to_keep(needs: list[Requirement]) -> list[str]:
    """What the user's other packages ask for and have, and their own build of torch."""
    ours = {str(canonicalize_name(each.name)): each.specifier for each in needs}
    bounds = []
    if version := _version("torch"):
        if not ours["torch"].contains(version, prereleases=True):
            raise InputError(
                f"torch {version} is installed, and we need torch{ours['torch']}. Upgrade it to "
                "the build of your choice, and run `adventure setup` again."
            )
        bounds.append(f"torch=={version}")
    # The installer settles what we need, and what that needs, by itself.
    settled, waiting = {DISTRIBUTION, "allennlp", "allennlp-models"}, set(ours)
    while waiting := waiting - settled:
        settled |= waiting
        waiting = {canonicalize_name(r.name) for name in waiting for r in _requirements(name)}
    for other in {
        canonicalize_name(each.name or "") for each in metadata.distributions()
    } - settled:
        for bound in filter(_is_met, _requirements(other)):
            own = ours.get(canonicalize_name(bound.name), "")
            if (bound.specifier & own).is_unsatisfiable():
                raise InputError(
                    f"{other} needs {bound.name}{bound.specifier}, and AllenNLP needs {own}, so "
                    "nothing was changed. Give AllenNLP a virtual environment of its own, or run "
                    "`adventure setup --light`, which serves all but training and archives."
                )
            bounds.append(f"{bound.name}{bound.specifier}")
    return bounds


def _requirements(name: str, extra: str = "") -> list[Requirement]:
    try:
        every = list(map(Requirement, metadata.requires(name) or []))
    except (metadata.PackageNotFoundError, ValueError):  # Old packages may state them wrongly.
        return []
    return [each for each in every if not each.marker or each.marker.evaluate({"extra": extra})]


def _is_met(requirement: Requirement) -> bool:
    version = _version(requirement.name)
    return version is not None and requirement.specifier.contains(version, prereleases=True)


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None

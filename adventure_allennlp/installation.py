"""Installing what pip cannot, into the running Python's environment. See docs/install.md."""

import importlib.util
import shutil
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_output
from adventure_allennlp.resources import SPACY_MODELS

_ALLENNLP = {"allennlp": "allennlp==2.10.1", "allennlp_models": "allennlp-models==2.10.1"}
_SPACY_MODEL_VERSION = "3.8.0"
# allennlp-models tries to download punkt whenever it is imported without it.
_NLTK_DATA = ("corpora/wordnet", "tokenizers/punkt")
_OTHERS_WRITE = stat.S_IWGRP | stat.S_IWOTH


def install_missing() -> None:
    """Install whichever of AllenNLP, the spaCy models and NLTK's data are not there yet."""
    packages = [package for module, package in _ALLENNLP.items() if not _is_installed(module)]
    if packages:
        _run(sys.executable, "-m", "pip", "install", "--no-deps", *packages)
    _install_adamw_hook()

    models = [name for name in SPACY_MODELS if not _is_installed(name)]
    corpora = [name for name in _NLTK_DATA if not _has_nltk_data(name)]
    if (models or corpora) and shutil.which("micromamba"):
        _from_conda_forge(models, corpora)
    else:
        _from_own_downloaders(models, corpora)
    _make_private(_nltk_folder())


def _install_adamw_hook() -> None:
    """See `_restore_adamw.py`. A copy keeps Python starting if this package is removed."""
    folder, name = Path(sysconfig.get_path("purelib")), "_allennlp_restore_adamw"
    source = Path(__file__).with_name("_restore_adamw.py").read_text(encoding="utf-8")
    for path, text in {
        folder / f"{name}.py": source,
        folder / f"{name}.pth": f"import {name}\n",
    }.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            with safe_output(path) as file:
                file.write(text)


def _is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def _nltk_folder() -> Path:
    return Path(sys.prefix, "nltk_data")


def _has_nltk_data(name: str) -> bool:
    # NLTK's downloader leaves WordNet zipped, and NLTK reads it so.
    return any((_nltk_folder() / path).exists() for path in (name, f"{name}.zip"))


def _from_conda_forge(models: list[str], corpora: list[str]) -> None:
    packages = [f"spacy-model-{name}={_SPACY_MODEL_VERSION}" for name in models]
    packages += ["nltk_data"] if corpora else []
    with TemporaryDirectory() as scratch:
        prefix = Path(scratch, "resources")
        options = ("--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge")
        print("Getting resources from conda-forge, which can take a few minutes.", file=sys.stderr)
        _run("micromamba", "create", "-p", str(prefix), *options, *packages)
        for name in models:
            # The model comes after its metadata, since it is the sign that both are there.
            for folder in (f"{name}-{_SPACY_MODEL_VERSION}.dist-info", name):
                _copy(prefix / folder, Path(sysconfig.get_path("purelib"), folder))
        for name in corpora:
            _copy(prefix / "lib/nltk_data" / name, _nltk_folder() / name)


def _from_own_downloaders(models: list[str], corpora: list[str]) -> None:
    for name in models:
        _run(sys.executable, "-m", "spacy", "download", name)
    for name in corpora:
        # NLTK's command line exits with 0 after a failed download.
        import nltk

        if not nltk.download(Path(name).name, download_dir=str(_nltk_folder())):
            raise InputError(f"NLTK could not download {name}. Run `adventure setup` again.")


def _copy(source: Path, target: Path) -> None:
    """Copy a folder whole or not at all. Moving it would keep hard links, which NLTK refuses."""
    draft = target.with_name(f".{target.name}.part")
    shutil.copytree(source, draft, dirs_exist_ok=True)
    shutil.rmtree(target, ignore_errors=True)
    draft.rename(target)


def _make_private(folder: Path) -> None:
    """NLTK refuses data that others can write, as conda-forge's files and many umasks allow."""
    for path in [folder, *folder.rglob("*")]:
        if (mode := path.stat().st_mode) & _OTHERS_WRITE:
            path.chmod(mode & ~_OTHERS_WRITE)


def _run(*command: str) -> None:
    shown = subprocess.list2cmdline(command)
    print(shown, file=sys.stderr)
    if subprocess.run(command, check=False).returncode:
        raise InputError(
            f"`{shown}` failed. Mend what it reports above, and run `adventure setup` again."
        )

import subprocess
import sys
from pathlib import Path

import nltk
import pytest

from adventure_allennlp import installation
from adventure_allennlp.errors import InputError


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """An empty environment in `tmp_path`, and the commands that are run in it."""
    commands = []

    def run(command, check):
        commands.append(" ".join(command).replace(sys.executable, "python"))
        if command[0] == "micromamba":
            prefix = Path(command[command.index("-p") + 1])
            folders = [f"lib/nltk_data/{name}" for name in ("corpora/wordnet", "tokenizers/punkt")]
            for model in ("en_core_web_sm", "en_core_web_lg"):
                folders += [model, f"{model}-3.8.0.dist-info"]
            for folder in folders:
                (prefix / folder).mkdir(parents=True)
                (prefix / folder / "file").hardlink_to(tmp_path / "cached")
        return subprocess.CompletedProcess(command, 0)

    (tmp_path / "nltk_data").mkdir()
    (tmp_path / "cached").touch()
    (tmp_path / "cached").chmod(0o664)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(installation, "_is_installed", lambda _: False)
    monkeypatch.setattr(installation, "_nltk_folder", lambda: tmp_path / "nltk_data")
    monkeypatch.setattr(installation.sysconfig, "get_path", lambda _: tmp_path / "site")
    monkeypatch.setattr(installation.shutil, "which", lambda _: None)
    monkeypatch.setattr(nltk, "download", lambda name, download_dir: not commands.append(name))
    return commands


def test_without_micromamba_the_libraries_download_their_own(commands):
    installation.install_missing()
    assert commands == [
        "python -m pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1",
        "python -m spacy download en_core_web_sm",
        "python -m spacy download en_core_web_lg",
        "wordnet",
        "punkt",
    ]


def test_conda_forge_files_are_copied_as_nltk_demands(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(installation.shutil, "which", lambda name: name)
    installation.install_missing()
    for folder in ("nltk_data/corpora/wordnet", "site/en_core_web_lg"):
        assert (tmp_path / folder / "file").stat().st_nlink == 1
    assert (tmp_path / "nltk_data/corpora/wordnet/file").stat().st_mode & 0o777 == 0o644


def test_nothing_is_run_when_all_is_there(commands, tmp_path, monkeypatch):
    monkeypatch.setattr(installation.shutil, "which", lambda name: name)
    monkeypatch.setattr(installation, "_is_installed", lambda _: True)
    for name in ("corpora/wordnet.zip", "tokenizers/punkt"):
        (tmp_path / "nltk_data" / name).mkdir(parents=True)
    installation.install_missing()
    assert commands == []


def test_a_failed_download_is_an_error(commands, monkeypatch):
    monkeypatch.setattr(nltk, "download", lambda *_, **__: False)
    with pytest.raises(InputError, match="could not download corpora/wordnet"):
        installation.install_missing()


def test_a_failed_command_is_an_error(commands, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda c, check: subprocess.CompletedProcess(c, 1))
    with pytest.raises(InputError, match=r"pip install .* failed"):
        installation.install_missing()


def test_setup_makes_python_set_the_import_hook_as_it_starts(commands, tmp_path, monkeypatch):
    installation.install_missing()
    monkeypatch.undo()
    program = f"""
import site, sys
site.addsitedir({str(tmp_path / "site")!r})
assert sys.meta_path[0].__name__ == "_Watcher" and "adventure_allennlp" not in sys.modules
"""
    subprocess.run([sys.executable, "-S", "-c", program], check=True)

"""`adventure setup`, in a made-up environment with stand-ins for the installers."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nltk
import pytest
import spacy  # noqa: F401 (It runs commands as it is imported, which would be taken for ours.)

from adventure_allennlp.commands import setup
from adventure_allennlp.errors import InputError
from adventure_allennlp.installation import fetching, language_data, packages

MODELS = ("en_core_web_sm", "en_core_web_lg")
REQUIRES = ["spacy<3.9", 'ruff; extra == "dev"'] + [
    f'{each}; extra == "full"' for each in ("torch>=2.6", "transformers==4.57.6")
]
ALLENNLP = "--no-deps allennlp==2.10.1 allennlp-models==2.10.1"


def install_missing(light=False):
    setup.run(SimpleNamespace(light=light))


@pytest.fixture
def env(tmp_path, monkeypatch):
    env = SimpleNamespace(
        commands=[],
        modules={"pip"},
        versions={"spacy": "3.8.1"},
        requires={"adventure-allennlp": REQUIRES},
        programs=set(),
        site=tmp_path / "site",
        data=tmp_path / "nltk_data",
        package=conda_package(tmp_path / "nltk_data.tar.bz2"),
    )

    def run(command, **_):
        if "install" in command and "-c" in command:
            *command, _, bounds = command
            env.bounds = Path(bounds).read_text().split()
        env.commands.append(" ".join(command).replace(sys.executable, "python"))
        if command[:2] == ("micromamba", "create") and "--dry-run" not in command:
            prefix = Path(command[command.index("-p") + 1])
            for folder in [*MODELS, *(f"{model}-3.8.0.dist-info" for model in MODELS)]:
                (prefix / folder).mkdir(parents=True)
        plan = json.dumps({"actions": {"LINK": [env.package]}, "package cache": [str(tmp_path)]})
        return subprocess.CompletedProcess(command, 0, plan)

    def copy(url, target, _):
        shutil.copy(url, target)

    def download(name, folder, **_):
        env.commands.append(f"download {name}")
        zipped(Path(folder, "corpora" if name == "wordnet" else "tokenizers"), name)

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(fetching.pooch, "HTTPDownloader", lambda *_, **__: copy)
    monkeypatch.setattr(nltk, "download", download)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "home"), str(env.data)])
    monkeypatch.setattr(packages.metadata, "requires", env.requires.get)
    monkeypatch.setattr(
        packages.metadata, "distributions", lambda: [SimpleNamespace(name=n) for n in env.requires]
    )
    monkeypatch.setattr(packages, "_version", env.versions.get)
    monkeypatch.setattr(packages.sysconfig, "get_path", lambda _: env.site)
    monkeypatch.setattr(packages.shutil, "which", lambda name: name in env.programs)
    monkeypatch.setattr(language_data, "NLTK_FOLDER", env.data)
    for module in (packages, language_data):
        monkeypatch.setattr(module, "is_installed", env.modules.__contains__)
    return env


def conda_package(path):
    folders = ("corpora/wordnet", "corpora/wordnet31", "tokenizers/punkt", "corpora/brown")
    files = {f"lib/nltk_data/{folder}/file": b"" for folder in folders}
    with tarfile.open(path, "w:bz2") as archive:
        for name, content in {"info/files": "\n".join(files).encode(), **files}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    content = path.read_bytes()
    sha256 = hashlib.sha256(content).hexdigest()
    return {"url": str(path), "sha256": sha256}


def zipped(folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
        archive.writestr(f"{name}/file", "")


def unpacked(env):
    return sorted(path.parent.name for path in env.data.rglob("file"))


def test_plain_setup_installs_everything(env):
    install_missing()
    needs, allennlp, models, *data = env.commands
    assert needs == "python -m pip install spacy<3.9 torch>=2.6 transformers==4.57.6"
    assert allennlp == f"python -m pip install {ALLENNLP}"
    assert all(f"/{name}-3.8.0/{name}-3.8.0-py3-none-any.whl" in models for name in MODELS)
    assert data == ["download wordnet", "download punkt"]
    assert unpacked(env) == ["punkt", "wordnet"]


def test_light_setup_installs_only_the_parser_and_wordnet(env):
    install_missing(light=True)
    model, data = env.commands
    assert model.endswith("en_core_web_sm-3.8.0-py3-none-any.whl") and "_lg" not in model
    assert data == "download wordnet"
    assert not env.site.exists()


def test_a_torch_that_is_there_is_pinned(env):
    env.versions["torch"] = "2.13.0+cpu"
    install_missing()
    assert env.bounds == ["torch==2.13.0+cpu"]


def test_transformers_moves_back_within_the_bounds_of_other_packages(env):
    env.versions |= {"transformers": "5.1", "tokenizers": "0.24", "rich": "14.2"}
    env.requires |= {"transformers": ["tokenizers>=0.24"], "tokenizers": ["transformers>=5"]}
    env.requires["theirs"] = ["rich>=14", "transformers>=4", "absent>1"]
    install_missing()
    assert env.bounds == ["rich>=14", "transformers>=4"]


@pytest.mark.parametrize(
    ("versions", "message"),
    [
        ({"transformers": "5.1"}, "sentence-transformers needs transformers>=5, and AllenNLP"),
        ({"torch": "2.5.1"}, "torch 2.5.1 is installed, and we need torch>=2.6"),
    ],
)
def test_an_environment_that_would_break_is_left_alone(env, versions, message):
    env.versions |= versions
    env.requires["sentence-transformers"] = ["transformers>=5"]
    with pytest.raises(InputError, match=message):
        install_missing()
    assert env.commands == []


@pytest.mark.parametrize("light", [True, False])
def test_onnxruntime_joins_the_hf_extra_unless_some_build_is_there(env, light):
    env.modules.add("onnx")
    for _ in range(2):
        install_missing(light)
        env.modules.add("onnxruntime")
    assert env.commands.count("python -m pip install onnxruntime") == 1


def test_nothing_is_run_when_all_is_there(env):
    install_missing()
    env.commands.clear()
    env.modules |= {"allennlp", "allennlp_models", *MODELS}
    env.versions |= {"torch": "2.13.0+cpu", "transformers": "4.57.6"}
    install_missing()
    assert env.commands == []
    env.versions["spacy"] = "4.0"
    install_missing()
    assert len(env.commands) == 1


def test_without_pip_uv_installs(env):
    env.modules.clear()
    env.programs.add("uv")
    install_missing()
    assert env.commands[1] == f"uv pip install --python python {ALLENNLP}"
    assert not any("-m pip" in command for command in env.commands)


def test_without_pip_or_uv_pip_is_put_in(env):
    env.modules.clear()
    install_missing()
    assert env.commands[0] == "python -m ensurepip"


def test_only_two_corpora_are_unpacked_from_conda_forge(env):
    env.programs.add("micromamba")
    install_missing()
    assert unpacked(env) == ["punkt", "wordnet"]
    assert all((env.site / name).is_dir() for name in MODELS)
    (for_data,) = [command for command in env.commands if "nltk_data" in command]
    assert "--dry-run" in for_data


def test_a_bad_download_from_conda_forge_installs_nothing(env):
    env.programs.add("micromamba")
    env.package["sha256"] = "0"
    with pytest.raises(InputError, match=r"nltk_data\.tar\.bz2 .* Run `adventure setup` again"):
        install_missing(light=True)
    assert unpacked(env) == []


def test_data_on_nltks_path_is_copied_as_nltk_demands(env, tmp_path):
    own = tmp_path / "home/corpora/wordnet/file"
    own.parent.mkdir(parents=True)
    own.touch()
    own.chmod(0o666)
    zipped(tmp_path / "home/tokenizers", "punkt")
    install_missing()
    assert not any(command.startswith("download") for command in env.commands)
    assert unpacked(env) == ["punkt", "wordnet"]
    copy = (env.data / "corpora/wordnet/file").stat()
    assert (copy.st_nlink, copy.st_mode & 0o777) == (1, 0o644)


def test_nltks_refusal_of_a_proxy_names_the_switch(env, monkeypatch):
    def refuse(*_, **__):
        nltk.pathsec._reject_unpinnable_proxied_fetch("index.xml")

    monkeypatch.delenv("NLTK_ALLOW_PROXIED_URLOPEN", raising=False)
    monkeypatch.setattr(nltk, "download", nltk.downloader.Downloader().download)
    monkeypatch.setattr(nltk.downloader.Downloader, "_update_index", refuse)
    with pytest.raises(InputError, match="NLTK_ALLOW_PROXIED_URLOPEN=1"):
        install_missing(light=True)


def test_a_failed_download_is_an_error(env, monkeypatch):
    def fail(*_, **__):
        raise ValueError("no route")

    monkeypatch.setattr(nltk, "download", fail)
    with pytest.raises(InputError, match=r"could not download corpora/wordnet \(no route\)"):
        install_missing()


def test_a_failed_command_is_an_error(env, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda c, **_: subprocess.CompletedProcess(c, 1))
    with pytest.raises(InputError, match=r"pip install .* failed"):
        install_missing()

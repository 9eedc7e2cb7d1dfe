"""spaCy's models and NLTK's data, from their makers' downloads or from conda-forge."""

import bz2
import hashlib
import io
import json
import shutil
import stat
import sys
import tarfile
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from urllib.request import urlopen

from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.installation.packages import install, is_installed, run, site_packages
from adventure_allennlp.resources import NLTK_FOLDER

_MODEL_VERSION = "3.8.0"
_DATA_VERSION = "2022.05.27"
_WORDNET = "corpora/wordnet"
# allennlp-models tries to download punkt whenever it is imported without it.
_NLTK_DATA = (_WORDNET, "tokenizers/punkt")
_CONDA_FORGE = ("--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge")
_OTHERS_WRITE = stat.S_IWGRP | stat.S_IWOTH
_PROXY_SWITCH = "NLTK_ALLOW_PROXIED_URLOPEN"


def install_spacy_models(names: Iterable[str]) -> None:
    if not (absent := [name for name in names if not is_installed(name)]):
        return
    if shutil.which("micromamba"):
        _models_from_conda_forge(absent)
    else:
        # Not `spacy download`, which may pick an installer for another environment.
        from spacy.about import __download_url__ as releases

        versions = [f"{name}-{_MODEL_VERSION}" for name in absent]
        install("--no-deps", *(f"{releases}/{each}/{each}-py3-none-any.whl" for each in versions))


def install_nltk_data(*, light: bool) -> None:
    """Unpacked, in the environment, where `knowledge/wordnet.py` finds it without NLTK."""
    NLTK_FOLDER.mkdir(exist_ok=True)
    for name in [_WORDNET] if light else _NLTK_DATA:
        if (NLTK_FOLDER / name).is_dir() or _from_nltks_path(name):
            continue
        if not shutil.which("micromamba"):
            _from_nltks_downloader(name)
        elif not _from_micromambas_cache(name):
            _data_from_conda_forge()
    # NLTK refuses data that others can write, as many umasks allow.
    for path in [NLTK_FOLDER, *NLTK_FOLDER.rglob("*")]:
        if (mode := path.stat().st_mode) & _OTHERS_WRITE:
            path.chmod(mode & ~_OTHERS_WRITE)


def _models_from_conda_forge(names: list[str]) -> None:
    packages = [f"spacy-model-{name}={_MODEL_VERSION}" for name in names]
    with TemporaryDirectory() as scratch:
        prefix = Path(scratch, "models")
        run("micromamba", "create", "-p", str(prefix), *_CONDA_FORGE, *packages)
        for name in names:
            # The model comes after its metadata, since it is the sign that both are there.
            for folder in (f"{name}-{_MODEL_VERSION}.dist-info", name):
                _copy(prefix / folder, site_packages() / folder)


def _from_nltks_path(name: str) -> bool:
    """Take a copy that the user already has, as in `~/nltk_data` or `$NLTK_DATA`."""
    import nltk.data

    return any(_take(Path(folder), name) for folder in nltk.data.path)


def _from_nltks_downloader(name: str) -> None:
    import nltk

    try:
        nltk.download(Path(name).name, str(NLTK_FOLDER), quiet=True, raise_on_error=True)
    except (OSError, ValueError) as error:
        if _PROXY_SWITCH in str(error):
            raise InputError(
                f"NLTK will not download {name} through a proxy. If you trust yours, set "
                f"{_PROXY_SWITCH}=1 and run `adventure setup` again."
            ) from None
        raise InputError(
            f"NLTK could not download {name} ({error}). Run `adventure setup` again, with the "
            f"network or with NLTK_DATA naming a folder that holds {name}."
        ) from None
    if not (NLTK_FOLDER / name).is_dir():
        _take(NLTK_FOLDER, name)


def _from_micromambas_cache(name: str) -> bool:
    """It writes a package's record once that is unpacked. Newer versions nest it by address."""
    record = f"nltk_data-{_DATA_VERSION}-*/info/repodata_record.json"
    caches = json.loads(run("micromamba", "info", "--json", capture=True))["package cache"]
    return any(
        _take(found.parents[1] / "lib/nltk_data", name)
        for cache in caches
        for pattern in (record, f"*/*/*/*/{record}")
        for found in Path(cache).glob(pattern)
    )


def _data_from_conda_forge() -> None:
    """Its one package has all of NLTK's data, 3.5 GB. So it is streamed, and both parts kept."""
    with TemporaryDirectory() as scratch:
        options = ("-p", str(Path(scratch, "unused")), "--dry-run", "--json", *_CONDA_FORGE)
        plan = run("micromamba", "create", *options, f"nltk_data={_DATA_VERSION}", capture=True)
        (package,) = json.loads(plan)["actions"]["LINK"]
        print("Picking WordNet out of NLTK's data, which takes some minutes.", file=sys.stderr)
        try:
            with urlopen(package["url"], timeout=60) as response:
                stream = _Checked(response, package["size"])
                with stream.bar:
                    _unpack_ours(stream, Path(scratch))
                    while stream.read(1 << 20):  # For the checksum.
                        pass
        except (OSError, HTTPException, EOFError, tarfile.TarError) as error:
            raise InputError(
                f"{package['url']} could not be unpacked ({error}). Run `adventure setup` again."
            ) from None
        if stream.digest.hexdigest() != package["sha256"]:
            raise InputError(f"{package['url']} came damaged. Run `adventure setup` again.")
        for name in _NLTK_DATA:
            if not (NLTK_FOLDER / name).is_dir():
                _take(Path(scratch, "lib/nltk_data"), name)


def _unpack_ours(stream: "_Checked", folder: Path) -> None:
    """The package opens with a list of its files, so we can stop at the last of ours."""
    ours = tuple(f"lib/nltk_data/{name}/" for name in _NLTK_DATA)
    wanted: set[str] = set()
    with bz2.open(stream) as plain, tarfile.open(fileobj=plain, mode="r|") as archive:
        for member in archive:
            if member.name == "info/files" and (file := archive.extractfile(member)):
                names = file.read().decode().splitlines()
                wanted = {name for name in names if name.startswith(ours) and ".." not in name}
            elif member.name in wanted and (file := archive.extractfile(member)):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(file.read())
                wanted.remove(member.name)
                if not wanted:
                    return
    raise tarfile.TarError("it lacks some of WordNet or punkt")


class _Checked(io.RawIOBase):
    """A download that is hashed and shown on a bar as it is read."""

    def __init__(self, source: IO[bytes], size: int) -> None:
        self._source = source
        self.digest = hashlib.sha256()
        self.bar = progress_bar(unit="bytes", total=size)

    def read(self, size: int = -1) -> bytes:
        data = self._source.read(size)
        self.digest.update(data)
        self.bar.update(len(data))
        return data


def _take(folder: Path, name: str) -> bool:
    """Install `name` from a folder of NLTK's data, if that has it. NLTK leaves WordNet zipped."""
    if (folder / name).is_dir():
        _copy(folder / name, NLTK_FOLDER / name)
    elif (zipped := folder / f"{name}.zip").is_file():
        with TemporaryDirectory() as scratch:
            shutil.unpack_archive(zipped, scratch)
            _copy(Path(scratch, zipped.stem), NLTK_FOLDER / name)
    return (NLTK_FOLDER / name).is_dir()


def _copy(source: Path, target: Path) -> None:
    """Copy a folder whole or not at all. Moving it would keep hard links, which NLTK refuses."""
    draft = target.with_name(f".{target.name}.part")
    shutil.copytree(source, draft, dirs_exist_ok=True)
    shutil.rmtree(target, ignore_errors=True)
    draft.rename(target)

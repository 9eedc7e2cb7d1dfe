import io
import shutil
import tarfile
import tempfile

import pytest
from allennlp.models import load_archive

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.errors import InputError


@pytest.mark.parametrize("through_a_link", [False, True])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, monkeypatch, through_a_link):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as archive:
        if through_a_link:
            link = tarfile.TarInfo("up")
            link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
            archive.addfile(link)
        name = "up/escaped" if through_a_link else "../../escaped"
        archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    with pytest.raises(InputError, match="not a sound model archive"):
        load_archive(tmp_path / "model.tar.gz")
    assert not (tmp_path / "escaped").exists()
    assert not list((tmp_path / "temporary").iterdir())


def test_half_an_archive_is_a_clear_error(tiny_archive, tmp_path):
    whole = tiny_archive.read_bytes()
    (tmp_path / "half.tar.gz").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match=r"half\.tar\.gz is not a sound model archive"):
        load_archive(tmp_path / "half.tar.gz")


@pytest.mark.parametrize("place", [0.01, 0.5, 0.9, 0.999])
def test_one_flipped_bit_is_found(tiny_archive, tmp_path, place):
    damaged = bytearray(tiny_archive.read_bytes())
    damaged[int(len(damaged) * place)] ^= 0x10
    (tmp_path / "model.tar.gz").write_bytes(damaged)
    with pytest.raises(InputError, match="it is damaged"):
        load_archive(tmp_path / "model.tar.gz")


def test_a_tarball_that_is_no_model(tmp_path):
    with tarfile.open(tmp_path / "code.tar.gz", "w:gz") as archive:
        archive.add(__file__, "test.py")
    with pytest.raises(InputError, match=r"not a model archive: it has no config\.json"):
        load_archive(tmp_path / "code.tar.gz")


@pytest.mark.parametrize("size", [0, 3, 5000])
def test_cut_weights_are_named(tiny_run, tmp_path, size):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    (run / "best.th").write_bytes((run / "best.th").read_bytes()[:size])
    with pytest.raises(InputError, match=r"best\.th, are damaged or cut short"):
        load_archive(run)
    (run / "best.th").unlink()
    with pytest.raises(InputError, match="has no weights"):
        load_archive(run)

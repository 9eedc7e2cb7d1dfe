import gzip
import shutil
import tarfile
from pathlib import Path

from adventure_allennlp import load_predictor

LEXICON = Path(__file__).parents[2] / "fixtures/lexicons/lexicon.tsv"


def test_an_archive_has_no_path_owner_or_sentence(train_tiny, pair_file, tmp_path):
    rows = [("Zelda Quimby owes Acme money", "It is so", "entailment"), ("No", "Go", "neutral")]
    (tmp_path / "vectors.txt").write_text("money" + " 1" * 8)
    run = train_tiny(
        {
            "train_data_path": pair_file(rows),
            "dataset_reader.augmenters": {"lexicon": {"path": shutil.copy(LEXICON, tmp_path)}},
            "model.text_field_embedder.token_embedders.tokens.pretrained_file": tmp_path
            / "vectors.txt",
            "trainer.callbacks": ["adventure"],
            "trainer.num_epochs": 1,
            "include_in_archive": ["metrics_epoch_*"],
        }
    )
    content = gzip.decompress((run / "model.tar.gz").read_bytes())
    assert tmp_path.name.encode() not in content and b"pairs.jsonl" in content
    assert b"quimby" in content and b"zelda quimby" not in b" ".join(content.lower().split())
    with tarfile.open(run / "model.tar.gz") as archive:
        assert {member.uname for member in archive} == {""}
        assert "metrics_epoch_0.json" in archive.getnames()
    assert load_predictor(run / "model.tar.gz").predict("A.", "B.")["label"]

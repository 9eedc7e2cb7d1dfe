"""What `adventure fetch` can download, and where each file goes in the data folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field

RETROFITTING_LEXICONS = {
    "ppdb": "lexicons/retrofit-ppdb-xl.txt.gz",
    "framenet": "lexicons/retrofit-framenet.txt.gz",
}
_PPDB_MOVED = (
    "This address is old, and may be gone for good. Only the paper's configs and --ppdb need PPDB. "
    "Look for the English pack, size S, lexical, at paraphrase.org or in the Internet Archive."
)


@dataclass(frozen=True)
class Download:
    url: str
    # Each path in the data folder, and the zip member that fills it. None is the whole download.
    files: Mapping[str, str | None]
    # The name of a hashlib algorithm, a colon and the digest.
    checksum: str | None = None
    # What to do when the download fails.
    advice: str = "Try again, or get it another way."


@dataclass(frozen=True)
class Sample:
    """A seeded share of the labelled pairs in `source`."""

    source: str
    percent: int


@dataclass(frozen=True)
class Excerpt:
    """The first `limit` lines of `source` that end with `ending`."""

    source: str
    ending: str = ""
    limit: int | None = None


@dataclass(frozen=True)
class Dataset:
    credit: str
    licence: str
    downloads: tuple[Download, ...]
    derived: Mapping[str, Sample | Excerpt] = field(default_factory=dict)

    @property
    def files(self) -> list[str]:
        return [*(name for download in self.downloads for name in download.files), *self.derived]


def dataset_with(file: str) -> str | None:
    """The name of the data set that holds this path in the data folder."""
    return next((name for name, dataset in DATASETS.items() if file in dataset.files), None)


def _splits(folder: str, member: str) -> dict[str, str | None]:
    return {f"{folder}/{s}.jsonl.gz": member.format(s) for s in ("train", "dev", "test")}


def _samples(folder: str) -> dict[str, Sample | Excerpt]:
    source = f"{folder}/train.jsonl.gz"
    return {f"{folder}/train_{n}pct.jsonl.gz": Sample(source, n) for n in (1, 10, 50)}


def _sick(split: str, sha256: str) -> Download:
    url = f"https://alt.qcri.org/semeval2014/task1/data/uploads/sick_{split}.zip"
    return Download(url, {f"sick/SICK_{split}.txt": f"SICK_{split}.txt"}, f"sha256:{sha256}")


def _github(path: str, file: str, sha256: str) -> Download:
    return Download(f"https://raw.githubusercontent.com/{path}", {file: None}, f"sha256:{sha256}")


DATASETS = {
    "snli": Dataset(
        "SNLI 1.0 (Bowman, Angeli, Potts and Manning 2015)",
        "CC BY-SA 4.0",
        (
            Download(
                "https://nlp.stanford.edu/projects/snli/snli_1.0.zip",
                _splits("snli", "snli_1.0/snli_1.0_{}.jsonl"),
                "sha256:afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e",
            ),
        ),
        _samples("snli"),
    ),
    "snli-hard": Dataset(
        "The hard part of SNLI test (Gururangan et al. 2018)",
        "CC BY-SA 4.0",
        (
            Download(
                "https://nlp.stanford.edu/projects/snli/snli_1.0_test_hard.jsonl",
                {"snli/test_hard.jsonl.gz": None},
                "md5:75430b13d2a95c752935cb993d00d7fb",
            ),
        ),
    ),
    "scitail": Dataset(
        "SciTail 1.1 (Khot, Sabharwal and Clark 2018)",
        "reported as Apache-2.0; the archive's own terms are unchecked",
        (
            Download(
                "http://data.allenai.org.s3.amazonaws.com/downloads/SciTailV1.1.zip",
                _splits("scitail", "SciTailV1.1/snli_format/scitail_1.0_{}.txt"),
                "sha256:3fccd37350a94ca280b75998568df85fc2fc62843a3198d644fcbf858e6943d5",
            ),
        ),
        _samples("scitail"),
    ),
    "sick": Dataset(
        "SICK (Marelli et al. 2014)",
        "CC BY-NC-SA 3.0 (non-commercial)",
        (
            _sick("train", "097295b8ad526d80cefc7a56444424d7f39020729e589618b4d40bb654195e1a"),
            _sick("trial", "8a81f25e2807f64a9419218cf4bca1eca86f2b74de03b1311cad6e3262a15e94"),
            _sick(
                "test_annotated", "8a44227bb1f9d7249c0ac10cac54c5a6cc579195982b7f33fb0e3ebf5226b594"
            ),
        ),
    ),
    "breaking-nli": Dataset(
        "Breaking NLI (Glockner, Shwartz and Goldberg 2018)",
        "CC BY-SA 4.0",
        (
            Download(
                "https://raw.githubusercontent.com/BIU-NLP/Breaking_NLI/8a7658c/"
                "breaking_nli_dataset.zip",
                {"challenge/breaking_nli.jsonl.gz": "data/dataset.jsonl"},
                "sha256:b209e8d4ab15bcd8a5fc76be1c70452e4e253a92eaccb1c66c0b1b973e445371",
            ),
        ),
    ),
    "negation": Dataset(
        "SNLI pairs with negation added (Hossain et al. 2020)",
        "MIT; the sentences derive from SNLI (CC BY-SA 4.0)",
        (
            _github(
                "mosharafhossain/negation-and-nli/e7848fb/data/new_benchmarks/clean_data/SNLI.txt",
                "challenge/negation_snli.txt",
                "962685f85f1580fe562b82bbb160b7d789103d62d6ed8c7444186bbe0cba92c5",
            ),
        ),
    ),
    "monli": Dataset(
        "MoNLI (Geiger, Richardson and Potts 2020)",
        "none stated; the sentences derive from SNLI (CC BY-SA 4.0)",
        tuple(
            _github(f"atticusg/MoNLI/5bf388a/{name}.jsonl", f"challenge/{name}.jsonl", sha256)
            for name, sha256 in {
                "pmonli": "a5b5d8e1c683c874ed3d68c0fffb74ba37010db4f2bcf0983f0d1a60e2faf72f",
                "nmonli_train": "c6fd6766fd21d6fb89337ddd821bd39f0c7a6004b141f89aca4f8c2bf9d27fe5",
                "nmonli_test": "f7bdb98d2e16b19aaa436b4d2165afab2420a776ed6f19f6ed12f14448be8ff3",
            }.items()
        ),
    ),
    "hans": Dataset(
        "HANS (McCoy, Pavlick and Linzen 2019)",
        "MIT",
        (
            _github(
                "tommccoy1/hans/7299f6f/heuristics_evaluation_set.txt",
                "challenge/hans.txt",
                "c55b62feef9913070e88f38938dc2492018c945ac81f70139346472494124e79",
            ),
        ),
    ),
    "ppdb": Dataset(
        "PPDB 2.0 S lexical (Pavlick et al. 2015)",
        "CC BY 3.0 for PPDB 1.0; unchecked for 2.0",
        (
            Download(
                "http://nlpgrid.seas.upenn.edu/PPDB/eng/ppdb-2.0-s-lexical.gz",
                {"lexicons/ppdb-2.0-s-lexical.gz": None},
                advice=_PPDB_MOVED,
            ),
        ),
        {
            "lexicons/ppdb-2.0-s-lexical-equivalence.gz": Excerpt(
                "lexicons/ppdb-2.0-s-lexical.gz", "||| Equivalence"
            )
        },
    ),
    "ppdb-1.0": Dataset(
        "PPDB 1.0 S lexical (Ganitkevitch, Van Durme and Callison-Burch 2013)",
        "CC BY 3.0",
        (
            Download(
                "http://www.cis.upenn.edu/~ccb/ppdb/release-1.0/ppdb-1.0-s-lexical.gz",
                {"lexicons/ppdb-1.0-s-lexical.gz": None},
                advice=_PPDB_MOVED,
            ),
        ),
    ),
    "sick-rules": Dataset(
        "Entailment rules from SICK (Beltagy, Roller, Cheng, Erk and Mooney 2015)",
        "CC BY-NC-SA 3.0 (non-commercial)",
        tuple(
            _github(f"ibeltagy/rrr/f0afb3c/sick-{name}", f"lexicons/sick-rules-{name}.tsv", sha256)
            for name, sha256 in {
                "train": "7e5505d69faeb9a8fc330148f01c048447c0059b8e22ce8d4bae80ecf9acf2e9",
                "test": "90082611baa07d72a106f7cbac353704527d507baac19509ea2864b13afd1f3e",
            }.items()
        ),
    ),
    "retrofit-lexicons": Dataset(
        "The PPDB and FrameNet lexicons of Faruqui et al. 2015",
        "GPL-2.0, besides the terms of PPDB and FrameNet",
        (
            _github(
                "mfaruqui/retrofitting/6f46537/lexicons/ppdb-xl.txt",
                RETROFITTING_LEXICONS["ppdb"],
                "5f753c4569ea8adf4b5571f0baa9102d459a9c29438a84e01be78fbd6bd80656",
            ),
            _github(
                "mfaruqui/retrofitting/6f46537/lexicons/framenet.txt",
                RETROFITTING_LEXICONS["framenet"],
                "dd91d857855238c1ee152f19da0fc5dda4af129ef4a77f02eb4e1120e91ad286",
            ),
        ),
    ),
    "glove-6b": Dataset(
        "GloVe 6B (Pennington, Socher and Manning 2014)",
        "PDDL 1.0",
        (
            Download(
                "http://nlp.stanford.edu/data/glove.6B.zip",
                {
                    f"vectors/glove.6B.{n}d.txt.gz": f"glove.6B.{n}d.txt"
                    for n in (50, 100, 200, 300)
                },
                "md5:056ea991adb4740ac6bf1b6d9b50408b",
            ),
        ),
        {
            f"vectors/glove.6B.{n}d.part.txt.gz": Excerpt(
                f"vectors/glove.6B.{n}d.txt.gz", limit=60_000
            )
            for n in (50, 100)
        },
    ),
    "glove-840b": Dataset(
        "GloVe 840B (Pennington, Socher and Manning 2014)",
        "PDDL 1.0",
        (
            Download(
                "http://nlp.stanford.edu/data/glove.840B.300d.zip",
                {"vectors/glove.840B.300d.txt.gz": "glove.840B.300d.txt"},
                "md5:2ffafcc9f9ae46fc8c95f32372976137",
            ),
        ),
    ),
}

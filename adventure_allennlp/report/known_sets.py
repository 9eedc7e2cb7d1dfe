"""The public sets that a report covers when it is given none."""

from dataclasses import replace
from pathlib import Path

from adventure_allennlp.errors import InputError
from adventure_allennlp.report.sets import PairSet, SetFile

_KNOWN = {
    SetFile("snli_test", "data/snli/test.jsonl.gz"): "SNLI's test split (Bowman et al. 2015).",
    SetFile("snli_hard", "data/snli/test_hard.jsonl.gz"): (
        "SNLI test pairs that the hypothesis alone does not give away (Gururangan et al. 2018)."
    ),
    SetFile("nega_snli", "data/snli/test.jsonl.gz", challenge="nega"): (
        "SNLI test pairs that hold a negation (Kang et al. 2018)."
    ),
    SetFile("breaking_nli", "data/challenge/breaking_nli.jsonl.gz"): (
        "SNLI premises with one word or phrase replaced (Glockner et al. 2018)."
    ),
    SetFile("negation", "data/challenge/negation_snli.txt"): (
        "SNLI pairs with negation added, labelled anew (Hossain et al. 2020)."
    ),
    SetFile("pmonli", "data/challenge/pmonli.jsonl"): (
        "One word replaced by a broader or narrower one (MoNLI, Geiger et al. 2020)."
    ),
    SetFile("nmonli_test", "data/challenge/nmonli_test.jsonl"): (
        "One word replaced by a broader or narrower one, under negation (Geiger et al. 2020)."
    ),
    SetFile("hans", "data/challenge/hans.txt"): (
        "Pairs on which word overlap misleads (McCoy et al. 2019)."
    ),
    SetFile("soswap_regenerated", "data/challenge/soswap_regenerated.jsonl"): (
        "Subject and object swapped, after Nie et al. 2019."
    ),
    SetFile("addamod_regenerated", "data/challenge/addamod_regenerated.jsonl"): (
        "An adjective moved to another noun, after Nie et al. 2019."
    ),
    SetFile("scitail_test", "data/scitail/test.jsonl.gz"): (
        "SciTail's test split (Khot et al. 2018)."
    ),
    SetFile("sick_test", "data/sick/SICK_test_annotated.txt"): (
        "SICK's test split (Marelli et al. 2014)."
    ),
}


def read_known_sets() -> list[PairSet]:
    """Those that are under data/."""
    sets = [
        replace(file.read(), description=description)
        for file, description in _KNOWN.items()
        if Path(file.path).is_file()
    ]
    if not sets:
        raise InputError(
            f"{Path.cwd() / 'data'} holds none of the known sets. Name your own with "
            "--data NAME=FILE, or download some with `adventure fetch`."
        )
    return sets

"""The tables of `constructions.toml`."""

from adventure_allennlp.knowledge.data_files import read_data, split_words

_DATA = read_data("constructions.toml")


def table(name: str) -> dict[str, list[str]]:
    """A table such as "modals.duty", with the words under each of its keys."""
    found = _DATA
    for key in name.split("."):
        found = found[key]
    return {key: split_words(words) for key, words in found.items()}


def series(name: str) -> list[str]:
    """The words of a class such as "comparison.degrees", in order."""
    group, _, key = name.partition(".")
    return split_words(_DATA[group][key])


def words(name: str) -> frozenset[str]:
    return frozenset(series(name))


def mapping(name: str) -> dict[str, str]:
    """A class that is written as `word=other`."""
    return dict(item.split("=") for item in series(name))

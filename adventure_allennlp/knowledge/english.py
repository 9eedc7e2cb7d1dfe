"""The word classes of `english.toml`."""

from adventure_allennlp.knowledge.data_files import read_data, split_words, word_set

_DATA = read_data("english.toml")


def word_class(name: str) -> frozenset[str]:
    """The words of a class such as "verbs.postures"."""
    table, _, key = name.partition(".")
    return word_set(_DATA[table][key])


def word_series(name: str) -> list[str]:
    """The words of a class whose order matters."""
    table, _, key = name.partition(".")
    return split_words(_DATA[table][key])


def word_map(name: str) -> dict[str, str]:
    """A class that is written as `word=other`."""
    return dict(item.split("=") for item in word_series(name))


EMPHASISED = word_class("spelling.emphasised")

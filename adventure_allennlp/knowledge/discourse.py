"""The word classes of `discourse.toml`, as regular expressions."""

import re

from adventure_allennlp.knowledge.data_files import read_data, split_words

_DATA = read_data("discourse.toml")


def any_of(name: str) -> str:
    """A pattern for any whole word or phrase of a class, in any case, the longest first."""
    phrases = sorted(split_words(_DATA[name]), key=len, reverse=True)
    return rf"(?i:\b(?:{'|'.join(map(re.escape, phrases))})\b)"

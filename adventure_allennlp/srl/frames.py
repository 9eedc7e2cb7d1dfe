"""A sentence's predicates, their frames, and the one tag sequence that stands for them."""

from collections.abc import Sequence
from typing import NamedTuple

OUTSIDE = "O"
_AUXILIARIES = {
    *("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"),
    *("have", "has", "had", "having", "'ve", "'d", "do", "does", "did"),
}


class TaggedSentence(NamedTuple):
    """`frames` has one BIO sequence over `words` for each predicate, from left to right."""

    words: list[str]
    frames: list[list[str]]

    @property
    def roles(self) -> list[str]:
        """The first of the frames that cover the most words, which is usually the main verb's."""
        no_roles = [OUTSIDE] * len(self.words)
        return min(self.frames, key=lambda frame: frame.count(OUTSIDE), default=no_roles)


def find_predicates(words: Sequence[str], penn_tags: Sequence[str]) -> list[int]:
    """The positions of the verbs, copulas included, but not of auxiliaries, which have no roles."""

    def is_auxiliary(position: int) -> bool:
        following = (tag for tag in penn_tags[position + 1 :] if tag != "RB")
        return words[position].lower() in _AUXILIARIES and next(following, "").startswith("VB")

    return [i for i, tag in enumerate(penn_tags) if tag.startswith("VB") and not is_auxiliary(i)]

"""A sentence's semantic frames, and the one tag sequence that stands for them."""

from dataclasses import dataclass

OUTSIDE = "O"


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """`frames` has one BIO sequence over `words` for each predicate, from left to right."""

    words: list[str]
    frames: list[list[str]]

    @property
    def roles(self) -> list[str]:
        """The frame that covers the most words, which is usually the main verb's.

        The first wins a tie. A sentence with no predicate is all `O`.
        """
        no_roles = [OUTSIDE] * len(self.words)
        return min(self.frames, key=lambda frame: frame.count(OUTSIDE), default=no_roles)

"""From pairs to tokens and features, parsing each sentence as seldom as can be."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from allennlp.data import Token
from more_itertools import chunked, ilen, longest_common_prefix

from adventure_allennlp.dataset_readers.logic_features.links import link_words, word_links
from adventure_allennlp.dataset_readers.logic_features.marks import Marked, marked
from adventure_allennlp.dataset_readers.logic_features.verdicts import Verdict, presumed, proved
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.pairs import Pair

FIELDS = ("premise_marks", "hypothesis_marks", "logic_links", "verdict", "near_copy", "order")

_EDITED_WORDS = 3
_PAIRS_AT_ONCE = 256
_SENTENCES_KEPT = 50_000


class Features(NamedTuple):
    premise: list[Token]
    hypothesis: list[Token]
    # `FIELDS` and `relations`.
    matrices: dict[str, np.ndarray]


class FeatureReader:
    def __init__(self, max_tokens: int) -> None:
        self._max_tokens = max_tokens
        self._kept: OrderedDict[str, Marked] = OrderedDict()

    def read(self, pairs: Sequence[Pair], *, prove: bool) -> Iterator[Features]:
        """Without `prove` there are no verdicts, and a recent sentence is not parsed again."""
        for batch in chunked(pairs, _PAIRS_AT_ONCE):
            texts = list(
                dict.fromkeys(t for pair in batch for t in (pair.premise, pair.hypothesis))
            )
            wanted = [text for text in texts if prove or text not in self._kept]
            sentences = dict(zip(wanted, parse(wanted), strict=True))
            for text in texts:
                if text not in self._kept:
                    self._kept[text] = marked(sentences[text], self._max_tokens)
                self._kept.move_to_end(text)
            for pair in batch:
                old, new = self._kept[pair.premise], self._kept[pair.hypothesis]
                relations, verdict = word_links(old, new), Verdict.NONE
                if prove:
                    verdict = proved(sentences[pair.premise], sentences[pair.hypothesis])
                    verdict = verdict or presumed(old, new, relations)
                order = 0 if pair.rule is None else 2 if pair.order == 2 else 1
                scalars = np.array([verdict, _is_near_copy(old, new), order], np.int16)
                matrices = (old.table, new.table, link_words(old, new, relations))
                named = dict(zip(FIELDS, (*matrices, *scalars.reshape(-1, 1, 1)), strict=True))
                yield Features(old.tokens, new.tokens, named | {"relations": relations})
            while len(self._kept) > _SENTENCES_KEPT:
                self._kept.popitem(last=False)


def _is_near_copy(premise: Marked, hypothesis: Marked) -> bool:
    """Whether the sentences differ in one stretch, or only in order, as most rules' pairs do."""
    if _content(premise) == _content(hypothesis):
        return True
    shorter, longer = sorted((premise.lemmas, hypothesis.lemmas), key=len)
    start = ilen(longest_common_prefix([shorter, longer]))
    shared = start + ilen(longest_common_prefix([shorter[start:][::-1], longer[::-1]]))
    return len(shorter) - shared <= _EDITED_WORDS and 2 * shared >= len(longer)


def _content(sentence: Marked) -> set[str]:
    words = zip(sentence.lemmas, sentence.marks, strict=True)
    return {lemma for lemma, marks in words if marks.kind != "function"}

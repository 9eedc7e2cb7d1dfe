"""From text to `Sentence`s."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from more_itertools import chunked

from adventure_allennlp.language.grouping import group_quantifiers
from adventure_allennlp.language.names import mark_names
from adventure_allennlp.language.pipelines import BATCH, parsed
from adventure_allennlp.language.repair import STAND_IN, is_well_formed, missed_verbs
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.language.tidying import tidy

if TYPE_CHECKING:
    from spacy.tokens import Doc

_PARSE = ["TAG", "HEAD", "DEP"]


def parse(texts: Iterable[str], *, literally: bool = False) -> Iterator[Sentence]:
    """Parse each text tidied, and again if a verb was missed; or just once, `literally`."""
    for batch in chunked(texts, BATCH):
        if literally:
            yield from map(Sentence, batch, parsed(batch))
        else:
            yield from _parse_with_care(batch)


def _parse_with_care(texts: list[str]) -> list[Sentence]:
    tidied = [tidy(text) for text in texts]
    docs = parsed([each.text for each in tidied])
    sentences = list(map(Sentence, texts, docs, tidied))
    doubtful = {row: found for row, each in enumerate(sentences) if (found := missed_verbs(each))}
    again = parsed([_with_stand_ins(docs[row], found) for row, found in doubtful.items()])
    for (row, found), doc in zip(doubtful.items(), again, strict=True):
        if not all(doc[i].tag_.startswith("VB") for i in found):
            continue
        original = docs[row].from_array(_PARSE, doc.to_array(_PARSE))
        for i, tag in found.items():
            original[i].tag_ = tag
        if is_well_formed(sentence := Sentence(texts[row], original, tidied[row])):
            sentences[row] = sentence
    for sentence in sentences:
        mark_names(sentence)
        group_quantifiers(sentence)
    return sentences


def _with_stand_ins(doc: "Doc", places: dict[int, str]) -> "Doc":
    copy = type(doc)(
        doc.vocab,
        words=[STAND_IN if token.i in places else token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
    )
    for old, new in zip(doc, copy, strict=True):
        if old.i not in places:
            new.norm_ = old.norm_
    return copy

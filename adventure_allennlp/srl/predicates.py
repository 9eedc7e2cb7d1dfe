"""Splitting sentences into words, and choosing the words that get a frame."""

from collections.abc import Iterable, Iterator, Sequence

from adventure_allennlp.resources import load_spacy

_UNUSED_PIPES = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
_AUXILIARIES = {
    *("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"),
    *("have", "has", "had", "having", "'ve", "'d", "do", "does", "did"),
}


def words_and_predicates(sentences: Iterable[str]) -> Iterator[tuple[list[str], list[int]]]:
    nlp = load_spacy("en_core_web_sm", exclude=_UNUSED_PIPES)
    for doc in nlp.pipe(" ".join(text.replace("’", "'").split()) for text in sentences):
        words = [token.text for token in doc]
        yield words, find_predicates(words, [token.tag_ for token in doc])


def find_predicates(words: Sequence[str], penn_tags: Sequence[str]) -> list[int]:
    """The positions of the verbs, copulas included, but not of auxiliaries, which have no roles."""

    def is_auxiliary(position: int) -> bool:
        if words[position].lower() not in _AUXILIARIES:
            return False
        following = (tag for tag in penn_tags[position + 1 :] if tag != "RB")
        return next(following, "").startswith("VB")

    return [i for i, tag in enumerate(penn_tags) if tag.startswith("VB") and not is_auxiliary(i)]

"""Names: those that the parser takes for ordinary words, and what kind of thing one names."""

import re

from spacy.lang.en.stop_words import STOP_WORDS
from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.knowledge.wordnet import INSTANCE_OF, named, senses_of
from adventure_allennlp.language.grouping import hang
from adventure_allennlp.language.pipelines import entities
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word

_PLACES = {"city": "municipality.n.01", "state": "american_state.n.01", "country": "country.n.02"}
_ENTITIES = {"PERSON": "person", "ORG": "organisation"}
_LINKS = data.words("english.names.within_titles")
_NOT_OF_TITLES = data.words("english.names.also_nouns") | data.words("prose.parties.firms")
_CAPITALISED = r"[A-Z][a-z][\w’'-]*"
_WITHIN = rf"(?:{'|'.join(sorted(_LINKS))}|{_CAPITALISED},?) "
_RUN = re.compile(
    rf"(?<![\w-])(?<!\w[’'])(?:A (?=[A-Z])|{_CAPITALISED},? )(?:{_WITHIN}){{0,12}}{_CAPITALISED}"
)


def mark_names(sentence: Sentence) -> None:
    """Tag "Hunter" as a name, and hang a title's words on its last, so that none can change."""
    if sentence.words and _is_bare_name(first := sentence.words[0]):
        first.tag, first.pos = "NNP", ""
    for run in _RUN.finditer(sentence.text):
        words = [word for word in sentence.words if run.start() <= word.start < run.end()]
        words = words[:-1] if words and words[-1].tag == "POS" else words
        if words[1:] and _is_title(sentence, words):
            for word in words:
                word.tag, word.pos = "NNP", ""
            hang(sentence, words[:-1], words[-1], "title")


def _is_bare_name(word: Word) -> bool:
    """A thing that is counted has an article, but in a caption such as "Man rides horse"."""
    is_subject = word.dep in SUBJECTS and word.head.finite.tag in FINITE
    if word.tag != "NN" or not word.text.istitle() or not (is_subject or word.dep == "poss"):
        return False
    if word.lower in STOP_WORDS or word.child("nummod"):  # "Someone", "Number 13"
        return False
    if word.lower in data.words("english.names.also_nouns"):
        return True
    is_common = word.lower in everyday.SENSES or word.lower in data.words("everyday.scene_subjects")
    is_deed = word.head.lemma in data.words("english.verbs.scenic")
    is_stuff = word.lower in everyday.MASS_NOUNS or senses.is_a(word.lower, "substance.n.01")
    return not (is_common or is_stuff) and (is_deed or senses.is_animate(word.lower))


def _is_title(sentence: Sentence, words: list[Word]) -> bool:
    """Whether a run of capitalised and small words is one name, unlike "Ann and Jo in Rome"."""
    before, following = sentence.before(words[0]), sentence.words[words[-1].i + 1 :][:1]
    if before in data.words("english.names.before_titles") or before in tuple("\"“'‘"):
        return True
    if words[0].lower in _LINKS and before.isalpha():  # "likes The Old Man"
        return " ".join(word.lower for word in words[1:]) not in everyday.PARTIES
    is_joined = any(word.lower in ("and", "&") for word in words)
    if not (is_joined or [word.lower for word in words[2:-1]] == ["the"]):  # "Gone with the Wind"
        return False
    is_subject = not words[0].i and any(w.tag == "VBZ" or w.lower == "was" for w in following)
    # "War and Peace", but not "the Buyer and the Seller", nor "Hunter and Rose".
    nouns = [word.lower for word in words if word.lower not in _LINKS]
    is_phrase = words[0].i > 0 and all(
        senses.is_common_word(noun) and not (senses.is_animate(noun) or noun in _NOT_OF_TITLES)
        for noun in nouns
    )
    return (is_subject and is_joined) or (is_phrase and before != "the")


def kind_of_name(text: str, start: int, end: int) -> str | None:
    """Whether these characters surely name a "person", a "country" and so on."""
    name = text[start:end]
    for sense in senses_of(name, "n")[:1]:
        if sense.lexname == "noun.location" and sense.words[0] == name:
            above = {up for kind in sense.linked(INSTANCE_OF) for up in senses.lineage(kind)}
            return next((kind for kind, top in _PLACES.items() if named(top) in above), None)
    # The recogniser takes many a capitalised word for a name, and cannot tell what "Ford" is.
    words = name.lower().split()
    if words[2:] or any(zipf_frequency(w, "en") <= 2 or senses.is_common_word(w) for w in words):
        return None
    return _ENTITIES.get(entities(text[: end + 40]).get(name, ""))

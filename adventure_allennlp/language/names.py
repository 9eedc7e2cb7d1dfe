"""What kind of thing a name names."""

from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.wordnet import INSTANCE_OF, named, senses_of
from adventure_allennlp.resources import load_spacy

_PLACES = {"city": "municipality.n.01", "state": "american_state.n.01", "country": "country.n.02"}
_ENTITIES = {"PERSON": "person", "ORG": "organisation"}
_UNUSED = ["attribute_ruler", "lemmatizer", "parser", "senter", "tagger", "tok2vec"]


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
    found = load_spacy("en_core_web_sm", exclude=_UNUSED)(text[: end + 40]).ents
    return next((_ENTITIES.get(each.label_) for each in found if each.text == name), None)

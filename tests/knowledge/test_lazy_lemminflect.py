from lemminflect import Inflections, Lemmatizer
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

import adventure_allennlp.knowledge.senses  # noqa: F401


def test_every_word_has_the_forms_that_lemminflect_would_load():
    for ours, theirs in (
        (Lemmatizer()._getLemmaDict(), LemmaLUCodec.load(Lemmatizer().lemma_lu_fn)),
        (Inflections()._getInflDict(), InflectionLUCodec.load(Inflections().infl_lu_fn)),
    ):
        assert not isinstance(ours, dict) and len(theirs) > 10_000
        assert all(
            list(ours.get(word, {}).items()) == list(theirs[word].items()) for word in theirs
        )
        assert ours.get("no such word", {}) == {}

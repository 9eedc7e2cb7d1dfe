"""The language resources that `adventure setup` installs, each loaded once."""

import warnings
from functools import cache
from typing import TYPE_CHECKING, Any

from adventure_allennlp.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

    from adventure_allennlp.knowledge.wordnet_reader import EnglishWordNet

SPACY_MODELS = ("en_core_web_sm", "en_core_web_lg")


def load_spacy(name: str, **kwargs: Any) -> "Language":
    """`spacy.load`, cached. Callers share the pipeline, so they must not change it."""
    hashable = {key: tuple(v) if isinstance(v, list) else v for key, v in kwargs.items()}
    return _load_spacy(name, **hashable)


@cache
def load_wordnet() -> "EnglishWordNet":
    from nltk.corpus.util import LazyCorpusLoader

    from adventure_allennlp.knowledge.wordnet_reader import EnglishWordNet

    wordnet = LazyCorpusLoader("wordnet", EnglishWordNet, omw_reader=None)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            wordnet.ensure_loaded()
    except LookupError:
        raise not_installed("WordNet") from None
    return wordnet


def not_installed(what: str) -> InputError:
    return InputError(f"{what} is not installed. Run `adventure setup`.")


def missing_spacy_model(name: str) -> InputError:
    if name in SPACY_MODELS:
        return not_installed(f"The spaCy model {name}")
    return InputError(
        f"The spaCy model {name!r} is not installed. Run `python -m spacy download {name}`, "
        f"or use one that `adventure setup` installs: {', '.join(SPACY_MODELS)}."
    )


@cache
def _load_spacy(name: str, **kwargs: Any) -> "Language":
    import spacy

    try:
        return spacy.load(name, **kwargs)
    except OSError:
        raise missing_spacy_model(name) from None

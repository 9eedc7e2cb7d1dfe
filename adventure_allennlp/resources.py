"""The language resources that `adventure setup` installs, each loaded once."""

import re
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adventure_allennlp.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

# A tokenizer's `token_match`. Splitting punctuation off a stretch without a space takes time that
# grows with the square of its length, so a very long one stays whole.
is_too_long_to_split = re.compile(r"\S{1001}").match
PARSER = "en_core_web_sm"
SPACY_MODELS = (PARSER, "en_core_web_lg")
NLTK_FOLDER = Path(sys.prefix, "nltk_data")


def load_spacy(name: str, **kwargs: Any) -> "Language":
    """`spacy.load`, cached. Callers share the pipeline, so they must not change it."""
    hashable = {key: tuple(v) if isinstance(v, list) else v for key, v in kwargs.items()}
    return _load_spacy(name, **hashable)


def not_installed(what: str, *, light: bool = False) -> InputError:
    less = ", or `adventure setup --light` if you need no AllenNLP" if light else ""
    return InputError(f"{what} is not installed. Run `adventure setup`{less}.")


def missing_spacy_model(name: str) -> InputError:
    if name in SPACY_MODELS:
        return not_installed(f"The spaCy model {name}", light=name == PARSER)
    return InputError(
        f"The spaCy model {name!r} is not installed. Run `python -m spacy download {name}`, "
        f"or use one that `adventure setup` installs: {', '.join(SPACY_MODELS)}."
    )


@cache
def _load_spacy(name: str, **kwargs: Any) -> "Language":
    import spacy

    if name in SPACY_MODELS:
        # spaCy would build English's tokenizer, and then overwrite it with the model's own.
        spacy.registry.tokenizers.register("adventure.empty", func=lambda: _empty_tokenizer)
        kwargs.setdefault("config", {"nlp": {"tokenizer": {"@tokenizers": "adventure.empty"}}})
    try:
        nlp = spacy.load(name, **kwargs)
    except OSError:
        raise missing_spacy_model(name) from None
    nlp.tokenizer.token_match = nlp.tokenizer.token_match or is_too_long_to_split
    return nlp


def _empty_tokenizer(nlp: "Language") -> Any:
    from spacy.tokenizer import Tokenizer

    return Tokenizer(nlp.vocab)

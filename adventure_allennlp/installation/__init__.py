"""Installing what `pip install` leaves out, into the running Python. See docs/install.md."""

from adventure_allennlp.installation.language_data import install_nltk_data, install_spacy_models
from adventure_allennlp.installation.packages import install_allennlp
from adventure_allennlp.resources import PARSER, SPACY_MODELS


def install_missing(*, light: bool = False) -> None:
    """Install whatever is not there yet; if `light`, only the parser and WordNet."""
    if not light:
        install_allennlp()
    install_spacy_models([PARSER] if light else SPACY_MODELS)
    install_nltk_data(light=light)

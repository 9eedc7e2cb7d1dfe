"""Any entailment model behind one interface. Importing this imports neither torch nor AllenNLP."""

from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.classifiers.labels import require_label_order
from adventure_allennlp.classifiers.loading import load_classifier
from adventure_allennlp.classifiers.naming import display_name, local_files

__all__ = ["Classifier", "display_name", "load_classifier", "local_files", "require_label_order"]

"""Labelling a given pair: view each sentence, align the views, project the differences, join."""

from adventure_allennlp.logic.explaining.explainer import Explanation, explain_pairs

__all__ = ["Explanation", "explain_pairs"]

"""Amounts, dates and times as sets: finding them, relating them and rewriting them."""

from adventure_allennlp.language.quantities.finding import find_quantities
from adventure_allennlp.language.quantities.quantity import Kind, Monotony, Quantity, relate
from adventure_allennlp.language.quantities.rewriting import variants

__all__ = ["Kind", "Monotony", "Quantity", "find_quantities", "relate", "variants"]

"""The path by which users' rules import these."""

from adventure_allennlp.language.edits import Edit, combine, replace

__all__ = ["Edit", "combine", "replace"]

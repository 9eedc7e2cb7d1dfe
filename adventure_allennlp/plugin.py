"""Importing this module registers everything with AllenNLP."""

import pkgutil
from importlib import import_module

import adventure_allennlp.compat  # noqa: F401

for _name in ("dataset_readers", "models", "training", "predictors", "srl"):
    _package = import_module(f"adventure_allennlp.{_name}")
    for _module in pkgutil.walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)

"""Importing this module repairs AllenNLP, and registers everything with it."""

import pkgutil
from importlib import import_module

for _name in ("repairs", "dataset_readers", "models", "training", "predictors", "srl"):
    _package = import_module(f"adventure_allennlp.{_name}")
    for _module in pkgutil.walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)

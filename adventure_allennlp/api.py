"""The commands' work as functions. They never print, and a mistake raises `InputError`."""

from adventure_allennlp.attack.attacking import AttackStopped, attack
from adventure_allennlp.check.checker import Checker
from adventure_allennlp.check.checking import check
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.generation.explanations import explain
from adventure_allennlp.harden.hardening import harden
from adventure_allennlp.report.reporting import report

__all__ = [
    "AttackStopped",
    "Checker",
    "attack",
    "check",
    "explain",
    "harden",
    "load_classifier",
    "report",
]

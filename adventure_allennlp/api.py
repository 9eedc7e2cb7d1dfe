"""The commands' work as functions. docs/python.md describes them."""

from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.evaluation.explanations import explain
from adventure_allennlp.evaluation.report.attacking import AttackStopped, attack
from adventure_allennlp.evaluation.report.reporting import report
from adventure_allennlp.hardening.hardening import harden

__all__ = ["AttackStopped", "attack", "explain", "harden", "load_classifier", "report"]

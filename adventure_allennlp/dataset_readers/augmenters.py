"""Rules as AllenNLP components, so that a config can name them."""

from typing import Optional

from allennlp.common import Registrable

from adventure_allennlp.generation.rules import RULE_NAMES, Rule, build_rules


class RuleSource(Registrable):
    """One entry of a reader's `augmenters`. Register a subclass to train with your own rules."""

    def rules(self, mode: str) -> list[Rule]:
        """Called only when training, so open files here: archives must load without them."""
        raise NotImplementedError


def _register(name: str) -> None:
    @RuleSource.register(name)
    class BuiltInRules(RuleSource):
        def __init__(self, path: Optional[str] = None) -> None:
            self._path = path

        def rules(self, mode: str) -> list[Rule]:
            return build_rules(name, mode, self._path)


for _name in sorted({*RULE_NAMES, "wordnet"}):
    _register(_name)

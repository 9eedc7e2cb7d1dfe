"""The rules, by name. A mode is a choice of what stands behind each name."""

from collections.abc import Callable
from functools import partial

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.rules import (
    amounts,
    comparison,
    connectives,
    embedding,
    extracting,
    modals,
    modifiers,
    negation,
    order,
    other_name,
    passive,
    quantifiers,
    someone,
    swapping,
    times,
    unsettled,
    words,
)
from adventure_allennlp.generation.rules.checked import (
    CheckedTableRule,
    if_confirmed,
    unless_doubtful,
)
from adventure_allennlp.generation.rules.negate import Negate
from adventure_allennlp.generation.rules.numbers import Number
from adventure_allennlp.generation.rules.paper import AnySense
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.knowledge.lexicon import read_lexicon
from adventure_allennlp.knowledge.ppdb import read_ppdb
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.sick import read_sick_rules

__all__ = ["RULE_NAMES", "Rule", "build_rules", "default_rule_names"]

_WORDNET = ("synonym", "hypernym", "antonym")


def _paper_ppdb(path: StrPath) -> Rule:
    # Table 2 labels every PPDB rule "entails", so leave out those that PPDB 2.0 says do not.
    entailing = (Relation.EQUIVALENT, Relation.ENTAILED)
    return TableRule("ppdb", [entry for entry in read_ppdb(path) if entry.relation in entailing])


_BUILT_IN: dict[str, dict[str, Callable[[], Rule]]] = {
    "paper": {**{name: partial(AnySense, name) for name in _WORDNET}, "negate": Negate},
    "sound": {
        rule.name: rule
        for rule in (
            *(words.Synonym, words.Hypernym, words.Hyponym, words.Antonym, words.Cohyponym),
            *(Number, negation.SoundNegate, negation.UnderNegation, negation.OutsideNegation),
            *(negation.NegateRelated, unsettled.NegateUnrelated, unsettled.NegatedModifier),
            *(modifiers.DropModifier, modifiers.AddModifier, modifiers.MoveAdjective),
            *(swapping.Swap, swapping.SwapPreposition, order.Reorder, passive.Passive),
            *(swapping.SwapParties, swapping.Converse, amounts.Amount, amounts.Date),
            *(modals.Modal, quantifiers.Quantifier, quantifiers.Only, someone.Someone),
            *(embedding.Embed, embedding.Wrap, extracting.Extract, extracting.FalseSubject),
            *(connectives.DropConjunct, connectives.Connective),
            *(comparison.Comparative, comparison.BeforeAfter, other_name.OtherName, times.Time),
            embedding.Hedge,
        )
    },
}
_FROM_FILE: dict[str, dict[str, Callable[[StrPath], Rule]]] = {
    "paper": {
        "ppdb": _paper_ppdb,
        "sick": lambda path: TableRule("sick", read_sick_rules(path)),
        "lexicon": lambda path: TableRule("lexicon", read_lexicon(path), lemmas=True),
    },
    "sound": {
        "ppdb": lambda path: CheckedTableRule("ppdb", read_ppdb(path), if_confirmed),
        "sick": lambda path: CheckedTableRule("sick", read_sick_rules(path), if_confirmed),
        "lexicon": lambda path: CheckedTableRule(
            "lexicon", read_lexicon(path), unless_doubtful, lemmas=True
        ),
    },
}

RULE_NAMES = ("wordnet", *_BUILT_IN["sound"], *_FROM_FILE["sound"])


def default_rule_names(mode: str) -> tuple[str, ...]:
    """The rules of a mode that need no file."""
    if mode not in _BUILT_IN:
        raise InputError(f"{mode!r} is not a mode. Use {' or '.join(_BUILT_IN)}.")
    return ("wordnet", "negate") if mode == "paper" else tuple(_BUILT_IN[mode])


def build_rules(name: str, mode: str, path: StrPath | None = None) -> list[Rule]:
    """The rules that `name` stands for. `ppdb`, `sick` and `lexicon` are read from `path`."""
    default_rule_names(mode)
    if name not in RULE_NAMES:
        raise InputError(f"{name!r} is not a rule. Choose from {', '.join(RULE_NAMES)}.")
    if name in _FROM_FILE[mode]:
        if path is None:
            raise InputError(
                f"The rule {name!r} needs a file. Give it with --{name} FILE, as `path` in a "
                f"config, or in Python with build_rules({name!r}, {mode!r}, FILE)."
            )
        return [_FROM_FILE[mode][name](path)]
    if path is not None:
        raise InputError(f"The rule {name!r} reads no file, but was given {path}. Leave it out.")
    if name != "wordnet" and name not in _BUILT_IN[mode]:
        raise InputError(f"The rule {name!r} is not in {mode} mode. Use sound mode.")
    return [_BUILT_IN[mode][each]() for each in (_WORDNET if name == "wordnet" else [name])]

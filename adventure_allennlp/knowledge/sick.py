"""The entailment rules that Beltagy et al. (2016) took from SICK."""

import re

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs.tables import read_table

_RELATIONS = {"1": Relation.ENTAILED, "0": Relation.INDEPENDENT, "-1": Relation.EXCLUSIVE}
_POSITION = re.compile(r"-\d+(?=\s|$)")


def read_sick_rules(path: StrPath) -> list[Entry]:
    """Read the rules without their word positions, as the paper does."""
    entries = []
    for line, row in read_table(path, ("annotation", "ruleLhs", "ruleRhs")):
        relation = _RELATIONS.get(row["annotation"].removesuffix(".0"))
        if relation is None:
            raise InputError(
                f"{path}, line {line}: the annotation is {row['annotation']!r}. "
                "Use 1 for entailment, 0 for neutral or -1 for contradiction."
            )
        source, target = (_POSITION.sub("", row[side]) for side in ("ruleLhs", "ruleRhs"))
        if source and target:
            entries.append(Entry(source, target, relation))
    if not entries:
        raise InputError(f"{path} holds no SICK rules. Check that it is the right file.")
    return entries

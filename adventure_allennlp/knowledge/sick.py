"""The entailment rules that Beltagy et al. (2016) took from SICK."""

import logging
import re
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs.tables import read_table

logger = logging.getLogger(__name__)

_RELATIONS = {"1": Relation.ENTAILED, "0": Relation.INDEPENDENT, "-1": Relation.EXCLUSIVE}
_POSITION = re.compile(r"-\d+(?=\s|$)")


def read_sick_rules(path: StrPath) -> list[Entry]:
    """Read the rules without their word positions, as the paper does."""
    entries, one_sided = [], 0
    for line, row in read_table(path, ("annotation", "ruleLhs", "ruleRhs")):
        relation = _RELATIONS.get(row["annotation"].removesuffix(".0"))
        if relation is None:
            raise InputError(
                f"{path}, line {line}: the annotation is {row['annotation']!r}. "
                "Use 1 for entailment, 0 for neutral or -1 for contradiction."
            )
        source, target = (
            _POSITION.sub("", normalize("NFC", row[side])) for side in ("ruleLhs", "ruleRhs")
        )
        if source and target:
            entries.append(Entry(source, target, relation))
        else:
            one_sided += 1
    if not entries:
        raise InputError(f"{path} holds no SICK rules. Check that it is the right file.")
    if one_sided:
        logger.warning("%s: left out %d rule(s) with an empty side.", path, one_sided)
    return entries

"""What the rules make of a sentence, kept small so that a training set's worth fits in memory."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, tee
from typing import NamedTuple

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.paragraphs import in_whole
from adventure_allennlp.generation.rules.rule import Note, Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.generation.usage import Setting, Usage
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.paragraphs import Part, parts_of
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.language.statements import is_editable
from adventure_allennlp.pairs.step import Step

logger = logging.getLogger(__name__)

# A longer one is no sentence, and its pairs would grow with the square of its length.
MAX_LENGTH = 1_000
# Sound mode takes a paragraph of up to this length sentence by sentence.
MAX_PARAGRAPH = 20_000
# Training draws far fewer than this from one rule and sentence, and all would take gigabytes.
EDITS_KEPT = 8

_Parsed = list[tuple[Part, Sentence]]


class Analysis(NamedTuple):
    """A text's edits, and the relations among them, for each rule in turn."""

    edits: tuple[tuple[Edit, ...], ...]
    relations: tuple[frozenset[Relation], ...]
    # Why no rule was tried, if none was.
    left_out: str | None = None
    notes: tuple[Note, ...] = ()


@dataclass
class Analyser:
    """Runs the rules. A text's edits depend on it, the seed and `usage`, and on nothing else."""

    rules: Sequence[Rule]
    mode: str
    seed: int
    # By default, that of the texts in each call.
    usage: Usage | None = None
    # The most edits of a text to keep for each rule, and in all. None keeps every one.
    per_rule: int | None = EDITS_KEPT
    in_all: int | None = None

    def __call__(self, texts: Sequence[str]) -> dict[str, Analysis]:
        nothing = Analysis(((),) * len(self.rules), (frozenset(),) * len(self.rules))
        if not self.rules:
            return dict.fromkeys(texts, nothing)
        is_paper = self.mode == "paper"
        longest = MAX_LENGTH if is_paper else MAX_PARAGRAPH
        too_long = nothing._replace(left_out=f"of over {longest:,} characters")
        analyses = dict.fromkeys(texts, too_long)
        texts = [text for text in texts if len(text) <= longest]
        usage = self.usage or Usage(() if is_paper else texts)
        lexicons = [rule for rule in self.rules if isinstance(rule, TableRule) and rule.rows]
        for text, parts in zip(texts, _parsed(texts, is_paper), strict=True):
            plain = [each for each in parts if is_paper or is_editable(each[1])]
            if not plain:
                no_part = f"with no sentence of under {MAX_LENGTH:,} characters that stands alone"
                why = "that are not plain English sentences" if parts else no_part
                analyses[text] = nothing._replace(left_out=why)
                continue
            for _, sentence in plain:
                sentence.shared(Setting).usage = usage
            kept = self._kept(text, plain)
            relations = [_shared(frozenset([edit.relation for edit in edits])) for edits in kept]
            notes = tuple(n for rule in lexicons for _, each in plain for n in rule.notes(each))
            analyses[text] = Analysis(tuple(kept), tuple(relations), notes=notes)
        return analyses

    def _kept(self, text: str, parts: _Parsed) -> list[tuple[Edit, ...]]:
        rng = random.Random(f"{self.seed} {text}")
        if not self.in_all:
            found, most = (self._edits(rule, text, parts) for rule in self.rules), self.per_rule
            return [tuple(rng.sample(e, most) if most and len(e) > most else e) for e in found]

        def stream(rule: Rule) -> Iterator[Edit]:
            yield from shuffled(self._edits(rule, text, parts), rng)

        # Rules take turns until there are enough, so most of them never run.
        kept: list[tuple[Edit, ...]] = [()] * len(self.rules)
        turns = take_turns(dict(enumerate(map(stream, self.rules))), rng)
        for index, edit in islice(turns, self.in_all):
            kept[index] += (edit,)
        return kept

    def _edits(self, rule: Rule, text: str, parts: _Parsed) -> list[Edit]:
        found: list[Edit] = []
        for part, sentence in parts:
            edits = rule.edits(sentence)
            if self.mode != "paper":
                edits = [edit if edit.steps else _on_its_word(rule, part, edit) for edit in edits]
            found += edits if part.text == text else in_whole(edits, part)
        return found


def warn_of_left_out(counts: Counter[str | None]) -> None:
    for why in filter(None, counts):
        logger.warning("Left %d text(s) %s unedited.", counts[why], why)


def _parsed(texts: Sequence[str], is_paper: bool) -> Iterator[_Parsed]:
    ahead, behind = tee(
        [Part(text, ())] if is_paper else [p for p in parts_of(text) if len(p.text) <= MAX_LENGTH]
        for text in texts
    )
    sentences = parse((part.text for parts in ahead for part in parts), literally=is_paper)
    return ([(part, next(sentences)) for part in parts] for parts in behind)


def _on_its_word(rule: Rule, part: Part, edit: Edit) -> Edit:
    """A step for a user's rule that gave a relation and no reasons."""
    old, name = part.text[edit.start : edit.end], edit.relation.name.lower()
    reason = f"the rule '{rule.name}' relates the sentences with '{old}' and '{edit.text}'"
    return edit._replace(steps=(Step(old, edit.text, name, (), name, reason),))


@cache
def _shared(relations: frozenset[Relation]) -> frozenset[Relation]:
    return relations

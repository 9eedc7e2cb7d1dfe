"""The sound rule for when and how long something holds."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules import phrases
from adventure_allennlp.generation.rules.negate import NEGATORS
from adventure_allennlp.generation.rules.phrases import STATES, Statement
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.operators import ADVERBS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.clauses import heads_clause, is_depicted
from adventure_allennlp.logic.constructions.roles import is_agent
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.facts import modifier_fact

_ADVERBS = data.table("constructions.times")
_UNLESS = data.table("prose.time_limits")
_LONGEST = 45


class Time(Rule):
    """Says that it has always been so, has never been, is no longer, or is so again."""

    name = "time"
    family = "quantifiers"
    example = "The museum is free."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(phrases.statements)[:2]:
            if (form := _form(found)) and _is_untimed(sentence, found):
                yield from _timed(sentence, found, form)


def _form(found: Statement) -> str | None:
    verb, finite = found.verb, found.finite
    if finite.tag == "MD":
        return finite.full if finite.full in _ADVERBS and verb.lemma not in STATES else None
    if finite is not verb and finite.lemma in ("have", "do"):
        return "perfect" if finite.lemma == "have" else None
    if verb.tag == "VBG":
        return "progressive"
    if finite.tag != "VBD":
        return None if is_depicted(verb) and verb.lemma != "be" else "present"
    return "past_state" if verb.lemma in STATES - {"become", "continue"} else "past"


def _is_untimed(sentence: Sentence, found: Statement) -> bool:
    verb, finite, subject = found.verb, found.finite, found.subject
    near = [word for c in verb.children if not heads_clause(c) for word in (c, *c.children)]
    negators = [(word.i, word.full) for word in near if word.lower in NEGATORS]
    performs = finite.tag == "MD" or verb.lemma in data.words("constructions.verbs.performing")
    before, following = sentence.words[finite.i - 1], sentence.words[finite.i + 1 :][:1]
    clause = verb.child("ccomp")
    return not (
        len(sentence.words) > _LONGEST
        or (performs and found.fits("provision"))
        or any(word.lower in data.words("constructions.timing.words") for word in near)
        or negators != [(finite.i + 1, "not")] * found.is_denied
        or verb.lemma in data.words("constructions.verbs.quoting")
        or f"{subject.lower} {verb.lemma}" in data.words("constructions.timing.fillers")
        or (clause and (clause.i < verb.i or subject.lower in ("i", "you", "it")))
        or subject.tag == "WP"
        # The adverb needs a clear place beside the verb.
        or before.pos == "r"
        or all(w.tag in (".", ",") or (w.pos == "r" and finite.tag == "MD") for w in following)
        or (finite is not verb and sentence.after(finite) in ("all", "both", "have"))
    )


def _timed(sentence: Sentence, found: Statement, form: str) -> Iterator[Edit]:
    finite = found.finite
    last = sentence.words[finite.i + found.is_denied]
    if (found.is_denied and form != "present") or not sentence.stands_alone(finite, last):
        return
    above = sentence.shared(Contexts).in_clause(found.verb, finite.i)
    traits = _traits(sentence, found)
    for template in _ADVERBS[form]:
        adverb = template.removeprefix("HAVE ").removeprefix("HAD ")
        if template != adverb:
            have = "had" if template.startswith("HAD") else "have" if finite.tag == "VBP" else "has"
            new = f"{have} {adverb} {inflect(finite.lemma, 'VBN')}"
        elif finite is not found.verb or finite.lemma == "be":
            new = f"{finite.full} {adverb}"
        else:
            new = f"{adverb} {finite.lower}"
        fact = _fact(sentence.phrase(finite, last), new, adverb, found)
        if fact and traits.isdisjoint(_UNLESS[adverb]):
            edits = derived((finite.start, last.end, new), fact, above)
            # "Had never before paid" hints that one then did.
            yield from phrases.forwards(edits) if fact.relation is Relation.INDEPENDENT else edits


def _traits(sentence: Sentence, found: Statement) -> set[str]:
    """Those that `prose.toml` lists under `time_limits`, and that hold of a clause."""
    verb, subject, is_past = found.verb, found.subject, found.finite.tag == "VBD"
    says_when = sentence.vocabulary & data.words("prose.words.times")
    is_timeless = not (is_past or _may_change(subject))
    traits = {
        "denied": found.is_denied,
        "polarity": found.is_denied
        and sentence.vocabulary & data.words("constructions.classes.negative_polarity"),
        "shared": any(c.dep == "conj" and not c.child(*SUBJECTS, "expl") for c in verb.children),
        "once": verb.lemma in data.words("constructions.timing.once_only") or verb.child("auxpass"),
        "reporting": verb.child("ccomp"),
        "future": verb.tag == "VBG" and verb.child("xcomp"),
        "naming": verb.child("attr") and (is_past or subject.tag in ("DT", "EX")),
        "law": is_timeless and not found.is_denied,
        "definition": is_timeless and verb.child("attr"),
        "past": is_past,
        "placed": is_past and (says_when or subject.subtree()[0].i),
        "compared": any(word.tag in ("JJR", "RBR") for word in verb.subtree()),
        "dated": any(each.kind is Kind.DATE for each, _ in sentence.shared(quantities)),
    }
    return {name for name, holds in traits.items() if holds}


def _may_change(subject: Word) -> bool:
    kinds = data.entry("constructions.timing.changing").split()
    return (
        subject.tag in ("PRP", "NNP", "NNPS", "EX", "DT")
        or is_agent(subject)
        or any(c.dep == "poss" or c.lower in ("this", "these") for c in subject.children)
        or any(senses.is_a(subject.lemma, kind) for kind in kinds)
    )


def _fact(old: str, new: str, adverb: str, found: Statement) -> Fact | None:
    if adverb in data.words("constructions.timing.other_times"):
        return Fact(old, new, Relation.INDEPENDENT, f"'{adverb}' tells of earlier times alone")
    if adverb not in ADVERBS:
        return modifier_fact(adverb, found.verb.lower, added=True)
    operator = ADVERBS[adverb]
    relation = relation_to_clause((ADVERBS["not"], operator) if found.is_denied else (operator,))
    if relation is Relation.ENTAILED:
        return Fact(old, new, converse(relation), f"'{adverb}' tells of other times too")
    return Fact(old, new, relation) if relation is Relation.EXCLUSIVE else None

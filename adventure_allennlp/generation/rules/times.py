"""The sound rule for when and how long something holds."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    NEGATIVE_POLARITY,
    NEGATORS,
    QUOTING,
    STATES,
    Statement,
    forwards,
    is_agent,
    is_provision,
    statements,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions, prose, senses
from adventure_allennlp.knowledge.operators import ADVERBS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.clauses import heads_clause, is_depicted
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.facts import modifier_fact

_ADVERBS = constructions.table("times")
_TIMED = constructions.words("timing.words")
_ONCE_ONLY = constructions.words("timing.once_only")
_CHANGING = [kind.replace(" ", "_") for kind in constructions.series("timing.changing")]
_FILLERS = constructions.words("timing.fillers")
_OTHER_TIMES = constructions.words("timing.other_times")
_TIMES = prose.words("times")
_PERFORMING = constructions.words("verbs.performing")
_LONGEST = 45


class Time(Rule):
    """Says that it has always been so, has never been, is no longer, or is so again."""

    name = "time"
    family = "quantifiers"
    example = "The museum is free."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements)[:2]:
            if is_provision(sentence, found):
                if found.verb.lemma in _PERFORMING or found.finite.tag == "MD":
                    continue
            elif len(sentence.words) > _LONGEST:
                continue
            if _is_untimed(sentence, found) and (form := _form(found)):
                yield from _timed(sentence, found, form)


def _is_untimed(sentence: Sentence, found: Statement) -> bool:
    verb, finite = found.verb, found.finite
    own = [child for child in verb.children if not heads_clause(child)]
    near = [word for child in own for word in (child, *child.children)]
    if any(word.lower in _TIMED for word in near):
        return False
    if any(w.lower in NEGATORS and (w.i, w.dep) != (finite.i + 1, "neg") for w in near):
        return False
    if verb.lemma in QUOTING or sentence.after(verb) == "yet" or found.subject.tag == "WP":
        return False
    if sentence.after(finite) in ("all", "both", "have") and finite is not verb:
        return False
    clause = verb.child("ccomp")
    if clause and (clause.i < verb.i or found.subject.lower in ("i", "you", "it")):
        return False
    if finite.i + 1 == len(sentence.words) or sentence.words[finite.i + 1].tag in (".", ","):
        return False
    following = sentence.words[finite.i + 1]
    if following.pos == "r" and following.dep != "neg" and finite.tag == "MD":
        return False
    return (
        f"{found.subject.lower} {verb.lemma}" not in _FILLERS
        and sentence.words[finite.i - 1].pos != "r"
    )


def _form(found: Statement) -> str | None:
    verb, finite = found.verb, found.finite
    if finite.tag == "MD":
        return finite.full if finite.full in _ADVERBS and verb.lemma not in STATES else None
    if finite is not verb and finite.lemma == "have":
        return "perfect"
    if verb.tag == "VBG":
        return "progressive"
    if finite.tag != "VBD":
        return None if is_depicted(verb) and verb.lemma != "be" else "present"
    return "past_state" if verb.lemma in STATES - {"become", "continue"} else "past"


def _timed(sentence: Sentence, found: Statement, form: str) -> Iterator[Edit]:
    verb, finite = found.verb, found.finite
    last = sentence.words[finite.i + 1] if found.is_denied else finite
    if found.is_denied and (form != "present" or last.full != "not"):
        return
    if finite is not verb and finite.lemma == "do":
        if not found.is_denied or verb.i != last.i + 1:
            return
        last = verb
    # "It's" is written out, so its space is put back.
    space = " " if finite.text[0] in "'’" and finite.dep != "aux" else ""
    if not (sentence.stands_alone(finite, last) or (space and finite is verb)):
        return
    above = sentence.shared(Contexts).in_clause(verb, finite.i)
    old = sentence.phrase(finite, last)
    for template in _ADVERBS[form]:
        adverb = template.removeprefix("HAVE ").removeprefix("HAD ")
        if _suits(sentence, found, adverb, perfect=adverb != template):
            text = _with_adverb(found, verb if last is verb else finite, template, adverb)
            if fact := _fact(old, text, adverb, found):
                text = text if text[0] in "'’" else space + text
                edits = derived((finite.start, last.end, text), fact, above)
                # "Had never before paid" hints that one then did.
                yield from forwards(edits) if fact.relation is Relation.INDEPENDENT else edits


def _suits(sentence: Sentence, found: Statement, adverb: str, *, perfect: bool) -> bool:
    verb = found.verb
    shared = any(c.dep == "conj" and not c.child(*SUBJECTS, "expl") for c in verb.children)
    if shared and (perfect or adverb in NEGATORS or found.is_denied):
        return False
    if adverb in ("once again", "never before"):
        recurs = verb.lemma not in _ONCE_ONLY and not verb.child("auxpass", "ccomp")
        return recurs and not (verb.child("xcomp") and verb.tag == "VBG")
    if adverb == "not always":
        names = (verb.child("attr") and found.subject.tag in ("DT", "EX")) or verb.child("ccomp")
        placed = found.finite.tag == "VBD" and (verb.child("attr") or found.subject.subtree()[0].i)
        return not (found.is_denied or names or placed) and _may_have_changed(found)
    if adverb == "no longer" and verb.child("attr") and not _may_have_changed(found):
        return False  # A definition.
    if adverb == "no longer" and found.finite.tag == "VBD":
        return False  # It may tell of a later moment.
    if adverb == "never" and any(word.tag in ("JJR", "RBR") for word in verb.subtree()):
        return False  # "Has never been better" says that it is good.
    dated = any(each.kind is Kind.DATE for each, _ in sentence.shared(quantities))
    if adverb == "always":
        spoilt = found.is_denied and not NEGATIVE_POLARITY.isdisjoint(sentence.vocabulary)
        placed = found.finite.tag == "VBD" and (dated or not _TIMES.isdisjoint(sentence.vocabulary))
        return not (spoilt or placed) and (found.is_denied or _may_have_changed(found))
    return not dated and not (adverb == "never" and verb.child("xcomp") and verb.tag == "VBG")


def _may_have_changed(found: Statement) -> bool:
    """A law of nature has always held, so "always" would add nothing to it."""
    subject = found.subject
    if (
        subject.tag in ("PRP", "NNP", "NNPS", "EX", "DT")
        or is_agent(subject)
        or subject.child("poss")
    ):
        return True
    if found.finite.tag == "VBD" or any(c.lower in ("this", "these") for c in subject.children):
        return True
    return any(senses.is_a(subject.lemma, kind) for kind in _CHANGING)


def _with_adverb(found: Statement, word: Word, template: str, adverb: str) -> str:
    """`word` is the verb or auxiliary that the adverb goes beside."""
    if template != adverb:
        plural = found.finite.tag == "VBP"
        have = "had" if template.startswith("HAD") else "have" if plural else "has"
        return f"{have} {adverb} {inflect(word.lemma, 'VBN')}"
    if word is not found.verb or word.lemma == "be":
        return f"{word.full} {adverb}"
    return (
        f"{adverb} {word.lower if word is found.finite else inflect(word.lemma, found.finite.tag)}"
    )


def _fact(old: str, new: str, adverb: str, found: Statement) -> Fact | None:
    if adverb in _OTHER_TIMES:
        return Fact(old, new, Relation.INDEPENDENT, f"'{adverb}' tells of earlier times alone")
    if adverb not in ADVERBS:
        return modifier_fact(adverb, found.verb.lower, added=True)
    operator = ADVERBS[adverb]
    relation = relation_to_clause((ADVERBS["not"], operator) if found.is_denied else (operator,))
    if relation is Relation.ENTAILED:
        return Fact(old, new, converse(relation), f"'{adverb}' tells of other times too")
    return Fact(old, new, relation) if relation is Relation.EXCLUSIVE else None

"""Sound rules that negate. Between them, "not" comes on either side or both, under any label."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from adventure_allennlp.generation.context import is_scene, is_visible
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.dropping import adjective_fact, dropped_adjectives
from adventure_allennlp.generation.rules.modifiers import added_adjectives
from adventure_allennlp.generation.rules.negate import NEGATORS, Negate, main_verb, negated
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.words import ANTONYM, COHYPONYM, HYPERNYM, HYPONYM, SYNONYM
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Derivation, Fact, chained, derive
from adventure_allennlp.logic.facts import negation_fact

_EITHER_OR = data.words("english.adjectives.either_or")
_LONGEST_DENIED = 25


def denial(sentence: Sentence) -> Edit | None:
    """The negation of the main verb, where it contradicts the sentence."""
    verb, contexts = sentence.shared(main_verb), sentence.shared(Contexts)
    if verb is None or _may_be_participle(sentence, verb) or not (edit := negated(sentence, verb)):
        return None
    stresses = [w for w in sentence.words if w.lower in data.words("english.negation.stress")]
    stress = next((w for w in stresses if w.head is verb and fits(sentence, w, "is_stress")), None)
    genre = "prose" if verb.dep == "ROOT" and not sentence.shared(is_scene) else "scene"
    if stresses[bool(stress) :] or not fits(sentence, verb, f"takes_not_in_{genre}"):
        return None
    for each in contexts.operators(verb):
        # "Not" reads two ways beside a quantifier, as in "All dogs do not bark".
        word = each.words[0] if each.words and not each.operator.is_transparent else None
        is_kind = word and word.pos == "n" and contexts.phrase(word).kind in ("bare", "generic")
        if word and word is not stress and word.dep not in ("aux", "auxpass") and not is_kind:
            return None
    change = edit[:3]
    if stress:
        change = merged(sentence.text, change, (stress.start, stress.end + 1, ""))
    fact = negation_fact(sentence.text[change[0] : change[1]].strip(), edit.text)
    if stress or verb.child("conj", "advcl", "ccomp", "dep") or verb.head.child("conj"):
        # Only a part is denied, so both sentences could be false.
        fact = fact._replace(relation=Relation.EXCLUSIVE)
    above = contexts.in_clause(verb, verb.finite.i + 0.1)
    if verb.dep == "acl":  # A caption's noun is its subject.
        above = (contexts.phrase(verb.head).quantifier.scope, *contexts.around(verb.head))
    return next(derived(change, fact, above), None)


def _may_be_participle(sentence: Sentence, verb: Word) -> bool:
    """The parser takes "the data disclosed orally" for a clause, and a noun for a past tense."""
    if verb.tag != "VBD" or verb.lemma == "be":
        return False
    if verb.lower != inflect(verb.lemma, "VBN"):
        return verb.lower == verb.lemma != inflect(verb.lemma, "VBD")
    if verb.child("dobj", "xcomp", "acomp", "attr"):
        return fits(sentence, verb, "after:VBZ|VBP|MD")
    is_unsure = sentence.text[-1] not in ".!" or fits(sentence, verb, "all:VBZ|VBP|MD")
    return is_unsure and fits(sentence, verb, "-subject:PRP -subject.animate")


def affirmation(sentence: Sentence) -> Iterator[Edit]:
    """Takes "not" or "never" from the main verb."""
    verb = sentence.shared(main_verb)
    negator = verb and verb.child("neg")
    if not (verb and negator and fits(sentence, verb, "can_be_affirmed")):
        return
    finite, rest = verb.finite, sentence.words[negator.i + 1 :]
    if abs(negator.i - finite.i) != 1 or any(word.lower in NEGATORS for word in rest):
        return
    if finite.lemma == "do" and finite is not verb:
        if negator.i + 1 != verb.i or verb.child("conj"):
            return
        change = finite.start, verb.end, inflect(verb.lemma, finite.tag)
    else:
        whole = finite.full if finite.lower in ("ca", "wo", "sha") else finite.text
        change = min(finite.start, negator.start), max(finite.end, negator.end), whole
    contexts = sentence.shared(Contexts)
    fact = negation_fact(sentence.text[change[0] : change[1]], change[2], negator.full)
    # Only a part may be denied, so both sentences could be false.
    fact = fact._replace(relation=Relation.EXCLUSIVE)
    for place in [each.place for each in contexts.operators(verb) if negator in each.words][:1]:
        yield from derived(change, fact, contexts.in_clause(verb, place))


class _Denial(NamedTuple):
    """A way to deny a sentence, with the words in its scope and their contexts once it is made."""

    edit: Edit
    scope: list[Word]
    contexts: Contexts

    def word_edits(self, sentence: Sentence, words: list[Word]) -> Iterator[Edit]:
        """Those that make one of these words more general, more specific, or neither."""
        found = [sentence.shared(rule.replacements) for rule in (HYPERNYM, HYPONYM, SYNONYM)]
        for word in words:
            for change, fact in (each for table in found for each in table.get(word, ())):
                yield from derived(change, fact, self.contexts.of_word(word), context=self.edit[:3])
            dropped = sentence.shared(dropped_adjectives).get(word)
            # Under "not", an abstract noun may say too little alone: "did not enjoy a history".
            if dropped and (sentence.shared(is_scene) or is_visible(word.head)):
                above = self.contexts.of_modifiers(word.head)
                yield from derived(dropped, adjective_fact(word), above, context=self.edit[:3])


def _whole_denials(sentence: Sentence) -> list[_Denial]:
    """The ways to deny the whole sentence: by "not", and then by "no"."""
    edit, verb = sentence.shared(denial), sentence.shared(main_verb)
    if edit is None or verb is None or edit.relation != Relation.NEGATED or verb.child("expl"):
        return []
    # Past its first noun, a reader cannot tell what "not on a bench by a lake" denies.
    nouns = (w for w in sentence.words[verb.i :] if w.pos == "n" and w.dep != "compound")
    last = next(nouns, sentence.words[-1])
    predicate = [word for word in sentence.words if edit.end <= word.start <= last.start]
    denials = [_Denial(edit, predicate, Contexts(sentence, denied=verb))]
    article, subject = sentence.words[0], sentence.words[0].head
    is_one = verb.finite.tag in ("VBZ", "VBD") and subject is verb.child("nsubj", "nsubjpass")
    if is_one and article.lower in ("a", "an") and not subject.child("conj"):
        fact = Fact(article.lower, "no", Relation.EXCLUSIVE)
        above = tuple(e for e in sentence.shared(Contexts).around(subject) if not e.passes_amounts)
        scope = [*sentence.words[: subject.i + 1], *predicate]
        if sentence.after(subject) != "of":
            for no in derived((article.start, article.end, "no"), fact, above):
                denials.append(_Denial(no, scope, Contexts(sentence, denied=subject)))
    return denials


class SoundNegate(Negate):
    """NEGATE, where the result is a contradiction; "A dog is" to "No dog is"; and back."""

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        yield from filter(None, [sentence.shared(denial)])
        yield from (denied.edit for denied in sentence.shared(_whole_denials)[1:])
        yield from affirmation(sentence)


class UnderNegation(Rule):
    """Negates both sentences, and changes a word in that scope, where hypernyms stop entailing."""

    name = "under_negation"
    family = "negation"
    example = "A dog is chasing a bird."
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied in sentence.shared(_whole_denials):
            edits, both = list(denied.word_edits(sentence, denied.scope)), denied.edit[:3]
            if not sentence.shared(is_scene) and len(sentence.words) <= _LONGEST_DENIED:
                for noun in denied.scope:
                    for change, fact in sentence.shared(added_adjectives).get(noun, ()):
                        above = denied.contexts.of_modifiers(noun)
                        edits += derived(change, fact, above, context=both)
            yield from (edit for edit in edits if edit.start >= denied.edit.end)


class OutsideNegation(Rule):
    """Changes a word before "not", where labels stay. Else a model turns them round everywhere."""

    name = "outside_negation"
    family = "negation"
    example = "A dog is barking."
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied in sentence.shared(_whole_denials)[:1]:
            words = [word for word in sentence.words if word.end < denied.edit.start]
            edits = denied.word_edits(sentence, words)
            yield from (edit for edit in edits if edit.end < denied.edit.start)


class NegateRelated(Rule):
    """Changes a word and then negates the sentence: what is red is not blue."""

    name = "negate_related"
    family = "negation"
    example = "The towel is wet."
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied in sentence.shared(_whole_denials)[:1]:
            for word, rule in product(denied.scope, (COHYPONYM, ANTONYM, HYPERNYM, HYPONYM)):
                if not (rule is ANTONYM and word.lemma in _EITHER_OR):
                    for change, fact in sentence.shared(rule.replacements).get(word, [])[:2]:
                        yield from _then_denied(sentence, word, change, fact, denied)


def _then_denied(
    sentence: Sentence, word: Word, change: Change, fact: Fact, denied: _Denial
) -> Iterator[Edit]:
    if not derive(Fact("", "", Relation.ENTAILED), denied.contexts.of_word(word)):
        return  # "The dog" would stay outside the negation.
    for first in derived(change, fact, sentence.shared(Contexts).of_word(word)):
        if both := chained([Derivation(e.relation, e.steps) for e in (first, denied.edit)]):
            # Whoever owns a coat may or may not own a parka.
            relation = Relation.INDEPENDENT if both.relation is Relation.COVER else both.relation
            # Readers take "not unstable" to mean "stable", so that pair is not surely neutral.
            reversible = not (word.pos == "a" and fact.relation is Relation.EXCLUSIVE)
            change = merged(sentence.text, denied.edit[:3], change)
            yield Edit(*change, relation, steps=both.steps, reversible=reversible)

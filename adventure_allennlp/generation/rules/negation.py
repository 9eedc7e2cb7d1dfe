"""Sound rules that negate. Between them, "not" comes on either side or both, under any label."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import free_words, is_scene, is_visible
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.dropping import (
    adjective_fact,
    dropped_adjectives,
    dropped_phrases,
)
from adventure_allennlp.generation.rules.modifiers import added_adjectives
from adventure_allennlp.generation.rules.narrowing import Narrowing, narrowings
from adventure_allennlp.generation.rules.negate import NEGATORS, main_verb, negated
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.words import Antonym, Cohyponym, Hypernym, Hyponym, Synonym
from adventure_allennlp.knowledge import prose, senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import heads_clause
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Derivation, Fact, chained, derive
from adventure_allennlp.logic.facts import modifier_fact, negation_fact

_VAGUE = word_class("negation.vague")
_DEGREES = word_class("adverbs.degrees")
_NEED_NEGATION = prose.words("need_negation")
_OF_EVENTS = prose.words("of_events")
_STRESSING = prose.words("stressing")
_EITHER_OR = word_class("adjectives.either_or")
_LONGEST_DENIED = 25


def denial(sentence: Sentence) -> Edit | None:
    """The negation of the main verb, where it contradicts the sentence."""
    return _denial(sentence, None)


def _denial(sentence: Sentence, dropped: Word | None) -> Edit | None:
    verb = sentence.shared(main_verb)
    if verb is None or _is_misread(verb) or not _takes_negation(sentence, verb, dropped):
        return None
    edit, contexts = negated(sentence, verb), sentence.shared(Contexts)
    if edit is None:
        return None
    for each in contexts.operators(verb):
        # "Not" reads two ways beside a quantifier, as in "All dogs do not bark".
        is_quantifier = each.words and each.words[0].dep not in ("aux", "auxpass")
        if (
            is_quantifier
            and not each.operator.is_transparent
            and not _is_kind(contexts, each.words[0])
        ):
            return None
    fact = negation_fact(sentence.text[edit.start : edit.end], edit.text)
    if verb.child("conj", "advcl", "ccomp", "dep") or verb.head.child("conj"):
        # Only a part is denied, so both sentences could be false.
        fact = fact._replace(relation=Relation.EXCLUSIVE)
    above = contexts.in_clause(verb, verb.finite.i + 0.1)
    if verb.dep == "acl":  # A caption's noun is its subject.
        above = (contexts.phrase(verb.head).quantifier.scope, *contexts.around(verb.head))
    return next(derived(edit[:3], fact, above), None)


def _unstressed_denial(sentence: Sentence) -> Iterator[Edit]:
    """Drops an "also" or "still", which would read badly beside "not", and denies the rest."""
    verb = sentence.shared(main_verb)
    for word in verb.children if verb else ():
        if word.lower not in _STRESSING or word.children or abs(word.i - word.head.finite.i) != 1:
            continue
        denied = _denial(sentence, word) if word.lower in _VAGUE else None
        if denied is None or not word.i or not sentence.text[word.end :].startswith(" "):
            continue
        fact = modifier_fact(word.lower, word.head.lower, added=False)
        first = derive(fact, sentence.shared(Contexts).of_dropping(word))
        if both := first and chained([first, Derivation(denied.relation, denied.steps)]):
            change = merged(sentence.text, (word.start, word.end + 1, ""), denied[:3])
            yield Edit(*change, both.relation, steps=both.steps)


def _clause_words(verb: Word) -> list[Word]:
    """The words of a verb's own clause, and of its infinitives, without those of other clauses."""
    words = [verb]
    for word in words:
        words += [c for c in word.children if c.dep == "xcomp" or not heads_clause(c)]
    return words


def _takes_negation(sentence: Sentence, verb: Word, dropped: Word | None) -> bool:
    """Whether "not" on this verb would read well, and in one way."""
    own = _clause_words(verb) if verb.dep == "ROOT" else sentence.words
    own = [word for word in own if word is not dropped]
    # Far down in the predicate, "some" or "other" has no bearing on the verb.
    near = [w for w in own if w.i < verb.i or verb in (w.head, w.head.head) or verb.dep != "ROOT"]
    if any(word.lower in NEGATORS for word in own) or any(w.lower in _VAGUE for w in near):
        return False
    if sentence.after(verb) == "yet":
        return False  # "has yet to"
    if any(word.dep == "advmod" and word.lower in _DEGREES for word in own):
        return False
    if sentence.shared(is_scene):
        return NEGATORS.isdisjoint(sentence.vocabulary) and _VAGUE.isdisjoint(sentence.vocabulary)
    if _may_be_participle(sentence, verb) or any(w.lower == "only" for w in own if w.i < verb.i):
        return False
    if verb.tag == "VBP" and any(
        c.tag == "VBP" and not c.child(*SUBJECTS) for c in verb.children if c.dep == "conj"
    ):
        return False  # "We do not cook and eat" reads two ways.
    if any(word.dep == "advmod" and word.i == verb.i - 1 and word.head is verb for word in own):
        return verb.finite is not verb  # "usually does not go"
    # "Does not agree and accepts" denies half of one act.
    return not any(c.dep == "conj" and c.i <= verb.i + 3 for c in verb.children)


def _may_be_participle(sentence: Sentence, verb: Word) -> bool:
    """The parser takes "the data disclosed orally" for a clause."""
    if verb.tag != "VBD" or verb.lower != inflect(verb.lemma, "VBN"):
        return False
    if verb.child("dobj", "xcomp", "acomp", "attr"):
        return any(w.tag in ("VBZ", "MD") for w in sentence.words[verb.i + 1 : verb.i + 2])
    subject = verb.child(*SUBJECTS)
    acts = subject is not None and (subject.tag == "PRP" or senses.is_animate(subject.lemma))
    return not acts and (
        sentence.text[-1:] not in ".!" or any(w.tag in ("VBZ", "VBP", "MD") for w in sentence.words)
    )


def affirmation(sentence: Sentence) -> Iterator[Edit]:
    """Takes "not" or "never" from the main verb."""
    verb = sentence.shared(main_verb)
    negator = verb and verb.child("neg")
    if not (verb and negator and verb.dep == "ROOT") or negator.full not in ("not", "never"):
        return
    finite = verb.finite
    after = [word for word in sentence.words if word.i > negator.i]
    if any(word.lemma in _NEED_NEGATION or word.lower in NEGATORS for word in after):
        return
    if finite.tag != "MD" and any(word.lower == "any" for word in after):
        return
    if finite.full in ("may", "might", "need") or not negator.i or negator.i > verb.i + 1:
        return
    if finite.lemma == "do" and finite is not verb:
        if (finite.i + 1, negator.i + 1) != (negator.i, verb.i) or verb.child("conj"):
            return
        change = finite.start, verb.end, inflect(verb.lemma, finite.tag)
    elif finite.i + 1 == negator.i:
        whole = finite.full if finite.lower in ("ca", "wo", "sha") else finite.text
        change = finite.start, negator.end, whole
    else:
        change = (
            negator.start,
            sentence.words[negator.i + 1].end,
            sentence.words[negator.i + 1].text,
        )
    contexts = sentence.shared(Contexts)
    place = next((e.place for e in contexts.operators(verb) if negator in e.words), None)
    if place is None or finite.lower == "ai" or (change[0] < finite.start and finite is not verb):
        return
    above = contexts.in_clause(verb, place)
    fact = negation_fact(sentence.text[change[0] : change[1]], change[2], negator.full)
    # Only a part may be denied, so both sentences could be false.
    yield from derived(change, fact._replace(relation=Relation.EXCLUSIVE), above)


def _is_kind(contexts: Contexts, word: Word) -> bool:
    return word.pos == "n" and contexts.phrase(word).kind in ("bare", "generic")


def _is_misread(verb: Word) -> bool:
    """Whether the parser took a noun for the verb, as it may "water" in "A boy splashes water"."""
    subject = verb.child("nsubj")
    if subject is None or subject.pos != "n" or verb.child("aux", "auxpass") or verb.lemma == "be":
        return False
    if subject.tag == "NNS":
        article = subject.child("det")
        counted = any(c.dep == "nummod" or c.lower == "couple" for c in subject.children)
        return article is not None and article.lower in ("a", "an") and not counted
    if verb.tag == "VBD":
        return verb.lower == verb.lemma != inflect(verb.lemma, "VBD")
    several = subject.child("conj", "prep", "nummod") or senses.is_a(subject.lemma, "group.n.01")
    return verb.tag == "VBP" and not several


class _Denial(NamedTuple):
    """A way to deny a sentence, with the words in its scope and their contexts once it is made."""

    edit: Edit
    scope: list[Word]
    contexts: Contexts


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
    subject, article = verb.child("nsubj", "nsubjpass"), sentence.words[0]
    finite = verb.finite.tag in ("VBZ", "VBD")
    if not (finite and subject and article.head is subject and article.lower in ("a", "an")):
        return denials
    if not subject.child("conj") and sentence.after(subject) != "of":
        fact = Fact(article.lower, "no", Relation.EXCLUSIVE)
        above = sentence.shared(Contexts).around(subject)
        above = tuple(each for each in above if not each.passes_amounts)
        for no in derived((article.start, article.end, "no"), fact, above):
            scope = [*sentence.words[: subject.i + 1], *predicate]
            denials.append(_Denial(no, scope, Contexts(sentence, denied=subject)))
    return denials


class SoundNegate(Rule):
    """NEGATE, where the result is a contradiction; "A dog is" to "No dog is"; and back."""

    name = "negate"
    family = "negation"
    example = "The goat ate hay."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if edit := sentence.shared(denial):
            yield edit
        for denied in sentence.shared(_whole_denials)[1:]:
            yield denied.edit
        yield from affirmation(sentence)
        yield from _unstressed_denial(sentence)


class _BothNegated(Rule):
    """Negates both sentences, and makes a word more general, more specific, or neither."""

    composes = False

    def __init__(self) -> None:
        self._rules = (Hypernym(), Hyponym(), Synonym())

    def _word_edits(self, sentence: Sentence, word: Word, denied: _Denial) -> Iterator[Edit]:
        both = denied.edit[:3]
        found = [each for rule in self._rules for each in rule.replacements(sentence).get(word, ())]
        above = denied.contexts.of_word(word) if found else ()
        for change, fact in found:
            yield from derived(change, fact, above, context=both)
        dropped = sentence.shared(dropped_adjectives).get(word)
        # Under "not", an abstract noun may say too little alone: "did not enjoy a history".
        if dropped and (sentence.shared(is_scene) or is_visible(word.head)):
            above = denied.contexts.of_modifiers(word.head)
            yield from derived(dropped, adjective_fact(word), above, context=both)


class UnderNegation(_BothNegated):
    """The word is in the negation's scope, where hypernyms stop entailing."""

    name = "under_negation"
    family = "negation"
    example = "A dog is chasing a bird."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied in sentence.shared(_whole_denials):
            for word in denied.scope:
                for edit in self._word_edits(sentence, word, denied):
                    if edit.start >= denied.edit.end:
                        yield edit
            if not sentence.shared(is_scene) and len(sentence.words) <= _LONGEST_DENIED:
                edits = _modified(sentence, denied)
                yield from (edit for edit in edits if edit.start >= denied.edit.end)


def _modified(sentence: Sentence, denied: _Denial) -> Iterator[Edit]:
    """Adds a modifier to a denied predicate, or drops one."""
    both = denied.edit[:3]
    added = sentence.shared(added_adjectives)
    additions = [Narrowing(noun, *each) for noun in denied.scope for each in added.get(noun, ())]
    for narrowing in (*additions, *sentence.shared(narrowings)):
        if narrowing.head in denied.scope or narrowing.head.dep == "ROOT":
            yield from narrowing.edits(denied.contexts, both)
    for edit in dropped_phrases(sentence, denied.contexts):
        # An aside stays outside the denial, and reads badly after it.
        if edit.relation is not Relation.ENTAILING or "," in sentence.text[both[1] :]:
            continue
        # To a reader, who did not go on Monday, or in Rome, did not go.
        gone = sentence.text[edit.start : edit.end].split()
        if len(gone) == 1 or gone[0] in _OF_EVENTS:
            yield edit._replace(context=both)


class OutsideNegation(_BothNegated):
    """The word comes before "not", so labels stay. Else a model turns them round everywhere."""

    name = "outside_negation"
    family = "negation"
    example = "A dog is barking."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied in sentence.shared(_whole_denials)[:1]:
            for word in (word for word in sentence.words if word.end < denied.edit.start):
                for edit in self._word_edits(sentence, word, denied):
                    if edit.end < denied.edit.start:
                        yield edit


class NegateRelated(Rule):
    """Changes a word and then negates the sentence: what is red is not blue."""

    name = "negate_related"
    family = "negation"
    example = "The towel is wet."
    composes = False

    def __init__(self) -> None:
        self._rules = (Cohyponym(), Antonym(), Hypernym(), Hyponym())

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        free = sentence.shared(free_words)
        for denied in sentence.shared(_whole_denials)[:1]:
            for word in filter(free.__contains__, denied.scope):
                # "The dog" would stay outside the negation.
                if not derive(Fact("", "", Relation.ENTAILED), denied.contexts.of_word(word)):
                    continue
                for rule in self._rules:
                    if not (isinstance(rule, Antonym) and word.lemma in _EITHER_OR):
                        for change, fact in rule.replacements(sentence).get(word, [])[:2]:
                            yield from _then_denied(sentence, word, change, fact, denied.edit)


def _then_denied(
    sentence: Sentence, word: Word, change: Change, fact: Fact, denied: Edit
) -> Iterator[Edit]:
    for first in derived(change, fact, sentence.shared(Contexts).of_word(word)):
        both = chained([Derivation(edit.relation, edit.steps) for edit in (first, denied)])
        if both:
            # Whoever owns a coat may or may not own a parka.
            relation = Relation.INDEPENDENT if both.relation is Relation.COVER else both.relation
            edit = Edit(*merged(sentence.text, denied[:3], change), relation, steps=both.steps)
            # Readers take "not unstable" to mean "stable", so that pair is not surely neutral.
            yield edit._replace(
                reversible=not (word.pos == "a" and fact.relation is Relation.EXCLUSIVE)
            )

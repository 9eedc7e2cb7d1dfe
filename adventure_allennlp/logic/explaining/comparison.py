"""All the differences between two views."""

from typing import NamedTuple

from adventure_allennlp.knowledge.operators import ADVERBS, QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import AUXILIARIES, Word
from adventure_allennlp.logic.amounts import amount_fact, between
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.lists import around_list, between_conjunctions
from adventure_allennlp.logic.constructions.roles import is_passive, keeps_scope, voice_fact
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.explaining.alignment import align
from adventure_allennlp.logic.explaining.determiners import determiner, determiner_differences
from adventure_allennlp.logic.explaining.gaps import dropped_phrases
from adventure_allennlp.logic.explaining.predicates import check_tense, predicate_difference
from adventure_allennlp.logic.explaining.proof import Difference, Unexplained
from adventure_allennlp.logic.explaining.units import Unit, units_of
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary
from adventure_allennlp.logic.facts import word_fact
from adventure_allennlp.logic.noun_phrases import is_nominal
from adventure_allennlp.logic.scope import conjunction, operator_names, verb_operators


class Comparison(NamedTuple):
    differences: list[Difference]
    dropped: list[Word]
    added: list[Word]


def compare(old: View, new: View, vocabulary: Vocabulary, *, reordered: bool) -> Comparison:
    """Raises `Unexplained` unless every difference is an edit that the logic knows."""
    olds, news = (units_of(view, vocabulary, reordered=reordered) for view in (old, new))
    ends = _shared_ends(old.words, new.words)
    shared, kept = {} if reordered else ends, {*ends, *ends.values()}
    pairs, olds, news = _aligned(olds, news, shared, vocabulary)
    forward = {word: second.word for first, second in pairs for word in first.words}
    backward = {word: first.word for first, second in pairs for word in second.words}
    if not pairs:
        raise Unexplained
    found = Comparison([], [], [])
    for words, difference in dropped_phrases(old, olds, new, forward):
        found.dropped.extend(words)
        found.differences.append(difference)
    for words, (fact, early, late, is_operator) in dropped_phrases(new, news, old, backward):
        found.added.extend(words)
        found.differences.append(Difference(fact.reversed(), late, early, is_operator))
    # Where both have the same words, any difference is one between the parses.
    same = {*shared, *shared.values()}
    changed = [
        (first, second)
        for first, second in pairs
        if not same.issuperset([*_with_features(old, first), *_with_features(new, second)])
    ]
    seen = {*same, *found.dropped, *found.added}
    seen.update(
        *(_with_features(v, u) for pair in changed for v, u in zip((old, new), pair, strict=True))
    )
    if any(word not in seen and _is_operator(word) for word in (*old.words, *new.words)):
        raise Unexplained  # Its head was lost, so nothing would compare it.
    if reordered and not old.swapped:
        _check_heads(pairs, forward)
    merged: set[Word] = set()
    for first, second in changed:
        if is_verb(first.word) and is_verb(second.word):
            _check_roles(old, first.word, new, second.word, forward, reordered)
            found.differences.extend(_of_verbs(old, first.word, new, second.word, forward, merged))
        elif _verb_marks(first.word) != _verb_marks(second.word):
            raise Unexplained
    for first, second in changed:
        found.differences.extend(_of_words(old, first, new, second, vocabulary, reordered))
        found.differences.extend(_of_lists(old, first.word, new, second.word, forward))
        if first.word in merged:
            continue
        if not first.quantity and is_nominal(first.word) and is_nominal(second.word):
            sides = determiner(old, first.word), determiner(new, second.word)
            differences, marks = (
                determiner_differences(*sides),
                [w for s in sides for w in s.phrase.words],
            )
            if (
                differences
                and first.word.tag == second.word.tag
                and marks
                and kept.issuperset(marks)
            ):
                raise Unexplained  # One parse gave the same word to another noun.
            found.differences.extend(differences)
        elif _marks(old, first) != _marks(new, second):
            raise Unexplained
    return _without_idle_existence(found, old, new, changed)


def _shared_ends(old: list[Word], new: list[Word]) -> dict[Word, Word]:
    """The words with which both begin, and those with which both end."""
    shared: dict[Word, Word] = {}
    for olds, news in ((old, new), (old[::-1], new[::-1])):
        for first, second in zip(olds, news, strict=False):
            if first.lower != second.lower or len(shared) == min(len(old), len(new)):
                break
            shared[first] = second
    return shared


def _aligned(
    olds: list[Unit], news: list[Unit], shared: dict[Word, Word], vocabulary: Vocabulary
) -> tuple[list[tuple[Unit, Unit]], list[Unit], list[Unit]]:
    """The pairs of units, and each side's units that had to be searched for theirs."""
    back = {second: first for first, second in shared.items()}
    rest = [
        [u for u in units if not all(w in ends for w in u.words)]
        for units, ends in ((olds, shared), (news, back))
    ]
    # A unit that reaches into the shared words takes their twins with it.
    taken = {w for u in rest[0] for w in u.words} | {
        back[w] for u in rest[1] for w in u.words if w in back
    }
    rest[0] = [u for u in olds if not taken.isdisjoint(u.words)]
    rest[1] = [u for u in news if u in rest[1] or any(back.get(w) in taken for w in u.words)]
    in_new = {word for unit in news for word in unit.words}
    twins = [
        (Unit(word.lower, word, [word]), Unit(word.lower, shared[word], [shared[word]]))
        for unit in olds
        for word in unit.words
        if unit not in rest[0] and shared[word] in in_new
    ]
    return [*twins, *align(rest[0], rest[1], vocabulary)], rest[0], rest[1]


def _with_features(view: View, unit: Unit) -> list[Word]:
    word = unit.word
    features = [child for child in word.children if child.dep in (*AUXILIARIES, "cc", "preconj")]
    if is_verb(word):
        features += [w for each in verb_operators(view.sentence, word) for w in each.words]
    elif is_nominal(word):
        features += view.contexts.phrase(word).words
    return [*unit.words, *features]


def _is_operator(word: Word) -> bool:
    quantifies = word.lower in QUANTIFIERS and word.lower not in ("a", "an")
    return quantifies or word.tag == "MD" or word.full in ADVERBS


def _verb_marks(word: Word) -> list[str]:
    """What only one of the two parses takes for a verb's negation or modal."""
    return [child.full for child in word.children if child.dep == "neg" or child.tag == "MD"]


def _marks(view: View, unit: Unit) -> list[str]:
    """The determiner of a word that only one of the two parses takes for a noun."""
    words = view.contexts.phrase(unit.word).words if is_nominal(unit.word) else ()
    return [
        word.lower for word in words if word not in unit.words and word.lower not in ("a", "an")
    ]


def _check_heads(pairs: list[tuple[Unit, Unit]], forward: dict[Word, Word]) -> None:
    """Out of its order, only the parse says what a modifier belongs to."""
    for first, second in pairs:
        head, other = first.word.head, second.word.head
        deps = {first.word.dep, second.word.dep}
        modifies = len(deps) == 1 and deps < {"amod", "acl", "advmod", "relcl"}
        if deps == {"acl", "conj"} or (modifies and forward.get(head, other) is not other):
            raise Unexplained


def _check_roles(
    old: View, verb: Word, new: View, other: Word, forward: dict[Word, Word], reordered: bool
) -> None:
    other_voice = is_passive(verb) != is_passive(other)
    if not reordered:
        if other_voice and bool(verb.child("auxpass", "agent")) != bool(
            other.child("auxpass", "agent")
        ):
            raise Unexplained
    elif not old.swapped:
        nouns = []
        for role in ("subject", "object"):
            ours, theirs = old.argument(verb, role), new.argument(other, role)
            if ours in forward and not (ours.child("conj") or (theirs and theirs.child("conj"))):
                if forward[ours] is not theirs and verb is old.top:
                    raise Unexplained
                nouns.append(ours)
        same_scope = keeps_scope(old.contexts, verb, nouns)
        if other_voice and not (
            same_scope and keeps_scope(new.contexts, other, [forward[n] for n in nouns])
        ):
            raise Unexplained


def _of_lists(
    old: View, word: Word, new: View, other: Word, forward: dict[Word, Word]
) -> list[Difference]:
    """The change of "and" for "or", where both lists keep a second member."""
    ours, theirs = word.child("conj"), other.child("conj")
    if not (ours and theirs) or word.dep == "conj":
        return []
    first, second = conjunction(word), conjunction(other)
    if first is second or (first.implies and first.implies == second.implies):
        return []
    relation = between_conjunctions(old.contexts, word, first.word, second.word)
    if not (relation and first.implies and second.implies and forward.get(ours) is theirs):
        raise Unexplained
    above = around_list(old.contexts, ours), around_list(new.contexts, theirs)
    return [Difference(Fact(first.word, second.word, relation), *above, is_operator=True)]


def _of_verbs(
    old: View, verb: Word, new: View, other: Word, forward: dict[Word, Word], merged: set[Word]
) -> list[Difference]:
    check_tense(verb, other)
    found = []
    if is_passive(verb) != is_passive(other) and verb is old.top:
        texts = (old.sentence.phrase(verb.finite, verb), new.sentence.phrase(other.finite, other))
        found.append(Difference(voice_fact(*texts), (), ()))
    names = operator_names(old.sentence, verb), operator_names(new.sentence, other)
    subject = verb.child("nsubj", "nsubjpass")
    if sorted(names) == [[], ["not"]] and subject in forward and not subject.child("conj"):
        ours, theirs = determiner(old, subject), determiner(new, forward[subject])
        shares = [side.phrase.quantifier.shares for side in (ours, theirs)]
        if all(shares) and shares[0] != shares[1]:  # "Every dog did not" is "no dog did".
            merged.add(subject)
            sides = (ours.with_not(), theirs) if names[0] else (ours, theirs.with_not())
            return found + determiner_differences(*sides)
    return [*found, *filter(None, [predicate_difference(old, verb, new, other)])]


def _of_words(
    old: View, first: Unit, new: View, second: Unit, vocabulary: Vocabulary, reordered: bool
) -> list[Difference]:
    texts = [" ".join(word.lower for word in unit.words) for unit in (first, second)]
    if texts[0] == texts[1] and first.word not in old.renamed:
        return []
    if first.key == second.key:
        if (first.word.tag in ("JJR", "RBR")) != (second.word.tag in ("JJR", "RBR")):
            raise Unexplained
        return []
    if first.quantity and second.quantity:
        fact = amount_fact(
            first.quantity, second.quantity, old.text(first.words), new.text(second.words)
        )
        if fact is None:
            raise Unexplained("the two amounts cannot be compared")
        above = old.contexts.of_quantity(first.words), new.contexts.of_quantity(second.words)
        early, late = (between(first.quantity, second.quantity, each) for each in above)
        return [Difference(fact, early, late)]
    pos = first.pos if first.pos == second.pos else "n" if is_nominal(first.word) else "a"
    relation = vocabulary.relation(first.key, second.key, pos)
    if relation is None:
        raise Unexplained(f"no relation is known between '{first.key}' and '{second.key}'")
    fact = word_fact(first.key, second.key, relation, pos)
    if relation is Relation.EXCLUSIVE and pos != "a":  # One may both buy and sell.
        fact = fact._replace(one_scene=True)
    find = Contexts.of_word
    if first.word.tag in ("JJR", "RBR") and relation is Relation.EXCLUSIVE:  # taller, shorter
        find = Contexts.around
    return [Difference(fact, find(old.contexts, first.word), find(new.contexts, second.word))]


def _without_idle_existence(
    found: Comparison, old: View, new: View, pairs: list[tuple[Unit, Unit]]
) -> Comparison:
    """ "Every dog barked" gives "every poodle barked", but not that there are poodles to bark."""
    for first, second in pairs:
        if not (is_nominal(first.word) and is_nominal(second.word)):
            continue
        every = old.contexts.phrase(first.word).quantifier
        some = new.contexts.phrase(second.word).quantifier
        if every.noun.implies == "oo" and every.scope.is_upward and some.noun.implies != "oo":
            for i, each in enumerate(found.differences):
                if every.noun in (each.early or ()) and each.fact.relation is Relation.ENTAILING:
                    found.differences[i] = each._replace(early=None)
    return found

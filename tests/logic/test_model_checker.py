"""The logic against worlds in which each sentence is simply evaluated."""

import random
from itertools import product

import spacy
from spacy.tokens import Doc

from adventure_allennlp.knowledge.operators import QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.algebra import join_all
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import project
from adventure_allennlp.logic.quantifiers import quantifier_relation, with_not

THINGS = frozenset(range(5))
VOCAB = spacy.blank("en").vocab
MEANINGS = {
    "a": lambda noun, scope: bool(noun & scope),
    "some": lambda noun, scope: bool(noun & scope),
    "every": lambda noun, scope: noun <= scope,
    "no": lambda noun, scope: not noun & scope,
    "most": lambda noun, scope: 2 * len(noun & scope) > len(noun),
    "few": lambda noun, scope: len(noun & scope) <= 1,
    "several": lambda noun, scope: len(noun & scope) >= 2,
    "not every": lambda noun, scope: not noun <= scope,
    "some but not all": lambda noun, scope: bool(noun & scope) and not noun <= scope,
    "at most 2": lambda noun, scope: len(noun & scope) <= 2,
    "at least 2": lambda noun, scope: len(noun & scope) >= 2,
    "exactly 2": lambda noun, scope: len(noun & scope) == 2,
}
# The truth values of (old, new) that each relation rules out.
IMPOSSIBLE = {
    Relation.EQUIVALENT: {(True, False), (False, True)},
    Relation.ENTAILED: {(True, False)},
    Relation.ENTAILING: {(False, True)},
    Relation.NEGATED: {(True, True), (False, False)},
    Relation.EXCLUSIVE: {(True, True)},
    Relation.COVER: {(False, False)},
    Relation.INDEPENDENT: set(),
}
INFORMATIVE = [relation for relation in Relation if IMPOSSIBLE[relation]]


def subset(rng, things):
    density = rng.random()
    return frozenset(thing for thing in things if rng.random() < density)


def related(rng, old, relation, things):
    """A random set that has this relation to `old`."""

    def allowed(thing):
        return [new for new in (True, False) if (thing in old, new) not in IMPOSSIBLE[relation]]

    return frozenset(thing for thing in things if rng.choice(allowed(thing)))


def test_no_join_has_a_counter_example():
    rng = random.Random(0)
    things = range(4)
    for first, second in product(INFORMATIVE, repeat=2):
        possible = join_all([first, second])
        always_out = set.intersection(*(IMPOSSIBLE[relation] for relation in possible))
        seen = set()
        for _ in range(200):
            x = subset(rng, things)
            z = related(rng, related(rng, x, first, things), second, things)
            seen |= {(thing in x, thing in z) for thing in things}
        # Sound, and as strong as it can be.
        assert seen == set(product((True, False), repeat=2)) - always_out, (first, second)


def build(rng):
    """ "Q dogs [who chased Q cats] did [not] see Q birds", by hand, and how to evaluate it."""
    outer, inner, last = (rng.choice(list(MEANINGS)) for _ in range(3))
    relative, negated = rng.random() < 0.7, rng.random() < 0.5
    rows = []

    def phrase(quantifier, noun, dep, head):
        parts = quantifier.split()
        rows.extend((part, "DT", "quantmod" if parts[1:] else "det", noun) for part in parts)
        rows.append((noun, "NNS", dep, head))

    phrase(outer, "dogs", "nsubj", "see")
    if relative:
        rows += [("who", "WP", "nsubj", "chased"), ("chased", "VBD", "relcl", "dogs")]
        phrase(inner, "cats", "dobj", "chased")
    rows += [("did", "VBD", "aux", "see"), *[("not", "RB", "neg", "see")] * negated]
    rows.append(("see", "VB", "ROOT", "see"))
    phrase(last, "birds", "dobj", "see")
    words, tags, deps, heads = map(list, zip(*rows, strict=True))
    doc = Doc(VOCAB, words=words, tags=tags, deps=deps, heads=list(map(words.index, heads)))

    def holds(world):
        def who(verb, quantifier, noun):
            reached = {x: {y for y in THINGS if (x, y) in world[verb]} for x in THINGS}
            return {x for x in THINGS if MEANINGS[quantifier](world[noun], reached[x])}

        dogs = world["dogs"] & who("chased", inner, "cats") if relative else world["dogs"]
        seers = who("see", last, "birds")
        # "Every" and "most" take their noun to name something.
        in_use = [dogs, world["birds"], world["cats"]]
        return MEANINGS[outer](dogs, THINGS - seers if negated else seers) if all(in_use) else None

    return Sentence(doc.text, doc), holds


def test_no_projected_relation_has_a_counter_example():
    rng = random.Random(0)
    links = list(product(THINGS, repeat=2))
    derived = set()
    for _ in range(1_000):
        sentence, holds = build(rng)
        word = rng.choice([w for w in sentence.words if w.pos in ("n", "v") and w.dep != "aux"])
        relation = rng.choice(INFORMATIVE)
        found = project(relation, Contexts(sentence).of_word(word), one_scene=False)
        derived.add(found)
        for _ in range(40 if found else 0):
            old = {name: subset(rng, THINGS) for name in ("dogs", "cats", "birds")}
            old |= {name: subset(rng, links) for name in ("see", "chased")}
            domain = links if word.pos == "v" else THINGS
            new = old | {word.lower: related(rng, old[word.lower], relation, domain)}
            assert (holds(old), holds(new)) not in IMPOSSIBLE[found], (
                sentence.text,
                word,
                relation,
            )
    assert derived >= set(Relation) - {Relation.NEGATED}


def test_no_relation_between_quantifiers_has_a_counter_example():
    names = [name for name in MEANINGS if name in QUANTIFIERS and name != "few"]
    found = set()
    for old, new, negated in product(names, names, (False, True)):
        second = with_not(QUANTIFIERS[new]) if negated else QUANTIFIERS[new]
        found.add(relation := quantifier_relation(QUANTIFIERS[old], second))
        for size in range(1, 7) if relation else ():
            noun = set(range(size))
            for scope in (set(range(count)) for count in range(size + 1)):
                values = (
                    MEANINGS[old](noun, scope),
                    MEANINGS[new](noun, noun - scope if negated else scope),
                )
                assert values not in IMPOSSIBLE[relation], (old, new, negated)
    assert found >= set(Relation)

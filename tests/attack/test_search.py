from collections import Counter
from itertools import chain
from threading import Event

import pytest

from adventure_allennlp import api
from adventure_allennlp.attack.search import Search
from adventure_allennlp.attack.settings import Settings
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.analysis import Analyser
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.composition import Side, composition_for
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.pairing import every_edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs import Label, Pair, read_pairs

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
THREE = frozenset([E, N, C])
SENTENCE = "A boy is throwing a ball in a park."
DEMO = list(read_pairs("fixtures/demo/dev.jsonl"))


def searched(function, items, rules=None, **options):
    search = Search(
        load_classifier(function), items, rules or Augmenter().rules, Settings(**options)
    )
    search.run()
    return search


def failures(search):
    return [failure for target in search.targets for failure in target.failures.values()]


@pytest.fixture
def rules(swap):
    return [
        swap("child", "boy", "child", Relation.ENTAILED),
        swap("toy", "ball", "toy", Relation.ENTAILED),
        swap("place", "park", "place", Relation.ENTAILED),
    ]


def fooled_by(*words):
    """Right about these rules, unless the hypothesis has all of `words`."""

    def decide(premise, hypothesis):
        if all(word in hypothesis and word not in premise for word in words):
            return C
        lost = any(word in hypothesis and word not in premise for word in ("boy", "ball", "park"))
        return N if lost else E

    return decide


@pytest.mark.parametrize("budget", [1, 2, 12])
def test_the_budget_holds_and_no_pair_is_asked_twice(model, budget):
    function = model(lambda premise, hypothesis: E)
    search = searched(function, DEMO + DEMO[:3], budget=budget)
    asked = list(chain(*function.asked))
    assert len(asked) == len(set(asked)) == search.examiner.queries
    assert min(target.queries_left for target in search.targets) == 0
    assert len(asked) <= sum(budget - target.queries_left for target in search.targets)
    assert len(function.asked) < len(asked) / 5
    wrong = [target for target in search.targets if target.already_wrong]
    assert [target.source.label != E for target in search.targets].count(True) == len(wrong)
    assert not any(target.tried for target in wrong)


def test_failures_are_wrong_distinct_and_one_a_rule(model):
    search = searched(model(lambda premise, hypothesis: E), DEMO)
    pairs = [failure.pair for failure in failures(search)]
    assert len(pairs) > 30
    assert {pair.label for pair in pairs} == {N, C}
    assert {pair.extras["predicted"] for pair in pairs} == {E}
    assert len(set(pairs)) == len(pairs)
    assert max(Counter((pair.line, pair.rule) for pair in pairs).values()) == 1
    assert all(pair.steps for pair in pairs)


@pytest.mark.parametrize("words", [("toy",), ("child", "toy"), ("child", "toy", "place")])
@pytest.mark.parametrize("seed", range(2))
def test_a_failure_has_the_fewest_edits_that_fail(model, rules, words, seed):
    search = searched(model(fooled_by(*words)), [SENTENCE], rules, budget=200, seed=seed)
    found = failures(search)
    assert found
    for failure in found:
        made_by = [move.rule for move in failure.moves]
        assert sorted(made_by) == sorted(words)
        assert (failure.pair.premise, failure.pair.label) == (SENTENCE, E)
        assert [step.new for step in failure.pair.steps] == made_by


def chains(rules, item):
    """Every pair of two edits, with its label."""
    analyser, composition = Analyser(rules, "sound", 0), composition_for("sound", THREE)
    return {
        longer.texts: longer.pair.label
        for single in Augmenter(rules).candidates([item], THREE)
        for side, text in zip(Side, single.texts, strict=True)
        for longer in every_edit([(single, side)], rules, analyser([text])[text], composition)
    }


def test_a_later_edit_is_projected_in_the_sentence_as_it_then_stands(swap):
    class No(Rule):
        name = "no"

        def edits(self, sentence):
            return [Edit(0, 3, "no", Relation.EXCLUSIVE)] if sentence.text[:3] == "The" else []

    rules = [No(), swap("toy", "ball", "toy", Relation.ENTAILED)]
    found = chains(rules, "The boy threw a ball.")
    assert found["The boy threw a ball.", "No boy threw a toy."] == C
    # A toy need not be a ball, though the same edit weakened the sentence before "no" came in.
    assert found.get(("The boy threw a toy.", "No boy threw a ball.")) is None


def test_edits_that_pull_both_ways_or_pile_up_give_no_pair(swap):
    rules = [
        swap("child", "boy", "child", Relation.ENTAILED),
        swap("person", "child", "person", Relation.ENTAILED),
        swap("football", "ball", "football", Relation.ENTAILING),
    ]
    found = chains(rules, "A boy threw a ball.")
    assert found["A boy threw a football.", "A child threw a ball."] == E
    assert ("A boy threw a ball.", "A child threw a football.") not in found
    assert not any("person" in text for texts in found for text in texts)


@pytest.mark.parametrize(("right", "used"), [(0.9, True), (0.4, False)])
def test_a_gold_label_is_used_only_if_the_model_firmly_agrees(swap, right, used):
    original = Pair("The towel is soaked.", "The towel is wet.", E)

    def score(pairs):
        rest = (1 - right) / 2
        return [
            {E: right, N: rest, C: rest}
            if hypothesis == original.hypothesis
            else {E: 0, N: 0, C: 1}
            for _, hypothesis in pairs
        ]

    examiner = searched(score, [original], [swap("dry", "wet", "dry", Relation.EXCLUSIVE)]).examiner
    assert examiner.has_asked((original.premise, "The towel is dry.")) == used


def test_a_two_class_model_is_not_blamed_for_a_class_that_it_lacks():
    search = searched(lambda pairs: [{E: 0.1, "not_entailment": 0.9}] * len(pairs), DEMO)
    assert {failure.pair.label for failure in failures(search)} == {E}


def test_a_model_that_hangs_times_out_and_the_findings_stay(model):
    function, release = model(lambda premise, hypothesis: E), Event()

    def hanging(pairs):
        if len(function.asked) == 3:
            release.wait()
        return function(pairs)

    search = Search(load_classifier(hanging), DEMO, Augmenter().rules, Settings(timeout=1))
    with pytest.raises(InputError, match="timed out"):
        search.run()
    release.set()
    assert failures(search)


def test_a_denial_is_not_chained_with_an_added_detail():
    found = chains(Augmenter(["negate", "drop_modifier"]).rules, "The boy sang in the park.")
    assert ("The boy did not sing.", "The boy sang in the park.") not in found
    assert C not in found.values()


@pytest.mark.parametrize(("said", "fails"), [(E, True), (C, False)])
def test_swapped_parties_fail_only_if_they_are_taken_for_the_same(model, said, fails):
    rules = Augmenter(["swap_parties"]).rules
    search = searched(model(lambda *_: said), ["The Buyer pays the Seller."], rules)
    assert search.examiner.queries
    assert [failure.pair.label for failure in failures(search)] == [N] * fails


def test_the_headline_rate_leaves_out_templates():
    def always_entails(pairs):
        return [{"entailment": 0.9, "neutral": 0.05, "contradiction": 0.05}] * len(pairs)

    found = api.attack(always_entails, ["The bridge is closed."], rules="hedge,wrap")
    assert (found.summary["success_rate"], found.summary["broken_with_templates"]) == (0, 1)
    assert "Counting the templates too (hedge, wrap): 1" in str(found)

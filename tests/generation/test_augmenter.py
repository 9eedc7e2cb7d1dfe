import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from adventure_allennlp import Augmenter, Label, Pair, read_pairs
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.balancing import quotas
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule, build_rules
from adventure_allennlp.knowledge.relation import Relation

E, N, C = LABELS = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
ROOT = Path(__file__).parents[2]
PAIRS = list(read_pairs(ROOT / "fixtures/demo/train.jsonl"))[:128]
BOTH_NEGATED = ("under_negation", "outside_negation")
BATCH = [Pair(f"p{i}", f"h{i}", label) for i, label in enumerate([E] * 30 + [N] * 18 + [C] * 12)]


class Suffix(Rule):
    """Offers ten edits for each relation."""

    def __init__(self, name, *relations):
        self.name = name
        self.relations = relations or (Relation.EQUIVALENT, Relation.EXCLUSIVE)

    def edits(self, sentence):
        end = len(sentence.text)
        for relation, n in product(self.relations, range(10)):
            yield Edit(end, end, f" {self.name}{relation}{n}", relation)


@pytest.fixture(scope="module", params=["paper", "sound"])
def augmenter(request):
    augmenter = Augmenter(mode=request.param)
    augmenter.prepare(PAIRS)
    return augmenter


def draw(augmenter, batch=BATCH, seed=0, **options):
    return augmenter.draw(batch, random.Random(seed), labels=LABELS, **options)


@pytest.mark.parametrize("seed", range(2))
def test_labels_follow_the_batch(augmenter, seed):
    batch = random.Random(seed).sample(PAIRS, 32)
    pairs = draw(augmenter, batch, seed).pairs
    assert Counter(pair.label for pair in pairs) == Counter(pair.label for pair in batch)


def test_draws_are_fresh_and_depend_only_on_batch_and_seed(augmenter):
    first, second = (draw(augmenter, PAIRS[:32], seed) for seed in (1, 2))
    assert len(set(first.pairs) & set(second.pairs)) < 16
    again = Augmenter(mode=augmenter.mode)
    again.prepare(PAIRS)
    assert draw(again, PAIRS[:32], 1) == first


@pytest.mark.parametrize(("alpha", "expected"), [(0, {}), (0.5, {E: 15, N: 9, C: 6})])
def test_alpha(letters_as_sentences, alpha, expected):
    pairs = draw(Augmenter([Suffix("a")], alpha=alpha)).pairs
    assert Counter(pair.label for pair in pairs) == expected


def test_quotas_go_by_largest_remainder():
    assert quotas({E: 5, N: 3, C: 2}, 4, random.Random(0)) == {E: 2, N: 1, C: 1}


def test_sources_take_equal_turns_within_each_label(letters_as_sentences):
    drawn = draw(Augmenter([Suffix("a"), Suffix("b")]), writers=[E, C])
    counts = Counter(zip(drawn.sources, (pair.label for pair in drawn.pairs), strict=True))
    assert counts == {(s, label): n for s in "ab" for label, n in {E: 10, N: 9, C: 4}.items()}
    assert Counter(label for label, _ in drawn.requests) == {E: 10, C: 4}
    assert len(set(drawn.requests)) == 14


def test_weights_shift_sources_but_not_labels(letters_as_sentences):
    drawn = draw(Augmenter([Suffix("a"), Suffix("b")]), weights={"a": 9, "b": 1})
    assert 45 < drawn.sources.count("a") < 60
    assert Counter(pair.label for pair in drawn.pairs) == {E: 30, N: 18, C: 12}


def test_a_short_label_is_not_padded_with_another():
    pairs = draw(Augmenter([Suffix("a", Relation.EQUIVALENT)], mode="paper")).pairs
    assert Counter(pair.label for pair in pairs) == {E: 30, N: 18}


def test_three_edits_for_each_source_and_sentence():
    pairs = draw(
        Augmenter([Suffix("a", Relation.EQUIVALENT)], mode="paper", alpha=100), BATCH[:1]
    ).pairs
    assert Counter(p.premise for p in pairs if p.order == 1) == {"p0": 3, "h0": 3}


def test_no_rules_leaves_the_batch_to_the_writers():
    drawn = draw(Augmenter([]), writers=LABELS)
    assert (drawn.pairs, len(drawn.requests)) == ([], len(BATCH))


def test_replacement_words_cover_every_draw(augmenter):
    def words(pairs):
        return set(
            re.findall(r"\w+", " ".join(f"{p.premise} {p.hypothesis}" for p in pairs).lower())
        )

    drawn = [pair for seed in range(5) for pair in draw(augmenter, PAIRS, seed).pairs]
    new = words(drawn) - words(PAIRS)
    assert len(new) > 50
    assert new <= {word.lower() for word in augmenter.replacement_words(PAIRS)}


def made_up_sentences(seed):
    rng = random.Random(seed)
    parts = [
        ["A man", "An old woman", "Two dogs", "The café's owner", "a boy", "No cat", "AN OWL"],
        ["is holding", "chased", "does not see", "sits on", "can't find", "is next to"],
        ["an orange ball", "three red apples", "a  horse", "the $4.50 (cash) hat", "a boy & a 🐕"],
        [".", "", " in a park.", ", then left!", ' at "example.org/shop"', "\t"],
    ]
    return [" ".join(map(rng.choice, parts[:3])) + rng.choice(parts[3]) for _ in range(60)]


def test_only_the_edit_and_its_article_change(augmenter):
    def plain(text):
        return re.sub(r"\ban\b", "a", text.lower())

    sentences = made_up_sentences(1) + [pair.premise for pair in PAIRS[:30]]
    pairs = augmenter(sentences)
    assert len(pairs) > 500
    for pair in pairs:
        premise, hypothesis = plain(pair.premise), plain(pair.hypothesis)
        old, new = map(plain, pair.edit)
        places = [i for i in range(len(premise) + 1) if premise.startswith(old, i)]
        assert hypothesis in [premise[:i] + new + premise[i + len(old) :] for i in places], pair
        if pair.rule not in BOTH_NEGATED:
            assert sentences[pair.line - 1] in (pair.premise, pair.hypothesis)


def test_no_pair_is_unchanged_empty_or_repeated(augmenter):
    originals = PAIRS[:40] + PAIRS[:5]
    pairs = augmenter(originals)
    texts = [(pair.premise.lower(), pair.hypothesis.lower()) for pair in pairs]
    assert len(texts) == len(set(texts)) > 500
    assert all(premise and hypothesis and premise != hypothesis for premise, hypothesis in texts)
    assert not set(texts) & {(p.premise.lower(), p.hypothesis.lower()) for p in originals}
    assert {pair.order for pair in pairs} == {1, 2}


def test_stream_keeps_alpha_and_balance_across_batches(letters_as_sentences):
    sentences = [f"s{i}" for i in range(600)]
    rule = Suffix("a", Relation.ENTAILED, Relation.EXCLUSIVE)
    counts = Counter(pair.label for pair in Augmenter([rule], alpha=0.3).stream(sentences))
    assert counts.total() == 180
    assert all(57 <= counts[label] <= 63 for label in LABELS)


def test_limit_gives_that_many_rewrites(augmenter):
    sentence = "An old man is holding a red cup."
    pairs = augmenter(sentence, limit=5)
    assert len(pairs) == 5
    assert all(pair.premise == sentence or pair.rule in BOTH_NEGATED for pair in pairs)


def test_a_very_long_text_is_left_alone_and_reported(caplog):
    assert Augmenter()("A man is singing. " * 1200) == []
    assert "Left 1 text" in caplog.text


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Augmenter(mode="strict"), "'strict' is not a mode"),
        (lambda: Augmenter(["synonyms"]), "'synonyms' is not a rule"),
        (lambda: Augmenter(["swap"], mode="paper"), "not in paper mode"),
        (lambda: Augmenter(["ppdb"]), "needs a file"),
        (lambda: Augmenter(alpha=-1), "alpha is -1"),
        (lambda: Augmenter(alpha=float("nan")), "alpha is nan"),
        (lambda: Augmenter()([42]), "expected an object with a premise"),
        (lambda: Augmenter()(Pair("A man sings.", "It is wet.", 1)), "row 1.*label"),
        (lambda: Augmenter()("A man sings.", limit=0), "limit is 0"),
        (lambda: build_rules("negate", "sound", "x.tsv"), "reads no file"),
    ],
)
def test_mistakes(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()

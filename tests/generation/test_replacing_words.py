import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.language.grammar import article_for, inflect

both_modes = pytest.mark.parametrize("mode", ["paper", "sound"])


@both_modes
@pytest.mark.parametrize("relation", ["synonym", "hypernym"])
@pytest.mark.parametrize(
    ("sentence", "source", "target", "expected"),
    [
        # Inflection
        ("The girl bought two puppies.", "buy", "purchase", "The girl purchased two puppies."),
        ("The girl bought two puppies.", "puppy", "dog", "The girl bought two dogs."),
        ("Two cars are waiting.", "car", "motor_vehicle", "Two motor vehicles are waiting."),
        ("Two men are sitting.", "man", "person", "Two people are sitting."),
        ("The girl bought two ice creams.", "ice cream", "treat", "The girl bought two treats."),
        # Case
        ("Kids waved at Mr. McLeod.", "kid", "child", "Children waved at Mr. McLeod."),
        # Articles and countability
        ("A boy rides a bike.", "boy", "heir", "An heir rides a bike."),
        ("A boy rides a bike.", "bike", "unicycle", "A boy rides a unicycle."),
        ("An elephant is drinking.", "elephant", "mammal", "A mammal is drinking."),
        ("The boy is wearing a hat.", "hat", "headwear", "The boy is wearing headwear."),
        ("The boy is playing tennis.", "tennis", "sport", "The boy is playing a sport."),
        ("The vitamin A helps.", "help", "aid", "The vitamin A aids."),
        # Everything else stays as it was.
        (
            "A man paid $4.50 (cash) at example.org/shop, then left.",
            *("man", "person"),
            "A person paid $4.50 (cash) at example.org/shop, then left.",
        ),
        ("The  man is in the café ", "man", "person", "The  person is in the café "),
    ],
)
def test_replacement(with_lexicon, rewrites, mode, relation, sentence, source, target, expected):
    augmenter = with_lexicon((source, target, relation), mode=mode)
    assert rewrites(augmenter, sentence) == {expected: Label.ENTAILMENT}


@both_modes
@pytest.mark.parametrize(
    ("sentence", "source", "target"),
    [
        ("The woman sings.", "man", "person"),
        ("A man paid at example.org/shop.", "shop", "store"),
        ("A boy wears a t-shirt.", "shirt", "garment"),
        ("The boy has two hats.", "hat", "headwear"),
        ("A man sits on a sofa.", "sofa", "sofa"),
    ],
)
def test_no_replacement(with_lexicon, mode, sentence, source, target):
    assert with_lexicon((source, target, "synonym"), mode=mode)(sentence) == []


@both_modes
def test_boss_is_not_the_plural_of_bos(mode):
    pairs = Augmenter(["wordnet"], mode=mode)("The boss smiles.")
    assert pairs
    assert not [pair for pair in pairs if "genus" in pair.hypothesis or "Bos " in pair.hypothesis]


@both_modes
def test_fragments(mode):
    augmenter = Augmenter(mode=mode)
    assert all(pair.premise.strip() and pair.hypothesis.strip() for pair in augmenter("Dogs"))
    assert augmenter([".", "42", "", " "]) == []


@both_modes
def test_two_lexicons_that_agree_give_one_pair(with_lexicon, mode):
    rows = ("sofa", "couch", "synonym"), ("sofa", "sofa", "synonym")
    rules = with_lexicon(*rows, mode=mode).rules + with_lexicon(*rows, mode=mode).rules
    pairs = Augmenter(rules, mode=mode)("A man sits on a sofa.")
    assert [p.hypothesis for p in pairs if "sofa" in p.premise] == ["A man sits on a couch."]


@both_modes
def test_no_pair_repeats_an_original_even_a_later_one(with_lexicon, mode):
    sofa, couch = "A man sits on a sofa.", "A man sits on a couch."
    filler = [Pair(f"It is {n}.", "It is.", Label.ENTAILMENT) for n in range(300)]
    originals = [Pair(sofa, "A man sits.", Label.ENTAILMENT), *filler, Pair(sofa, couch)]
    pairs = with_lexicon(("sofa", "couch", "synonym"), mode=mode)(originals[:-1])
    assert (sofa, couch) in [(pair.premise, pair.hypothesis) for pair in pairs]
    pairs = with_lexicon(("sofa", "couch", "synonym"), mode=mode)(originals)
    assert (sofa, couch) not in [(pair.premise, pair.hypothesis) for pair in pairs]


@pytest.mark.parametrize(
    "phrase",
    [
        *("an heir", "an hour", "an honest man", "an umbrella", "an uninvited guest", "an x-ray"),
        *("an 8", "an 11", "an SUV driver", "an onion", "an upper deck", "an urban area"),
        *("a unicycle", "a uniform", "a ukulele", "a European", "a one-way street", "a utensil"),
        *("a horse", "a 110", "a TV set", "a ewe"),
    ],
)
def test_article(phrase):
    article, _, rest = phrase.partition(" ")
    assert article_for(rest) == article


@pytest.mark.parametrize(
    ("phrase", "tag", "expected"),
    [
        ("body of water", "NNS", "bodies of water"),
        ("sit down", "VBD", "sat down"),
        ("t-shirt", "NNS", "t-shirts"),
        ("trousers", "NNS", "trousers"),
        ("ride", "VBN", "ridden"),
    ],
)
def test_inflection(phrase, tag, expected):
    assert inflect(phrase, tag) == expected

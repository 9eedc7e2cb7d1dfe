"""The rules for amounts, modals, quantifiers, clauses, lists, comparisons and swaps."""

import pytest

from adventure_allennlp import Augmenter, Label

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
PAYMENT = "The Buyer must pay the Seller $500 by 3 March 2025."


def labelled(rule, sentence):
    return {p.hypothesis: p.label for p in Augmenter([rule])(sentence) if p.premise == sentence}


@pytest.mark.parametrize(
    ("rule", "sentence", "hypothesis", "label"),
    [
        ("swap", "Acme acquired Globex.", "Globex acquired Acme.", C),
        ("swap", "She hired Maria.", "Maria hired her.", C),
        ("swap", "German tourists are chasing a dog.", "A dog is chasing German tourists.", C),
        ("swap", "eBay workers are chasing a dog.", "A dog is chasing eBay workers.", C),
        ("swap_parties", "The Buyer pays the Seller.", "The Seller pays the Buyer.", N),
        (
            "swap_parties",
            "The Tenant must notify the Landlord.",
            "The Landlord must notify the Tenant.",
            N,
        ),
        ("reorder", "Acme merged with Globex.", "Globex merged with Acme.", E),
        ("reorder", "Paris is the capital of France.", "The capital of France is Paris.", E),
        ("converse", "Maria sold the car to Peter.", "Peter bought the car from Maria.", E),
        ("converse", "Maria sold the car to Peter.", "Peter sold the car to Maria.", C),
        (
            "passive",
            "The Tenant must repair the roof.",
            "The roof must be repaired by the Tenant.",
            E,
        ),
        ("passive", "The firm did not sign the lease.", "The lease was not signed by the firm.", E),
        (
            "passive",
            "The skull protects the tissues of the brain.",
            "The tissues of the brain are protected by the skull.",
            E,
        ),
        ("passive", "The roof was repaired by the owners.", "The owners repaired the roof.", E),
        ("passive", "Acme has acquired Globex.", "Acme has been acquired by Globex.", C),
        (
            "modal",
            "The Tenant may sublet the flat.",
            "The Tenant is required to sublet the flat.",
            N,
        ),
        ("modal", "The virus may have spread.", "The virus cannot have spread.", C),
        (
            "modal",
            "The Tenant agrees not to sell the keys.",
            "The Tenant has never sold the keys.",
            N,
        ),
        ("quantifier", "All of the guests left.", "None of the guests left.", C),
        ("quantifier", "Some guests left.", "Most guests left.", N),
        ("quantifier", "No guests left.", "Some guests left.", C),
        ("quantifier", "The train is usually late.", "The train is never late.", C),
        ("only", "The firm sells the data only to banks.", "The firm sells the data to banks.", E),
        ("extract", "The firm failed to pay the fine.", "The firm paid the fine.", C),
        ("extract", "The firm managed to pay the fine.", "The firm paid the fine.", E),
        ("extract", "The firm hoped to pay the fine.", "The firm paid the fine.", N),
        ("extract", "If the pump fails, the plant will close.", "The pump fails.", N),
        ("extract", "If the pump fails, the plant will close.", "The plant will close.", N),
        ("extract", "Although the pump failed, the plant stayed open.", "The pump failed.", E),
        ("extract", "She did not know that the pump had failed.", "The pump had failed.", E),
        ("extract", "The nurse who called the doctor left.", "The nurse called the doctor.", E),
        (
            "false_subject",
            "The nurse who called the doctors is leaving.",
            "The doctors are leaving.",
            N,
        ),
        (
            "drop_conjunct",
            "The shop sold bread, milk and eggs.",
            "The shop sold bread and eggs.",
            E,
        ),
        (
            "drop_conjunct",
            "The Tenant must return or destroy the keys.",
            "The Tenant must destroy the keys.",
            N,
        ),
        (
            "connective",
            "The firm sold the land and the mill.",
            "The firm sold neither the land nor the mill.",
            C,
        ),
        (
            "comparative",
            "The tower is taller than the church.",
            "The church is taller than the tower.",
            C,
        ),
        (
            "comparative",
            "The tower is taller than the church.",
            "The tower is much taller than the church.",
            N,
        ),
        (
            "before_after",
            "The guests left before the storm began.",
            "The storm began after the guests left.",
            E,
        ),
        ("time", "The tenant paid the rent.", "The tenant had never before paid the rent.", N),
        ("time", "The museum is free.", "The museum has not always been free.", N),
        ("modal", "She sold the farm.", "She should not have sold the farm.", N),
        ("modal", "She did not sell the farm.", "She should have sold the farm.", N),
        ("negate", "The firm also runs a mill.", "The firm does not run a mill.", C),
        ("only", "She sold the farm.", "She was not the only one that sold the farm.", N),
        ("only", "Ferns grow in shade.", "Ferns grow only in shade.", N),
        ("drop_modifier", "However, the plan failed.", "The plan failed.", E),
        ("someone", "She sold the farm.", "Nobody sold the farm.", C),
        ("someone", "She sold the farm.", "Everyone sold the farm.", N),
        ("someone", "She sold the farm.", "Not everyone sold the farm.", N),
        ("someone", "She did not sell the farm.", "Someone did not sell the farm.", E),
        ("someone", "She did not sell the farm.", "Not everyone sold the farm.", E),
        ("someone", "She did not sell the farm.", "Everyone sold the farm.", C),
        ("time", "The museum is not free.", "The museum has never been free.", N),
        ("time", "The museum is not free.", "The museum has always been free.", C),
    ],
)
def test_label(rule, sentence, hypothesis, label):
    assert labelled(rule, sentence).get(hypothesis) == label


@pytest.mark.parametrize(
    ("rule", "gives", "does_not"),
    [
        ("swap", "Acme bought Globex.", "Acme bought a truck."),
        ("modal", "The parties shall use the data.", "Neither party shall use the data."),
        (
            "extract",
            "The mayor claims that the bridge is safe.",
            "The mayor said that the bridge is safe.",
        ),
        (
            "extract",
            "If it rains, the match will end.",
            "If it had rained, the match would have ended.",
        ),
        ("drop_conjunct", "The cook bought flour and water.", "The cook mixed flour and water."),
        (
            "drop_conjunct",
            "The road passes the farm and the mill.",
            "The road runs between the farm and the mill.",
        ),
        ("time", "The museum is open.", "The Recipient agrees that the data is confidential."),
        ("someone", "The mayor smiled.", "The bridge collapsed."),
        ("number", "It gave five days of notice.", "It gave five (5) days of notice."),
        ("false_subject", "The son of the king left.", "A team of doctors left."),
        ("before_after", "She resigned after the election.", "She looked after the election."),
        ("passive", "Every guest signed the card.", "Every guest signed a card."),
        ("number", "It is the third floor.", "It went to a third party."),
    ],
)
def test_abstains(rule, gives, does_not):
    assert labelled(rule, gives)
    assert labelled(rule, does_not) == {}


def test_a_bound_entails_a_looser_one_and_contradicts_its_opposite():
    found = labelled("amount", "The box weighs under five pounds.")
    bounds = {
        text.removeprefix("The box weighs ").removesuffix(" pounds."): found[text] for text in found
    }
    assert {bounds.get(f"under {number}") for number in ("six", "seven", "eight")} - {None} == {E}
    assert {bounds.get(f"under {number}") for number in ("two", "three", "four")} - {None} == {N}
    assert bounds["more than five"] == C


@pytest.mark.parametrize(
    ("sentence", "larger"),
    [
        ("It is one of the top two sellers.", ("top three", "top four", "top five")),
        ("It arrived within 30 days.", tuple(f"within {days} days" for days in range(31, 91))),
    ],
)
def test_a_larger_limit_is_entailed(sentence, larger):
    found = labelled("amount", sentence)
    assert {found[text] for text in found if any(each in text for each in larger)} == {E}


@pytest.mark.parametrize(
    ("rule", "part"), [("amount", "$500"), ("date", "by 3 March 2025"), ("modal", "must pay")]
)
def test_each_term_of_a_payment_changes(rule, part):
    found = labelled(rule, PAYMENT)
    assert {label for text, label in found.items() if part not in text} >= {E, C}


@pytest.mark.parametrize(
    ("sentence", "allowed"),
    [
        ("It closes in the second half of 2025.", {"first"}),
        ("It closed in the second quarter.", {"first", "third", "fourth", "2nd"}),
    ],
)
def test_an_ordinal_stays_within_its_whole(sentence, allowed):
    found = {text.split()[4] for text in labelled("number", sentence)}
    assert found <= allowed
    assert found or "half" in sentence


def test_a_limit_on_what_can_be_done_entails_no_higher_one():
    found = labelled("amount", "Workers could contribute up to $500.")
    assert list(found) == ["Workers could contribute up to five hundred dollars."]


def test_an_amount_in_a_condition_is_only_respelled():
    found = labelled("amount", "The order stands if it is paid within 30 days.")
    assert set(found.values()) == {E}


def test_a_modifier_is_added_to_prose_under_a_denial():
    pairs = Augmenter(["under_negation"])("The policy is popular.")
    labels = {(len(pair.hypothesis) > len(pair.premise), pair.label) for pair in pairs}
    assert all(" not " in pair.premise and " not " in pair.hypothesis for pair in pairs)
    assert labels == {(True, E), (False, N)}


@pytest.mark.parametrize("text", ["we go because we have to", "yes he did", "what a man he is"])
def test_a_sentence_may_end_on_its_verb(text):
    assert all(pair.hypothesis for pair in Augmenter()(text))


def test_amounts_said_respectively_are_not_reordered():
    found = labelled("reorder", "Ed and Jo got 18 days and 21 days, respectively.")
    assert E not in found.values()


def test_a_duty_is_not_said_to_entail_leave():
    pairs = Augmenter(["modal"])("The Tenant may sublet the flat.")
    assert any("is required to" in pair.hypothesis for pair in pairs)
    assert not any("is required to" in pair.premise for pair in pairs)


def test_added_words_come_under_several_labels():
    sentences = [
        "The Tenant must repair the roof.",
        "The Tenant must not repair the roof.",
        "The Tenant may repair the roof.",
    ]
    pairs = Augmenter(["modal"])(sentences)
    assert {pair.label for pair in pairs if " not " in pair.hypothesis} == {E, N, C}


def test_every_rule_edits_its_example_and_says_why():
    for rule in Augmenter().rules:
        if rule.example:
            pairs = Augmenter([rule])(rule.example)
            assert pairs, rule.name
            assert all(step.reason for pair in pairs for step in pair.steps), rule.name


@pytest.mark.parametrize("sentence", ["The mill was sold.", "The mill was not sold"])
def test_a_hedge_is_only_ever_in_the_premise(sentence):
    pairs = Augmenter(["hedge"])(sentence)
    assert {pair.hypothesis for pair in pairs} == {sentence}
    unsure = ("Perhaps the", "Maybe the", "Supposedly, the")
    assert {(pair.premise.startswith(unsure), pair.label) for pair in pairs} == {
        (True, N),
        (False, E),
    }


@pytest.mark.parametrize(
    "sentence",
    [
        "The mill may be sold.",
        "The mill was probably sold.",
        "The Tenant shall pay the rent.",
        "The owner thinks that the mill was sold.",
        "Was the mill sold?",
    ],
)
def test_what_is_unsure_or_a_duty_gets_no_hedge(sentence):
    assert Augmenter(["hedge"])(sentence) == []


def test_a_sentence_without_its_full_stop_is_wrapped():
    pairs = Augmenter(["wrap"])("The mill was sold")
    assert {pair.label for pair in pairs} == {E, N, C}

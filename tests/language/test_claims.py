import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adventure_allennlp.language.claims import claims_of
from adventure_allennlp.language.evidence import Claim, Sources, premise_of
from adventure_allennlp.language.passages import passages_of


def said(answer, question=None):
    return [claim.text for claim in claims_of(answer, question) if claim.text]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Sorry, I don't know.",
        "Hello! Thanks for asking. Let me know if you need anything else!",
        "I could not find that in the documents.",
        "The provided passages do not mention the price.",
        "Would you like to hear about lockers?",
        "Unable to answer based on given passages.",
        "I understand your frustration. 😊 Is there anything else I can help with? 😊",
        "I couldn't find the price, the size, or how it is shipped.",
        "If you have any other questions, just ask!",
        "I can't assist with that request.\n\nBest regards,\nAnna\nCustomer Support",
        "Of course! The price is not mentioned in the passages.\n\nSources:\n[1] Rules\n[2] FAQ",
    ],
)
def test_these_claim_nothing(answer):
    assert said(answer, "How much is a locker?") == []


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Sorry, the pool is closed.", ["The pool is closed."]),
        ("According to passage 2, the pool is **closed** [1].", ["The pool is closed."]),
        ("Passage 3 states that towels are free (Passage 3).", ["Towels are free."]),
        ("I couldn't find the weight, but delivery takes 2 days.", ["Delivery takes 2 days."]),
        ("The router is extra. It costs $40.", ["The router is extra.", "The router costs $40."]),
        ("The lid is hot. It is wise to wait.", ["The lid is hot.", "It is wise to wait."]),
        ("The hotel has a pool. It is heated.", ["The hotel has a pool.", "It is heated."]),
        (
            "The plan includes:\r\n\r\n1. **Email support**\r\n2. **Daily backups**",
            ["The plan includes email support.", "The plan includes daily backups."],
        ),
        (
            "You must never:\n- Leave the oven on while you are out of the house.",
            ["You must never leave the oven on while you are out of the house."],
        ),
        ("These are not refunded:\n- Gift cards", ["Gift cards are not refunded."]),
        ("| Speed | Price |\n|---|---|\n| Express | $15 |", ["Speed: Express; Price: $15"]),
        (
            "<p>We do <b>not</b> ship:</p><ul><li>Fresh food</li></ul>",
            ["We do not ship: fresh food."],
        ),
        ("**Parking is free**", ["Parking is free"]),
        ("# Parking is free\n## Hours\nWe open at 7.", ["Parking is free", "We open at 7."]),
        ("Parking is free:\n- Ask for a permit.", ["Parking is free:", "Ask for a permit."]),
        ("## Not covered\n- Drops", ["Not covered: Drops"]),
        ("## Key facts\n- Free parking", ["Free parking"]),
        ("- **Pro**\n  - 50 GB", ["Pro", "Pro: 50 GB."]),
        ("Here are the free plans:\n- 5 GB", ["The free plans: 5 GB."]),
        ("The total is:\n$40", ["The total is $40."]),
        ("| Year | 2019 |\n|-|-|\n| Fee | $5 |", ["Year: Fee; 2019: $5"]),
        (
            "We do not cover:\n- Damage that is caused by water or any other liquid.",
            ["We do not cover damage that is caused by water or any other liquid."],
        ),
        ("We open at 7. Is parking free? No.", ["We open at 7.", "Parking is not free."]),
    ],
)
def test_an_answer_is_split_as_people_write_it(answer, claims):
    assert said(answer) == claims


@pytest.mark.parametrize(
    "answer",
    [
        "Sorry for the wait and the pool is free.",
        "Hi there! 👋 The pool is free [rules.pdf] [1](https://example.com).",
        "Did you know that the pool is free?",
        "The pool is free, right?",
        "The pool is ~~closed~~ free - would you like a pass?",
        "I don't know the hours but the pool is free.",
        "Although the passages do not mention the hours, the pool is free.",
        "The pool is free (the passages do not mention the hours).",
    ],
)
def test_a_statement_is_kept_from_among_words_that_claim_nothing(answer):
    assert [claim.rstrip(".") for claim in said(answer)] == ["The pool is free"]


@pytest.mark.parametrize(
    "answer",
    [
        "We do not provide towels.",
        "The plan does not include documents.",
        "It has <script>waves</script>.",
        "Dr. Vale signed Order No. 21 on Jan. 5.",
        "Thanks to our partner all rooms have a balcony.",
        "Hello Fresh delivers.",
        "We do not provide information to third parties.",
        "We cannot verify accounts by phone.",
        "There is no information desk at the station.",
        "No fee is charged for changes in the documents.",
        "Feel free to bring your dog.",
        "Let us know within a week and we will refund you.",
        "The documents list is kept at the desk.",
    ],
)
def test_these_are_claims_as_they_stand(answer):
    assert said(answer) == [answer]


@pytest.mark.parametrize(
    ("question", "answer", "claim"),
    [
        ("Do you ship to Canada?", "Yes.", "We ship to Canada."),
        ("Do you ship to PO boxes?", "No, we don't.", "We do not ship to PO boxes."),
        ("Is the pool heated?", "No, sorry.", "The pool is not heated."),
        ("Hi. Can I bring my dog?", "Yes, you can.", "You can bring your dog."),
        (
            "Are gift cards refunded?",
            "No, they expire.",
            "Gift cards are not refunded, they expire.",
        ),
        ("Can I return it?", "Yes, within 30 days.", "You can return it, within 30 days."),
        ("Is parking free?", "Yes, parking is free on Sundays.", "Parking is free on Sundays."),
        ("Is parking free?", "Sure!", "Parking is free."),
        ("Is parking free?", "Yes 👍", "Parking is free."),
        ("Is parking free?", "It is not.", "Parking is not free."),
        ("Can you tell me the fee?", "Of course! The fee is $4.", "The fee is $4."),
        ("When is the tour?", "7 am", "The tour is at 7 am."),
        ("When is the market?", "Monday", "The market is on Monday."),
        ("Where is the firm's warehouse?", "Derby", "The firm's warehouse is in Derby."),
        ("Who signed the order?", "Dr. Vale", "Dr. Vale signed the order."),
        ("How many rooms does the hotel have?", "120", "The hotel has 120 rooms."),
        ("How much is a locker?", "It costs $4.", "A locker costs $4."),
    ],
)
def test_a_short_answer_leans_on_its_question(question, answer, claim):
    assert said(answer, question) == [claim]


FILLER = " ".join(f"Inspection {i} found the drains sound." for i in range(40))


@pytest.mark.parametrize(
    ("source", "claim", "premise"),
    [
        (
            f"Ms Ode runs the ferry. {FILLER} The ferry was built in Hull.",
            "Ms Ode runs a ferry that was built in Hull.",
            "Ms Ode runs the ferry. The ferry was built in Hull.",
        ),
        (
            f"{FILLER}\n\n## Pro plan\n\nStorage is 50 GB.\n\n## Basic plan\n\nNo support.",
            "Pro has 50 GB of storage.",
            "Pro plan. Storage is 50 GB.",
        ),
        (
            f"{FILLER} The firm is in Leeds. Its warehouse is in Derby.",
            "The warehouse is in Derby.",
            "The firm is in Leeds. Its warehouse is in Derby.",
        ),
    ],
)
def test_evidence_is_found_with_what_it_leans_on(source, claim, premise):
    assert premise_of(Sources([source]).evidence(Claim(0, 0, claim))) == premise


PIECES = [
    *"|#-*:.?\n\r \t>",
    "1. ",
    "<li>",
    "</p>",
    "<td>",
    "Yes",
    "No",
    "it",
    "The cat",
    "40",
    "---",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_gives_claims_in_order_within_it(answer, question):
    places = [place for claim in claims_of(answer, question) for place in claim[:2]]
    assert [0, *places, len(answer)] == sorted([0, *places, len(answer)])


@pytest.mark.parametrize(
    "text",
    [
        f"# {'word ' * 1000}\n{'A cat sat. ' * 100}",
        f"|{'word ' * 1000}|\n|-|\n" + "|cell|\n" * 100,
        "".join(f"{' ' * depth}- and so on it goes:\n" for depth in range(100)),
    ],
    ids=["heading", "header", "lead-ins"],
)
def test_what_is_repeated_for_each_passage_stays_short(text):
    assert sum(len(each.heading + each.text) for each in passages_of(text)) < 60_000


def test_no_word_of_a_run_on_text_is_lost():
    text = " ".join(f"word{i}" for i in range(1000))
    passages = passages_of(text)
    assert " ".join(each.text for each in passages) == text
    assert max(len(each.text.split()) for each in passages) <= 80

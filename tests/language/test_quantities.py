from random import Random

import pytest

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import find_quantities, relate, variants

FOUND = [
    ("The box weighs [under five pounds].", "measure", "upper"),
    ("It cost [five pounds].", "money", "plain"),
    ("It arrived [within 30 days].", "duration", "upper"),
    ("IT ARRIVED [WITHIN 30 DAYS].", "duration", "upper"),
    ("Reply [within a week].", "duration", "upper"),
    ("Give [thirty (30) days] of notice.", "duration", "plain"),
    ("It is an [8 - hour] shift .", "duration", "plain"),
    ("It lasted [over five years].", "duration", "lower"),
    ("It ends [after 5 years].", "duration", "vague"),
    ("She has [one year] left.", "duration", "plain"),
    ("A man paid [$4.50] (cash).", "money", "plain"),
    ("He paid [$ 1 , 000] for it .", "money", "plain"),
    ("It raised [£2.5m] in all.", "money", "plain"),
    ("It raised [two million dollars].", "money", "plain"),
    ("The fee is [five percent (5%)] of sales.", "percent", "plain"),
    ("It grew [at least 5%].", "percent", "lower"),
    ("It holds [95%] of them.", "percent", "plain"),
    ("It seats [more than 4] persons.", "count", "lower"),
    ("Bring [no more than 3] bags.", "count", "upper"),
    ("Bring [two or more] bags.", "count", "lower"),
    ("Yesterday [5] people left.", "count", "plain"),
    ("Last year [500] people left.", "count", "plain"),
    ("[Exactly 3] dogs ran.", "count", "exact"),
    ("[About 10] dogs ran.", "count", "vague"),
    ("[Twenty-one] dogs ran.", "count", "plain"),
    ("She saw [between 5 and 10] dogs.", "count", "exact"),
    ("It takes [5-10 days].", "duration", "exact"),
    ("It is one of the [top two] sellers.", "rank", "upper"),
    ("It closes in the [second] half.", "ordinal", "plain"),
    ("It closed [before March 2024].", "date", "upper"),
    ("Pay [by 3 March 2025].", "date", "upper"),
    ("Pay [on January 30, 2025] please.", "date", "plain"),
    ("It is dated [2024-02-27].", "date", "plain"),
    ("It is dated [25/12/2024].", "date", "plain"),
    ("The shop opened [in May].", "date", "plain"),
    ("It has been shut [since 2019].", "date", "vague"),
    ("Leave [before 5:30 pm].", "time", "upper"),
    ("Leave [at 17:00].", "time", "plain"),
]
SENTENCES = [marked.replace("[", "").replace("]", "") for marked, _, _ in FOUND]


def only(text):
    (quantity,) = find_quantities(text)
    return quantity


def offered(text):
    quantity = find_quantities(text)[0]
    return {each for seed in range(12) for each in variants(quantity, text, Random(seed))}


@pytest.mark.parametrize(("marked", "kind", "monotony"), FOUND)
def test_finds(marked, kind, monotony):
    found = only(marked.replace("[", "").replace("]", ""))
    assert (found.start, found.end) == (marked.index("["), marked.index("]") - 1)
    assert (found.kind, found.monotony) == (kind, monotony)


def test_a_change_and_its_result_are_no_range():
    found = find_quantities("Shares rose 3.5 percent to $45.20.")
    assert [each.kind for each in found] == ["percent", "money"]


def test_finds_several_with_their_parts():
    text = "In 1979, 500 people paid at least $12,500 by 3 March."
    parts = [
        [span and text[slice(*span)] for span in (each.bound, each.number, each.unit)]
        for each in find_quantities(text)
    ]
    assert parts == [
        ["In", "1979", None],
        [None, "500", None],
        ["at least", "12,500", "$"],
        ["by", "3 March", None],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No one came, and one of them left.",
        "One should never ask.",
        "They may march in august company.",
        "The server returns error 500 often.",
        "The server returns a 500 error.",
        "COVID-19 spread on 5G phones.",
        "Install version 2.1 or 3.10.2 on Windows 10 machines.",
        "See Section 4.2, clause 7 and sections 3 and 4.",
        "Call 555-123-4567 or +44 20 7946 0958.",
        "3. The term ends.",
        "They agree: 2.4 the terms hold; 3.2 Develops it alone.",
        "It is due on 01/02/2024.",
        "It is due on 31 February 2024.",
        "It was repaid over five years.",
        "They took over 3 firms.",
        "She works under two contracts.",
        "It rose from 5 to 10 percent.",
        "It ran from 1990 to 1995.",
        "It took two hours and ten minutes.",
        "It took two hours ten minutes.",
        "It took 2 hours 10 minutes.",
        "It took an hour 10 minutes.",
        "It took 2 hours, 10 minutes and 5 seconds.",
        "He is 5 feet 10 inches tall.",
        "It weighs 2 pounds 3 ounces.",
        "It costs $5 and 20 cents.",
        "It took two and a half years.",
        "Two thirds agreed, half a million in all.",
        "Two or three dogs ran.",
        "Bring 5 bags or more.",
        "It fell to -5 degrees.",
        "It may go to the third party.",
        "Give thirty (60) days of notice.",
    ],
)
def test_finds_nothing_where_unsure(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("under five pounds", "under seven pounds", "ENTAILED"),
        ("under five pounds", "over five pounds", "EXCLUSIVE"),
        ("under five pounds", "at least five pounds", "NEGATED"),
        ("weighs five pounds", "weighs 80 ounces", "EQUIVALENT"),
        ("weighs five pounds", "costs five pounds", None),
        ("£5", "costs five pounds", "EQUIVALENT"),
        ("$5", "€5", None),
        ("$2 million", "two million dollars", "EQUIVALENT"),
        ("$2 million", "$2,030,000", None),
        ("$2 million", "$3 million", "EXCLUSIVE"),
        ("$4.50", "450 cents", "EQUIVALENT"),
        ("more than $4", "at least $5", "ENTAILING"),
        ("more than 4 dogs", "at least 5 dogs", "EQUIVALENT"),
        ("more than 4 full days", "at least 5 full days", "ENTAILING"),
        ("at most 4 dogs", "at least 5 dogs", "NEGATED"),
        ("at most 5 dogs", "at least 5 dogs", "INDEPENDENT"),
        ("7 dogs", "between 5 and 10 dogs", "ENTAILED"),
        ("7 million dogs", "between 5 and 10 million dogs", "ENTAILED"),
        ("a dozen dogs", "12 dogs", "EQUIVALENT"),
        ("one hundred and five dogs", "105 dogs", "EQUIVALENT"),
        ("10 dogs", "about 10 dogs", "ENTAILED"),
        ("11 dogs", "about 10 dogs", None),
        ("100 dogs", "about 10 dogs", "EXCLUSIVE"),
        ("the top two", "the top six", "ENTAILED"),
        ("5%", "5 percentage points", None),
        ("2 weeks", "14 days", "EQUIVALENT"),
        ("within 30 days", "within 60 days", "ENTAILED"),
        ("within 30 days", "within a month", None),
        ("within 10 days", "within a month", "ENTAILED"),
        ("365 days", "1 year", None),
        ("5 business days", "7 days", None),
        ("5 miles", "8 km", None),
        ("5 miles", "more than 2 km", "ENTAILED"),
        ("after 5 years", "after 7 years", None),
        ("after 5 years", "after sixty months", "EQUIVALENT"),
        ("on 3 March 2024", "in March 2024", "ENTAILED"),
        ("on 3 March 2024", "on March 3rd, 2024", "EQUIVALENT"),
        ("by 3 March 2025", "before 4 March 2025", "EQUIVALENT"),
        ("by 3 March 2025", "after 3 March 2025", "NEGATED"),
        ("before March 2024", "after March 2024", "EXCLUSIVE"),
        ("in 2030", "by 2030", None),
        ("on 3 March", "on 3 March 2024", None),
        ("in December", "after January", None),
        ("since 2019", "since 2020", None),
        ("at 5 pm", "at 17:00", "EQUIVALENT"),
        ("at 5:00", "at 17:00", None),
        ("at 11 am", "before noon", "ENTAILED"),
    ],
)
def test_relates(old, new, relation):
    expected = relation and Relation[relation]
    assert relate(only(old), only(new)) is expected
    converse = {Relation.ENTAILED: Relation.ENTAILING, Relation.ENTAILING: Relation.ENTAILED}
    assert relate(only(new), only(old)) is converse.get(expected, expected)


def test_relations_of_counts_are_those_of_their_members():
    tests = {
        "": int.__eq__,
        "more than ": int.__gt__,
        "at least ": int.__ge__,
        "fewer than ": int.__lt__,
        "at most ": int.__le__,
    }
    world = set(range(12))
    sets = [
        (only(f"{bound}{n} dogs"), {each for each in world if holds(each, n)})
        for bound, holds in tests.items()
        for n in range(1, 6)
    ]
    for old, a in sets:
        for new, b in sets:
            if a & b:
                expected = {(1, 1): "EQUIVALENT", (1, 0): "ENTAILED", (0, 1): "ENTAILING"}.get(
                    (a <= b, b <= a), "INDEPENDENT"
                )
            else:
                expected = "NEGATED" if a | b == world else "EXCLUSIVE"
            assert relate(old, new) is Relation[expected]


@pytest.mark.parametrize(
    ("text", "new", "relation"),
    [
        ("It raised $2 million.", "two million dollars", "EQUIVALENT"),
        ("It took 2 weeks.", "14 days", "EQUIVALENT"),
        ("It took one year.", "two years", "EXCLUSIVE"),
        ("It is a 2-week trial.", "14-day", "EQUIVALENT"),
        ("Pay within thirty (30) days.", "within sixty (60) days", "ENTAILED"),
        ("She paid $12,500.", "more than $12,500", "EXCLUSIVE"),
        ("She paid $4.50.", "$5.10", "EXCLUSIVE"),
        ("At least 5 dogs ran.", "Fewer than 5", "NEGATED"),
        ("Two dogs ran.", "At least two", "ENTAILED"),
        ("It is one of the top two sellers.", "top four", "ENTAILED"),
        ("Pay by 3 March 2025.", "by 25 February 2025", "ENTAILING"),
        ("Pay by 3 March 2025.", "by March 3, 2025", "EQUIVALENT"),
        ("It shut on 3 March 2024.", "in March 2024", "ENTAILED"),
        ("It is dated 2024-02-27.", "2024-03-01", "EXCLUSIVE"),
        ("Leave before 5:30 p.m. today.", "before 6:30 p.m.", "ENTAILED"),
    ],
)
def test_offers(text, new, relation):
    assert (new, Relation[relation]) in offered(text)


def test_offers_nothing_unnatural():
    assert offered("It closes in the second half.") == {("first", Relation.EXCLUSIVE)}
    assert offered("It is 5 miles (8 km) away.") == set()
    assert offered("Only 23 pupils (46%) passed.") == set()
    assert offered("It opens on Monday, 3 March 2025.") == set()
    assert offered("The gap between two points.") == {("2", Relation.EQUIVALENT)}
    assert {new for new, _ in offered("It is an 8-hour shift.")} == {"eight-hour", "18-hour"}
    assert "more than 100%" not in dict(offered("It is 100% cotton."))
    week = [only(new).values.ends()[0] for new, _ in offered("We open 7 days a week.")]
    assert max(week) == 7 * 86400
    assert max(only(new).values.ends()[0] for new, _ in offered("It holds 95% of them.")) < 100


@pytest.mark.parametrize("text", SENTENCES)
def test_variants_read_back_in_their_sentence(text):
    old = only(text)
    for new, relation in offered(text):
        read = only(text[: old.start] + new + text[old.end :])
        assert (read.start, read.end) == (old.start, old.start + len(new))
        assert relate(old, read) is relation


def test_any_text_gives_ordered_spans_and_no_exception():
    rng = Random(0)
    pieces = " ".join(SENTENCES).split() + list("$%-(),.:/0٣İ²") + ["a", "hundred", "0.0", "and"]
    for _ in range(1500):
        text = "".join(rng.choice(pieces) + rng.choice(["", " ", " ", " "]) for _ in range(8))
        position = 0
        for found in find_quantities(text):
            assert position <= found.start <= found.number[0] < found.number[1] <= found.end
            position = found.end
            assert relate(found, found) is Relation.EQUIVALENT
            next(variants(found, text, rng), None)
        assert position <= len(text)


@pytest.mark.parametrize("piece", ["9", "1,", "1 ", "1.", "000,", "one ", "hundred and ", "five-"])
def test_long_runs_are_no_quantity(piece):
    assert find_quantities(piece * 5000) == []

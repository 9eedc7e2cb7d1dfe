from concurrent.futures import ThreadPoolExecutor

import pytest

from adventure_allennlp import Pair, api
from adventure_allennlp.errors import InputError

FORTY = " ".join(f"Inspection {i} found the drains sound." for i in range(40))
PRICES = "| Speed | Price |\n|---|---|\n| Standard | $5 |\n| Express | $15 |"


def credulous(pairs):
    return [{"entailment": 0.99, "neutral": 0.005, "contradiction": 0.005}] * len(pairs)


@pytest.mark.parametrize(
    ("source", "answer", "marked", "evidence"),
    [
        (
            f"{FORTY} The hall was built in 1908.",
            "The hall was built in 1931.",
            "1931",
            "The hall was built in 1908.",
        ),
        (PRICES, "Express shipping costs $5.", "5", "| Express | $15 |"),
        (
            "Dr. Vale signed Order No. 12 on Jan. 5.",
            "Dr. Vale signed Order No. 21 on Jan. 5.",
            "21",
            None,
        ),
        ("The head office is in Leeds.", "The head office is in Derby.", "Derby", None),
        ("We do not ship to PO boxes.", "We ship to PO boxes.", "ship", None),
    ],
)
def test_the_logic_overrules_a_model_and_marks_the_words(source, answer, marked, evidence):
    found = api.Checker(credulous)(answer, ["The gym has a sauna.", source])
    [claim] = found.claims
    assert (found.supported, claim.verdict) == (
        False,
        "unsupported" if marked == "Derby" else "contradicted",
    )
    assert [answer[start:end] for start, end in found.spans] == [marked]
    assert marked in claim.reason
    first = claim.evidence[0]
    assert (first.source, source[first.start : first.end]) == (1, evidence or source)


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (PRICES, "Express shipping costs $15."),
        ("The trip takes 2 hours.", "The trip takes 120 minutes."),
        ("The hall seats 412 people.", "The hall seats over 400 people."),
        ("The fort is about 3, 800 km away.", "The fort is about 3,800 km away."),
        ("The fee was $5 in 2019. The fee was $8 in 2020.", "In 2020 the fee was $8."),
        ("We ship to Canada. We ship to Mexico.", "We do ship to Mexico."),
        ("The hall seats 412 people.", "The hall does not seat 500 people."),
        ("Orders over $50 ship free.", "Orders under $50 do not ship free."),
        ("The plan costs $10 per month.", "The plan costs $120 per year."),
        (PRICES, "Express costs $10 more than Standard."),
        ("Do we ship to Canada? No.", "We do not ship to Canada."),
        ("We ship not only to Canada.", "We ship to Canada."),
        ("Some parcels are sent by air.", "Some parcels are not sent by air."),
        ("Refunds are not given unless you have a bill.", "Refunds are given if you have a bill."),
    ],
)
def test_the_logic_proves_nothing_against_a_true_claim(source, answer):
    assert [claim.reason for claim in api.Checker(credulous)(answer, source).claims] == [None]


@pytest.mark.parametrize(
    ("source", "answer", "supported"),
    [
        ("Bats are blind.", "Bats are blind.", True),
        ("## Myths\nBats are blind.", "Bats are blind.", False),
        ("A myth:\nBats are quite blind.", "Bats are quite blind.", False),
        ("## Pro\nIt has 50 GB.\n## Basic\nNo backups.", "## Pro\nIt has 50 GB.", True),
        ("## Pro\nIt has 50 GB.\n## Basic\nNo backups.", "## Basic\nIt has 50 GB.", False),
    ],
)
def test_only_a_copy_under_the_same_heading_passes_without_the_model(source, answer, supported):
    def doubting(pairs):
        return [{"entailment": 0.001, "not_entailment": 0.999}] * len(pairs)

    assert api.Checker(doubting)(answer, source).supported is supported


def test_the_weakest_claim_decides_and_unseen_words_are_marked(model):
    answer = f"Hello! {FORTY} The car park has valet service."
    found = api.Checker(model)(answer, f"{FORTY} The car park is closed.")
    assert [c.verdict for c in found.claims] == ["no_claim", *["supported"] * 40, "unsupported"]
    assert found.score == found.claims[-1].score < 0.5
    assert [answer[start:end] for start, end in found.spans] == ["valet service"]


@pytest.mark.parametrize("sources", [[], [""], "", ["  ", "---"]])
def test_nothing_supports_a_claim_without_sources(sources):
    found = api.Checker(credulous)("The warranty lasts five years.", sources)
    assert (found.supported, found.score, found.claims[0].verdict) == (False, 0, "unsupported")


def test_sources_that_are_not_text_are_refused(model):
    with pytest.raises(InputError, match="is not text"):
        api.Checker(model)("It is open.", [{"text": "It is open."}])


def test_threads_share_a_checker(tiny_transformer):
    checker = api.Checker(tiny_transformer())
    answers = [f"The {'dog ' * i}runs. It sleeps." for i in range(1, 17)]

    def score(answer):
        return checker(answer, f"{FORTY} The cat moves.", "Is it a man?").score

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(score, answers)) == list(map(score, answers))


def test_every_word_of_a_pair_that_does_not_fit_is_judged(tiny_transformer):
    classifier, seen = api.load_classifier(tiny_transformer(max_position_embeddings=24)), []
    score = classifier._score
    classifier._score = lambda pairs: seen.extend(pairs) or score(pairs)
    hypothesis = f"The cat sleeps. {' '.join(f'w{i}' for i in range(60))}. The dog runs."
    [row] = classifier.probabilities([Pair(f"{FORTY} The dog is not a cat.", hypothesis)])
    assert all(map(classifier.fits, seen))
    assert " ".join(pair.hypothesis for pair in seen).lower() == hypothesis.lower()
    assert "The dog is not a cat." in seen[-1].premise
    assert row[0] == pytest.approx(score(seen)[:, 0].min(), abs=1e-5)

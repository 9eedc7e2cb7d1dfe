"""The findings, and the page as a browser shows it."""

import json
import shutil

import pytest

from adventure_allennlp.api import report
from adventure_allennlp.pages.wording import mark_differences
from adventure_allennlp.pairs import Label, Pair, Step

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
MARKUP = """<img src=x onerror="document.title='ran'"> </svg></title>&amp; {{ 7 * 7 }}"""
STEPS = (
    Step("café", "tea", "alternation", (), "alternation", MARKUP, "one_scene"),
    Step("a", "b", "forward", (), "forward", "An a is a b."),
)


PAIRS = [
    *(Pair("A dog runs.", f"contradiction {i}", C, category="pets") for i in range(8)),
    Pair("entailment of café", "entailment of tea", N, line=9, category=MARKUP, steps=STEPS),
    Pair(MARKUP, f"neutral {MARKUP}", E, line=10, category=MARKUP),
]


@pytest.fixture
def compare(models):
    named = {"first": lambda pairs: models["binary"]([(p, "entailment") for p, _ in pairs])}
    named[MARKUP] = models["echo"]
    return lambda **options: report(named, {"main": PAIRS, MARKUP: PAIRS[-2:]}, **options)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def test_findings(compare):
    scores = json.loads(compare(probe=0).to_json())
    result = scores[MARKUP]["main"]
    assert (result["n"], result["accuracy"], result["majority"]) == (10, 0.8, 0.8)
    slices = result["slices"]["category"]
    assert [(name, each["n"], each["accuracy"]) for name, each in slices.items()] == [
        ("pets", 8, 1),
        (MARKUP, 2, 0),
    ]
    assert [(each["line"], each["predicted"]) for each in result["mistakes"]] == [(9, E), (10, N)]
    assert result["versus"]["first"]["difference"] == 0.7
    assert scores["first"]["main"]["versus"][MARKUP]["difference"] == -0.7


def test_the_table_marks_two_way_scores(compare):
    lines = [" ".join(line.split()) for line in repr(compare(probe=0)).splitlines()]
    assert lines[1] == "main first* 10 90.0 10.0 1.8 to 40.4 9.1"
    assert lines[2].endswith("10 80.0 80.0 49.0 to 94.3 33.3 +70.0* (p = 0.039)")


@pytest.mark.parametrize(
    ("first", "second", "marked"),
    [
        ("The dog didn't eat.", "the dog ate!", [["didn't eat"], ["ate"]]),
        ("A  café, <b>", "A  café, <b>", [[], []]),
        ("...", "Dogs", [[], ["Dogs"]]),
        (
            "Pay $2,500.50 by 9:30.",
            "Pay $3,500.50 by 9:45.",
            [["2,500.50", "9:30"], ["3,500.50", "9:45"]],
        ),
    ],
)
def test_the_words_that_differ_are_marked(first, second, marked):
    sides = mark_differences(first, second)
    assert [[text for text, differs in side if differs] for side in sides] == marked
    assert ["".join(text for text, _ in side) for side in sides] == [first, second]


@pytest.mark.parametrize("width", [1100, 380])
def test_in_a_browser(browser, compare, tmp_path, width):
    path = tmp_path / "report.html"
    compare(probe=20, fail_under={"main": 0.5}).to_html(path)
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(path.as_uri())

    assert (requests, complaints) == ([path.as_uri()], [])
    assert page.title() == f"Robustness report: first, {MARKUP}"
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.inner_text("#gate h2") == "The gate failed: 1 of 2 checks failed."
    assert "adventure attack" in page.inner_text("#probe")
    assert page.locator("#probe .reasons").count() > 0
    assert "Better on main." in page.inner_text("#summary")

    # The second model scores 80%, and the grid has a line every 20%.
    marker = page.locator("#plot .marker").nth(1).bounding_box()
    line = page.locator("#plot .grid").nth(4).bounding_box()
    assert marker["x"] + marker["width"] / 2 == pytest.approx(line["x"] + line["width"] / 2, abs=1)

    mistakes = page.locator("#sets details").nth(1)
    mistakes.locator("summary").click()
    assert mistakes.locator("mark").all_inner_texts() == ["café", "tea", "neutral"]
    assert mistakes.locator(".sentence span").nth(2).inner_text() == MARKUP
    assert mistakes.locator(".reasons li").all_inner_texts() == [
        f"{MARKUP} if both describe one scene",
        "An a is a b.",
    ]

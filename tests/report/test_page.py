"""The findings, and the page as a browser shows it."""

import json
import shutil

import pytest

from adventure_allennlp.pages.wording import mark_differences
from adventure_allennlp.pairs import Label, Pair, Step
from adventure_allennlp.report.findings import find
from adventure_allennlp.report.gate import Check
from adventure_allennlp.report.page import render_page
from adventure_allennlp.report.sets import PairSet
from adventure_allennlp.report.terminal import render_text

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
MARKUP = """<img src=x onerror="document.title='ran'"> </svg></title>&amp; {{ 7 * 7 }}"""
STEPS = (
    Step("café", "tea", "alternation", (), "alternation", MARKUP, "one_scene"),
    Step("a", "b", "forward", (), "forward", "An a is a b."),
)


@pytest.fixture
def findings(scripted):
    pairs = [
        *(Pair(f"Dog {i} runs.", f"contradiction {i}", C, category="pets") for i in range(8)),
        Pair("entailment of café", "entailment of tea", N, line=9, category=MARKUP, steps=STEPS),
        Pair(MARKUP, f"neutral {MARKUP}", E, line=10, category=MARKUP),
    ]
    sets = [PairSet("main", pairs, path=MARKUP), PairSet(MARKUP, pairs[-2:])]
    probe = [
        Pair("A.", "entailment", E, rule="easy"),
        Pair("B.", "entailment", C, rule="hard", steps=STEPS[1:]),
    ]
    return find([("binary", scripted(E, N)), (MARKUP, scripted(C, E, N))], sets, probe)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def test_findings(findings):
    result = json.loads(json.dumps(findings.scores))[MARKUP]["main"]
    assert (result["n"], result["accuracy"], result["majority"]) == (10, 0.8, 0.8)
    slices = result["slices"]["category"]
    assert [(name, each["n"], each["accuracy"]) for name, each in slices.items()] == [
        ("pets", 8, 1),
        (MARKUP, 2, 0),
    ]
    assert [(each["line"], each["predicted"]) for each in result["mistakes"]] == [(9, E), (10, N)]
    assert [(rule, each["failure_rate"]) for rule, each in result["probe"].items()] == [
        ("hard", 1),
        ("easy", 0),
    ]
    assert result["versus"]["binary"]["difference"] == 0.8
    assert findings.scores["binary"]["main"]["versus"][MARKUP]["difference"] == -0.8


def test_mistakes_come_surest_first_and_once(scripted):
    pairs = [Pair("a", "entailment", N), Pair("b", "neutral", E), Pair("b", "neutral", E)]
    result = find([("m", scripted(E, N, C))], [PairSet("s", pairs, two_class=True)]).scores["m"]
    assert [each["premise"] for each in result["s"]["mistakes"]] == ["b", "a"]


def test_our_own_pairs_never_stop_a_model_that_lacks_their_label(scripted):
    probe = [Pair("a", "b", E, rule="r")]
    findings = find([("m", scripted(N, C))], [PairSet("s", [Pair("a", "neutral", N)])], probe)
    assert findings.probes == {}
    assert "100.0" in render_page(findings)


def test_the_table_marks_two_way_scores_and_warns_of_an_ambiguous_neutral(findings):
    lines = [" ".join(line.split()) for line in render_text(findings).splitlines()]
    assert lines[1] == "main binary* 10 90.0 0.0 0.0 to 27.8 0.0"
    assert lines[2].endswith("10 80.0 80.0 49.0 to 94.3 33.3 +80.0* (p = 0.008)")
    assert sum("pass --two-class" in line for line in lines) == 1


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
def test_in_a_browser(browser, findings, tmp_path, width):
    path = tmp_path / "report.html"
    checks = [Check(MARKUP, "main", "fail_under", "failed", MARKUP)]
    path.write_text(render_page(findings, checks), encoding="utf-8")
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(path.as_uri())

    assert (requests, complaints) == ([path.as_uri()], [])
    assert page.title() == f"Robustness report: binary, {MARKUP}"
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.inner_text("#gate h2") == "The gate failed: 1 of 1 check failed."
    assert "adventure attack" in page.inner_text("#probe")
    assert page.locator("#probe .reasons").all_inner_texts() == ["An a is a b."]
    assert "Better on main." in page.inner_text("#summary")

    # The second model scores 80%, and the grid has a line every 20%.
    marker = page.locator("#plot .marker").nth(1).bounding_box()
    line = page.locator("#plot .grid").nth(4).bounding_box()
    assert marker["x"] + marker["width"] / 2 == pytest.approx(line["x"] + line["width"] / 2, abs=1)

    mistakes = page.locator("details").nth(1)
    mistakes.locator("summary").click()
    assert mistakes.locator("mark").all_inner_texts() == ["café", "tea", "neutral"]
    assert mistakes.locator(".sentence span").nth(2).inner_text() == MARKUP
    assert mistakes.locator(".reasons li").all_inner_texts() == [
        f"{MARKUP} if both describe one scene",
        "An a is a b.",
    ]

import json
import os
import subprocess
import sys

import pandas
import pytest

from adventure_allennlp import api, read_pairs
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError

DEMO = "fixtures/demo/dev.jsonl"
MODELS = '''
import re

def overlap(pairs):
    """Takes any hypothesis that is made of the premise's words to follow."""
    sets = [[set(re.findall(r"\\w+", text.lower())) for text in pair] for pair in pairs]
    labels = ["entailment" if len(h - p) < 3 else "neutral" for p, h in sets]
    names = ("entailment", "neutral", "contradiction")
    return [{name: 0.8 if name == label else 0.1 for name in names} for label in labels]

def failing_with(error):
    calls = []
    def score(pairs):
        calls.append(pairs)
        if len(calls) == 4:
            raise error
        return overlap(pairs)
    return score

interrupted = failing_with(KeyboardInterrupt())
timing_out = failing_with(TimeoutError("the server is slow"))
'''


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "attacked_models.py"
    path.write_text(MODELS)
    return path


def outputs(folder):
    names = {"-o": "failures.jsonl", "--json": "attack.json", "--html": "attack.html"}
    return [text for option, name in names.items() for text in (option, str(folder / name))]


def written(folder):
    lines = (folder / "failures.jsonl").read_text().splitlines()
    return list(map(json.loads, lines)), json.loads((folder / "attack.json").read_text())


def test_the_outputs_agree_and_the_failures_fail_the_gate(models, tmp_path, capsys, caplog):
    model = f"{models}:overlap"
    assert main(["attack", model, DEMO, "--budget", "12", *outputs(tmp_path)]) == 0
    failures, summary = written(tmp_path)
    assert list(summary) == [
        *("n", "already_wrong", "broken", "success_rate", "broken_with_templates"),
        *("queries", "rules"),
    ]
    assert summary["n"] == 45 and summary["queries"] <= 45 * 12
    assert summary["broken_with_templates"] == len({each["line"] for each in failures})
    natural = {each["line"] for each in failures if each["rule"] not in ("hedge", "wrap")}
    assert 5 < summary["broken"] <= len(natural)
    assert summary["success_rate"] == summary["broken"] / (45 - summary["already_wrong"])
    assert sum(rule["broken"] for rule in summary["rules"].values()) == len(failures)
    assert all(each["predicted"] != each["gold_label"] and each["steps"] for each in failures)
    assert f"Broken: {summary['broken']} of" in capsys.readouterr().out

    gate = ["report", model, "--data", str(tmp_path / "failures.jsonl"), "--probe", "0"]
    assert main([*gate, "--fail-under", "0.01"]) == 3
    assert "order" not in caplog.text


def test_the_same_seed_gives_the_same_bytes(models, tmp_path):
    command = ["attack", f"{models}:overlap", DEMO, "--budget", "12"]
    apart = [sys.executable, "-m", "adventure_allennlp", *command, *outputs(tmp_path / "first")]
    subprocess.run(apart, env=os.environ | {"PYTHONHASHSEED": "1"}, check=True)
    main([*command, *outputs(tmp_path / "second")])
    first, second = (
        {p.name: p.read_bytes() for p in each.iterdir()} for each in tmp_path.iterdir()
    )
    assert first == second and len(first) == 3


@pytest.mark.parametrize(
    ("function", "status", "stopped"),
    [("interrupted", 130, "interrupted"), ("timing_out", 1, "error")],
)
def test_a_stop_keeps_what_was_found(models, tmp_path, capsys, function, status, stopped):
    assert main(["attack", f"{models}:{function}", DEMO, *outputs(tmp_path)]) == status
    failures, summary = written(tmp_path)
    assert failures and summary["stopped"] == stopped
    assert "stopped early" in (tmp_path / "attack.html").read_text()
    assert ("TimeoutError: the server is slow" in capsys.readouterr().err) == (status == 1)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_a_stop_leaves_earlier_outputs_as_they_were(tmp_path, error):
    model = tmp_path / f"raises_{error.__name__}.py"
    model.write_text(f"{MODELS}\nstopping = failing_with({error.__name__}())")
    earlier = [tmp_path / name for name in ("failures.jsonl", "attack.json", "attack.html")]
    for path in earlier:
        path.write_text("earlier")
    assert main(["attack", f"{model}:stopping", DEMO, *outputs(tmp_path)]) != 0
    assert [path.read_text() for path in earlier] == ["earlier"] * 3
    assert len(list(tmp_path.glob("*.partial.*"))) == 3
    assert list(read_pairs(tmp_path / "failures.partial.jsonl"))


def test_outputs_have_the_id_and_no_other_column_nor_a_path(models, tmp_path):
    data, lexicon = tmp_path / "in.csv", tmp_path / "lexicon.csv"
    data.write_text("id,premise,hypothesis,email,team\nt7,The towel is wet.,Hi.,jo@example.org,a\n")
    lexicon.write_text("source,target,relation\nwet,dry,antonym\n")
    options = ["--lexicon", str(lexicon), "--keep-columns", "team", *outputs(tmp_path / "out")]
    assert main(["attack", f"{models}:overlap", str(data), *options]) == 0
    failures, _ = written(tmp_path / "out")
    assert {(each["pairID"], each["line"], each["team"]) for each in failures} == {("t7", 2, "a")}
    for path in (tmp_path / "out").iterdir():
        assert "jo@" not in path.read_text() and str(tmp_path.parent) not in path.read_text()


@pytest.mark.parametrize("is_old", [False, True])
def test_a_swapped_name_is_scored_alike_by_the_attack_and_the_gate(tmp_path, is_old):
    def always(label):
        names = ("entailment", "neutral", "contradiction")
        return lambda pairs: [{name: float(name == label) for name in names}] * len(pairs)

    def failures(label):
        return api.attack(always(label), ["The Buyer pays the Seller."], rules="swap_parties")

    assert not failures("contradiction").failures
    path = tmp_path / "failures.jsonl"
    assert failures("entailment").write(path) == 1
    if is_old:
        record = json.loads(path.read_text())
        del record["right_labels"]
        path.write_text(json.dumps(record))
    for label, passes in (("contradiction", True), ("entailment", False)):
        assert api.report({"m": always(label)}, path, probe=0, fail_under=0.9).passed == passes


def test_an_output_never_replaces_the_input(models, pair_file, capsys):
    path = pair_file([("A dog runs.", "A dog moves.", "entailment")])
    assert main(["attack", f"{models}:overlap", path, "--html", path]) == 1
    assert "is also an input" in capsys.readouterr().err


def test_sentences_keep_their_lines_and_a_lexicon_is_used(models, tmp_path):
    text, lexicon = tmp_path / "text.txt", tmp_path / "lexicon.csv"
    text.write_text("\nThe towel is wet.\n")
    lexicon.write_text("source,target,relation\nwet,dry,antonym\n")
    options = ["--sentences", "--rules", "lexicon", "--lexicon", str(lexicon), *outputs(tmp_path)]
    assert main(["attack", f"{models}:overlap", str(text), *options]) == 0
    [failure], summary = written(tmp_path)
    assert (failure["line"], failure["rule"], summary["n"]) == (2, "lexicon", 1)


def test_from_python_with_text_that_looks_like_markup(models, capsys):
    frame = pandas.DataFrame(
        {"premise": ["The boy is swimming in a lake."], "hypothesis": ["<b>x</b>"], "team": ["a"]}
    )
    result = api.attack(f"{models}:overlap", frame)
    table = result.to_pandas()
    assert len(table) == len(result.failures) > 0
    assert set(table.team) == {"a"} and "team" not in result.failures[0].extras
    assert table.rests_on_one_scene.sum() == result.resting_on("one_scene") > 0
    assert result.to_pandas("rule").broken.sum() == len(table)
    assert "<mark>" in result.to_html() and result._repr_html_().startswith("<iframe")
    assert capsys.readouterr() == ("", "")

    result = api.attack(f"{models}:overlap", ["The boy is swimming in a lake. See <img src=x>."])
    assert "&lt;img" in result.to_html() and "<img" not in result.to_html()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"budget": 0}, "budget"), ({"rules": "nope"}, "not a rule"), ({"timeout": -1}, "timeout")],
)
def test_bad_options_are_named(models, options, message):
    with pytest.raises(InputError, match=message):
        api.attack(f"{models}:overlap", DEMO, **options)


def test_a_report_can_hold_an_attack(models, tmp_path, capsys):
    page, figures = tmp_path / "report.html", tmp_path / "report.json"
    command = ["report", f"m={models}:overlap", "--data", DEMO, "--probe", "5", "--attack", "10"]
    assert main([*command, "-o", str(page), "--json", str(figures)]) == 0
    summary = json.loads(figures.read_text())["m"]["dev"]["attack"]
    assert summary["n"] == 10 and summary["broken"]
    assert f"{summary['broken']} of {10 - summary['already_wrong']} inputs" in page.read_text()
    assert "Attack on m" in capsys.readouterr().out


def test_the_policy_is_a_choice(models):
    def tried(**options):
        return api.attack(f"{models}:overlap", DEMO, budget=5, **options).summary["rules"]

    assert tried() == tried(policy="uniform") != tried(policy="learned")
    with pytest.raises(InputError, match="not a policy"):
        tried(policy="best")

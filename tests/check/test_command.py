import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from adventure_allennlp import api
from adventure_allennlp.check.cut import Labelled
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError

MODEL = f"{Path(__file__).with_name('conftest.py')}:by_overlap"


def row(i, answer, label=None):
    return {
        "id": f"a{i}",
        "user_input": "When is the <i>pool</i> open?",
        "retrieved_contexts": ["The gym has a sauna.", f"Pool {i} opens early on weekdays."],
        "response": answer,
        "label": label,
    }


# Of ten good answers one is flagged, and of ten bad ones two pass.
ROWS = [
    *(row(i, f"On weekdays pool {i} opens early.", "supported") for i in range(9)),
    row(9, "Swimming starts at dawn.", "supported"),
    *(row(i, "It has <script>waves</script>.", "unsupported") for i in range(10, 18)),
    *(row(i, "The sauna has a gym.", "unsupported") for i in range(18, 20)),
]


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(rows=ROWS):
        Path("log.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
        return "log.jsonl"

    return write


def test_the_three_outputs(log, capsys):
    outputs = ["-o", "out.jsonl", "--json", "out.json", "--html", "out.html"]
    assert main(["check", MODEL, log(), *outputs]) == 0
    assert "flagged 1 of 10 good answers, and missed 2 of 10 bad ones" in capsys.readouterr().out
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [line["id"] for line in lines] == [each["id"] for each in ROWS]
    assert list(lines[0]) == ["id", "supported", "score", "spans", "claims"]
    assert lines[0]["claims"][0]["evidence"] == [{"source": 1, "start": 0, "end": 31}]
    figures = json.loads(Path("out.json").read_text())
    wanted = {"n": 20, "supported": 0.55, "false_alarms": 0.1, "missed": 0.2, "threshold": 0.5}
    assert {key: figures[key] for key in wanted} == pytest.approx(wanted)
    assert figures["balanced_accuracy"] == pytest.approx(0.85)
    page = Path("out.html").read_text()
    assert "<script" not in page and "<i>" not in page
    assert page.count("<article>") == 9 + 2
    assert sorted(path.name for path in Path().iterdir()) == [
        "log.jsonl",
        "out.html",
        "out.json",
        "out.jsonl",
    ]


@pytest.mark.parametrize(
    ("rows", "limits", "status"),
    [
        (ROWS, "--max-false-alarms 0.1 --max-missed 0.2 --fail-under 0.55", 0),
        (ROWS, "--max-false-alarms 0.05 --max-missed 0.9", 3),
        (ROWS, "--max-false-alarms 0.9 --max-missed 0.1", 3),
        (ROWS, "--fail-under 0.6", 3),
        (ROWS[:10], "--max-missed 0.5", 3),
        ([*ROWS[:1], *(row(i, "Yes.") for i in range(9))], "--max-false-alarms 0.5", 3),
        ([row(0, ""), row(1, "Sorry, I don't know.")], "--fail-under 0.5", 3),
        (ROWS, "--max-missed 5", 1),
        (ROWS, "--threshold 0.4 --dev log.jsonl", 1),
        (ROWS, "-o log.jsonl", 1),
    ],
)
def test_the_gate_passes_only_what_it_has_checked(log, rows, limits, status):
    assert main(["check", MODEL, log(rows), *limits.split()]) == status


def test_a_stopped_run_keeps_its_finished_answers_and_the_earlier_file(log):
    Path("out.jsonl").write_text("earlier")
    with open(log(), "a") as file:
        file.write("{not json\n")
    assert main(["check", MODEL, "log.jsonl", "-o", "out.jsonl"]) == 1
    assert Path("out.jsonl").read_text() == "earlier"
    assert len(Path("out.partial.jsonl").read_text().splitlines()) == 16


@pytest.mark.parametrize("as_dev", [False, True])
def test_a_model_whose_classes_are_swapped_is_stopped(model, as_dev):
    def swapped(pairs):
        return [dict(zip(each, reversed(each.values()), strict=True)) for each in model(pairs)]

    with pytest.raises(InputError, match="--model-labels"):
        api.check(swapped, ROWS * 3, dev=ROWS * 3 if as_dev else None)


def test_a_cut_is_fitted_on_dev_data(model):
    found = api.check(model, ROWS, dev=ROWS, false_alarms=0)
    assert found.threshold < found.answers[9].score
    # That one good answer is flagged by the cut that was fitted without it.
    assert found.summary["false_alarms"] == found.summary["dev"]["false_alarms"] > 0
    with pytest.raises(InputError, match="10 good answers and 2 bad ones"):
        api.check(model, ROWS, dev=ROWS[:12])


def test_a_cut_fitted_to_noise_shows_no_gain_on_the_other_folds():
    rng, gains = np.random.default_rng(0), []
    for _ in range(30):
        noise = Labelled(np.arange(40) < 20, rng.random(40), np.arange(40))
        cut, held_out = noise.fit(None)
        gains.append([((noise.scores >= each) == noise.good).mean() for each in (cut, held_out)])
    fitted, unseen = np.mean(gains, axis=0)
    assert fitted > 0.57 and unseen < 0.54


def test_auc_is_scikit_learns():
    rng = np.random.default_rng(0)
    good, scores = rng.random(50) < 0.3, rng.random(50).round(1)
    figures = Labelled(good, scores, np.arange(50) // 2).figures(scores > 0.5)
    assert figures["auc"] == pytest.approx(roc_auc_score(good, scores))
    assert figures["intervals"]["auc"][0] < figures["auc"] < figures["intervals"]["auc"][1]

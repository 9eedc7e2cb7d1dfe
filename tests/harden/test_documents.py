"""Hardening from documents and answers, on tiny models."""

import json
import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from adventure_allennlp import Label, Pair, api, read_pairs
from adventure_allennlp.check.cut import Labelled
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError
from adventure_allennlp.harden.answers import (
    holds_answers,
    read_texts_and_answers,
    require_labels_in_order,
    split,
)
from adventure_allennlp.harden.document_plan import plan_for_documents
from adventure_allennlp.harden.lessons import Teaching
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.harden.rewording import doubtful_rewordings
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.harden.student import support_losses
from adventure_allennlp.harden.trainer import HardenTrainer

POLICY = Path(__file__).parents[2] / "fixtures/demo/policy.md"
QUICK = {"documents": POLICY, "pairs": 32, "learning_rate": 0.01}
E, NOT = Label.ENTAILMENT, Label.NOT_ENTAILMENT


def source_text(n):
    return f"Depot {n} opened in {1900 + n}. The depot raised its prices by {n + 10}% on Monday."


def answers(count, labelled=True):
    """Two on each source: a good one, and one whose second claim is wrong."""
    return [
        Pair(
            source_text(n),
            f"The depot opened in {1900 + n}. It raised prices by {rise}% on Monday.",
            label if labelled else None,
        )
        for n in range(count // 2)
        for rise, label in ((n + 10, E), (n + 500, NOT))
    ]


def saying(chance):
    return lambda pairs: [{"entailment": chance, "not_entailment": 1 - chance}] * len(pairs)


def teaching(source, teacher=None, **options):
    checkers = api.Checker(saying(source)), teacher and api.Checker(saying(teacher))
    return Teaching(*checkers, Settings(**options), random.Random(0))


def test_a_bad_answer_is_one_lesson_and_a_good_one_is_a_lesson_a_claim():
    bad, *good = teaching(0.5).from_labels(answers(2))
    assert (len(bad.claims), bad.support, bad.twins) == (2, 0, ())
    assert [(len(each.claims), each.support) for each in good] == [(1, 1), (1, 1)]
    assert good[0].claims[0].premise.startswith("Depot 0 opened in 1900.")
    twins = [twin for each in good for twin in each.twins]
    assert twins and all(twin.rule and twin.label is not E for twin in twins)
    assert not any(each.twins for each in teaching(0.5, draw="none").from_labels(answers(2)))


def test_only_the_weakest_claim_of_a_bad_answer_is_blamed():
    logits = torch.tensor([[3.0, 0.0], [1.0, 0.0]], requires_grad=True)
    loss = support_losses([logits], [0.0], entailment=0)
    loss.sum().backward()
    assert loss.item() == pytest.approx(math.log(1 + math.exp(0.5)))
    assert not logits.grad[0].any() and logits.grad[1, 0] > 0


def test_a_logged_claim_is_taught_only_if_check_passes_it_or_a_teacher_judges_it():
    log = answers(2, labelled=False)
    trusted = list(teaching(0.999).from_log(log))
    assert trusted and all(each.support == 1 and each.twins for each in trusted)
    assert not any("500%" in each.claims[0].hypothesis for each in trusted)
    assert not list(teaching(0.001).from_log(log))

    taught = list(teaching(0.001, teacher=0.999).from_log(log))
    wrong = [each for each in taught if "500%" in each.claims[0].hypothesis]
    right = [each for each in taught if each not in wrong]
    assert len(wrong) == 1 and wrong[0].support < 0.01 and not wrong[0].twins
    # The two models differ on these, so each comes twice.
    assert len(right) == 2 * len(set(right)) == 4 and all(0.9 < e.support < 1 for e in right)


def test_held_out_answers_and_their_sources_are_never_taught(tiny_transformer, pair_file):
    labelled = answers(40)
    log = pair_file([(each.premise, f"Depot {n} is open.") for n, each in enumerate(labelled)])
    plan = plan_for_documents(tiny_transformer(), labelled, Settings(documents=[POLICY, log]))
    sources = {each.premise.partition(". ")[0] for each in plan.answers}
    assert sum(bool(each.label) for each in plan.answers) == 12 and len(sources) == 6
    taught = [p for each in plan.lessons for p in (*each.claims, *each.twins)] + plan.originals
    assert plan.taught["labelled"] and not any(s in p.premise for p in taught for s in sources)


def test_labels_in_a_log_are_not_read_and_steps_follow_the_claims(tiny_transformer, pair_file):
    source = tiny_transformer()
    log = pair_file([(each.premise, each.hypothesis, each.label) for each in answers(30)])
    few, more = (
        plan_for_documents(source, None, Settings(documents=paths))
        for paths in (POLICY, [POLICY, log])
    )
    assert more.taught["labelled"] == 0 and not any(each.label for each in more.answers)
    assert 4 <= few.steps < more.steps
    taught = {p.hypothesis for each in few.lessons for p in (*each.claims, *each.twins)}
    assert few.unseen and taught.isdisjoint(each.hypothesis for each in few.unseen)


def test_the_rewordings_that_are_kept_are_those_that_the_model_is_least_sure_of():
    def doubts_a_lost_verb(pairs):
        chances = (0.99 if "bought" in hypothesis else 0.6 for _, hypothesis in pairs)
        return [{"entailment": each, "not_entailment": 1 - each} for each in chances]

    texts = [f"The {who} bought a big car." for who in ("doctor", "teacher", "firm", "child")]
    kept = doubtful_rewordings(texts, api.load_classifier(doubts_a_lost_verb), random.Random(0))
    assert kept and all(p.premise in texts and p.label is None for p in kept)
    assert not any("bought" in p.hypothesis for p in kept)
    assert any("purchase" in p.hypothesis for p in kept)


def test_documents_alone_hold_the_model_on_more_pairs_than_answers_do(tiny_transformer):
    model, settings = tiny_transformer(), Settings(documents=POLICY, pairs=32)
    alone, taught = (plan_for_documents(model, each, settings) for each in (None, answers(2)))
    assert len(alone.batches()[0].originals) == 4 * len(taught.batches()[0].originals)
    assert len(alone.originals) > len(taught.originals)


def test_a_repeated_answer_is_never_on_both_sides_and_a_log_always_gives_some():
    labelled = [replace(each, question="When?") for each in answers(40)]
    again = [replace(each, premise=f"{each.premise} ", label=None) for each in labelled]
    trained, held = split([*labelled, *again, *answers(200, False)[40:]], random.Random(0))
    assert {each.hypothesis for each in held}.isdisjoint(each.hypothesis for each in trained)
    assert sum(not each.label for each in held) == 60


def test_answers_without_sources_are_never_dropped_in_silence(tmp_path, caplog):
    log = tmp_path / "log.csv"
    log.write_text("question,answer,context,label\nWhen?,It opened in May.,,supported\n")
    for train, documents in ((log, POLICY), (None, [POLICY, log])):
        with pytest.raises(InputError, match="csv has both an answer and a source"):
            read_texts_and_answers(train, Settings(documents=documents))
    log.write_text(log.read_text() + "Who?,Ana came.,Ana came early.,supported\n")
    _, kept = read_texts_and_answers(log, Settings(documents=POLICY))
    assert [each.hypothesis for each in kept] == ["Ana came."]
    assert "log.csv: left out 1 row(s)" in caplog.text


def test_labels_that_were_named_the_wrong_way_round_stop_the_run(caplog):
    checker, right = api.Checker(saying(0.9)), answers(20)
    wrong = [replace(each, label=NOT if each.label is E else E) for each in right]
    require_labels_in_order(checker, right, Settings(label_names=[E, NOT]))
    with pytest.raises(InputError, match="Correct --label-names"):
        require_labels_in_order(checker, wrong, Settings(label_names=[E, NOT]))
    require_labels_in_order(checker, wrong, Settings())
    assert "check their labels" in caplog.text


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (Pair("It is on. " * 60, "It is.", E), True),
        (Pair("It is on. " * 60, "It is off.", Label.CONTRADICTION), False),
        (Pair("It is on.", "It is.", E), False),
        ({"contexts": ["It is on.", "It is red."], "answer": "It is."}, True),
        (Pair("It is on.", "It is off.", NOT, rule="opposite", extras={"evidence": []}), True),
    ],
)
def test_train_alone_may_hold_answers(row, expected):
    assert holds_answers([row], Settings()) == expected


def test_a_long_source_and_a_private_column_on_unmoved_weights(tiny_transformer, tmp_path):
    rows = [replace(each, category="Secret client") for each in answers(180)]
    (long := tmp_path / "long.md").write_text(POLICY.read_text() + " " * 100_000 + "Ask us.")
    options = {"documents": long, "pairs": 8, "learning_rate": 1e-12}
    result = api.harden(tiny_transformer(), rows, tmp_path / "hard", **options)
    before, after = (result.summary["answers"][each] for each in ("before", "after"))
    assert before["balanced_accuracy"] == after["balanced_accuracy"]
    assert not any(b"Secret" in file.read_bytes() for file in result.folder.iterdir())


def test_a_run_on_labels_stores_a_cut_that_check_reads(tiny_transformer, pair_file, capsys):
    file = pair_file([(each.premise, each.hypothesis, each.label) for each in answers(180)])
    output = Path(file).with_name("hard")
    command = ["harden", tiny_transformer(), "--documents", str(POLICY), "--train", file]
    assert main([*command, "--pairs=32", "--learning-rate=0.01", "-o", str(output)]) == 0
    assert "on your answers" in capsys.readouterr().out.splitlines()[0]
    summary = json.loads((output / "harden.json").read_text())
    assert summary["answers"]["n"] == 54 and summary["rounds"][summary["kept"]]["share"] <= 0.5
    assert api.Checker(output).threshold == summary["threshold"] != 0.5
    assert api.Checker(output, threshold=0.3).threshold == 0.3
    scores = json.loads((output / "report.json").read_text())
    assert list(scores["after"])[:2] == ["your_answers", "generated"]
    assert not any(b"epot" in file.read_bytes() for file in output.iterdir())

    config = json.loads((output / "config.json").read_text())
    (output / "config.json").write_text(json.dumps(config | {"check_threshold": "high"}))
    with pytest.raises(InputError, match=r"`check_threshold` in the model.* is high"):
        api.Checker(output)


def test_a_stopped_run_recovers_and_a_teacher_vetoes(tiny_deberta, tmp_path, monkeypatch):
    options = QUICK | {"save_every": 2, "teacher": saying(0.99)}
    unbroken = api.harden(tiny_deberta, output=tmp_path / "unbroken", **options)
    assert repr(unbroken).startswith("No gain on real answers is shown.")
    # This teacher denies every twin's label.
    assert not any(f.read_text() for f in tmp_path.rglob("generated_round_*.jsonl"))
    options, compute_loss = QUICK | {"save_every": 2}, HardenTrainer.compute_loss
    api.harden(tiny_deberta, output=tmp_path / "whole", **options)
    assert list(read_pairs(tmp_path / "whole.private/generated_round_1.jsonl"))

    def stopping(self, *arguments, **keywords):
        if self.state.global_step == 3:
            raise KeyboardInterrupt
        return compute_loss(self, *arguments, **keywords)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(HardenTrainer, "compute_loss", stopping)
        api.harden(tiny_deberta, output=tmp_path / "stopped", **options)
    (other := tmp_path / "other.md").write_text(POLICY.read_text() + "\nWe close on Sundays.\n")
    options |= {"output": tmp_path / "stopped", "recover": True}
    with pytest.raises(InputError, match="another value for: --documents"):
        api.harden(tiny_deberta, **options | {"documents": other})
    api.harden(tiny_deberta, **options)
    weights = (
        (tmp_path / name / "model.safetensors").read_bytes() for name in ("whole", "stopped")
    )
    assert len(set(weights)) == 1


@pytest.mark.parametrize(
    ("after", "opening"),
    [
        (lambda good, noise: good + noise, "The new model is better"),
        (lambda good, noise: noise + 0.01 * good, "No gain is shown"),
        (lambda good, noise: noise - good, "No gain is shown"),
    ],
)
def test_a_gain_is_claimed_only_beyond_chance(after, opening, tmp_path):
    rng, good = np.random.default_rng(0), np.arange(60) % 2 == 0
    scores = rng.random(60), after(good, rng.random(60))
    both = [Labelled(good, each, np.arange(60)) for each in scores]
    figures = {
        name: each.figures(good) for name, each in zip(("before", "after"), both, strict=True)
    }
    found = figures | {"n": 60, "auc_gain_interval": both[1].lead_over(both[0])}
    summary = {"answers": found, "threshold": 0.5, "generated": 0, "held_out": 0}
    assert repr(HardenResult(tmp_path, summary | {"kept": None, "rounds": []})).startswith(opening)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"documents": None}, "Give --documents PATH, --train FILE, or both"),
        ({"documents": "absent.md"}, "no such file"),
        ({"documents": "short.txt"}, "too few claims"),
        ({"documents": [{"text": "We ship."}]}, "takes paths"),
        ({"max_drop": -0.1}, "Add --dev"),
        ({"teacher": len, "workers": 2}, "Give its name"),
        ({"train": answers(8), "dev": answers(2)}, "overlaps"),
        ({"output": None}, "Give `output`"),
        ({"rules": "negate"}, "not for --documents"),
        ({"draw": "none"}, "give labels in --train"),
        ({"teacher": "./absent"}, "absent"),
    ],
)
def test_a_mistake_leaves_nothing_behind(tiny_transformer, tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    Path("short.txt").write_text("Hello.")
    arguments = {"model": tiny_transformer(), "output": "hard"} | QUICK
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=message):
        api.harden(**arguments | change)
    assert set(tmp_path.rglob("*")) == before

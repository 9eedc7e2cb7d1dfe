"""Logs of answers, in the layouts that their tools write."""

import csv
import json
from dataclasses import replace

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, as_pairs, read_pairs, write_pairs

PASSAGES = ("We ship.", "| Speed | Price |\n|---|---|\n| Fast | $9 |", 'It\'s "fine".\n', "Go.")
LOG = [
    ("Ship?", " Yes.\r\n- Cafe\u0301\n", PASSAGES),
    ("Locker?", "", ("Gym.",)),
    ("Pool?", " 7", ()),
]
RAGAS, DEEPEVAL = "user_input response retrieved_contexts", "input actual_output retrieval_context"


def records(names, spell=list):
    return [dict(zip(names.split(), (q, a, spell(each)), strict=True)) for q, a, each in LOG]


def read(path, content, **options):
    with open(path, "w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([content[0], *(each.values() for each in content)])
        else:
            file.writelines(json.dumps(each) + "\n" for each in content)
    return list(read_pairs(path, **{"labelled": False, "answers": True} | options))


def as_logged(pairs):
    return [(pair.question, pair.hypothesis, pair.sources) for pair in pairs]


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        records(RAGAS),
        records("question answer contexts"),
        records("input output context"),
        [each | {"context": ""} for each in records(DEEPEVAL, "|".join)],
        [{"retrieval_context": None} | each for each in records("input actual_output context")],
    ],
)
def test_a_log_is_read_exactly_with_no_option(tmp_path, name, content):
    assert as_logged(read(tmp_path / name, content)) == LOG
    assert as_logged(as_pairs(content, labelled=False, answers=True)) == LOG


def test_a_deepeval_test_run(tmp_path):
    run = {"testCases": records("input actualOutput retrievalContext"), "testPassed": 3}
    for content in (run, {"testRunData": run}):
        assert as_logged(read(tmp_path / "run.json", [content])) == LOG


@pytest.mark.parametrize(("name", "cell"), [("log.csv", json.dumps), ("log.jsonl", dict)])
def test_dotted_paths(tmp_path, name, cell):
    content = [
        {"inputs": cell({"q": q}), "outputs": cell({"a": a, "d": [{"page_content": t} for t in d]})}
        for q, a, d in LOG
    ]
    columns = {"question": "inputs.q", "hypothesis": "outputs.a", "premise": "outputs.d"}
    assert as_logged(read(tmp_path / name, content, columns=columns)) == LOG
    with pytest.raises(InputError, match="found no premise"):
        read(tmp_path / name, content, columns=columns | {"premise": "outputs.typo"})


def test_a_key_may_be_missing_from_some_records_but_not_from_all(tmp_path):
    content = [{"response": "A"}, {"retrieved_contexts": ["S"]}]
    assert as_logged(read(tmp_path / "log", content)) == [(None, "A", ()), (None, "", ("S",))]
    with pytest.raises(InputError, match="log: found no premise among 'response'"):
        read(tmp_path / "log", content[:1])


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
def test_aggrefacts_one_is_supported_and_a_source_may_be_megabytes(tmp_path, name):
    content = [{"doc": "It is so. " * 300_000, "claim": "C", "label": n} for n in (1, 0)]
    pairs = read(tmp_path / name, content, labelled=True)
    assert [pair.label for pair in pairs] == [Label.ENTAILMENT, Label.NOT_ENTAILMENT]
    assert pairs[0].sources == (content[0]["doc"],)


def test_other_commands_get_clean_pairs_that_keep_their_question(tmp_path):
    [pair] = read(tmp_path / "log", records(RAGAS)[:1], answers=False)
    assert (pair.hypothesis[:4], pair.sources) == ("Yes.", tuple(map(str.strip, PASSAGES)))
    assert replace(pair, premise="Edited.").sources == ("Edited.",)
    write_pairs([pair], tmp_path / "again")
    assert next(read_pairs(tmp_path / "again", labelled=False)).question == "Ship?"


def test_a_pair_files_own_names_come_first():
    [pair] = as_pairs({"text": "P", "hypothesis": "H", "context": "C"}, labelled=False)
    assert (pair.premise, pair.extras) == ("P", {"context": "C"})

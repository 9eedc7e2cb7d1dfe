import re
from pathlib import Path

import pytest

from adventure_allennlp import Augmenter, Label, Pair

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(
    r"^\| `(\w+)` \| (.+\.) \| (.+\.) \| (entailment|neutral|contradiction) \|$",
    (ROOT / "docs/rules.md").read_text(),
    re.MULTILINE,
)


@pytest.mark.parametrize(("rule", "premise", "hypothesis", "label"), EXAMPLES)
def test_example(rule, premise, hypothesis, label):
    negates_both = rule in ("under_negation", "outside_negation")
    sentence = premise.replace(" not", "") if negates_both else premise
    sentence = (
        hypothesis if premise.endswith(hypothesis[1:]) and rule in ("wrap", "hedge") else sentence
    )
    text = [sentence, "The Seller is a firm."] if rule == "other_name" else sentence
    assert Pair(premise, hypothesis, Label(label)) in Augmenter([rule])(text)


@pytest.mark.parametrize("page", ["rules.md", "augment.md", "logic.md"])
def test_python_prints_what_its_comments_say(page, monkeypatch, capsys):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import torch
from allennlp.training.optimizers import HuggingfaceAdamWOptimizer

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("editable", [False, True])
def test_pip_installs_the_hook_and_takes_it_away_again(tmp_path, editable):
    source, python = tmp_path / "source", tmp_path / "env/bin/python"
    for folder in ("adventure_allennlp/repairs", "training_configs", "fixtures/demo"):
        shutil.copytree(ROOT / folder, source / folder)
    for name in ("setup.py", "setup.cfg", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    venv.create(tmp_path / "env", symlinks=True)

    def pip(*arguments):
        subprocess.run([sys.executable, "-m", "pip", "-q", *arguments], check=True, cwd=tmp_path)

    def is_hooked():
        output = subprocess.check_output([python, "-Ic", "import sys; print(sys.meta_path)"])
        return b"_Watcher" in output

    build = (
        f"import setuptools.build_meta as b; b.build_{'editable' if editable else 'wheel'}('..')"
    )
    subprocess.run([sys.executable, "-c", build], check=True, cwd=source)
    pip("--python", python, "install", "--no-index", "--no-deps", *tmp_path.glob("*.whl"))
    assert is_hooked()
    pip("--python", python, "uninstall", "-y", "adventure-allennlp")
    assert not is_hooked() and not list((tmp_path / "env").rglob("*hook*"))


@pytest.mark.parametrize(
    ("correct_bias", "expected"), [(True, [0.710192, -1.664236]), (False, [-0.049090, -0.815867])]
)
def test_huggingface_adamw_steps_as_it_did_on_transformers_4_43(correct_bias, expected):
    weight = torch.nn.Parameter(torch.tensor([1.0, -2.0]))
    optimizer = HuggingfaceAdamWOptimizer(
        [("weight", weight)], lr=0.1, eps=0.01, weight_decay=0.1, correct_bias=correct_bias
    )
    for _ in range(3):
        optimizer.zero_grad()
        weight.square().sum().backward()
        optimizer.step()
    assert weight.tolist() == pytest.approx(expected, abs=1e-5)

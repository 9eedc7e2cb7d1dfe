"""What each part of the install holds, and what a command says when its part is missing."""

import ast
import json
import re
import subprocess
import sys
from configparser import ConfigParser
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from adventure_allennlp.installation.packages import FULL_MODULES, HF_MODULES

ROOT = Path(__file__).parents[2]
PAIRS = str(ROOT / "fixtures/demo/test.jsonl")
LIGHT = """
import sys
from importlib.machinery import PathFinder
stock = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {!r} else stock(name, *rest)
from adventure_allennlp.commands import main
sys.exit(main())
"""


def declared(extra=None):
    config = ConfigParser()
    config.read(ROOT / "setup.cfg")
    text = config["options.extras_require"].get(extra or "", config["options"]["install_requires"])
    return {canonicalize_name(Requirement(line).name) for line in text.split()}


def imported():
    for path in ROOT.glob("adventure_allennlp/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def light(*arguments, cwd=None, absent=(*HF_MODULES, *FULL_MODULES, "pandas")):
    code = LIGHT.format(absent)
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_every_import_is_declared_in_the_part_that_the_advice_names():
    owners = metadata.packages_distributions()
    # Setup installs the first three, and only those who have pandas ask for a DataFrame.
    apart = {"allennlp", "allennlp_models", "onnxruntime", "adventure_allennlp", "pandas"}
    modules = set(imported()) - sys.stdlib_module_names - apart
    assert len(modules) > 20
    for module in modules:
        part = "hf" if module in HF_MODULES else "full" if module in FULL_MODULES else None
        assert declared(part) & set(map(canonicalize_name, owners[module])), module


def test_no_part_would_write_over_onnxruntime_gpu():
    assert "onnxruntime" not in declared() | declared("hf") | declared("full")


def test_every_declared_package_is_pinned():
    pins = re.findall(r"(?m)^([\w.-]+)==", (ROOT / "constraints.txt").read_text())
    assert declared() | declared("full") | declared("dev") <= set(map(canonicalize_name, pins))


@pytest.mark.parametrize(
    ("command", "output"), [("augment", "not playing a guitar"), ("explain", '"entailment"')]
)
def test_a_light_command_imports_nothing_heavy_even_where_it_is_installed(
    tmp_path, command, output
):
    code = """
import sys
from adventure_allennlp.commands import main
status = main()
heavy = {"allennlp", "nltk", "pandas", "pyarrow", "scipy", "sklearn", "torch", "transformers"}
sys.exit(status or heavy & set(sys.modules) or 0)
"""
    pair = json.dumps(
        {"premise": "A man is playing a guitar.", "hypothesis": "A person is playing a guitar."}
    )
    (tmp_path / "pair.jsonl").write_text(pair)
    options = ["--all"] if command == "augment" else []
    arguments = [sys.executable, "-c", code, command, tmp_path / "pair.jsonl", *options]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0 and output in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["train", "config.jsonnet", "-s", "run"], "Run `adventure setup`."),
        (["experiment", "grid.jsonnet", "-s", "runs"], "Run `adventure setup`."),
        (["predict", ROOT / "fixtures/archives/0.1.0-paper.tar.gz", PAIRS], "`adventure setup`"),
        (["evaluate", "some/model", PAIRS], "install 'adventure-allennlp[hf]'`"),
    ],
)
def test_a_command_whose_part_is_missing_says_what_to_install(tmp_path, arguments, advice):
    result = light(*arguments, cwd=tmp_path)
    assert result.returncode == 1
    assert advice in result.stderr and result.stderr.count("\n") == 1


def test_a_command_that_trains_in_another_process_misses_allennlp_at_once(tmp_path):
    result = light("experiment", "absent.jsonnet", "-s", "runs", cwd=tmp_path, absent=["allennlp"])
    assert result.stderr == "adventure: error: AllenNLP is not installed. Run `adventure setup`.\n"


def test_allennlp_is_imported_without_torchvision():
    code = """
import importlib.util, sys
stock = importlib.util.find_spec
importlib.util.find_spec = lambda name, *rest: None if name == "torchvision" else stock(name, *rest)
import adventure_allennlp.plugin, allennlp.modules.vision
assert "allennlp.data.image_loader" in sys.modules
assert not [name for name in sys.modules if name.startswith("torchvision")]
"""
    subprocess.run([sys.executable, "-c", code], check=True)

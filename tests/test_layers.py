"""The direction of imports, as pyproject.toml lays it down."""

import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
LINT = "from importlinter.cli import lint_imports_command; lint_imports_command(['--no-cache'])"
# Only the loading of such a model imports these.
HUGGING_FACE = re.compile(r"classifiers\.(checkpoint|devices|formats|onnx_network|transformer)$")
# spaCy imports torch wherever it finds it, so all but `api` are tried with the two taken away.
IMPORT_EACH = """
import importlib, sys
import adventure_allennlp.api
heavy = {"allennlp", "allennlp_models", "torch"}
assert not heavy & set(sys.modules)
class Absent:
    def find_spec(name, *_):
        if name in heavy:
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Absent)
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


def python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_imports_point_to_lower_layers():
    result = python(LINT)
    assert result.returncode == 0 and "2 kept" in result.stdout, result.stdout + result.stderr


def test_no_module_is_in_a_circle_even_through_its_packages_init():
    graph = grimp.build_graph("adventure_allennlp", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    imports["adventure_allennlp.classifiers.loading"].discard("adventure_allennlp.predictors.nli")
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules) > 100


def test_no_layer_under_the_plugin_imports_allennlp_or_torch_when_it_is_imported():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    light = set(re.findall(r"\w+", " ".join(layers[layers.index("report") :])))
    paths = [path.relative_to(ROOT) for path in sorted(ROOT.glob("adventure_allennlp/**/*.py"))]
    names = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]
    modules = [name for name in names if light & set(name.split(".")[1:2])]
    modules = [name for name in modules if not HUGGING_FACE.search(name)]
    assert "adventure_allennlp.report.result" in modules
    result = python(IMPORT_EACH, *modules)
    assert result.returncode == 0, result.stderr

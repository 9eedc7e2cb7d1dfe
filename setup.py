"""The layout of the package, which setup.cfg cannot both discover and add to."""

from setuptools import Distribution, find_namespace_packages, setup

# Folders that sit at the top of the repository, but travel inside the package for `adventure init`.
BUNDLED = {
    "adventure_allennlp._training_configs": "training_configs",
    "adventure_allennlp._demo_corpus": "fixtures/demo",
}
# These go to the top of site-packages, where Python finds the second as it starts.
HOOK = [f"adventure_allennlp/repairs/_allennlp_import_hook.{ending}" for ending in ("py", "pth")]


class WithData(Distribution):
    # An editable install asks by this name whether there are `data_files`.
    has_data = Distribution.has_data_files


setup(
    distclass=WithData,
    packages=[
        *find_namespace_packages(include=["adventure_allennlp*"], exclude=["*.__pycache__"]),
        *BUNDLED,
    ],
    package_dir={"adventure_allennlp": "adventure_allennlp", **BUNDLED},
    package_data={
        "": ["*.*"],
        "adventure_allennlp._training_configs": ["**/*.*sonnet"],
        "adventure_allennlp._demo_corpus": ["**/*.md", "**/*.jsonl"],
    },
    data_files=[("../purelib", HOOK)],
)

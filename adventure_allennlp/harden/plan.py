"""What a run will do. It follows from the user's arguments alone, so a recovered run has it too."""

import hashlib
import logging
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adventure_allennlp.classifiers import local_files
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.rules import Rule, build_rules, default_rule_names
from adventure_allennlp.harden import data
from adventure_allennlp.harden.source import Source
from adventure_allennlp.pairs import Pair
from adventure_allennlp.pairs.labels import LabelNames

logger = logging.getLogger(__name__)

DEFAULT_PAIRS = 10_000
# By default, small data is not gone through more often than this.
_MOST_PASSES = 4
_HELD_OUT, _HELD_OUT_BESIDE_DEV = 1000, 200
_GENERATED = 400
# On fewer pairs than this, a drop of a few points can pass unseen.
_ENOUGH_TO_CHECK = 200


@dataclass(frozen=True)
class Plan:
    source: Source
    originals: list[Pair]
    # A part of the training data, with premises that training never sees.
    held_out: list[Pair]
    dev: list[Pair]
    pairs: int
    rules: list[Rule]
    # The same rules, as the config names them.
    augmenters: dict[str, dict[str, str]]
    seed: int
    workers: int
    overrides: str
    # Of all the training data, of which `originals` is a sample.
    train_digest: str

    @property
    def checked(self) -> list[Pair]:
        """The pairs on which forgetting is measured."""
        pairs = self.dev or self.held_out
        return [pair for pair in pairs if pair.label] or pairs

    def generate(self) -> list[Pair]:
        """Pairs from held-out sentences, drawn evenly by label and rule."""
        seen = {text for pair in self.originals for text in (pair.premise, pair.hypothesis)}
        texts = dict.fromkeys(t for pair in self.held_out for t in (pair.premise, pair.hypothesis))
        unseen = [text for text in texts if text not in seen][: 2 * _GENERATED]
        augmenter = Augmenter(self.rules, alpha=_GENERATED / max(len(unseen), 1), seed=self.seed)
        drawn = augmenter.draw(unseen, random.Random(self.seed), labels=self.source.labels).pairs
        if not drawn:
            raise InputError(
                f"The rules make no pair of the {len(unseen):,} held-out sentences. Give more "
                "data, in whole English sentences; `adventure augment` shows what they can edit."
            )
        return drawn

    def request(self) -> dict[str, Any]:
        """What may not change between a run and its recovery, under the user's names for it."""
        files = [(file.name, file.stat().st_size) for file in local_files(self.source.pinned)]
        lexicons = [Path(each["path"]).read_bytes() for each in self.augmenters.values() if each]
        return {
            "MODEL": [self.source.pinned, _digest(files)],
            "--model-labels": list(map(str, self.source.labels)),
            "--train": self.train_digest,
            "--dev": _digest(_texts(self.dev)),
            "--pairs": self.pairs,
            "--rules": [name for name, options in self.augmenters.items() if not options],
            "--lexicon": _digest(lexicons),
            "--seed": self.seed,
            "--workers": self.workers,
            "--device": self.source.device,
            "--overrides": self.overrides,
        }


def make_plan(
    model: StrPath,
    train: Any,
    dev: Any,
    *,
    sentences: bool,
    pairs: int | None,
    rules: Sequence[str] | str | None,
    lexicons: Sequence[StrPath],
    seed: int,
    workers: int,
    overrides: str,
    labels: LabelNames | str | None,
    device: str,
    reading: dict[str, Any],
) -> Plan:
    sources = data.sources_of(train, sentences)
    files = [] if sentences else [(s, data.read_labelled_or_not(s, **reading)) for s in sources]
    dev_pairs = [] if dev is None else data.read_labelled_or_not(dev, **reading)
    held = _HELD_OUT_BESIDE_DEV if dev_pairs else _HELD_OUT
    sizes = held, max((pairs or DEFAULT_PAIRS) // 2, workers), random.Random(seed)
    if sentences:
        texts = [t for each in sources for t in data.read_sentences(each, reading["encoding"])]
        originals, held_out = data.split_sentences(texts, *sizes)
        digest = _digest(texts)
    else:
        every = [pair for _, each in files for pair in each]
        originals, held_out = data.split_pairs(every, *sizes)
        digest = _digest(_texts(every))
    built, augmenters = _rules(rules, lexicons)
    source = Source(model, labels, device)
    for name, each in [*files, (dev, dev_pairs)]:
        shown = os.fspath(name) if isinstance(name, str | os.PathLike) else "the data"
        data.require_known_labels(each, source.labels, shown)
    originals = list(data.within_window(originals, source.checkpoint))
    if len(originals) < workers:
        raise InputError(f"There are {len(originals)} pairs for {workers} workers. Use fewer.")
    pairs = pairs or min(DEFAULT_PAIRS, 2 * _MOST_PASSES * len(originals))
    plan = Plan(
        source,
        originals,
        held_out,
        dev_pairs,
        pairs,
        built,
        augmenters,
        seed,
        workers,
        overrides,
        digest,
    )
    _warn_of_weak_check(plan)
    return plan


def _rules(
    names: Sequence[str] | str | None, lexicons: Sequence[StrPath]
) -> tuple[list[Rule], dict[str, dict[str, str]]]:
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",")]
    chosen = dict.fromkeys(default_rule_names("sound") if names is None else names)
    augmenters: dict[str, dict[str, str]] = {
        name: {} for name in chosen if not (lexicons and name == "lexicon")
    }
    rules = [rule for name in augmenters for rule in build_rules(name, "sound")]
    for number, path in enumerate(map(os.path.expanduser, lexicons), 1):
        rules += build_rules("lexicon", "sound", path)
        augmenters[f"lexicon_{number}"] = {"type": "lexicon", "path": os.path.abspath(path)}
    return rules, augmenters


def _warn_of_weak_check(plan: Plan) -> None:
    trained = {(pair.premise, pair.hypothesis) for pair in plan.originals}
    if shared := sum((pair.premise, pair.hypothesis) in trained for pair in plan.dev):
        logger.warning("%d of the --dev pairs are trained on too, so they hide forgetting.", shared)
    if len(plan.checked) < _ENOUGH_TO_CHECK:
        logger.warning(
            "Forgetting is checked on only %d pairs. To be surer, give a --dev of %d or more.",
            *(len(plan.checked), _ENOUGH_TO_CHECK),
        )


def _texts(pairs: Sequence[Pair]) -> list[tuple[str, str, str]]:
    return [(pair.premise, pair.hypothesis, str(pair.label)) for pair in pairs]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]

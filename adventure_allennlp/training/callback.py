"""Algorithm 1 of Kang et al. 2018, inside one `allennlp train`."""

import logging
import random
from collections import deque
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Dict, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.util import dump_metrics
from allennlp.training import GradientDescentTrainer, TrainerCallback
from more_itertools import chunked

from adventure_allennlp.dataset_readers.loader import AugmentingLoader, Schedule
from adventure_allennlp.dataset_readers.nli import run_config
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.pairs import Label, Pair, write_pairs
from adventure_allennlp.repairs.checkpoints import save_whole
from adventure_allennlp.training import trainer_control
from adventure_allennlp.training.adversary import Adversary, Move
from adventure_allennlp.training.epoch_log import EpochLog
from adventure_allennlp.training.generator import Generator, GeneratorOptions
from adventure_allennlp.training.label_check import CheckOptions, LabelCheck
from adventure_allennlp.training.reinforce import Reinforce
from adventure_allennlp.training.rule_policy import TrainingPolicy
from adventure_allennlp.training.screening import screen_with
from adventure_allennlp.training.seq2seq import GeneratorVocabulary
from adventure_allennlp.training.workers import worker_and_count

logger = logging.getLogger(__name__)

_STATE_VERSION = 2
_ALLENNLP_DEFAULT_SEED = 13370
_SHOWN_PREMISES = 600
# The generators as pretraining left them. They never change, so a run stores them once.
_PRETRAINED = "generators_pretrained.th"


@TrainerCallback.register("adventure")
class AdventureCallback(TrainerCallback):
    """Switches on the reader's augmenters, and runs the seq2seq generators.

    For `pretraining_epochs`, the discriminator and the generators learn from the originals alone.
    After that each mini-batch gets generated pairs, and the discriminator's loss on them trains
    the generators and the rule policy. Registered as `adventure`. `generators` are keyed by label,
    read the frozen vectors in `pretrained_file`, and fill `generator_share` of a label's quota.
    `reinforce` is `batch` or `per_example`; `rule_policy` is `by_source` (`{}`) or `contextual`.
    """

    def __init__(
        self,
        serialization_dir: str,
        pretraining_epochs: int = 0,
        generators: Optional[Dict[str, Any]] = None,
        pretrained_file: Optional[str] = None,
        generator_share: Optional[float] = None,
        reinforce: Optional[Reinforce] = None,
        rule_policy: Optional[Lazy[TrainingPolicy]] = None,
        check: Optional[Dict[str, Any]] = None,
    ) -> None:
        super().__init__(serialization_dir)
        self._generator_options = {
            name: GeneratorOptions.read(options, f"generators.{name}")
            for name, options in (generators or {}).items()
            if options is not None
        }
        for name in self._generator_options.keys() - set(Label):
            raise InputError(f"`generators` has {name!r}. Its keys are labels: {', '.join(Label)}.")
        if self._generator_options and pretraining_epochs < 1:
            raise InputError("Generators need pretraining. Set `pretraining_epochs` to 1 or more.")
        if generator_share is not None and not 0 < generator_share < 1:
            raise InputError(
                f"`generator_share` is {generator_share}. Give a number within 0 to 1."
            )
        if reinforce and any(options.stock for options in self._generator_options.values()):
            raise InputError(
                "A generator with a `stock` writes only once, so it cannot learn from rewards. "
                "Set `reinforce` to null, or `stock` to 0."
            )
        self._pretraining_epochs = pretraining_epochs
        self._pretrained_file = pretrained_file
        self._generator_share = generator_share
        self._reinforce = reinforce
        self._rule_policy = rule_policy
        self._label_check = None if check is None else CheckOptions.read(check, "check")
        self._folder = Path(serialization_dir)
        self._seed = run_config(serialization_dir).get("random_seed", _ALLENNLP_DEFAULT_SEED)
        self._recovered: dict[str, Any] | None = None
        self._moves: deque[Move] = deque()
        self._log = EpochLog()

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        super().on_start(trainer, is_primary)
        self._check(trainer)
        epoch, batch = trainer_control.resume_point(trainer)
        schedule = Schedule(self._seed, self._generate, *worker_and_count(), (epoch, batch))
        self._pairs = trainer.data_loader.start_training(schedule)
        self.adversary = self._build_adversary(trainer)
        if self._recovered is not None:
            self._recover(self._recovered, epoch, is_primary)
            self._recovered = None
            if epoch > self._pretraining_epochs and batch == 0:
                trainer_control.finish_checkpointed_epoch(trainer, is_primary)
        if is_primary:
            for draft in self._folder.glob(".*.part"):
                draft.unlink()

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: list,
        batch_outputs: list[dict[str, Any]],
        batch_metrics: dict[str, Any],
        epoch: int,
        batch_number: int,
        is_training: bool,
        **_: Any,
    ) -> None:
        if not is_training:
            return
        adversarial = epoch >= self._pretraining_epochs
        trainer_control.count_epoch(trainer, epoch, counts=adversarial)
        for output in batch_outputs:
            move = self._moves.popleft()
            rewards = self.adversary.learn(move, output["losses"]) if adversarial else {}
            self._log.add(move, output["losses"].tolist(), rewards)

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **_: Any,
    ) -> None:
        if epoch < self._pretraining_epochs:
            for label, generator in self.adversary.generators.items():
                if epoch == 0:
                    generator.warm_up(self._reseed(f"warm up {label}"))
                generator.pretrain(self._reseed(f"pretrain {label} {epoch}"))
        if epoch == self._pretraining_epochs - 1:
            self._end_pretraining()
        log, self._log = self._log, EpochLog()
        metrics["training_too_long_pairs"] = trainer.data_loader.too_long
        metrics["pretraining"] = epoch < self._pretraining_epochs
        metrics.update({f"training_{k}": v for k, v in log.metrics(self.adversary).items()})
        if not is_primary:
            return
        # The trainer has written this file already, with the previous epoch's figures from us.
        dump_metrics(str(self._folder / f"metrics_epoch_{epoch}.json"), metrics)
        if log.sample:
            write_pairs(log.sample, self._folder / f"generated_epoch_{epoch}.jsonl")
        if epoch == self._pretraining_epochs - 1 and self.adversary.generators:
            self._save_pretrained()
            self._show_generators("generators_pretrained.jsonl")

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any] | None = None,
        is_primary: bool = True,
        **_: Any,
    ) -> None:
        if metrics is None:
            trainer_control.withhold_archive(trainer)
            logger.warning("Training stopped before its end. To go on, add --recover.")
        elif is_primary:
            self._show_generators("generators_trained.jsonl")

    def state_dict(self) -> dict[str, Any]:
        return {"version": _STATE_VERSION, "adversary": self.adversary.state_dict()}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict["version"] > _STATE_VERSION:
            raise InputError(
                f"The checkpoint in {self._folder} has format {state_dict['version']}, from a "
                "later adventure-allennlp. Upgrade the package to recover it."
            )
        self._recovered = state_dict  # The generators are built in `on_start`.

    def _recover(self, state: dict[str, Any], epoch: int, is_primary: bool) -> None:
        generators = self.adversary.generators.values()
        if generators and epoch >= self._pretraining_epochs:
            if state["version"] > 1:
                self._load_pretrained()
            else:  # It holds them itself, and the next checkpoint will not.
                for generator in generators:
                    generator.load_pretrained(state["adversary"][generator.name]["pretrained"])
                if is_primary:
                    self._save_pretrained()
            self._end_pretraining()
        self.adversary.load_state_dict(state["adversary"])

    def _save_pretrained(self) -> None:
        weights = {g.name: g.weights(g.pretrained) for g in self.adversary.generators.values()}
        save_whole(weights, self._folder / _PRETRAINED)

    def _load_pretrained(self) -> None:
        try:
            stored = torch.load(self._folder / _PRETRAINED, map_location="cpu", weights_only=True)
            for generator in self.adversary.generators.values():
                generator.load_pretrained(stored[generator.name])
        except (RuntimeError, OSError, EOFError, LookupError, UnpicklingError) as error:
            raise InputError(
                f"The run cannot be recovered, since {self._folder / _PRETRAINED} is missing or "
                "damaged. Put that file back, or train again with --force."
            ) from error

    def _end_pretraining(self) -> None:
        self.adversary.is_pretrained = True
        for label, generator in self.adversary.generators.items():
            generator.lay_in_stock(self._reseed(f"stock {label}"))

    def _check(self, trainer: GradientDescentTrainer) -> None:
        if not isinstance(trainer.data_loader, AugmentingLoader):
            raise InputError(
                'The `adventure` callback needs "type": "augmenting" in `data_loader`.'
            )
        if not isinstance(trainer.model, PairClassifier):
            raise InputError(
                f"The `adventure` callback cannot train {type(trainer.model).__name__} as it is. "
                'Wrap it: {"type": "stock_classifier", "model": {...}}.'
            )
        if not 0 <= self._pretraining_epochs < (epochs := trainer_control.planned_epochs(trainer)):
            raise InputError(
                f"`pretraining_epochs` is {self._pretraining_epochs} and `num_epochs` is {epochs}. "
                "Pretraining is part of `num_epochs`, and must leave at least one epoch."
            )

    def _build_adversary(self, trainer: GradientDescentTrainer) -> Adversary:
        augmenter, device = trainer.data_loader.reader.augmenter, trainer.cuda_device
        labels = frozenset(trainer.data_loader.classes) & {pair.label for pair in self._pairs}
        generators = {}
        if self._generator_options:
            vocabulary = GeneratorVocabulary(self._pairs, self._pretrained_file)
        for name, options in sorted(self._generator_options.items()):
            if (label := Label(name)) not in labels:
                logger.warning("No training pair is labelled %s, so it gets no generator.", label)
                continue
            self._reseed(f"build {label}")
            generators[label] = Generator(label, self._pairs, vocabulary, device, options)
        policy = None
        if self._rule_policy is not None:
            policy = self._rule_policy.construct(sources=list(augmenter.sources), device=device)
        screen = partial(screen_with, trainer.model, trainer.data_loader.reader, device)
        check = LabelCheck(labels, screen, self._label_check) if self._label_check else None
        share = self._generator_share
        return Adversary(
            augmenter, labels, generators, self._reinforce, policy, share, screen, check
        )

    def _generate(self, originals: list[Pair], epoch: int, rng: random.Random) -> list[Pair]:
        pretraining = epoch < self._pretraining_epochs
        move = Move(originals, [], [], {}) if pretraining else self.adversary.play(originals, rng)
        self._moves.append(move)
        return move.generated

    def _show_generators(self, file_name: str) -> None:
        """Write each generator's pairs for a fixed sample of premises, for `adventure audit`."""
        if not self.adversary.generators:
            return
        shown = self._reseed("show").sample(self._pairs, min(_SHOWN_PREMISES, len(self._pairs)))
        pairs = [
            pair
            for generator in self.adversary.generators.values()
            for originals in chunked(shown, 100)
            for pair in generator.write(originals, self.adversary.check).pairs
            if pair
        ]
        write_pairs(list(dict.fromkeys(pairs)), self._folder / file_name)

    def _reseed(self, purpose: str) -> random.Random:
        """Seed torch, and return a generator, alike on every worker and after a recovery."""
        rng = random.Random(f"{self._seed} {purpose}")
        torch.manual_seed(rng.getrandbits(63))
        return rng

"""Algorithm 1 of Kang et al. (2018), under `transformers.Trainer`."""

import json
import os
import random
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import accelerate  # noqa: F401 (The Trainer would miss it only after other work.)
import torch
from safetensors.torch import save
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from adventure_allennlp.attack.policy import Policy
from adventure_allennlp.display import progress_bar
from adventure_allennlp.files import safe_binary_output
from adventure_allennlp.harden.data import with_targets
from adventure_allennlp.harden.folder import Folder
from adventure_allennlp.harden.plan import ROUNDS, Batch, Plan, load_teacher
from adventure_allennlp.harden.sampler import Sampler, Verdict, right_classes, verdicts_of
from adventure_allennlp.harden.student import (
    Student,
    gains_from_bfloat16,
    support_losses,
    target_losses,
)
from adventure_allennlp.pairs import Label, Pair, write_pairs

# For each `draw`: the policy's learning rate, and how many pairs are drawn for each that is kept.
_DRAWS = {"learned": (0.3, 4), "mistakes": (0, 4), "even": (0, 1), "none": (0, 0)}
# How much more an original counts than a generated pair.
_TARGET_WEIGHT = 2
_SAMPLE_SIZE = 300
# A teacher vetoes a pair if it gives its right labels less than this.
_VETO = 0.1


class HardenTrainer(Trainer):
    """An item of its data is a step's `Batch`. Its originals are held to the source's answers, and
    joined by generated pairs. A step draws from its own seed, so recovery is exact.
    """

    def __init__(self, plan: Plan, folder: Folder) -> None:
        settings = plan.settings
        arguments = TrainingArguments(
            str(folder.run),
            max_steps=plan.steps,
            per_device_train_batch_size=1,
            learning_rate=settings.learning_rate,
            warmup_steps=-(-plan.steps // 10),
            save_steps=settings.save_every,
            save_total_limit=2,  # The last may be cut short.
            seed=settings.seed,
            use_cpu=settings.device == "cpu",
            ddp_find_unused_parameters=True,
            dataloader_pin_memory=False,
            remove_unused_columns=False,
            disable_tqdm=True,
            report_to=[],
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # More GPUs are for more workers.
        self.plan, self.sample = plan, list[Pair]()
        self.source = replace(plan.source, device=str(arguments.device)).classifier()
        self.teacher = load_teacher(settings, str(arguments.device))
        plan.prepare()
        rate, oversample = _DRAWS[plan.draw]
        self.sampler = Sampler(Policy(learning_rate=rate, floor=0.5), oversample)
        bfloat16 = gains_from_bfloat16(arguments.device)
        super().__init__(
            Student(plan.source.checkpoint, settings.frozen_share, bfloat16),
            arguments,
            data_collator=lambda items: {"batch": items[0]},
            train_dataset=plan.batches(),
            callbacks=[_Rounds(self, folder)],
        )
        self.remove_callback(PrinterCallback)

    def compute_loss(self, model: Any, inputs: dict[str, Batch], **_: Any) -> torch.Tensor:
        batch, labels = inputs["batch"], self.plan.source.labels
        rng = random.Random(f"{self.args.seed} {self.args.process_index} {self.state.global_step}")
        answers = self.source.probabilities(batch.originals)
        originals, targets = with_targets(batch.originals, answers, labels)
        offer = self.plan.offer(replace(batch, originals=originals), rng)
        choice = self.sampler.choose(*offer, rng, self._screen)
        vetoed = self._vetoed([*(each.pair for each in choice.kept), *_made_claims(batch)])
        choice = choice._replace(kept=[each for each in choice.kept if each.pair not in vetoed])
        lessons = [each for each in batch.lessons if vetoed.isdisjoint(each.claims)]
        generated = [candidate.pair for candidate in choice.kept]
        self.sample += generated[: _SAMPLE_SIZE - len(self.sample)]

        parts = [originals, generated, *(lesson.claims for lesson in lessons)]
        held, taught, *claims = model(list(chain(*parts))).split(list(map(len, parts)))
        if lessons:
            supports = [0.0] * len(generated) + [lesson.support for lesson in lessons]
            groups = [*taught[:, None], *claims]
            losses = support_losses(groups, supports, labels.index(Label.ENTAILMENT))
        else:
            right = torch.from_numpy(right_classes(generated, labels)).to(taught.device)
            chances = taught.log_softmax(-1).where(right.view(taught.shape), -torch.inf)
            losses = -chances.logsumexp(-1)
        rewards = losses[: len(generated)].tolist()
        gradient = torch.from_numpy(self.sampler.gradient(choice, rewards))
        if self.args.world_size > 1:
            gradient = self.accelerator.reduce(gradient.to(self.args.device), "sum").cpu()
        self.sampler.policy.step(gradient.numpy())
        return torch.cat([_TARGET_WEIGHT * target_losses(held, targets), losses]).mean()

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        """The rate stays high while the originals are new, however soon the run ends."""
        return super().create_scheduler(max(num_training_steps, self.plan.decay_steps), optimizer)

    def save_model(self, output_dir: str, _internal_call: bool = False) -> None:
        """Only what training changes or chose, which is a small part of the model."""
        if self.args.should_save:
            policy = self.sampler.policy
            state = {"policy": [policy.weights.tolist(), policy.squares.tolist()]}
            state |= {"bfloat16": self.model.bfloat16, "weights": self.model.trained_weights()}
            Path(output_dir).mkdir(parents=True, exist_ok=True)
            torch.save(state, Path(output_dir, "student.pt"))

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        state, policy = torch.load(Path(resume_from_checkpoint, "student.pt")), self.sampler.policy
        policy.weights[:], policy.squares[:] = state["policy"]
        self.model.bfloat16 = state["bfloat16"]
        self.model.network.load_state_dict(state["weights"], strict=False)

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        """The Trainer's own fails on several CPU workers, whose device it calls "cpu:0"."""
        parts = {"optimizer.pt": self.optimizer, "scheduler.pt": self.lr_scheduler}
        for name, part in parts.items() if checkpoint else ():
            part.load_state_dict(torch.load(f"{checkpoint}/{name}", map_location="cpu"))

    def _vetoed(self, pairs: list[Pair]) -> set[Pair]:
        """Those whose labels the teacher firmly denies."""
        if not self.teacher:
            return set()
        right = right_classes(pairs, self.teacher.labels).reshape(-1, len(self.teacher.labels))
        chances = (self.teacher.probabilities(pairs) * right).sum(1)
        return set(compress(pairs, (chances < _VETO) & right.any(1)))

    @torch.no_grad()
    def _screen(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return verdicts_of(pairs, self.model(pairs).cpu().numpy(), self.plan.source.labels)


def _made_claims(batch: Batch) -> list[Pair]:
    return [claim for lesson in batch.lessons for claim in lesson.claims if claim.rule]


class _Rounds(TrainerCallback):
    """Saves each round's weights and a sample of its pairs, and says how long is left."""

    def __init__(self, trainer: HardenTrainer, folder: Folder) -> None:
        self._trainer, self._folder, self._plan = trainer, folder, trainer.plan

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._first, self._start = state.global_step, time.monotonic()
        show = self._plan.settings.progress and args.should_save
        self._bar = progress_bar(total=state.max_steps - self._first, unit="steps", show=show)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if not args.should_save:
            return
        self._bar.update()
        done, left = state.global_step - self._first, state.max_steps - state.global_step
        if done == state.max_steps // 20:
            self._plan.say_time(
                "Training has about {} left.", left / done * (time.monotonic() - self._start)
            )
        number, rest = divmod(state.global_step * ROUNDS, state.max_steps)
        if not rest:
            sample = self._folder.private_draft / f"generated_round_{number}.jsonl"
            write_pairs(self._trainer.sample, sample)
            self._trainer.sample.clear()
            with safe_binary_output(self._folder.round(number)) as file:
                file.write(save(self._trainer.model.trained_weights()))

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()


def train(plan: Plan, folder: Folder) -> None:
    """Train, from the last whole checkpoint if there is one."""
    workers, first_gpu = plan.settings.workers, torch.device(plan.settings.device).index or 0
    # The Trainer takes any GPU but the first from its launcher.
    if "RANK" in os.environ or (workers, first_gpu) == (1, 0):
        HardenTrainer(plan, folder).train(_last_checkpoint(folder.run))
        return
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    plan = replace(plan, source=replace(plan.source))  # Less what they have cached.
    torch.multiprocessing.spawn(_work, (plan, folder, first_gpu, port), workers)


def _work(rank: int, plan: Plan, folder: Folder, first_gpu: int, port: int) -> None:
    """Accelerate joins the workers, as it does under `accelerate launch`."""
    place = {"RANK": rank, "LOCAL_RANK": first_gpu + rank, "MASTER_PORT": port}
    place |= dict.fromkeys(("WORLD_SIZE", "LOCAL_WORLD_SIZE"), plan.settings.workers)
    os.environ.update({name: str(n) for name, n in place.items()}, MASTER_ADDR="127.0.0.1")
    train(plan, folder)
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()
    # All is on disk. A gloo thread that frees a tensor while Python shuts down would abort it.
    os._exit(0)


def _last_checkpoint(folder: Path) -> str | None:
    whole = {}
    for file in folder.glob("checkpoint-*/trainer_state.json"):  # It is written last.
        with suppress(ValueError):
            whole[json.loads(file.read_bytes())["global_step"]] = str(file.parent)
    return whole[max(whole)] if whole else None

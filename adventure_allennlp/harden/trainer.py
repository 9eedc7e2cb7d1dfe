"""Writing a run's config, and running AllenNLP's trainer on it.

The trainer has a process of its own, since it takes over logging, signals and standard output.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from typing import Any

from adventure_allennlp.classifiers.loading import cuda_device_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_output
from adventure_allennlp.harden.folder import Folder
from adventure_allennlp.harden.source import Source

# The worker's exit status when the last line of its output is a message for the user.
MISTAKE = 65
_WORTHWHILE_GAIN = 1.3


def write_config(
    folder: Folder,
    source: Source,
    *,
    pairs: int,
    data_size: int,
    augmenters: dict[str, Any],
    seed: int,
    workers: int,
) -> None:
    first = cuda_device_of(source.device)
    merged = {
        "model": {"model_labels": source.labels, "bfloat16": gains_from_bfloat16(source.device)},
        "dataset_reader": {"augmenters": augmenters},
        "trainer": {"cuda_device": first} if workers == 1 else {},
    }
    replaced: dict[str, Any] = {"train_data_path": str(folder.originals.resolve())}
    replaced |= dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
    if workers > 1:
        replaced["distributed"] = {
            "cuda_devices": [first if first < 0 else first + n for n in range(workers)],
            "ddp_accelerator": {"type": "torch", "find_unused_parameters": True},
        }
    base = resources.files("adventure_allennlp._training_configs") / "harden.jsonnet"
    settings = {"model": source.pinned, "pairs": pairs, "data_size": data_size, "workers": workers}
    fields = [
        f"harden:: {json.dumps(settings)}",
        *(f"{name}+: {json.dumps(value)}" for name, value in merged.items()),
        *(f"{name}: {json.dumps(value)}" for name, value in replaced.items()),
    ]
    with safe_output(folder.config) as file:
        file.write(f"(import {json.dumps(str(base))}) + {{\n")
        file.writelines([*(f"  {field},\n" for field in fields), "}\n"])


def train(folder: Folder, overrides: str, workers: int, advance: Callable[[float], None]) -> None:
    """Train, from a checkpoint if there is one. `advance` hears what share is done."""
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // workers))}
    environment = (threads if workers > 1 else {}) | dict(os.environ)
    environment |= {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-P", "-Xutf8", "-m", f"{__package__}.worker", str(folder.path)]
    with (
        open(folder.log, "ab") as log,
        # It ends, with its workers, when its standard input closes: so however we end.
        subprocess.Popen(
            [*command, overrides],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,
        ) as worker,
    ):
        while worker.poll() is None:
            time.sleep(0.2)
            with suppress(FileNotFoundError):
                advance(float((folder.run / "progress").read_text()))
    if worker.returncode == MISTAKE:
        raise InputError(folder.log.read_text("utf-8", "replace").strip().rpartition("\n")[2])
    if worker.returncode:
        cause = "was killed, perhaps for memory" if worker.returncode == -9 else "failed"
        raise ChildProcessError(f"Training {cause}. See {folder.log}. To go on, add --recover.")


def gains_from_bfloat16(device: str) -> bool:
    """On a CPU, whether a layer's matrix product is really quicker in it."""
    import torch

    if device != "cpu":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if not torch.cpu._is_avx512_bf16_supported():
        return False

    def seconds(kind: Any) -> float:
        matrix = torch.ones(512, 512, dtype=kind)
        start = time.perf_counter()
        matrix @ matrix
        return time.perf_counter() - start

    full, half = (min(seconds(kind) for _ in range(10)) for kind in (torch.float, torch.bfloat16))
    return full > _WORTHWHILE_GAIN * half

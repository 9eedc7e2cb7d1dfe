"""The process that trains. Its arguments are the output folder and the config's overrides."""

import os
import shutil
import signal
import sys
import threading

from adventure_allennlp.errors import InputError
from adventure_allennlp.harden.folder import Folder
from adventure_allennlp.harden.trainer import MISTAKE


def main(path: str, overrides: str) -> int:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from allennlp.commands import train
    from allennlp.common import Params
    from allennlp.common.checks import ConfigurationError

    import adventure_allennlp.plugin as plugin

    folder = Folder(path)
    recover = any(folder.run.glob("model_state_*.th"))
    if not recover:
        shutil.rmtree(folder.run, ignore_errors=True)
    # Packing all the weights is slow, and the rounds are what we keep.
    train.archive_model = lambda *_, **__: None
    try:
        try:
            params = Params.from_file(str(folder.config), overrides)
        except (RuntimeError, ValueError, KeyError, TypeError, IndexError) as error:
            raise InputError(f"The overrides do not fit the config: {error}") from None
        train.train_model(
            params,
            folder.run,
            recover=recover,
            include_package=[plugin.__name__],
            file_friendly_logging=True,
        )
    except (InputError, ConfigurationError) as error:
        print("\n" + " ".join(str(error).split()), flush=True)
        return MISTAKE
    return 0


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)  # Our own group: we lead a session.


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""A callback that saves what each distributed worker holds at the end."""

import torch
from allennlp.training import TrainerCallback


@TrainerCallback.register("snapshot")
class Snapshot(TrainerCallback):
    def on_end(self, trainer, **_):
        state = {
            "model": trainer.model.state_dict(),
            **trainer._callbacks[0].adversary.state_dict(),
        }
        torch.save(state, f"{self.serialization_dir}/worker_{torch.distributed.get_rank()}.th")

"""A bidirectional LSTM that trains quickly on a CPU."""

import torch
from allennlp.modules import InputVariationalDropout, Seq2SeqEncoder


@Seq2SeqEncoder.register("padded_bilstm")
class PaddedBiLstm(Seq2SeqEncoder):
    """Computes what the `lstm` encoder does with `bidirectional`. Registered as `padded_bilstm`.

    That one packs its sequences, which shuts out PyTorch's fused CPU kernel. Here each direction is
    an LSTM of its own that meets the padding last. `dropout` is applied between layers.
    """

    def __init__(
        self, input_size: int, hidden_size: int, num_layers: int = 1, dropout: float = 0.0
    ) -> None:
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (num_layers - 1)
        self.forwards, self.backwards = (
            torch.nn.ModuleList(
                torch.nn.LSTM(size, hidden_size, batch_first=True) for size in sizes
            )
            for _ in range(2)
        )
        self._dropout = InputVariationalDropout(dropout)

    def get_input_dim(self) -> int:
        return self.forwards[0].input_size

    def get_output_dim(self) -> int:
        return 2 * self.forwards[0].hidden_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        batch_size, length = mask.shape
        steps = torch.arange(length, device=mask.device)
        starts = length * torch.arange(batch_size, device=mask.device).unsqueeze(1)
        # Shape: (batch_size * length,). Reverses each sequence, and leaves its padding in place.
        order = (starts + torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)).flatten()

        def reverse(states: torch.Tensor) -> torch.Tensor:
            return states.flatten(0, 1).index_select(0, order).view(batch_size, length, -1)

        states = inputs
        for layer, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            if layer:
                states = self._dropout(states)
            # Shape: (batch_size, length, 2 * hidden_size)
            states = torch.cat([ahead(states)[0], reverse(back(reverse(states))[0])], dim=-1)
        return states * mask.unsqueeze(-1)

"""A pretrained Hugging Face encoder and decoder, in the LSTMs' place."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from adventure_allennlp.classifiers.classifier import first_sentence
from adventure_allennlp.errors import InputError
from adventure_allennlp.training.seq2seq import Seq2Seq, Step, choose


class TransformerSeq2Seq(Seq2Seq):
    """Only the decoder's layers learn. For T5 that more than halves what a checkpoint holds."""

    room = 80

    def __init__(self, model_name: str, bfloat16: bool) -> None:
        super().__init__()
        try:
            self.model = AutoModelForSeq2SeqLM.from_pretrained(model_name, trust_remote_code=False)
            # A "</s>" in a sentence is text.
            self._tokenizer = AutoTokenizer.from_pretrained(
                model_name, split_special_tokens=True, trust_remote_code=False
            )
        except Exception as error:  # Missing and damaged files raise all kinds.
            reason = first_sentence(error)
            raise InputError(
                f"A generator's `model_name`, {model_name}, cannot be loaded ({reason}). Give the "
                "name or folder of a Hugging Face encoder and decoder, such as google-t5/t5-small."
            ) from error
        self.model.requires_grad_(False).get_decoder().requires_grad_(True)
        self.model.get_decoder().get_input_embeddings().requires_grad_(False)
        self._bfloat16 = bfloat16
        for parameter in self.model.parameters():
            # Autocast would convert a frozen weight anew for every word.
            if bfloat16 and not parameter.requires_grad:
                parameter.data = parameter.data.bfloat16()
        config = self.model.config
        self.padding, self.end = config.pad_token_id, config.eos_token_id
        self.start = config.decoder_start_token_id

    def train(self, mode: bool = True) -> Self:
        """Dropout stays off: REINFORCE needs the distribution that a sentence was drawn from."""
        return super().train(False)

    def ids(self, sentence: str) -> list[int]:
        return self._tokenizer(sentence, truncation=True, max_length=self.room).input_ids

    def text(self, ids: Sequence[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=True).strip()

    def log_likelihoods(
        self, premises: torch.Tensor, hypotheses: torch.Tensor, temperature: float | None = None
    ) -> torch.Tensor:
        previous = self.model.prepare_decoder_input_ids_from_labels(hypotheses)
        with self._precision():
            scores = self.model(**self._read(premises), decoder_input_ids=previous, use_cache=False)
        ends = hypotheses == self.end
        written = ends.cumsum(1) - ends.long() == 0
        logits = scores.logits[written].float() / (temperature or 1)
        losses = torch.nn.functional.cross_entropy(logits, hypotheses[written], reduction="none")
        return -losses.new_zeros(written.shape).masked_scatter(written, losses).sum(1)

    def decode(self, premises: torch.Tensor, temperature: float) -> torch.Tensor:
        """`generate` is slower, and would obey the model's own settings, such as beams."""
        with self._precision():
            return super().decode(premises, temperature)

    def stepper(self, premises: torch.Tensor, temperature: float) -> Step:
        inputs = self._read(premises)

        def step(word: torch.Tensor) -> torch.Tensor:
            output = self.model(**inputs, decoder_input_ids=word, use_cache=True)
            inputs["past_key_values"] = output.past_key_values
            return choose(output.logits[:, -1].float(), temperature)

        return step

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=self._bfloat16)

    @torch.no_grad()
    def _read(self, premises: torch.Tensor) -> dict[str, Any]:
        # A premise comes once for each attempt.
        distinct, rows = premises.unique(dim=0, return_inverse=True)
        states = self.model.get_encoder()(distinct, attention_mask=distinct != self.padding)
        states.last_hidden_state = states.last_hidden_state[rows]
        return {"encoder_outputs": states, "attention_mask": premises != self.padding}

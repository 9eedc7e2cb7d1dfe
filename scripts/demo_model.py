"""Trains a tiny Hugging Face classifier on a pair file, to stand in for a downloaded one.

python scripts/demo_model.py fixtures/demo/train.jsonl runs/stand_in
"""

import random
import re
import string
import sys

import torch
from more_itertools import chunked
from tokenizers.implementations import BertWordPieceTokenizer
from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

from adventure_allennlp import Pair, read_pairs

LABELS = ["entailment", "neutral", "contradiction"]
EPOCHS = 12


def tokenizer_for(pairs: list[Pair]) -> PreTrainedTokenizerFast:
    """It knows the pairs' words, and spells out any other."""
    text = " ".join(f"{pair.premise} {pair.hypothesis}" for pair in pairs).lower()
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = {*re.findall(r"\w+", text), *letters, *(f"##{letter}" for letter in letters)}
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(pieces)]
    return PreTrainedTokenizerFast(
        tokenizer_object=BertWordPieceTokenizer({t: i for i, t in enumerate(tokens)})._tokenizer,
        pad_token="[PAD]",
        model_input_names=["input_ids", "token_type_ids", "attention_mask"],
    )


def main(source: str, folder: str) -> None:
    torch.manual_seed(13)
    rng, pairs = random.Random(13), list(read_pairs(source))
    tokenizer = tokenizer_for(pairs)
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=96,
        initializer_range=0.1,  # From the usual 0.02, it never learns where to attend.
        id2label=dict(enumerate(LABELS)),
    )
    model = BertForSequenceClassification(config)
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.001)
    for _ in range(EPOCHS):
        for batch in chunked(rng.sample(pairs, len(pairs)), 16):
            texts = [pair.premise for pair in batch], [pair.hypothesis for pair in batch]
            labels = torch.tensor([LABELS.index(pair.label) for pair in batch])
            inputs = tokenizer(*texts, padding=True, return_tensors="pt")
            model(**inputs, labels=labels).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Saves an untrained Hugging Face classifier in the folder named, for check_package.sh."""

import sys

from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

WORDS = ["[PAD]", "[UNK]", "a", "the", "is", "not"]
LABELS = ["entailment", "neutral", "contradiction"]

words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, unk_token="[UNK]"))
words.pre_tokenizer = pre_tokenizers.Whitespace()
PreTrainedTokenizerFast(tokenizer_object=words, pad_token="[PAD]").save_pretrained(sys.argv[1])
config = BertConfig(
    vocab_size=len(WORDS),
    hidden_size=12,
    num_hidden_layers=1,
    intermediate_size=12,
    id2label=dict(enumerate(LABELS)),
)
BertForSequenceClassification(config).save_pretrained(sys.argv[1])

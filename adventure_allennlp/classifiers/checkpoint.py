"""A Hugging Face model's files, on the Hub or in a folder. Its own code is never run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import torch
import transformers
from huggingface_hub import errors, hf_hub_download
from safetensors.torch import load_file
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
from transformers import AutoConfig, AutoTokenizer, PretrainedConfig
from transformers.utils import cached_file, logging

from adventure_allennlp.classifiers.classifier import first_sentence
from adventure_allennlp.classifiers.formats import HHEM, HHEM_FOUNDATION, format_of
from adventure_allennlp.classifiers.labels import NO_AND_YES, own_labels
from adventure_allennlp.classifiers.naming import Kind, display_name, folder_of, kind_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair

_ADVICE = "Give a model that was fine-tuned for NLI, such as cross-encoder/nli-deberta-v3-xsmall."
_USUAL_WINDOW = 512
_MOST_ADDED_TOKENS = 8
# These use no token types, and count positions from just after the padding token's id.
_LIKE_ROBERTA = re.compile("roberta|camembert|data2vec|ibert|longformer|luke|mpnet|xmod")
_NO_CODE: dict[str, Any] = {"trust_remote_code": False}
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


class Checkpoint:
    """The config and tokenizer of `NAME`, `NAME@REVISION`, a folder or an ONNX file in one."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.revision: str | None = None
        path = Path(name).expanduser()
        self._named_file = path if path.is_file() else None
        if kind_of(name) is Kind.HUB:
            self.source, _, revision = name.partition("@")
            self.revision = self._commit(revision or None)
        else:
            self.source = str(folder_of(path) if self._named_file else path)
        # A tokenizer's settings change with each call, so threads must take turns.
        self._tokenizing = Lock()
        self._options = {"revision": self.revision or "main", **_NO_CODE}
        with self._loading():
            saved, _ = PretrainedConfig.get_config_dict(self.source, **self._options)
            self.format = format_of(display_name(name), saved)
            base, options = self.source, self._options
            if self.format is HHEM:
                base, options = saved.get("foundation", HHEM_FOUNDATION), _NO_CODE
            self.config = AutoConfig.from_pretrained(base, **options)
            # A config can name a repository of attention kernels, which is code too.
            self.config._attn_implementation = None
            if not self.format:
                self._require_classifier()
            self.tokenizer = self._load_tokenizer(base, options)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise InputError(f"The model {name} has no tokenizer. Save it to the same folder.")
        keep_special_tokens_as_text(self.tokenizer)
        self.tokenizer.split_special_tokens = not self.format  # A prompt has some of its own.

    @property
    def class_names(self) -> list[str]:
        if self.format:
            return list(NO_AND_YES)
        return [name for _, name in sorted(self.config.id2label.items())]

    @property
    def is_sigmoid(self) -> bool:
        """Whether each logit is a probability's own, and not a share of a softmax."""
        is_multi_label = self.config.problem_type == "multi_label_classification"
        return (is_multi_label and not self.format) or len(self.class_names) == 1

    @cached_property
    def window(self) -> int:
        """How many tokens the model reads. Many tokenizers state no limit, as a huge number."""
        positions = getattr(self.config, "max_position_embeddings", None) or 0
        if _LIKE_ROBERTA.search(self.config.model_type):
            positions -= (self.config.pad_token_id or 0) + 1
        limits = [n for n in (positions, self.tokenizer.model_max_length) if 0 < n < 10**9]
        return int(min(limits, default=_USUAL_WINDOW))

    @cached_property
    def is_onnx_only(self) -> bool:
        """On the Hub, this fetches the weights."""
        weights = (self._file(name + ending) for name in _WEIGHTS for ending in ("", ".index.json"))
        return bool(self._named_file or (not any(weights) and self.onnx_file))

    @cached_property
    def onnx_file(self) -> Path | None:
        if self._named_file:
            return self._named_file
        for name in ("model.onnx", "onnx/model.onnx"):
            if file := self._file(name):
                self._file(f"{name}_data")  # The weights of a model of over 2 GB.
                return file
        others = [*Path(self.source).glob("*.onnx"), *Path(self.source).glob("onnx/*.onnx")]
        return others[0] if len(others) == 1 else None

    def fits(self, pair: Pair) -> bool:
        """Whether the model reads all of the pair."""
        text = pair.premise + pair.hypothesis + (self.format.template if self.format else "")
        # A token of ASCII text takes a character at least, which spares most pairs a count.
        if text.isascii() and len(text) + _MOST_ADDED_TOKENS <= self.window:
            return True
        return len(self.encode([pair], cut=False)["input_ids"][0]) <= self.window

    def encode(self, pairs: Sequence[Pair], cut: bool = True) -> dict[str, list[list[int]]]:
        """The model's inputs, unpadded."""
        texts = [[pair.premise for pair in pairs], [pair.hypothesis for pair in pairs]]
        if self.format:
            texts = [self.format.prompts(list(pairs), self.tokenizer)]
        options = {"truncation": True, "max_length": self.window} if cut else {"verbose": False}
        # Under transformers 5, the tokenizers of ALBERT and XLNet leave these out unless asked.
        kind, types = self.config.model_type, getattr(self.config, "type_vocab_size", 0)
        if kind == "xlnet" or (types > 1 and not _LIKE_ROBERTA.search(kind)):
            options["return_token_type_ids"] = True
        with self._tokenizing:
            return dict(self.tokenizer(*texts, **options))

    def load_model(self, **options: Any) -> Any:
        """The torch model with its head, in float32, whatever precision it is stored in."""
        options |= self._options | {"config": self.config, "dtype": torch.float32}
        loader = self.format.loader if self.format else "AutoModelForSequenceClassification"
        with self._loading():
            source: str | None = self.source
            if self.format is HHEM:
                weights = load_file(
                    cached_file(source, "model.safetensors", revision=self.revision)
                )
                options["state_dict"] = {k.removeprefix("t5."): v for k, v in weights.items()}
                source = None
            model, found = getattr(transformers, loader).from_pretrained(
                source, output_loading_info=True, **options
            )
        if missing := sorted(found["missing_keys"]):
            raise InputError(
                f"The model {self.name} is no trained NLI classifier: it has no weights for "
                f"{', '.join(missing[:3])}. {_ADVICE}"
            )
        if getattr(model.config, "pad_token_id", None) is None:
            # GPT-2 refuses a batch without one. No token has this id, and we then pad nothing.
            model.config.pad_token_id = -1
        if self.format:
            self.format.give_two_logits(model, self.tokenizer)
        return model.eval()

    def _load_tokenizer(self, source: str, options: dict[str, Any]) -> Any:
        tokenizer = AutoTokenizer.from_pretrained(source, **options)
        backend: Any = getattr(tokenizer, "backend_tokenizer", None)
        # transformers 5 builds a SentencePiece tokenizer anew, and it splits some text differently.
        if transformers.__version__ >= "5" and backend and type(backend.model) is models.Unigram:
            with suppress(OSError):  # With no such file, transformers 4 builds it too.
                file = cached_file(source, "tokenizer.json", revision=options.get("revision"))
                saved = Tokenizer.from_file(file)
                for part in ("normalizer", "pre_tokenizer", "model"):
                    setattr(backend, part, getattr(saved, part))
        return tokenizer

    def _file(self, name: str) -> Path | None:
        if not self.revision:
            return file if (file := Path(self.source, name)).exists() else None
        with self._loading(), suppress(errors.EntryNotFoundError):
            return Path(hf_hub_download(self.source, name, revision=self.revision))
        return None

    def _commit(self, revision: str | None) -> str:
        """Every file then comes from one commit, even if the branch moves meanwhile."""
        try:
            return Path(hf_hub_download(self.source, "config.json", revision=revision)).parent.name
        except Exception as error:
            raise InputError(
                f"{self.name}: no such file or folder, and it cannot be downloaded from Hugging "
                f"Face ({first_sentence(error)}). Check the name, any @REVISION, "
                "your connection and, for a private model, HF_TOKEN."
            ) from None

    def _require_classifier(self) -> None:
        """Spares the download of weights that could be of no use."""
        kinds = self.config.architectures or []
        has_head = not kinds or any("SequenceClassification" in kind for kind in kinds)
        is_regression = self.config.problem_type == "regression"
        if is_regression or not (has_head or own_labels(self.class_names)):
            kind = "regression model" if is_regression else kinds[0]
            raise InputError(f"The model {self.name} is a {kind}, not an NLI classifier. {_ADVICE}")

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Damaged files raise all kinds of exception, and transformers logs what we then say."""
        verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity_error()
        # Its public switch would also hide the bars of downloads.
        logging._tqdm_active = False
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            if "trust_remote_code" in str(error):
                raise InputError(
                    f"The model {self.name} needs its repository's own code, which is never run "
                    "here. If you trust it, load it in a function, and give module:function."
                ) from None
            raise InputError(
                f"The model {self.name} cannot be loaded: {first_sentence(error)}. Check that "
                "its config.json, tokenizer and weights are all there, and whole."
            ) from error
        finally:
            logging.set_verbosity(verbosity)
            logging._tqdm_active = has_bars


def keep_special_tokens_as_text(tokenizer: Any) -> None:
    """Change a Hugging Face tokenizer, so that a "[SEP]" or "</s>" in a sentence is only text."""
    tokenizer.split_special_tokens = True
    special = [t.content for t in tokenizer.added_tokens_decoder.values() if t.special]
    if tokenizer.is_fast and special:
        # A SentencePiece vocabulary has them among its pieces too, which cannot match once split.
        starts = "|".join(f"{re.escape(token[0])}(?={re.escape(token[1:])})" for token in special)
        backend = tokenizer.backend_tokenizer
        steps = [backend.pre_tokenizer, pre_tokenizers.Split(Regex(starts), "isolated")]
        backend.pre_tokenizer = pre_tokenizers.Sequence([s for s in steps if s is not None])

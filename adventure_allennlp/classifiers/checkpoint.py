"""A Hugging Face model's files, on the Hub or in a folder. Its own code is never run."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from adventure_allennlp.classifiers.labels import own_labels
from adventure_allennlp.classifiers.naming import Kind, folder_of, kind_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair

_ADVICE = "Give a model that was fine-tuned for NLI, such as cross-encoder/nli-deberta-v3-xsmall."
_USUAL_WINDOW = 512
_MOST_ADDED_TOKENS = 8
# These count positions from just after the padding token's id, as RoBERTa does.
_LATE_POSITIONS = re.compile("roberta|camembert|data2vec|ibert|longformer|luke|mpnet|xmod")


class Checkpoint:
    """The config and tokenizer of `NAME`, `NAME@REVISION`, a folder or an ONNX file in one."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.revision: str | None = None
        self.onnx_file: Path | None = None
        self.is_onnx_only = False
        # A tokenizer's settings change with each call, so threads must take turns.
        self._tokenizing = Lock()
        if kind_of(name) is Kind.HUB:
            self.source, _, revision = name.partition("@")
            self.revision = self._commit(revision or None)
        else:
            self._find_files(Path(os.path.expanduser(name)))

        from transformers import AutoConfig, AutoTokenizer

        with self._loading():
            self.config = AutoConfig.from_pretrained(self.source, **self._options)
            # A config can name a repository of attention kernels, which is code too.
            self.config._attn_implementation = None
            self._require_classifier()
            # A "</s>" in a sentence is text.
            self.tokenizer = AutoTokenizer.from_pretrained(
                self.source, split_special_tokens=True, **self._options
            )
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise InputError(f"The model {name} has no tokenizer. Save it to the same folder.")

    @property
    def class_names(self) -> list[str]:
        return [name for _, name in sorted(self.config.id2label.items())]

    @cached_property
    def window(self) -> int:
        """How many tokens the model reads. Many tokenizers state no limit, as a huge number."""
        positions = getattr(self.config, "max_position_embeddings", None) or 0
        if _LATE_POSITIONS.search(self.config.model_type):
            positions -= (self.config.pad_token_id or 0) + 1
        limits = [n for n in (positions, self.tokenizer.model_max_length) if 0 < n < 10**9]
        return int(min(limits, default=_USUAL_WINDOW))

    def fits(self, pair: Pair) -> bool:
        """Whether the model reads all of the pair."""
        text = pair.premise + pair.hypothesis
        # A token of ASCII text takes a character at least, which spares most pairs a count.
        if text.isascii() and len(text) + _MOST_ADDED_TOKENS <= self.window:
            return True
        return len(self.encode([pair], cut=False)["input_ids"][0]) <= self.window

    def encode(self, pairs: Sequence[Pair], cut: bool = True) -> dict[str, list[list[int]]]:
        """The model's inputs, unpadded."""
        texts = [pair.premise for pair in pairs], [pair.hypothesis for pair in pairs]
        limit = {"truncation": True, "max_length": self.window} if cut else {"verbose": False}
        with self._tokenizing:
            return dict(self.tokenizer(*texts, **limit))

    def load_model(self, **options: Any) -> Any:
        """The torch model, with its classification head."""
        from transformers import AutoModelForSequenceClassification

        with self._loading():
            model, found = AutoModelForSequenceClassification.from_pretrained(
                self.source,
                config=self.config,
                output_loading_info=True,
                **self._options,
                **options,
            )
        if missing := sorted(found["missing_keys"]):
            raise InputError(
                f"The model {self.name} is no trained NLI classifier: it has no weights for "
                f"{', '.join(missing[:3])}. {_ADVICE}"
            )
        if getattr(model.config, "pad_token_id", None) is None:
            # GPT-2 refuses a batch without one. No token has this id, and we then pad nothing.
            model.config.pad_token_id = -1
        return model.float().eval()

    @property
    def _options(self) -> dict[str, Any]:
        return {"revision": self.revision or "main", "trust_remote_code": False}

    def _find_files(self, path: Path) -> None:
        folder = path if path.is_dir() else folder_of(path)
        if not (folder / "config.json").exists():
            raise InputError(
                f"{folder} has no config.json. Save the model's config and tokenizer there."
            )
        self.source = str(folder)
        has_weights = any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_model*.bin"))
        self.is_onnx_only = path.is_file() or not has_weights
        if path.is_file():
            self.onnx_file = path
        elif (folder / "model.onnx").exists():
            self.onnx_file = folder / "model.onnx"
        elif not has_weights:
            files = [*folder.glob("onnx/model.onnx")] or [
                *folder.glob("*.onnx"),
                *folder.glob("onnx/*.onnx"),
            ]
            if len(files) != 1:
                raise InputError(
                    f"The model {self.name} cannot be loaded: it has no model.safetensors, "
                    "pytorch_model.bin or model.onnx. Save one there, or name an ONNX file itself."
                )
            self.onnx_file = files[0]

    def _commit(self, revision: str | None) -> str:
        """Every file then comes from one commit, even if the branch moves meanwhile."""
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.source, "config.json", revision=revision)).parent.name
        except Exception as error:
            raise InputError(
                f"{self.name}: no such file or folder, and it cannot be downloaded from Hugging "
                f"Face ({_first_sentence(error)}). Check the name, any @REVISION, "
                "your connection and, for a private model, HF_TOKEN."
            ) from None

    def _require_classifier(self) -> None:
        """Spares the download of weights that could be of no use."""
        kinds = self.config.architectures or []
        has_head = not kinds or any("SequenceClassification" in kind for kind in kinds)
        if not has_head and not own_labels(self.class_names):
            raise InputError(
                f"The model {self.name} is a {kinds[0]}, not an NLI classifier. {_ADVICE}"
            )
        if len(self.class_names) < 2:
            raise InputError(
                f"The model {self.name} gives one score, so it is not an NLI classifier. {_ADVICE}"
            )

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Damaged files raise all kinds of exception, and transformers logs what we then say."""
        from transformers.utils import logging

        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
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
                f"The model {self.name} cannot be loaded: {_first_sentence(error)}. Check that "
                "its config, tokenizer and weights are all there, and whole."
            ) from error
        finally:
            logging.set_verbosity(verbosity)


def _first_sentence(error: Exception) -> str:
    return (
        str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__
    )

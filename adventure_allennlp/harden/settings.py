"""The options of `adventure harden` and of `api.harden`, written once."""

from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from adventure_allennlp.errors import InputError

# The most pairs that a run trains on by default. Claims and their evidence take longer.
DEFAULT_PAIRS, DOCUMENT_PAIRS = 10_000, 1_600


def _option(default: Any, placeholder: str, meaning: str, **limits: Any) -> Any:
    return Field(default, title=placeholder, description=meaning, **limits)


class Settings(BaseModel, frozen=True, extra="forbid"):
    """The command makes an option of each field that has a description."""

    sentences: bool = _option(False, "", "the --train files have one sentence a line")
    dev: Any = _option(None, "FILE", "pairs to check forgetting on (default: a part of --train)")
    teacher: Any = _option(None, "MODEL", "a larger model, to veto pairs and label a log's claims")
    pairs: int | None = _option(
        None,
        "N",
        f"to train on (up to {DOCUMENT_PAIRS} from documents, or {DEFAULT_PAIRS} from sentences)",
        ge=1,
    )
    max_drop: float = _option(0.01, "D", "the share of accuracy that may be lost", ge=-1, le=1)
    min_agreement: float = _option(
        0.9, "A", "with few labels, the least agreement with MODEL", ge=0, le=1
    )
    rules: str | list[str] | None = _option(None, "A,B", "such as hypernym,negate (default: all)")
    attack: int = _option(50, "N", "inputs to attack in the report", ge=0)
    onnx: bool = _option(False, "", "also write model.onnx")
    recover: bool = _option(False, "", "go on with the run in DIR")
    force: bool = _option(False, "", "replace the model in DIR, once the new one is whole")
    seed: int = _option(13, "N", "for every draw", ge=0, lt=2**32)
    device: str = _option("cpu", "DEVICE", "such as cuda:0")
    workers: int = _option(1, "N", "processes that train; one a GPU, from --device on", ge=1)
    learning_rate: float = _option(5e-5, "R", "at its peak", gt=0, le=1)
    frozen_share: float = _option(0.5, "S", "of the layers, from the bottom", ge=0, le=1)
    batch_size: int = _option(16, "N", "originals in a step, on each worker", ge=1)
    draw: Literal["learned", "mistakes", "even", "none"] | None = _option(
        None, "HOW", "even (the default for documents), mistakes, learned (for sentences) or none"
    )
    save_every: int = _option(25, "N", "steps between checkpoints", ge=1)
    documents: Any = ()
    lexicon: Any = ()
    labels: Any = None
    columns: Any = None
    label_names: Any = None
    encoding: str = "utf-8"
    progress: bool = False

    @classmethod
    def checked(cls, **options: Any) -> "Settings":
        try:
            return cls(**options)
        except ValidationError as error:
            first = error.errors()[0]
            option = option_for(str(first["loc"][0]))
            if first["type"] == "extra_forbidden":
                raise InputError(f"harden has no option {option}. See its --help.") from None
            advice = first["msg"].replace("Input should", "It must")
            raise InputError(f"{option} is {first['input']}. {advice}.") from None

    @property
    def reading(self) -> dict[str, Any]:
        return {"columns": self.columns, "label_names": self.label_names, "encoding": self.encoding}


def option_for(field: str) -> str:
    return "--" + field.replace("_", "-")

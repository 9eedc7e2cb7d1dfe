"""Blocks of a config that pydantic checks."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from adventure_allennlp.errors import InputError


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", protected_namespaces=())

    @classmethod
    def read(cls, block: Any, where: str) -> Self:
        try:
            return cls.model_validate(block)
        except ValidationError as error:
            faults = []
            for fault in error.errors():
                value = "" if isinstance(fault["input"], dict) else f" is {fault['input']!r}"
                place = f"`{'.'.join(map(str, fault['loc']))}`{value}: " if fault["loc"] else ""
                faults.append(place + fault["msg"].rstrip("."))
            raise InputError(f"{where}: {'; '.join(faults)}.") from None

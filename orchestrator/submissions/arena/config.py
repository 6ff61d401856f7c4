"""An arena's config file. That of fortran-prime-arena is one, as it stands."""

import shlex
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr, field_validator, model_validator

from gauntlet_workers.contract import Frozen
from orchestrator.generation.config import ModelEntry
from orchestrator.suites.model import Prompt


def _whole(value: Any) -> Any:
    """People write a bound as 1e9, on the command line too."""
    try:
        number = Decimal(value) if isinstance(value, str) else None
        return int(number) if number is not None and number.adjusted() < 30 and number % 1 == 0 else value
    except InvalidOperation:
        return value


def _many(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Bounds = Annotated[
    tuple[Annotated[int, BeforeValidator(_whole), Field(ge=10)], ...], BeforeValidator(_many), Field(min_length=1)
]


class ArenaModel(Frozen):
    """A model as a sweep gives it, but for one more key: that tool's file may hold the `api_key` itself."""

    entry: ModelEntry
    api_key: SecretStr | None

    @model_validator(mode="wrap")
    @classmethod
    def _key_apart(cls, data: Any, _: Any) -> "ArenaModel":
        if isinstance(data, ArenaModel):
            return data
        fields = dict(data) if isinstance(data, dict) else data
        key = fields.pop("api_key", None) if isinstance(fields, dict) else None
        return cls.model_construct(
            entry=ModelEntry.model_validate(fields), api_key=SecretStr(str(key)) if key else None
        )


class CompilerSettings(Frozen):
    path: str | None = None
    flags: tuple[str, ...] = ("-O2",)
    timeout: float = Field(30, gt=0, le=1e4)

    @field_validator("flags", mode="before")
    @classmethod
    def _split(cls, flags: Any) -> Any:
        return shlex.split(flags) if isinstance(flags, str) else flags


class RaceSettings(Frozen):
    upper_bound: Bounds = (1_000_000,)
    timeout: float = Field(60, gt=0, le=1e4)  # for one run at one bound
    benchmark_repeats: int | None = Field(None, gt=0)
    time_budget: float = Field(30, gt=0, le=1e6)


class ArenaStrategy(Frozen):
    """One strategy: an algorithm that a model is told to use."""

    name: str = Field(min_length=1)
    description: str
    style: str = ""
    constraints: str = ""


class ArenaConfig(Frozen):
    llm: Annotated[tuple[ArenaModel, ...], BeforeValidator(lambda value: [] if value is None else _many(value))] = ()
    compiler: CompilerSettings = Field(default_factory=CompilerSettings)
    test: RaceSettings = Field(default_factory=RaceSettings)
    num_solutions: int | None = Field(None, gt=0, le=10_000)  # strategies to use; past the last, they go round again
    samples: int = Field(1, gt=0, le=1000)
    strategies: tuple[ArenaStrategy, ...] | None = Field(None, min_length=1)
    problem: Literal["prime-sum"] = "prime-sum"
    prompt: Prompt = Field(default_factory=Prompt)

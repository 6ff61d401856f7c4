"""The ways in which one run judges each of its samples, and how users name them."""

from enum import StrEnum
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BeforeValidator

from gauntlet_workers.contract import Compiler, Profile
from orchestrator.extraction import Strategy

NOT_AVAILABLE = "not_available"
"""The reason of an entry whose build cannot be had for its task. It stays `unjudged`, and its run is complete."""

Choice = TypeVar("Choice", bound=StrEnum)


class Build(NamedTuple):
    """One way of compiling a program."""

    compiler: Compiler = Compiler.GFORTRAN
    profile: Profile = Profile.DEFAULT

    def __str__(self) -> str:
        return f"{self.compiler} {self.profile}"


DEFAULT_BUILD = Build()


class Variant(NamedTuple):
    """One way of judging a sample. A run has an entry, and so a verdict, for each sample under each of its variants."""

    extraction: Strategy
    compiler: Compiler = Compiler.GFORTRAN
    profile: Profile = Profile.DEFAULT

    @property
    def build(self) -> Build:
        return Build(self.compiler, self.profile)


def _parse(kind: type[Choice], noun: str, names: Any) -> tuple[Choice, ...]:
    """From "a", "a,b", "all", or a list of those. Raises ValueError."""
    parts = names if isinstance(names, list | tuple) and names else [names]
    chosen = [name.strip() for part in parts for name in str(part).split(",")]
    if unknown := [name for name in chosen if name not in ("all", *kind)]:
        raise ValueError(f"there is no {noun} {unknown[0]!r}; there are {', '.join(kind)} and all")
    return tuple(kind) if "all" in chosen else tuple(dict.fromkeys(map(kind, chosen)))


Strategies = Annotated[tuple[Strategy, ...], BeforeValidator(partial(_parse, Strategy, "extraction strategy"))]
Compilers = Annotated[tuple[Compiler, ...], BeforeValidator(partial(_parse, Compiler, "compiler"))]
Profiles = Annotated[tuple[Profile, ...], BeforeValidator(partial(_parse, Profile, "profile"))]

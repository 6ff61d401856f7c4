"""The ways in which one run judges each of its samples, and how users name them."""

from enum import StrEnum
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


def parse_strategies(names: Any) -> tuple[Strategy, ...]:
    return _parse(names, Strategy, "extraction strategy")


def parse_compilers(names: Any) -> tuple[Compiler, ...]:
    return _parse(names, Compiler, "compiler")


def parse_profiles(names: Any) -> tuple[Profile, ...]:
    return _parse(names, Profile, "profile")


def _parse(names: Any, kind: type[Choice], noun: str) -> tuple[Choice, ...]:
    """From "a", "a,b", "all", or a list of those. Raises ValueError."""
    parts = names if isinstance(names, list | tuple) and names else [names]
    chosen = [name.strip() for part in parts for name in str(part).split(",")]
    if unknown := [name for name in chosen if name not in ("all", *kind)]:
        raise ValueError(f"there is no {noun} {unknown[0]!r}; there are {', '.join(kind)} and all")
    return tuple(kind) if "all" in chosen else tuple(dict.fromkeys(map(kind, chosen)))


Compilers = Annotated[tuple[Compiler, ...], BeforeValidator(parse_compilers)]
Profiles = Annotated[tuple[Profile, ...], BeforeValidator(parse_profiles)]

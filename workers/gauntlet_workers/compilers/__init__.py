"""One module for each compiler. It builds argument lists and reads the compiler's output; it runs nothing."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from gauntlet_workers.compilers import flang, gfortran
from gauntlet_workers.contract import Compiler, Language, Profile, Rules
from gauntlet_workers.sandbox.session import Steps


class CompilerModule(Protocol):
    """What each compiler's module defines."""

    NAME: str
    END_SYMBOL: str  # `main` if that returns at the end of a program, or else the routine that it ends in
    MAPPED_MIB: int  # of its own libraries, which a build may have resident beyond the limit on memory
    RUNTIME: tuple[str, ...]  # the files of `runtime` that every program is linked with
    PROFILES: Mapping[Profile, tuple[str, ...]]  # those that it can give, in its own flags
    LACKS: Mapping[Profile, str]  # the others, each with the reason

    def translate(self, flags: Sequence[str]) -> tuple[str, ...]:
        """Suites and options are written in gfortran's flags. These are the same in this compiler's."""

    def cannot_honour(self, flags: Sequence[str]) -> str | None:
        """The first of gfortran's flags that asks for a check which this compiler lacks."""

    def build(self, sources: Sequence[str], flags: Sequence[str]) -> list[str]: ...

    def compile_only(
        self, source: str, flags: Sequence[str], module_folder: str, search: Sequence[str], quiet: bool = False
    ) -> list[str]: ...

    def list_steps(self, source: str, flags: Sequence[str]) -> list[str] | None: ...

    def direct_steps(self, listing: str) -> Steps | None: ...


COMPILERS: Mapping[Compiler, CompilerModule] = {Compiler.GFORTRAN: gfortran, Compiler.FLANG: flang}


def why_no_profile(compiler: Compiler, profile: Profile) -> str | None:
    """Why a compiler cannot give a profile, or None if it can."""
    return COMPILERS[compiler].LACKS.get(profile)


def why_unavailable(rules: Rules, project: bool = False) -> str | None:
    """Why no job with these rules can be judged, or None if it can. `project`: the task has a place in a project."""
    if rules.language is not Language.FORTRAN:
        plain = (rules.compiler, rules.profile) == (Compiler.GFORTRAN, Profile.DEFAULT)
        return None if plain else f"a {rules.language.title()} task has no compiler or profile"
    if lack := why_no_profile(rules.compiler, rules.profile):
        return lack
    if project and rules.compiler is not Compiler.GFORTRAN:
        return "a project is built by its own command, with gfortran"
    if (rules.limits.ranks or "-fcoarray=single" in rules.flags) and rules.compiler is not Compiler.GFORTRAN:
        return "MPI and coarrays are there only for gfortran"
    if flag := COMPILERS[rules.compiler].cannot_honour(rules.flags):
        return f"{rules.compiler} has nothing like gfortran's {flag}"
    return None

"""gfortran's argument lists.

Over half of the time of `gfortran FLAGS main.f90 -o main` goes to the driver, collect2 and the default linker. So the
driver is asked once what it would run (`-###`), and the compiler, the assembler and the gold linker are then called
directly.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from gauntlet_workers.compilers.runtime import SEED
from gauntlet_workers.compilers.sources import object_of
from gauntlet_workers.contract import Profile
from gauntlet_workers.sandbox.session import BINARY, Steps

NAME = "gfortran"
END_SYMBOL = "main"
MAPPED_MIB = 0
COARRAYS = "-fcoarray=lib"
RUNTIME: tuple[str, ...] = (SEED,)
PROFILES: Mapping[Profile, tuple[str, ...]] = {
    Profile.DEFAULT: (),
    Profile.CHECKED: (
        "-fcheck=all,no-array-temps",  # a temporary is no fault
        "-finit-real=snan",
        "-finit-integer=-99999999",
        "-finit-logical=true",
        "-finit-character=63",
        "-finit-derived",
        "-ffpe-trap=invalid,zero,overflow",
    ),
    Profile.OPTIMISED: ("-O3",),
    Profile.STANDARD: ("-std=f2018", "-Werror=tabs"),
}
LACKS: Mapping[Profile, str] = {}
_TEMPORARY = re.compile(r".*/cc\w{6}(\.[so])")


def translate(flags: Sequence[str]) -> tuple[str, ...]:
    return tuple(flags)


def cannot_honour(flags: Sequence[str]) -> str | None:
    return None


def build(sources: Sequence[str], flags: Sequence[str]) -> list[str]:
    return [NAME, *sources, *flags, "-o", BINARY, "-pipe"]


def compile_only(
    source: str, flags: Sequence[str], module_folder: str, search: Sequence[str], quiet: bool = False
) -> list[str]:
    """It leaves `object_of(source)`. `quiet` keeps the source's lines out of the messages."""
    modules = [] if source.endswith(".c") else [f"-J{module_folder}"]
    options = [
        *modules,
        *(f"-I{folder}" for folder in search),
        *(["-fno-diagnostics-show-caret", "-w"] if quiet else []),
    ]
    return [NAME, "-c", source, *options, *flags, "-o", object_of(source), "-pipe"]


def flags_for(libraries: Sequence[str], openmp: bool, mpi: bool = False) -> list[str]:
    """A program that may call LAPACK may call BLAS too. The flags of MPI are known only in the sandbox."""
    linked = dict.fromkeys([*libraries, *(["blas"] if "lapack" in libraries else [])])
    special = {"coarrays": [COARRAYS], "mpi": []} if mpi else {"coarrays": ["-fcoarray=single"]}
    return [*(["-fopenmp"] if openmp else []), *(flag for name in linked for flag in special.get(name, [f"-l{name}"]))]


def list_steps(source: str, flags: Sequence[str]) -> list[str] | None:
    """The command whose stderr `direct_steps` reads. None if the flags are meant for the driver's own linker."""
    if any(flag.startswith(("-Wl,", "-Xlinker", "-flto", "-fuse-ld")) for flag in flags):
        return None
    return [NAME, source, *flags, "-o", BINARY, "-###"]


def direct_steps(listing: str) -> Steps | None:
    """The commands in the output of `gfortran -###`, unless they are anything but compile, assemble and link."""
    steps = [
        [f"main{temporary[1]}" if (temporary := _TEMPORARY.fullmatch(word)) else word for word in shlex.split(line)]
        for line in listing.splitlines()
        if line.startswith(" ")
    ]
    tools = [PurePosixPath(step[0]).name.rpartition("-")[2] for step in steps]
    if tools != ["f951", "as", "collect2"]:
        return None
    return [steps[0], steps[1], _gold(steps[2][1:])]


def _gold(words: list[str]) -> list[str]:
    """Without the plugin, which serves link-time optimisation only, and with each library read once."""
    link = ["ld.gold"]
    for before, word in pairwise(["", *words]):
        repeated = word.startswith("-l") and word in link
        if before != "-plugin" and not word.startswith("-plugin") and not repeated:
            link.append(word)
    return link

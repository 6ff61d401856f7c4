"""The argument lists of LLVM's flang.

Its driver loads all of LLVM only to start the compiler and the linker, so it too is asked once what it would run.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from gauntlet_workers.compilers.sources import object_of
from gauntlet_workers.contract import Profile
from gauntlet_workers.sandbox.session import BINARY, Steps

NAME = "flang"
END_SYMBOL = "_FortranAProgramEndStatement"
MAPPED_MIB = 320  # LLVM is mapped by the driver and by the compiler proper
RUNTIME: tuple[str, ...] = ()  # its `random_number` repeats by itself
PROFILES: Mapping[Profile, tuple[str, ...]] = {Profile.DEFAULT: (), Profile.OPTIMISED: ("-O3",)}
LACKS: Mapping[Profile, str] = {
    Profile.CHECKED: "flang cannot check bounds or pointers, or poison initial values",
    Profile.STANDARD: "flang accepts many extensions without a word, such as `call exit` and `isnan`",
}

# Without these, a program that they would have stopped could pass.
_CHECKS = re.compile(
    r"-fcheck=(?!array-temps$|no-[\w-]+$).*|-fbounds-check|-ffpe-trap=(?!none).*|-ftrapv|-fsanitize=.*"
    r"|-finit-(real|integer|logical|character)=.*|-finit-local-zero|-Werror(=.*)?|-pedantic-errors"
    r"|-f(real|integer)-\d+-\w+-\d+|-fdefault-real-1[06]|-fcoarray=lib|-ff2c"
)
# The first pattern that matches a whole flag gives flang's spelling. Any other flag goes through as it is.
_SPELLINGS = {
    r"-std=f\d+": "-std=f2018",  # the only one that it knows
    r"-ffixed-line-length-(\w+)": r"-ffixed-line-length=\1",
    r"-fmax-stack-var-size=0": "-fno-automatic",
    r"-Og": "-O1",
    r"-O[sz]": "-O2",
    r"-Ofast": "-O3 -ffast-math -fstack-arrays",
    r"-ftree-vectorize": "-fvectorize",
    r"-funroll-all-loops": "-funroll-loops",
    r"-ggdb\d?": "-g",
    # What flang allows or does anyway.
    r"-std=(gnu|legacy)|-ffree-line-length-\w+|-fallow-[\w-]+|-fall-intrinsics|-fdec(-[\w-]+)?|-fdollar-ok"
    r"|-fcray-pointer|-f(no-)?range-check|-frecursive|-fautomatic|-fcoarray=single|-f(no-)?protect-parens"
    r"|-fmax-(stack-var-size|array-constructor|identifier-length)=\d+": "",
    # What changes only messages, or only tunes gfortran's optimiser.
    r"-W(?!l,).*|-f(no-)?backtrace|-fmax-errors=\d+|-f(no-)?diagnostics-.*|-ffpe-(summary|trap)=.*|-fcheck=.*|-pipe"
    r"|-finit-derived|-f(no-)?(frontend-|tree-|inline|ipa-|loop-|graphite|external-blas|whole-program).*"
    r"|-f(no-)?(math-errno|trapping-math|strict-aliasing|aggressive-loop-optimizations)|-static-libgfortran": "",
}
_TEMPORARY = re.compile(r".*/main-[0-9a-f]{6}\.o")


def translate(flags: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for flag in flags for word in _spelt(flag))


def _spelt(flag: str) -> list[str]:
    for pattern, spelling in _SPELLINGS.items():
        if found := re.fullmatch(pattern, flag):
            return found.expand(spelling).split()
    return [flag]


def cannot_honour(flags: Sequence[str]) -> str | None:
    return next(filter(_CHECKS.fullmatch, flags), None)


def build(sources: Sequence[str], flags: Sequence[str]) -> list[str]:
    return [NAME, *sources, *flags, "-o", BINARY]


def compile_only(
    source: str, flags: Sequence[str], module_folder: str, search: Sequence[str], quiet: bool = False
) -> list[str]:
    """It leaves `object_of(source)`. C goes to the compiler whose linker flang uses."""
    includes = [f"-I{folder}" for folder in search]
    if source.endswith(".c"):
        shared = [flag for flag in flags if flag.startswith(("-O", "-D", "-U", "-I", "-fopenmp"))]
        return ["gcc", "-c", source, *includes, *shared, "-w", "-fno-diagnostics-show-caret", "-o", object_of(source)]
    options = [f"-J{module_folder}", *includes, "-Qunused-arguments", *(["-w"] if quiet else [])]
    return [NAME, "-c", source, *options, *flags, "-o", object_of(source)]


def list_steps(source: str, flags: Sequence[str]) -> list[str] | None:
    """The command whose stderr `direct_steps` reads. None if the flags are meant for the driver's own linker."""
    if any(flag.startswith(("-Wl,", "-Xlinker", "-flto", "-fuse-ld")) for flag in flags):
        return None
    return [*build([source], flags), "-###"]


def direct_steps(listing: str) -> Steps | None:
    """The commands in the output of `flang -###`, unless they are anything but compile and link."""
    steps = [
        ["main.o" if _TEMPORARY.fullmatch(word) else word for word in shlex.split(line)]
        for line in listing.splitlines()
        if line.startswith(' "')
    ]
    if len(steps) != 2 or steps[0][1:2] != ["-fc1"] or PurePosixPath(steps[1][0]).name.rpartition("-")[2] != "ld":
        return None
    return [steps[0], ["ld.gold", *steps[1][1:]]]

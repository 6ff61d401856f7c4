"""gfortran's argument lists.

Over half of the time of `gfortran FLAGS main.f90 -o main` goes to the driver, collect2 and the default linker. So the
driver is asked once what it would run (`-###`), and the compiler, the assembler and the gold linker are then called
directly.
"""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from gauntlet_workers.sandbox.session import BINARY, Steps

NAME = "gfortran"
VERSION = [NAME, "--version"]
_TEMPORARY = re.compile(r".*/cc\w{6}(\.[so])")


def build(sources: Sequence[str], flags: Sequence[str]) -> list[str]:
    return [NAME, *sources, *flags, "-o", BINARY, "-pipe"]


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

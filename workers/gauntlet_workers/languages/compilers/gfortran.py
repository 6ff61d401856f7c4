"""Turning Fortran into a binary, with the same outcome as `gfortran FLAGS main.f90 -o main` but sooner.

Over half of that command's time goes to the driver, collect2 and the default linker. So the driver is asked once what
it would run (`-###`), and the compiler, the assembler and the gold linker are then called directly.
"""

import re
import shlex
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePosixPath

from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.session import BINARY, SOURCE, Outcome, Sandbox

_PROBE = "program probe\n  print '(a)', 'ready'\nend program probe\n"
_PROBE_SECONDS = 60
_TEMPORARY = re.compile(r".*/cc\w{6}(\.[so])")

Steps = list[list[str]]


@dataclass(frozen=True)
class Recipe:
    plain: Steps
    direct: Steps | None

    def build(self, sandbox: Sandbox, program: str, seconds: float) -> Outcome:
        """The outcome of the whole build. If it is `ok`, the sandbox holds the binary."""
        if self.direct:
            steps = sandbox.build(program, self.direct, seconds)
            rejected = len(steps) == 1 and steps[0].exit_code == 1 and b"No space left" not in steps[0].stderr
            if steps[-1].ok or steps[-1].limit or rejected:
                return _combine(steps)
        # Whatever else went wrong, the real driver and linker have the last word.
        return _combine(sandbox.build(program, self.plain, seconds))


def version(sandbox: Sandbox) -> str:
    (outcome,) = sandbox.build("", [["gfortran", "--version"]], _PROBE_SECONDS)
    if not outcome.ok:
        raise SetupError(f"gfortran does not run in the sandbox: {_text(outcome.stderr)}")
    return _text(outcome.stdout).partition("\n")[0]


def find_recipe(sandbox: Sandbox, flags: tuple[str, ...]) -> Recipe:
    """How to build with `flags`. Proves that they build a right program, so that a typo fails no model."""
    command = ["gfortran", SOURCE, *flags, "-o", BINARY]
    plain = [[*command, "-pipe"]]
    (listing,) = sandbox.build(_PROBE, [[*command, "-###"]], _PROBE_SECONDS)
    steers_linker = any(flag.startswith(("-Wl,", "-Xlinker", "-flto", "-fuse-ld")) for flag in flags)
    direct = direct_steps(_text(listing.stderr)) if listing.ok and not steers_linker else None
    if direct and _fault(sandbox, direct) is None:
        return Recipe(plain, direct)
    fault = _fault(sandbox, plain)
    if fault is None:
        return Recipe(plain, None)
    if flags and _fault(sandbox, [["gfortran", SOURCE, "-o", BINARY]]) is None:
        raise InputError(f"with the flags `{shlex.join(flags)}`, even a correct program fails: {fault}")
    raise SetupError(f"gfortran cannot build a correct program in the sandbox: {fault}")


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


def _fault(sandbox: Sandbox, steps: Steps) -> str | None:
    built = _combine(sandbox.build(_PROBE, steps, _PROBE_SECONDS))
    if not built.ok:
        return _text(built.stderr) or f"the build hit the {built.limit} limit"
    ran = sandbox.run([b""], _PROBE_SECONDS, _PROBE_SECONDS)
    if not ran:
        return "no binary was made"
    return None if ran[0].ok and ran[0].stdout == b"ready\n" else _text(ran[0].stderr) or "the binary does not run"


def _combine(steps: list[Outcome]) -> Outcome:
    return replace(
        steps[-1],
        cpu_s=sum(step.cpu_s for step in steps),
        time_s=sum(step.time_s for step in steps),
        wall_s=sum(step.wall_s for step in steps),
        stderr=b"".join(step.stderr for step in steps),
    )


def _text(output: bytes) -> str:
    return output.decode(errors="replace").rstrip()

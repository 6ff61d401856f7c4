"""C code of ours that is linked into programs, and the flags that each part needs."""

import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
SEED, RANKS = "seed.c", "ranks.c"


def source(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


class Instrument(NamedTuple):
    """Hooks that are compiled into all of a program, and the code that serves them."""

    compiled: tuple[str, ...] = ()
    linked: tuple[str, ...] = ()
    before: tuple[str, ...] = ()  # sources here, linked just before the answer
    after: tuple[str, ...] = ()


TRAPS = Instrument(
    compiled=("-finstrument-functions", "-fno-reorder-functions", "-fno-function-sections", "-fno-lto"),
    linked=("-fno-lto", "-Wl,--wrap=malloc"),
    before=("traps.c",),
    after=("traps_end.c",),
)

RACES_SCRIPT = "races.ld"
WRAPPED_FOR_RACES = [f"--wrap={name}" for name in re.findall(r"\bX\((\w+)", source("races.c"))]
# An optimiser may read a variable before the test that guards it, which would look like a race. Under DWARF 5,
# addr2line 2.40 names the wrong file.
RACES = Instrument(
    compiled=("-fsanitize=thread", "-gdwarf-4", "-O0", "-fno-lto", "-fdata-sections"),
    linked=("-fno-lto", f"-Wl,-T,{RACES_SCRIPT},{','.join(WRAPPED_FOR_RACES)}"),
    before=("races.c",),
    after=(RACES_SCRIPT,),
)

PROJECT_HOOKS, PROJECT_WRAPS, CONDITIONS = "project_hooks.c", "project_wraps.c", "conditions.c"
PROJECT_PLACES = "project_places.c"


def _wrapped_in_projects() -> list[str]:
    def named(macro: str) -> list[str]:
        return re.findall(rf"(?<!define )\b{macro}\((\w+)[,)]", source(PROJECT_WRAPS))

    sizes = ["", *(f"_i{size}_sub" for size in (1, 2, 4, 8))]
    ours = [
        *(f"st_{name}" for name in (*named("IO"), "write")),
        *(one + end for one in named("SIZES") for end in sizes),
    ]
    return [f"--wrap={name}" for name in (*named("X"), *(f"_gfortran_{name}" for name in ours))]


WRAPPED_IN_PROJECTS = _wrapped_in_projects()

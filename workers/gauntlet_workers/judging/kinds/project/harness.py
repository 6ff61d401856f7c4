"""What surrounds a project's commands in the sandbox.

A `stop` exits with status 0, so the status cannot tell whether the tests reached their end. The answer is therefore
compiled with a hook at each entry and return of its procedures, and the hooks count in a file. More entries than
returns mean that a process ended inside the answer, by whatever means. gfortran looks for its compiler proper and its
linker on COMPILER_PATH, so this works under any build system and any name for the compiler.
"""

import re
import shlex
import struct
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import CMAKE_DEPENDENCIES, Covered, Job, Project
from gauntlet_workers.grading.project import Calls
from gauntlet_workers.sandbox.backend import SCRATCH, TOOLS
from gauntlet_workers.sandbox.session import BINARY, FileFault

PROJECT, HARNESS = "project", "harness"  # folders in the scratch folder
ANSWER = f"{HARNESS}/answer"
"""The name under which the compiler knows the answer's lines. Files with a dot in their paths get no hooks."""
BUILT, SOURCES, TOUCHED = f"{HARNESS}/built", f"{HARNESS}/sources", f"{HARNESS}/touched"
CALLS, COVERAGE = f"{HARNESS}/calls", f"{HARNESS}/coverage.json"
BUILD_FAILED, MODULES_CHANGED = f"{HARNESS}/build-failed", f"{HARNESS}/modules-changed"
GOLD = f"{HARNESS}/gold"
"""Where this file exists, gold links, in half the time. Linking each test again can cost more than compiling."""
CHANGES = "changes.tar"
MAX_PRODUCTS_BYTES = 512 << 20
_HERE = f"{SCRATCH}/{HARNESS}"
_COUNTS = struct.Struct("=qq")
_COVERED = TypeAdapter(tuple[Covered, ...])
_NEW_MODULES = rf"find {SCRATCH}/{PROJECT} -name '*.*mod' -newer {SCRATCH}/{BUILT} -print -quit"

_HOOKS = f"""\
{runtime.source(runtime.SEED)}
#include <sys/mman.h>

static void count(int which) {{
    static long *counts;
    if (!counts) {{
        int file = open("{SCRATCH}/{CALLS}", O_RDWR);
        long *mapped = mmap(0, {_COUNTS.size}, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
        counts = mapped;
    }}
    __atomic_fetch_add(counts + which, 1, __ATOMIC_RELAXED);
}}

#define HOOK __attribute__((weak, visibility("hidden"))) void
HOOK __cyg_profile_func_enter(void *procedure, void *caller) {{ count(0); }}
HOOK __cyg_profile_func_exit(void *procedure, void *caller) {{ count(1); }}
"""

# fpm compiles all users of a changed file again. While no module has changed, their objects would come out the same.
_FOR_FPM = f"""\
for object; do :; done
if [ "$1" = -c ] && [ -f "$object" ] && ! [ "$2" -nt {_HERE}/built ] && [ -z "$({_NEW_MODULES})" ]; then exit; fi
exec gfortran "$@"
"""

# A source that this build has made may have lost the answer's line marks. Standard input has no dot in its name.
_BEFORE_COMPILING = f"""\
source=$1
if [ "$1" = - ]; then
    source=$(mktemp {_HERE}/stdin.XXXXXX) && {{ echo '# 1 "./stdin"' && cat; }} >"$source" && exec <"$source" || exit
fi
if [ -n "$PROCEDURE" ] && [ "$source" -nt {_HERE}/built ] && ! grep -qsF {ANSWER} "$source"; then
    ! grep -qsiwF "$PROCEDURE" "$source" ||
        "$OUR_PYTHON" -IS /sandbox/project_marks.py "$source" {SCRATCH}/{ANSWER} "$PROCEDURE"
fi
"""
_END_AFTER_ANSWER = f"""\
case " $* " in *" -E "*) exit 0 ;; esac
! grep -qsF {ANSWER} "$source"
"""
_COUNTING = f'-fprofile-arcs -ftest-coverage -dumpdir {_HERE}/gcov/ -dumpbase "$(mktemp -u XXXXXXXX)"'

_BEFORE_LINKING = f"""\
ours={_HERE}/hooks.o
case " $* " in *" -shared "* | *" -r "*) ;; *) [ ! -f {_HERE}/ranks.o ] || ours="$ours {_HERE}/ranks.o -E" ;; esac
"""
# If gold is missing or refuses, the default linker decides. A project's own -fuse-ld comes later, and so wins.
_LINK = f"""\
[ ! -d {_HERE}/gcov ] || set -- "$@" -lgcov -lc
[ -f {SCRATCH}/{GOLD} ] && "$REAL_COLLECT2" -fuse-ld=gold $ours "$@" 2>/dev/null && exit
exec "$REAL_COLLECT2" $ours "$@"
"""
_LINK_FOR_RACES = f"""\
cd {_HERE} && gfortran -c -std=gnu11 -O1 -fPIC races.c -o races.$$.o && cd - >/dev/null || exit
exec "$REAL_COLLECT2" $ours {_HERE}/races.$$.o "$@" -T {_HERE}/{runtime.RACES_SCRIPT} -lgomp -lc \\
    {" ".join(runtime.WRAPPED_FOR_RACES)}
"""

# Neither the host's cores nor its load may decide a verdict, as they would through Ninja's jobs and Meson's timeouts.
_REAL = 'real=$(PATH=${PATH#*:}; command -v "${0##*/}") || { echo "${0##*/}: command not found"; exit 127; }\n'
_IN_FRONT_OF = {
    "ninja": 'exec "$real" -j"$OMP_NUM_THREADS" "$@"\n',
    "meson": '[ "$1" != test ] || { shift; set -- test --timeout-multiplier 0 "$@"; }\nexec "$real" "$@"\n',
    "cmake": f"""\
case $1 in --build | --install | --version | -E | -P | --workflow) exec "$real" "$@" ;; esac
for copy in {SCRATCH}/{PROJECT}/{CMAKE_DEPENDENCIES}/*/; do
    [ ! -d "$copy" ] || set -- "-DFETCHCONTENT_SOURCE_DIR_$(basename "$copy" | tr a-z A-Z)=${{copy%/}}" "$@"
done
exec "$real" "$@"
""",
}

# The arguments: the archive of changes, the sandbox's Python, the command that builds, and the one that tests.
_START = f"""\
set -e
tar -xmf "$1" --no-same-owner
exec </dev/null 2>&1
xargs -0 -r touch -c <{TOUCHED}
[ -f {HARNESS}/hooks.o ] || gfortran -c -O2 -fPIC {HARNESS}/hooks.c -o {HARNESS}/hooks.o
[ ! -f {HARNESS}/ranks.c ] || gfortran -c -std=gnu11 -O1 -fPIC {HARNESS}/ranks.c -o {HARNESS}/ranks.o
export REAL_F951="$(gfortran -print-prog-name=f951)" REAL_COLLECT2="$(gfortran -print-prog-name=collect2)"
export COMPILER_PATH={_HERE} FPM_FC={_HERE}/gfortran PATH="{_HERE}/bin:{TOOLS}/fpm:$PATH" OUR_PYTHON="$2"
export CTEST_OUTPUT_ON_FAILURE=1 MESON_TESTTHREADS=$OMP_NUM_THREADS USER=sandbox
in_project() {{ [ -z "$1" ] || (cd {PROJECT} && exec bash -c "$1"); }}
"""
_TEST = f"""\
{_START}
status=0
in_project "$3" || {{ status=$?; : >{BUILD_FAILED}; }}
[ $status != 0 ] || in_project "$4" || status=$?
[ -z "$({_NEW_MODULES})" ] || : >{MODULES_CHANGED}
[ ! -d {HARNESS}/gcov ] ||
    "$2" -IS /sandbox/project_coverage.py "$(gfortran -print-prog-name=gcov)" {HARNESS}/gcov >{COVERAGE} || true
exit $status
"""
_FIRST_BUILD = f"""\
{_START}
rm {CHANGES}
pack() {{ "$OUR_PYTHON" -IS /sandbox/project_products.py $1 {BINARY} {MAX_PRODUCTS_BYTES}; }}
in_project "$3"
[ -z "$3" ] || pack all
in_project "$4"
[ -n "$3" ] || pack known
"""


def test_command(python: str, build: str | None, test: str) -> list[str]:
    """It takes the archive of changes on stdin."""
    return ["sh", "-c", _TEST, "sh", "-", python, build or "", test]


def first_build_command(python: str, project: Project) -> list[str]:
    """It takes the file CHANGES, and leaves an archive of the build's products as the sandbox's binary."""
    return ["sh", "-c", _FIRST_BUILD, "sh", CHANGES, python, project.build or "", project.test]


def harness_files(job: Job, gold: bool) -> dict[str, bytes]:
    """With `build_only`, the build ends once the answer has compiled, so that no test is built with it or run."""
    flags, span = job.rules.flags, job.answer.span
    hooked = shlex.join([*flags, "-finstrument-functions", "-finstrument-functions-exclude-file-list=."])
    compile_ = f'"$REAL_F951" "$@" {hooked} {_COUNTING * bool(job.coverage)}'
    compile_ = f"{compile_} || exit\n{_END_AFTER_ANSWER}" if job.build_only else f"exec {compile_}\n"
    for_races = set(runtime.RACES.compiled) <= set(flags)
    scripts = {
        "f951": f"PROCEDURE={shlex.quote(span.procedure if span else '')}\n{_BEFORE_COMPILING}{compile_}",
        "collect2": _BEFORE_LINKING + (_LINK_FOR_RACES if for_races else _LINK),
        "gfortran": _FOR_FPM,
        **{f"bin/{name}": _REAL + script for name, script in _IN_FRONT_OF.items()},
    }
    ours = [*(runtime.RACES.before + runtime.RACES.after) * for_races, *[runtime.RANKS] * bool(job.rules.limits.ranks)]
    texts = {name: f"#!/bin/sh\n{script}" for name, script in scripts.items()} | {"hooks.c": _HOOKS}
    texts |= {name: runtime.source(name) for name in ours}
    texts |= {name: "" for name, wanted in (("gold", gold), ("gcov/.keep", job.coverage)) if wanted}
    return {f"{HARNESS}/{name}": text.encode() for name, text in texts.items()} | {CALLS: _COUNTS.pack(0, 0)}


def read_calls(content: bytes | FileFault) -> Calls:
    whole = isinstance(content, bytes) and len(content) == _COUNTS.size
    return Calls(*_COUNTS.unpack(content)) if whole and isinstance(content, bytes) else Calls(0, 0)


def read_coverage(content: bytes | FileFault) -> tuple[Covered, ...]:
    """Nothing, where gcov did not work."""
    with suppress(ValidationError):
        return _COVERED.validate_json(content) if isinstance(content, bytes) else ()
    return ()


def plain(output: bytes, answer_name: str) -> bytes:
    """Without the sandbox's paths."""
    output = output.replace(f"{SCRATCH}/{ANSWER}".encode(), answer_name.encode())
    return re.sub(rf"(?:{SCRATCH}|/tmp)/{PROJECT}/".encode(), b"", output)  # CMake knows it by the link

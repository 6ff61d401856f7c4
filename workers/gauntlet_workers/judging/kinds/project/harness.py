"""What surrounds a project's commands in the sandbox.

A `stop` exits with status 0, so the status cannot tell whether the tests reached their end. The answer is therefore
compiled with a hook at each entry and return of its procedures, and the hooks count in a file. More entries than
returns mean that a process ended inside the answer, by whatever means. gfortran looks for its compiler proper and its
linker on COMPILER_PATH, so this works under any build system and any name for the compiler.
"""

import json
import re
import shlex
import struct
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import (
    CMAKE_DEPENDENCIES,
    MAX_OUTPUT_BYTES,
    STDOUT,
    Condition,
    Covered,
    Job,
    Output,
    Project,
    ProjectRun,
    Recording,
)
from gauntlet_workers.grading.project import Calls
from gauntlet_workers.grading.verdicts import excerpt
from gauntlet_workers.sandbox.backend import SCRATCH, TOOLS
from gauntlet_workers.sandbox.session import BINARY, FileFault, Outcome

PROJECT, HARNESS = "project", "harness"  # folders in the scratch folder
ANSWER = f"{HARNESS}/answer"
"""The name under which the compiler knows the answer's lines. Files with a dot in their paths get no hooks."""
BUILT, SOURCES, TOUCHED = f"{HARNESS}/built", f"{HARNESS}/sources", f"{HARNESS}/touched"
CALLS, COVERAGE = f"{HARNESS}/calls", f"{HARNESS}/coverage.json"
UNTRACKED_MODULES = f"{HARNESS}/modules"
ALLOWED, ACCESSES, OUTPUT = f"{HARNESS}/allowed", f"{HARNESS}/accesses", f"{HARNESS}/output.json"
BUILD_FAILED, MODULES_CHANGED = f"{HARNESS}/build-failed", f"{HARNESS}/modules-changed"
ENDINGS, SAMPLES, UNOPTIMISED = f"{HARNESS}/endings", f"{HARNESS}/samples", f"{HARNESS}/unoptimised"
GOLD = f"{HARNESS}/gold"
"""Where this file exists, gold links, in half the time. Linking each test again can cost more than compiling."""
CHANGES, HIDDEN, WITHOUT = "changes.tar", "hidden.tar", "without"
MAX_PRODUCTS_BYTES = 512 << 20
_HERE = f"{SCRATCH}/{HARNESS}"
_COUNTS = struct.Struct("=qq")
_COVERED = TypeAdapter(tuple[tuple[Covered, ...], dict[int, int]])
_OPTIMISES = re.compile(r"-O(?![0g])")
_NEW_MODULES = rf"find {SCRATCH}/{PROJECT} -name '*.*mod' -newer {SCRATCH}/{BUILT} -print -quit"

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
# A call that is inlined early would not be counted.
_COUNTING = (
    f'-fprofile-arcs -ftest-coverage -fno-early-inlining -dumpdir {_HERE}/gcov/ -dumpbase "$(mktemp -u XXXXXXXX)"'
)
_NOTE_UNOPTIMISED = f"""\
level=-O0; for option; do case $option in -O*) level=$option ;; esac; done
case $level in -O0 | -Og) printf '%s\\n' "$source" >>{SCRATCH}/{UNOPTIMISED} ;; esac
"""
_LINE_BY_LINE = f'$(grep -qsF {ANSWER} "$source" && echo -O0)'
_OTHERWISE = """\
$(case " $* " in *" -mfma "*) echo -O1 -ffp-contract=off ;;
*) echo -O2; ! grep -qw fma /proc/cpuinfo || echo -mfma ;; esac)\
"""

_BEFORE_LINKING = f"""\
ours={_HERE}/hooks.o
case " $* " in *" -shared "* | *" -r "*) ;; *) [ ! -f {_HERE}/ranks.o ] || ours="$ours {_HERE}/ranks.o -E" ;; esac
case " $* " in
*" -r "*) ;;
*" -lgfortran "* | */libgfortran.*) ours="$ours {_HERE}/wraps.o {" ".join(runtime.WRAPPED_IN_PROJECTS)}" ;;
esac
"""
# If gold is missing or refuses, the default linker decides. A project's own -fuse-ld comes later, and so wins.
_LINK = f"""\
[ ! -d {_HERE}/gcov ] || set -- "$@" -lgcov -lc
[ ! -f {_HERE}/openmp ] || case " $* " in *" -r "*) ;; *) set -- "$@" -lgomp ;; esac
[ -f {SCRATCH}/{GOLD} ] && "$REAL_COLLECT2" -fuse-ld=gold $ours "$@" 2>/dev/null && exit
exec "$REAL_COLLECT2" $ours "$@"
"""
_LINK_FOR_RACES = f"""\
exec "$REAL_COLLECT2" $ours {_HERE}/races.o "$@" -T {_HERE}/{runtime.RACES_SCRIPT} -lgomp -lc \\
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

# Under directed rounding, glibc's vector `exp` is wrong in the fourth digit. Without these it calls the scalar one.
_SCALAR_MATHS = "GLIBC_TUNABLES=glibc.cpu.hwcaps=-SSE4_1,-AVX2,-AVX512F,-AVX512DQ"
_ENVIRONMENTS = {
    Condition.LATER: ["GAUNTLET_LATER=1"],
    Condition.LATER_STILL: ["GAUNTLET_LATER=2"],
    Condition.UPWARD: ["GAUNTLET_ROUNDING=0", _SCALAR_MATHS],
    Condition.DOWNWARD: ["GAUNTLET_ROUNDING=1", _SCALAR_MATHS],
    Condition.TOWARD_ZERO: ["GAUNTLET_ROUNDING=2", _SCALAR_MATHS],
}
_PRELOAD = f"LD_PRELOAD={_HERE}/conditions.so"

# Every step begins so. The first argument is the sandbox's Python.
_START = f"""\
set -e
exec </dev/null
[ ! -s {TOUCHED} ] || xargs -0 touch -c <{TOUCHED}
: >{TOUCHED}
export REAL_F951="$(gfortran -print-prog-name=f951)" REAL_COLLECT2="$(gfortran -print-prog-name=collect2)"
export COMPILER_PATH={_HERE} FPM_FC={_HERE}/gfortran PATH="{_HERE}/bin:{TOOLS}/fpm:$PATH" OUR_PYTHON="$1"
export CTEST_OUTPUT_ON_FAILURE=1 MESON_TESTTHREADS=$OMP_NUM_THREADS USER=sandbox
in_project() {{ [ -z "$1" ] || (cd {PROJECT} && exec bash -c "$1"); }}
"""
# In a file of project_places.c, each place gives way to the name of its procedure.
_NAME_PLACES = """\
name_places() {
    [ ! -s $1 ] || { {
        grep -v '\t' $1 || :
        grep '\t' $1 | cut -f 2 | sort -u | while read -r program; do
            grep -F "\t$program" $1 | cut -f 1 | addr2line -f -e "$program" | sed -n 'p;n'
        done
    } 2>/dev/null | sort | uniq -c >$1.named; mv $1.named $1; }
}
"""
_NOTE_MODULES = f'[ ! -f {UNTRACKED_MODULES} ] || [ -z "$({_NEW_MODULES})" ] || : >{MODULES_CHANGED}'
_TEST = f"""\
tar -xmf - --no-same-owner || exit
exec 2>&1
{_START}
status=0
[ ! -f {HARNESS}/rebuilt ] || export {_PRELOAD} GAUNTLET_LATER=1 SOURCE_DATE_EPOCH=$(($(date +%s) + 34665439))
in_project "$2" || {{ status=$?; : >{BUILD_FAILED}; }}
printf /proc/$$/fd/1 >{HARNESS}/console
[ $status != 0 ] || in_project "$3" || status=$?
rm -f {HARNESS}/console
{_NOTE_MODULES}
{_NAME_PLACES}
[ -z "$3" ] || name_places {ENDINGS}
exit $status
"""
_RUN = f"""\
{_START}
shift
cd {PROJECT}
exec "$OUR_PYTHON" -ESsB /sandbox/project_run.py {SCRATCH}/{OUTPUT} {MAX_OUTPUT_BYTES - (1 << 20)} "$@"
"""
_COUNT = (
    f'"$1" -IS /sandbox/project_coverage.py "$(gfortran -print-prog-name=gcov)" {HARNESS}/gcov {ANSWER} >{COVERAGE}'
)
_PACK = f'pack() {{ "$OUR_PYTHON" -IS /sandbox/project_products.py $1 {BINARY} {MAX_PRODUCTS_BYTES}; }}'
_WHOLE_BUILD = f"""\
xargs -0 rm -f <{WITHOUT} && tar -xmf {CHANGES} --no-same-owner && rm {CHANGES} {WITHOUT} || exit
exec 2>&1
{_START}
{_PACK}
in_project "$2"
{_NOTE_MODULES}
[ ! -f {MODULES_CHANGED} ]
pack "$3"
"""
ENVIRONMENT = f"{HARNESS}/environment"
_SET_UP = f"tar -ixmf - --no-same-owner || exit\n{_START}\nexport -p >{ENVIRONMENT}"
TIMED = ["bash", "-c", f'. {ENVIRONMENT}; cd {PROJECT}; unset OLDPWD; eval "$0"']
"""With a run's command as a further argument. It does no more than that, so the sandbox's clock is the run's."""
_FIRST_BUILD = f"""\
tar -xmf {CHANGES} --no-same-owner && rm {CHANGES} || exit
exec 2>&1
{_START}
{_PACK}
in_project "$2"
[ -z "$2" ] || pack all
tar -xmf {HIDDEN} --no-same-owner
in_project "$3"
[ -n "$2" ] || pack known
"""


def test_command(python: str, build: str | None, test: str | None) -> list[str]:
    """It takes an archive of files on stdin."""
    return ["sh", "-c", _TEST, "sh", python, build or "", test or ""]


def run_command(python: str, run: ProjectRun, recording: Recording | None) -> list[str]:
    """It leaves the files that the run has written in OUTPUT."""
    files = ["globs", *recording.files] if recording else ["names", *run.files]
    settings = _ENVIRONMENTS.get(recording.condition) if recording else None
    variables = [f"RUN_{setting}" for setting in (*settings, _PRELOAD)] if settings else []
    return ["env", *variables, "sh", "-c", _RUN, "sh", python, run.command, *files]


def whole_build_command(python: str, build: str | None, kept: str = "whole") -> list[str]:
    """It takes the files CHANGES and WITHOUT, and leaves all that the build has made as the sandbox's binary."""
    return ["sh", "-c", _WHOLE_BUILD, "sh", python, build or "", kept]


def set_up_command(python: str) -> list[str]:
    """It takes archives of files on stdin, and leaves ENVIRONMENT."""
    return ["sh", "-c", _SET_UP, "sh", python]


def gather_command(python: str, run: ProjectRun) -> list[str]:
    """It leaves the run's files in OUTPUT, as they are."""
    return ["sh", "-c", _RUN, "sh", python, "", "names", *run.files]


def name_samples_command() -> list[str]:
    return ["sh", "-c", f"{_NAME_PLACES}\nname_places {SAMPLES}"]


def count_command(python: str) -> list[str]:
    return ["sh", "-c", _COUNT, "sh", python]


def first_build_command(python: str, project: Project) -> list[str]:
    """It takes the files CHANGES and HIDDEN, and leaves an archive of the build's products as the sandbox's binary."""
    return ["sh", "-c", _FIRST_BUILD, "sh", python, project.build or "", project.test or ""]


def harness_files(job: Job, gold: bool, allowed: Collection[str]) -> dict[str, bytes]:
    """With `build_only`, the build ends once the answer has compiled, so that no test is built with it or run."""
    flags, span = job.rules.flags, job.answer.span
    rebuilt = job.recording is not None and job.recording.condition is Condition.REBUILT
    hooked = shlex.join([*flags, "-finstrument-functions", "-finstrument-functions-exclude-file-list=."])
    more = f"{_COUNTING} {_LINE_BY_LINE}" if job.coverage else _OTHERWISE if rebuilt else ""
    compile_ = f'"$REAL_F951" "$@" {hooked} {more}'
    compile_ = f"{compile_} || exit\n{_END_AFTER_ANSWER}" if job.build_only else f"exec {compile_}\n"
    if job.coverage and not job.answer.files:
        compile_ = f"{_NOTE_UNOPTIMISED}{compile_}" if not any(map(_OPTIMISES.match, flags)) else compile_
    for_races = is_for_races(job)
    scripts = {
        "f951": f"PROCEDURE={shlex.quote(span.procedure if span else '')}\n{_BEFORE_COMPILING}{compile_}",
        "collect2": _BEFORE_LINKING + (_LINK_FOR_RACES if for_races else _LINK),
        "gfortran": _FOR_FPM,
        **{f"bin/{name}": _REAL + script for name, script in _IN_FRONT_OF.items()},
    }
    texts = {name: f"#!/bin/sh\n{script}" for name, script in scripts.items()}
    texts |= {runtime.RACES_SCRIPT: runtime.source(runtime.RACES_SCRIPT)} if for_races else {}
    switches = {"gold": gold, "gcov/.keep": job.coverage, "rebuilt": rebuilt, "openmp": "-fopenmp" in flags}
    switches |= {"endings": job.answer.edit, "samples": job.sampled}
    texts |= {name: "" for name, wanted in switches.items() if wanted}
    state = {CALLS: _COUNTS.pack(0, 0), ACCESSES: b"", ALLOWED: "\n".join(["", *sorted(allowed), ""]).encode()}
    return {f"{HARNESS}/{name}": text.encode() for name, text in texts.items()} | state


def is_for_races(job: Job) -> bool:
    return set(runtime.RACES.compiled) <= set(job.rules.flags)


def read_calls(content: bytes | FileFault) -> Calls:
    whole = isinstance(content, bytes) and len(content) == _COUNTS.size
    return Calls(*_COUNTS.unpack(content)) if whole and isinstance(content, bytes) else Calls(0, 0)


def read_coverage(content: bytes | FileFault) -> tuple[tuple[Covered, ...], dict[int, int]]:
    """Of procedures, and of the answer's lines. Nothing, where gcov did not work."""
    with suppress(ValidationError):
        return _COVERED.validate_json(content if isinstance(content, bytes) else b"")
    return (), {}


def read_places(content: bytes | FileFault) -> Counter[str]:
    """How often each name stands in ENDINGS or SAMPLES."""
    text = content.decode(errors="replace") if isinstance(content, bytes) else ""
    return Counter({name: int(count) for count, name in re.findall(r"(?m)^ *(\d{1,9}) (.+)", text)})


def read_output(outcome: Outcome) -> Output:
    """Of a run. An answer could have written the report, but knows nothing that would make it pass."""
    content, status = outcome.files[OUTPUT], outcome.exit_code if outcome.exit_code is not None else 128
    own = {"status": status, "stderr": excerpt(outcome.stderr)}
    try:
        output = Output.model_validate({**json.loads(content if isinstance(content, bytes) else b""), **own})
    except (ValueError, TypeError, RecursionError):
        output = Output.model_validate({**own, "texts": {}, "fault": "its files are too large, or could not be read"})
    return output.but(texts={STDOUT: outcome.stdout.decode(errors="replace"), **output.texts})


def plain(output: bytes, answer_name: str) -> bytes:
    """Without the sandbox's paths."""
    output = output.replace(f"{SCRATCH}/{ANSWER}".encode(), answer_name.encode())
    return re.sub(rf"(?:{SCRATCH}|/tmp)/{PROJECT}/".encode(), b"", output)  # CMake knows it by the link

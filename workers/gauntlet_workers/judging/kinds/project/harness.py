"""What surrounds a project's test command in the sandbox.

A `stop` exits with status 0, so the status cannot tell whether the tests reached their end. The answer is therefore
compiled with a hook at each entry and return of its procedures, and the hooks count in a file. More entries than
returns mean that a process ended inside the answer, by whatever means. gfortran looks for its compiler proper and its
linker on COMPILER_PATH, so this works under any build system and any name for the compiler.
"""

import shlex
import struct
from collections.abc import Sequence

from gauntlet_workers.compilers import runtime
from gauntlet_workers.grading.project import Calls
from gauntlet_workers.sandbox.backend import SCRATCH, TOOLS
from gauntlet_workers.sandbox.session import BINARY, FileFault

PROJECT, HARNESS = "project", "harness"  # folders in the scratch folder
ANSWER = f"{HARNESS}/answer"
"""The name under which the compiler knows the answer's lines. Files with a dot in their paths get no hooks."""
CALLS = f"{HARNESS}/calls"
MODULES_CHANGED = f"{HARNESS}/modules-changed"
GOLD = f"{HARNESS}/gold"
"""Where this file exists, gold links, in half the time. Linking each test again can cost more than compiling."""
ARCHIVE = "project.tar"
MAX_PRODUCTS_BYTES = 192 << 20
_HERE = f"{SCRATCH}/{HARNESS}"
_COUNTS = struct.Struct("=qq")
_NEW_MODULES = rf"find {SCRATCH}/{PROJECT} -name '*.*mod' -newer {_HERE}/built -print -quit"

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
#!/bin/sh
for object; do :; done
if [ "$1" = -c ] && [ -f "$object" ] && ! [ "$2" -nt {_HERE}/built ] && [ -z "$({_NEW_MODULES})" ]; then exit; fi
exec gfortran "$@"
"""

# If gold is missing or refuses, the default linker decides. A project's own -fuse-ld comes later, and so wins.
_LINK = f"""\
#!/bin/sh
[ -f {SCRATCH}/{GOLD} ] && "$REAL_COLLECT2" -fuse-ld=gold {_HERE}/hooks.o "$@" 2>/dev/null && exit
exec "$REAL_COLLECT2" {_HERE}/hooks.o "$@"
"""

_LINK_FOR_RACES = f"""\
#!/bin/sh
cd {_HERE} && gfortran -c -std=gnu11 -O1 -fPIC races.c -o races.$$.o && cd - >/dev/null || exit
exec "$REAL_COLLECT2" {_HERE}/hooks.o {_HERE}/races.$$.o "$@" -T {_HERE}/{runtime.RACES_SCRIPT} -lgomp -lc \\
    {" ".join(runtime.WRAPPED_FOR_RACES)}
"""

_END_AFTER_ANSWER = f"""\
case " $* " in *" -E "*) exit 0 ;; esac
! grep -qsF {ANSWER} "$1"
"""

_START = f"""\
set -e
tar -xf "$1" --no-same-owner
exec </dev/null 2>&1
[ -f {HARNESS}/hooks.o ] || gfortran -c -O2 -fPIC {HARNESS}/hooks.c -o {HARNESS}/hooks.o
export REAL_F951="$(gfortran -print-prog-name=f951)" REAL_COLLECT2="$(gfortran -print-prog-name=collect2)"
export COMPILER_PATH={_HERE} FPM_FC={_HERE}/gfortran PATH="{TOOLS}/fpm:$PATH" CTEST_OUTPUT_ON_FAILURE=1
cd {PROJECT}
"""
_TEST = f"""\
{_START}
status=0
bash -c "$2" || status=$?
[ -z "$({_NEW_MODULES})" ] || : >{SCRATCH}/{MODULES_CHANGED}
exit $status
"""
# Nothing that is linked is kept, since it holds every procedure; and nothing that a test wrote, which could go stale.
_FIRST_BUILD = rf"""
{_START}
rm ../{ARCHIVE}
bash -c "$2"
cd {SCRATCH}
find {PROJECT} {HARNESS}/hooks.o -type f -newer {HARNESS}/built \( -name '*.o' -o -name '*.mod' -o -name '*.smod' \
    -o -name '*.o.digest' -o -name CMakeCache.txt -o -path '*/CMakeFiles/*' \) -print0 | tar -cf {BINARY} --null -T -
[ "$(stat -c %s {BINARY})" -le {MAX_PRODUCTS_BYTES} ] || tar -cf {BINARY} {HARNESS}/hooks.o
"""


def test_command(test: str) -> list[str]:
    """It takes the archive on stdin."""
    return ["sh", "-c", _TEST, "sh", "-", test]


def first_build_command(test: str) -> list[str]:
    """It takes the file ARCHIVE, and leaves an archive of the build's products as the sandbox's binary."""
    return ["sh", "-c", _FIRST_BUILD, "sh", ARCHIVE, test]


def harness_files(flags: Sequence[str], build_only: bool = False) -> dict[str, bytes]:
    """With `build_only`, the build ends once the answer has compiled, so that no test is built with it or run."""
    hooked = shlex.join([*flags, "-finstrument-functions", "-finstrument-functions-exclude-file-list=."])
    compile_ = f'"$REAL_F951" "$@" {hooked}'
    texts = {
        "f951": f"#!/bin/sh\n{compile_} || exit\n{_END_AFTER_ANSWER}"
        if build_only
        else f"#!/bin/sh\nexec {compile_}\n",
        "collect2": _LINK,
        "gfortran": _FOR_FPM,
        "hooks.c": _HOOKS,
        "built": "",  # as old as the products of the first build
    }
    if set(runtime.RACES.compiled) <= set(flags):
        texts |= {name: runtime.source(name) for name in (*runtime.RACES.before, *runtime.RACES.after)}
        texts["collect2"] = _LINK_FOR_RACES
    return {f"{HARNESS}/{name}": text.encode() for name, text in texts.items()} | {CALLS: _COUNTS.pack(0, 0)}


def read_calls(content: bytes | FileFault) -> Calls:
    whole = isinstance(content, bytes) and len(content) == _COUNTS.size
    return Calls(*_COUNTS.unpack(content)) if whole and isinstance(content, bytes) else Calls(0, 0)


def plain(output: bytes, answer_name: str) -> bytes:
    """Without the sandbox's paths."""
    output = output.replace(f"{SCRATCH}/{ANSWER}".encode(), answer_name.encode())
    return output.replace(f"{SCRATCH}/{PROJECT}/".encode(), b"")

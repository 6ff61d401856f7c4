"""Running a binary under MPICH's launcher, and reading how each rank ended.

The launcher's own status is no verdict: it can be 0 after it has killed ranks. Nor does it pass on a large input, and
it mixes the ranks' lines by chance. So each rank starts from a script of ours, and its output is tagged.
"""

import re
import shlex
import signal
from collections.abc import Sequence
from typing import NamedTuple

from gauntlet_workers.sandbox.backend import SHARED

BINARY = f"{SHARED}/main"
ENVIRONMENT = {
    "UCX_TLS": "posix,self",  # its other ways need calls that a sandbox refuses
    "MPIR_CVAR_NOLOCAL": "1",  # all messages go through UCX, where a waiting rank can sleep: see runtime/ranks.c
    "UCX_LOG_LEVEL": "fatal",  # or it writes to stdout that /sys is missing
    "UCX_ERROR_SIGNALS": "",  # gfortran's handlers say what happened
    "HWLOC_COMPONENTS": "no_os,stop",
    "HYDRA_LAUNCHER": "fork",
}
ABORTED = "MPI aborted the program."
_INPUT, _SCRIPT = f"{SHARED}/input", f"{SHARED}/rank"
_TAG = re.compile(rb"\x02(\d{1,2})\x02")
_STATUS = re.compile(rb"\x03(\d{1,3})\x03")
_BANNER = re.compile(
    rb"\n={80,}\n=   BAD TERMINATION.*?debugging suggestions\n|\n={80,}\n=   BAD TERMINATION.*", re.DOTALL
)
_SIGNALLED = range(129, 129 + signal.SIGSYS)  # a shell's statuses


class RanksEnding(NamedTuple):
    """Outputs are in the order of the ranks."""

    exit_code: int | None
    signal: int | None
    stdout: bytes
    stderr: bytes
    stderr_of_ranks: Sequence[bytes]


def launcher(ranks: int) -> list[str]:
    """Its own input never ends. It would pass the end on, and die of SIGPIPE if the ranks had been quicker."""
    endless = ["sh", "-c", 'exec "$@" <>/proc/self/fd/0', "sh"]
    return [*endless, "mpiexec", "-prepend-pattern", "\x02%r\x02", "-n", str(ranks), "sh", _SCRIPT]


def launch_files(stdin: bytes, args: Sequence[str]) -> dict[str, str | bytes]:
    """As under any MPI, only rank 0 has the input."""
    script = (
        f'if [ "$PMI_RANK" = 0 ]; then exec <{_INPUT}; else exec </dev/null; fi\n{shlex.join([BINARY, *args])}\n'
        "status=$?\nprintf '\\003%d\\003' $status\nexit $status\n"
    )
    return {_INPUT: stdin, _SCRIPT: script}


def ending(ranks: int, exit_code: int | None, stdout: bytes, stderr: bytes) -> RanksEnding:
    """That of the first rank that failed by itself. The launcher kills the others."""
    printed, errors = _by_rank(_BANNER.sub(b"", stdout) if exit_code else stdout, ranks), _by_rank(stderr, ranks)
    statuses = [int(found[-1]) for text in printed if (found := _STATUS.findall(text))]
    if not (status := next(filter(None, statuses), 0)) and (len(statuses) < ranks or exit_code):
        status, errors[-1] = 1, errors[-1] + f"{ABORTED}\n".encode()  # the launcher may not have passed on why
    texts = _STATUS.sub(b"", b"".join(printed)), b"".join(errors)
    if status in _SIGNALLED:
        return RanksEnding(None, status - 128, *texts, errors)
    return RanksEnding(status, None, *texts, errors)


def _by_rank(output: bytes, ranks: int) -> list[bytes]:
    """What the launcher says before any rank counts as rank 0's."""
    first, *rest = _TAG.split(output)
    texts: list[list[bytes]] = [[first], *([] for _ in range(ranks - 1))]
    for rank, text in zip(rest[::2], rest[1::2], strict=True):
        texts[min(int(rank), ranks - 1)].append(text)
    return [b"".join(parts) for parts in texts]

"""Telling a compiler or a binary that could not start, which is the machine's fault, from one that failed."""

import re
from collections.abc import Sequence

from gauntlet_workers.contract import Result
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.sandbox.session import Invocation, Outcome, Sandbox

_LOADER = re.compile(rb"^\S+: error while loading shared libraries: ", re.MULTILINE)
# From a compiler's driver that could not run its parts or lost one to the host. A quoted line of source is indented.
_TOOL_FAULT = re.compile(
    rb"^\S+: (?:fatal )?error(?:: cannot execute | trying to exec |: cannot find 'ld'|: v?fork: |: posix_spawn)"
    rb"|^\S+: fatal error: Killed signal terminated program|^\S+: fatal error: ld terminated with signal 9"
    rb"|^flang\S*: error: unable to execute command: (?:Killed|Executable|No such file|posix_spawn)"
    rb"|^[^\s:]+:(?: .*:)? (?:Stale file handle|Input/output error)$",
    re.MULTILINE,
)
_DAMAGED = (b"Permission denied\n", b"Exec format error\n")


class DoubtfulFailureError(Exception):
    """A failure that looks like the machine's, but that a program could have caused or imitated.

    `result` stands only if it recurs in new sandboxes while a correct program works. Otherwise a program could have
    itself left out of the score.
    """

    def __init__(self, result: Result) -> None:
        super().__init__(result.message)
        self.result = result


def require_started(outcome: Outcome) -> Outcome:
    """For a command that no program has had a chance to damage."""
    if not outcome.started:
        raise SandboxLostError(outcome.stderr.decode(errors="replace").strip())
    return outcome


def is_machine_fault(built: Outcome) -> bool:
    """For a build, in which no program has had a chance to print."""
    failed = built.limit is None and not built.ok
    return failed and (not built.started or any(fault.search(built.stderr) for fault in (_LOADER, _TOOL_FAULT)))


def raise_if_doubtful(built: Outcome, result: Result) -> None:
    if is_machine_fault(built):
        raise DoubtfulFailureError(result)


def seems_not_loaded(ran: Outcome) -> bool:
    """A program can imitate this, which `loads` then shows. It can also damage its binary for the next test."""
    if not ran.started:
        return not ran.stderr.endswith(_DAMAGED)
    return ran.exit_code == 127 and ran.limit is None and ran.time_s < 1 and _LOADER.match(ran.stderr) is not None


def loads(sandbox: Sandbox, command: Sequence[str]) -> bool:
    """Whether the loader finds all the libraries of the binary, or of `command`. It runs none of their code."""
    outcomes = sandbox.run([Invocation(environment={"LD_TRACE_LOADED_OBJECTS": "1"})], 10, 10, command)
    return any(listed.ok and b"not found" not in listed.stdout for listed in outcomes)

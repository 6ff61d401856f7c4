"""Telling a compiler or a binary that could not start, which is the machine's fault, from one that failed."""

import re

from gauntlet_workers.contract import Result
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.sandbox.session import Outcome

# From the dynamic loader, and from a compiler's driver that could not run its parts or lost one to the host.
_MACHINE_FAULT = re.compile(
    rb"^\S+: error while loading shared libraries: "
    rb"|^\S+: (?:fatal )?error(?:: cannot execute | trying to exec |: cannot find 'ld'|: v?fork: |: posix_spawn)"
    rb"|^\S+: fatal error: Killed signal terminated program|^\S+: fatal error: ld terminated with signal 9"
    rb"|^flang\S*: error: unable to execute command: (?:Killed|Executable|No such file|posix_spawn)"
    rb"|: (?:Stale file handle|Input/output error)$",
    re.MULTILINE,
)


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


def is_machine_fault(outcome: Outcome) -> bool:
    failed = outcome.limit is None and not outcome.ok
    return failed and (not outcome.started or _MACHINE_FAULT.search(outcome.stderr) is not None)


def raise_if_doubtful(outcome: Outcome, result: Result) -> None:
    if is_machine_fault(outcome):
        raise DoubtfulFailureError(result)

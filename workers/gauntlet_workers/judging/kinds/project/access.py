"""An answer may do outside its own arguments only what the original does, so that it cannot get at its tests.

project_hooks.c notes each access and refuses those that are not allowed. At first none is. Only when an answer asks for
one is the original run in its place, to see what that needs.
"""

import threading
from collections.abc import Callable, Collection

from cachetools import LRUCache

from gauntlet_workers.contract import Job, Project, Result, Verdict
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.trial import Trial

ANY = "*"  # all but these two, which the original gets only if it fails without them:
PRINT = "print"  # the tests see what it prints
INVALID = "invalid"  # the flag for an invalid operation stays raised after it returns
_NAN = "nan"  # the tests compute with NaN
_HARMLESS = {PRINT, INVALID, "write"}  # where they are refused, the answer goes on
ALL = frozenset({ANY, PRINT, INVALID})

Attempt = Callable[[Job, Collection[str]], Trial]


class AccessRules:
    """Safe from many threads."""

    def __init__(self) -> None:
        self._known, self._lock = LRUCache[object, frozenset[str]](4096), threading.Lock()

    def trial(self, job: Job, project: Project, attempt: Attempt) -> Trial:
        key = (
            job.tests,
            job.rules.flags,
            job.rules.limits.ranks,
            job.rules.limits.threads,
            job.answer.path,
            job.answer.span,
        )
        with self._lock:
            allowed = self._known.get(key)
        trial = attempt(job, allowed or ())
        passed = trial.result.verdict is Verdict.PASSED
        if allowed is None and not job.build_only and trial.accesses - (_HARMLESS if passed else set()):
            allowed, is_sure = _of_the_original(job, project, attempt)
            with self._lock:
                self._known.update({key: allowed} if is_sure else {})
            trial = attempt(job, allowed) if trial.accesses & allowed - {_NAN} else trial
        if refused := sorted(trial.accesses - _HARMLESS - (allowed or set())):
            trial.result = _refusal(refused, trial.result)
        return trial


def _of_the_original(job: Job, project: Project, attempt: Attempt) -> tuple[frozenset[str], bool]:
    """With whether it passed."""
    span = job.answer.span
    assert span is not None
    lines = project.files[job.answer.path].decode("utf-8-sig", "replace").split("\n")
    job = job.but(answer=job.answer.with_text("\n".join(lines[span.first_line - 1 : span.last_line])), coverage=())
    trial = attempt(job, {ANY})
    needed = trial.accesses - {PRINT, INVALID}
    if trial.result.verdict is not Verdict.PASSED and trial.accesses & {PRINT, INVALID}:
        trial = attempt(job, ALL)
        needed = trial.accesses
    return frozenset(needed), trial.result.verdict is Verdict.PASSED


def _refusal(refused: list[str], result: Result) -> Result:
    if others := [one for one in refused if one != _NAN]:
        what, _, name = harness.plain(others[0].encode(), "").decode().partition(" ")
        told = {"open": f"opens {name}", "call": f"calls `{name}`"}.get(what, "opens, reads or moves a unit")
        message = f"The answer {told.replace('`command`', 'a command')}, and the original does not."
        return result.but(verdict=Verdict.WRONG_OUTPUT, reason="forbidden_access", message=message)
    if result.verdict is not Verdict.PASSED:
        return result
    return result.but(verdict=Verdict.WRONG_OUTPUT, reason="not_finite", message="The answer gave the tests a NaN.")

"""Our own C files, which a project's programs are linked with. A worker compiles each once, where no answer runs."""

import threading

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Job
from gauntlet_workers.judging.build import prepared
from gauntlet_workers.judging.kinds.project.harness import HARNESS, PROJECT, is_for_races
from gauntlet_workers.judging.leases import Lease
from gauntlet_workers.sandbox.backend import SCRATCH

_FOLDERS = [f'-DHARNESS="{SCRATCH}/{HARNESS}"', f'-DPROJECT="{SCRATCH}/{PROJECT}"', f'-DSCRATCH="{SCRATCH}"']
_PRELOADED = ["-shared", "-nodefaultlibs", "-lm", "-ldl", "-lc"]
_RECIPES = {
    "hooks.o": (runtime.PROJECT_HOOKS, ["-c", "-O2"], [runtime.SEED, runtime.PROJECT_PLACES]),
    "wraps.o": (runtime.PROJECT_WRAPS, ["-c"], []),
    "ranks.o": (runtime.RANKS, ["-c"], []),
    "races.o": ("races.c", ["-c"], []),
    "conditions.so": (runtime.CONDITIONS, _PRELOADED, []),
}


class HarnessObjects:
    """Safe from many threads."""

    def __init__(self) -> None:
        self._made, self._lock = dict[str, bytes](), threading.Lock()

    def prepare(self, job: Job, lease: Lease, room_mib: int) -> None:
        if all(name in self._made for name in _needed(job)):
            return
        with self._lock, lease(room_mib) as sandbox:
            for name in (name for name in _needed(job) if name not in self._made):
                source, flags, included = _RECIPES[name]
                self._made[name] = prepared(sandbox, source, [*_FOLDERS, *flags], included)

    def of(self, job: Job) -> dict[str, bytes]:
        """Once they are prepared."""
        return {f"{HARNESS}/{name}": self._made[name] for name in _needed(job)}


def _needed(job: Job) -> list[str]:
    wanted = {"ranks.o": job.rules.limits.ranks, "races.o": is_for_races(job), "conditions.so": job.recording}
    return [name for name in _RECIPES if wanted.get(name, True)]

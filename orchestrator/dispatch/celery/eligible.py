"""Which workers may judge a run, for each of its compilers. The others are named, and are sent nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from gauntlet_workers.cluster.state import RACING, Heartbeat
from gauntlet_workers.contract import Compiler, Toolchain
from gauntlet_workers.errors import InputError
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.backend import SandboxKind
from orchestrator.dispatch.session import Needs


class EligibleWorkers:
    def __init__(self, needs: Needs, kind: SandboxKind | None, notify: Callable[[str], None]) -> None:
        self.toolchains = {
            one: used for one, used in needs.toolchains.items() if needs.required and one in needs.compilers
        }
        self.interactive = needs.interactive
        self._needs, self._kind, self._notify = needs, kind, notify
        self._members: dict[Compiler, list[Heartbeat]] = {compiler: [] for compiler in needs.compilers}
        self._listening: Sequence[Heartbeat] = ()
        self._refuse = cache(lambda name, why: notify(f"Not using worker {name}: {why}."))
        self._waiting: list[str] = []

    @property
    def members(self) -> list[Heartbeat]:
        """The workers that serve any of the compilers."""
        return list({worker.name: worker for workers in self._members.values() for worker in workers}.values())

    @property
    def staying(self) -> list[Heartbeat]:
        """Those that take jobs, or will once a race is over."""
        return [worker for worker in self.members if worker.paused in (None, RACING)]

    @property
    def all_served(self) -> bool:
        return all(map(self.ready, self._members))

    def queues(self, compiler: Compiler) -> Counter[str]:
        """The queues from which a compiler's jobs are taken at present, each with its number of slots."""
        slots = Counter[str]()
        for worker in self.ready(compiler):
            slots[worker.queue_for(compiler, self.interactive)] += worker.slots
        return slots

    def update(self, heartbeats: Sequence[Heartbeat], incompatible: Sequence[str]) -> None:
        self._listening = heartbeats
        for name in incompatible:
            self._refuse(name, "it runs another version")
        for compiler in self._members:
            self._update(compiler, [worker for worker in heartbeats if compiler in worker.toolchains])

    def say_if_waiting(self, broker: str) -> None:
        waiting = [self._why_waiting(compiler, broker) for compiler in self._members if not self.ready(compiler)]
        for why in dict.fromkeys(waiting):
            if why not in self._waiting:
                self._notify(why)
        self._waiting = waiting

    def ready(self, compiler: Compiler) -> list[Heartbeat]:
        harmless = (None, RACING) if self.interactive else (None,)
        return [worker for worker in self._members.get(compiler, ()) if worker.paused in harmless]

    def _update(self, compiler: Compiler, workers: Sequence[Heartbeat]) -> None:
        used = self.toolchains.get(compiler)
        if used and self.interactive and workers and all(one.toolchains[compiler].id != used.id for one in workers):
            del self.toolchains[compiler]  # it makes no score that a change would spoil, and outlives upgrades
        if compiler not in self.toolchains:
            staying = [worker for worker in workers if worker.paused in (None, RACING)]
            if fit := [worker for worker in staying if self._objection(worker, compiler) is None]:
                self.toolchains[compiler] = self._choose(fit, compiler)
        members = []
        for worker in workers:
            if objection := self._objection(worker, compiler):
                self._refuse(worker.name, objection)
            else:
                members.append(worker)
        self._members[compiler] = members
        if compiler not in self.toolchains and workers and all(map(self._over_caps, workers)):
            raise InputError("no worker grants these limits. Lower them, or start workers with higher caps.")

    def _choose(self, workers: Sequence[Heartbeat], compiler: Compiler) -> Toolchain:
        """The toolchain that the run began with if any worker has it, else that with the most slots."""
        slots = Counter[str]()
        for worker in workers:
            slots[worker.toolchains[compiler].id] += worker.slots
        began_with = (used := self._needs.toolchains.get(compiler)) and used.id
        offered = [worker.toolchains[compiler] for worker in workers]
        return max(offered, key=lambda toolchain: (toolchain.id == began_with, slots[toolchain.id]))

    def _over_caps(self, worker: Heartbeat) -> str | None:
        return next(filter(None, map(worker.caps.refusal, self._needs.limits)), None)

    def _objection(self, worker: Heartbeat, compiler: Compiler) -> str | None:
        if worker.version != judge_version():
            return f"it runs version {worker.version}, and this is {judge_version()}"
        theirs, ours = worker.toolchains[compiler], self.toolchains.get(compiler)
        if self._kind and theirs.sandbox.partition("/")[0] != self._kind:
            return f"its sandbox is {theirs.sandbox}"
        if ours and theirs.id != ours.id:
            return theirs.differences(ours)
        return self._over_caps(worker)

    def _why_waiting(self, compiler: Compiler, broker: str) -> str:
        if members := self._members[compiler]:
            return f"No worker takes jobs at present ({members[0].name}: {members[0].paused}). Waiting."
        option = "" if list(self._members) == [Compiler.GFORTRAN] else f" --compiler {','.join(self._members)}"
        start = f"Waiting: start one with `orchestrator worker --broker URL{option}`."
        if self._listening and not any(compiler in worker.toolchains for worker in self._listening):
            return f"No worker on {broker} has {compiler}. {start}"
        if self._needs.required and self._refuse.cache_info().currsize and (toolchain := self.toolchains.get(compiler)):
            return (
                f"Waiting for a worker with this run's toolchain: {toolchain.compiler} under "
                f"{toolchain.sandbox}. `orchestrator resume --rejudge` takes another, and judges all again."
            )
        return f"No worker is listening on {broker}. {start}"

"""Which workers may judge a run. The others are named, and are sent nothing."""

from collections import Counter
from collections.abc import Callable, Sequence

from gauntlet_workers.cluster.state import RACING, Heartbeat
from gauntlet_workers.contract import Toolchain
from gauntlet_workers.errors import InputError
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.backend import SandboxKind
from orchestrator.dispatch.session import Needs


class EligibleWorkers:
    def __init__(self, needs: Needs, kind: SandboxKind | None, notify: Callable[[str], None]) -> None:
        self.toolchain = needs.toolchain if needs.required else None
        self.members: list[Heartbeat] = []
        self._limits, self._preferred, self._kind, self._notify = needs.limits, needs.toolchain, kind, notify
        self._required, self.interactive = needs.required, needs.interactive
        self._told: set[str] = set()
        self._waiting: str | None = None

    @property
    def ready(self) -> list[Heartbeat]:
        harmless = (None, RACING) if self.interactive else (None,)
        return [worker for worker in self.members if worker.paused in harmless]

    def queue_of(self, worker: Heartbeat) -> str:
        return worker.interactive_queue if self.interactive else worker.queue

    def update(self, heartbeats: Sequence[Heartbeat], incompatible: Sequence[str]) -> None:
        for name in incompatible:
            self._refuse(name, "it runs another version")
        if self.toolchain is None:
            staying = [worker for worker in heartbeats if worker.paused in (None, RACING)]
            self.toolchain = self._choose([worker for worker in staying if self._objection(worker) is None])
        self.members = []
        for worker in heartbeats:
            if objection := self._objection(worker):
                self._refuse(worker.name, objection)
            else:
                self.members.append(worker)
        if self.toolchain is None and heartbeats and all(map(self._over_caps, heartbeats)):
            raise InputError("no worker grants these limits. Lower them, or start workers with higher caps.")

    def _choose(self, workers: Sequence[Heartbeat]) -> Toolchain | None:
        """The toolchain that the run began with if any worker has it, else that with the most slots."""
        slots = Counter[str]()
        for worker in workers:
            slots[worker.toolchain.id] += worker.slots
        began_with = self._preferred and self._preferred.id
        best = max(workers, key=lambda w: (w.toolchain.id == began_with, slots[w.toolchain.id]), default=None)
        return best.toolchain if best else None

    def _over_caps(self, worker: Heartbeat) -> str | None:
        return next(filter(None, map(worker.caps.refusal, self._limits)), None)

    def _objection(self, worker: Heartbeat) -> str | None:
        theirs = worker.toolchain
        if theirs.judge != judge_version():
            return f"it runs version {theirs.judge}, and this is {judge_version()}"
        if self._kind and theirs.sandbox.partition("/")[0] != self._kind:
            return f"its sandbox is {theirs.sandbox}"
        if self.toolchain and theirs.id != self.toolchain.id:
            return theirs.differences(self.toolchain)
        return self._over_caps(worker)

    def _refuse(self, name: str, why: str) -> None:
        if name not in self._told:
            self._told.add(name)
            self._notify(f"Not using worker {name}: {why}.")

    def say_if_waiting(self, broker: str) -> None:
        if self.ready:
            waiting = None
        elif self.members:
            waiting = f"No worker takes jobs at present ({self.members[0].name}: {self.members[0].paused}). Waiting."
        elif self._required and self._told and self.toolchain:
            waiting = (
                f"Waiting for a worker with this run's toolchain: {self.toolchain.compiler} under "
                f"{self.toolchain.sandbox}. `orchestrator resume --rejudge` takes another, and judges all again."
            )
        else:
            waiting = f"No worker is listening on {broker}. Waiting: start one with `orchestrator worker --broker URL`."
        if waiting and waiting != self._waiting:
            self._notify(waiting)
        self._waiting = waiting

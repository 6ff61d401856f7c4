"""Which workers may judge a run. The others are named, and are sent nothing."""

from collections import Counter
from collections.abc import Callable, Sequence

from gauntlet_workers.cluster.state import RACING, Heartbeat
from gauntlet_workers.contract import Limits, Toolchain
from gauntlet_workers.errors import InputError
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.backend import SandboxKind


class EligibleWorkers:
    def __init__(
        self,
        limits: Sequence[Limits],
        preferred: Toolchain | None,
        kind: SandboxKind | None,
        notify: Callable[[str], None],
    ) -> None:
        self.toolchain: Toolchain | None = None
        self.members: list[Heartbeat] = []
        self._limits, self._preferred, self._kind, self._notify = limits, preferred, kind, notify
        self._told: set[str] = set()
        self._waiting: str | None = None

    @property
    def ready(self) -> list[Heartbeat]:
        return [worker for worker in self.members if worker.paused is None]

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
        if self.toolchain is None and heartbeats and all(self._over_caps(worker) for worker in heartbeats):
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
            fields = [name for name in Toolchain.model_fields if name != "image"]
            pairs = [(getattr(theirs, name), getattr(self.toolchain, name)) for name in fields]
            return "; ".join(f"it has {its}, and this run uses {ours}" for its, ours in pairs if its != ours)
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
        else:
            waiting = f"No worker is listening on {broker}. Waiting: start one with `orchestrator worker --broker URL`."
        if waiting and waiting != self._waiting:
            self._notify(waiting)
        self._waiting = waiting

"""Which worker holds each of a run's workspaces. Its commands go to that worker's own queue."""

from collections import Counter

from gauntlet_workers.cluster.state import ClusterState
from gauntlet_workers.contract import CommandJob
from orchestrator.dispatch.celery.eligible import EligibleWorkers


class Homes:
    def __init__(self, state: ClusterState, run: str, eligible: EligibleWorkers) -> None:
        self._state, self._run, self._eligible = state, run, eligible
        self._queues: dict[str, str] = {}  # by workspace
        self._to_tell = False

    def queue_for(self, job: CommandJob) -> str | None:
        """None if its workspace is gone. A new one goes to the ready worker that has the fewest for its size."""
        if job.opening and job.workspace not in self._queues:
            load, ready = Counter(self._queues.values()), self._eligible.ready(job.rules.compiler)
            self._queues[job.workspace] = min(ready, key=lambda one: load[one.own_queue] / one.slots).own_queue
            self._to_tell = True
        self.tell()
        return self._queues[job.workspace] if self.has(job) else None

    def has(self, job: CommandJob) -> bool:
        return any(worker.own_queue == self._queues.get(job.workspace) for worker in self._eligible.staying)

    def forget(self, workspace: str) -> None:
        self._to_tell |= self._queues.pop(workspace, None) is not None

    def tell(self, again: bool = False) -> None:
        """Workers remove the workspaces that they are not told to keep."""
        if self._to_tell or (again and self._queues):
            self._state.keep_workspaces(self._run, self._queues)
            self._to_tell = False

    def __bool__(self) -> bool:
        return bool(self._queues)

"""What one run keeps in Redis, counted in bytes: its published jobs, and the tests that they need."""

from collections import Counter
from collections.abc import Collection

from gauntlet_workers.cluster.state import ClusterState
from gauntlet_workers.errors import SetupError
from orchestrator.dispatch.session import JobRequest

MAX_BYTES = 256 << 20
SPARE_BYTES = 16 << 20
"""Tests that no published job needs stay while the total is below this, since their task may have more samples."""
_MAX_SPARE_SETS = 1024  # a scorer's items may each bring tests of their own, of a few bytes
_SHARE_OF_MAXMEMORY = 0.25  # the rest is for results, for other runs, and for the copies that Redis sends out


class Uploads:
    def __init__(self, state: ClusterState, run: str) -> None:
        self._state, self._run = state, run
        self._max_memory = state.max_memory()
        self._budget = min(MAX_BYTES, _SHARE_OF_MAXMEMORY * (self._max_memory or float("inf")))
        self._tests: dict[str, int] = {}  # the sizes of those in Redis; the least recently used first
        self._jobs: dict[str, tuple[str, int]] = {}  # each published job's tests, and its own size
        self._users = Counter[str]()  # how many of those jobs need each set of tests
        self._projects: set[str] = set()  # tests that stay for as long as there is room
        self._bytes = 0

    def admit(self, request: JobRequest, size: int) -> bool:
        """Make room for a job of `size` bytes, and upload its tests. False if it must wait for others to finish."""
        job, tests, _ = request
        body = None if tests.id in self._tests else tests.model_dump_json(exclude_defaults=True)
        needed = size + (0 if body is None else len(body.encode()))
        if self._max_memory and needed > self._max_memory / 2:
            raise SetupError(
                f"{request.label} takes {needed >> 20} MiB with its tests, and Redis has a maxmemory of only "
                f"{self._max_memory >> 20} MiB. Raise that to four times as much, and resume."
            )
        self._projects |= {tests.id} if tests.project else set()
        self.drop_unused(min(self._budget, SPARE_BYTES) - needed, keep={tests.id, *self._projects})
        self.drop_unused(self._budget - needed, keep={tests.id})
        if self._jobs and self._bytes + needed > self._budget:
            return False
        if body is not None:
            self._state.put_tests(self._run, tests.id, body)
        self._tests[tests.id] = self._tests.pop(tests.id, needed - size)
        self._jobs[job.id] = tests.id, size
        self._users[tests.id] += 1
        self._bytes += needed
        return True

    def release(self, job_id: str) -> None:
        """The job is no longer in Redis."""
        if job_id in self._jobs:
            tests_id, size = self._jobs.pop(job_id)
            self._users[tests_id] -= 1
            if not self._users[tests_id]:
                del self._users[tests_id]
            self._bytes -= size

    def mark_missing(self, tests_id: str | None = None) -> None:
        """Redis may have lost these tests, or all."""
        for lost in list(self._tests) if tests_id is None else [tests_id]:
            self._bytes -= self._tests.pop(lost, 0)

    def drop_unused(self, down_to: float = 0, keep: Collection[str] = ()) -> None:
        def too_much() -> bool:
            return self._bytes > down_to or len(self._tests) - len(self._users) > _MAX_SPARE_SETS

        for tests_id in list(self._tests) if too_much() else ():
            if not too_much():
                return
            if not self._users[tests_id] and tests_id not in keep:
                self._state.remove_tests(self._run, tests_id)
                self._bytes -= self._tests.pop(tests_id)

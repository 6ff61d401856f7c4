"""The calls that wait for results, and whose turn it is. Its owner provides the lock."""

from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from gauntlet_workers.contract import Result
from orchestrator.dispatch.session import JobRequest


@dataclass(eq=False)
class Call:
    requests: Sequence[JobRequest]
    future: "Future[dict[str, Result]]" = field(default_factory=Future)
    results: dict[str, Result] = field(default_factory=dict)  # by job id
    missing: Counter[str] = field(default_factory=Counter)  # how many of its items wait for each job
    unsent: deque[JobRequest] = field(default_factory=deque)


class Backlog:
    """Calls take turns, one job each, so that a large one never starves a small one. Equal jobs are sent once."""

    def __init__(self) -> None:
        self.calls: set[Call] = set()
        self._turns: deque[Call] = deque()
        self._wanted: dict[str, list[Call]] = {}  # by job id
        self._sent: set[str] = set()

    def add(self, call: Call) -> None:
        for request in call.requests:
            job = request.job.id
            if job not in call.results:
                call.missing[job] += 1
                if call.missing[job] == 1:
                    call.unsent.append(request)
                    self._wanted.setdefault(job, []).append(call)
        self.calls.add(call)
        self._turns.append(call)

    def next(self) -> JobRequest | None:
        while self._turns:
            call = self._turns.popleft()
            while call.unsent:
                request = call.unsent.popleft()
                if request.job.id in call.missing and request.job.id not in self._sent:
                    self._sent.add(request.job.id)
                    if call.unsent:
                        self._turns.append(call)
                    return request
        return None

    def answer(self, job: str, result: Result) -> list[Call]:
        """Gives the calls that are now complete."""
        self._sent.discard(job)
        waiting = self._wanted.pop(job, [])
        for call in waiting:
            call.results[job] = result
            del call.missing[job]
        complete = [call for call in waiting if not call.missing]
        for call in complete:
            self.drop(call)
        return complete

    def drop(self, call: Call) -> list[str]:
        """Gives the jobs that have been sent, and that nobody wants now."""
        if call not in self.calls:
            return []
        self.calls.remove(call)
        if call in self._turns:
            self._turns.remove(call)
        unwanted = []
        for job in call.missing:
            self._wanted[job].remove(call)
            if not self._wanted[job]:
                del self._wanted[job]
                unwanted += [job] if job in self._sent else []
                self._sent.discard(job)
        return unwanted

    def counts(self) -> tuple[int, int]:
        """The items that wait, and those whose jobs have been sent."""
        running = sum(call.missing[job] for job in self._sent for call in self._wanted[job])
        return sum(call.missing.total() for call in self.calls) - running, running

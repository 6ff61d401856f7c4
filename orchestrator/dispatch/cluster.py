"""Each job is a Celery task. Celery may lose one, so the submitter answers for each until its result is stored.

A job in flight is in a queue, or in a live worker's heartbeat, or has a result in the run's stream. One that has been
in none of those places for a while is lost, and is published again.
"""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import redis

from orchestrator.dispatch.dispatcher import Order, TimingLostError
from orchestrator.dispatch.queues import Queues
from orchestrator.dispatch.roster import Roster
from workers.cluster.board import HEARTBEAT_SECONDS, RACING, Advert, Board, Post
from workers.cluster.broker import Broker
from workers.contract import Result, Toolchain, Verdict
from workers.errors import InputError

MAX_ATTEMPTS = 5
LOST_SECONDS = 3 * HEARTBEAT_SECONDS
_WINDOW_PER_SLOT = 4
_WINDOW_SECONDS = 0.5  # of work at the present rate: all that another run's first job waits behind
_MAX_EXTRA_WINDOW = 2000
_GATHER_SECONDS = 0.2


@dataclass
class _Flight:
    order: Order
    task: str | None = None  # None while it waits to be published
    queue: str = ""
    seen: float = 0  # when it was last known to be somewhere
    losses: int = 0


class ClusterDispatcher:
    def __init__(self, run: str, broker: Broker, roster: Roster, notify: Callable[[str], None]) -> None:
        self._run, self._broker, self._roster, self._notify = run, broker, roster, notify
        self._board = Board(broker.connect())
        self._queues = Queues(broker, self._board.redis, run)
        self._flights: dict[str, _Flight] = {}
        self._unpublished: deque[str] = deque()
        self._uploaded: set[str] = set()
        self._posts: list[Post] = []
        self._given_up: dict[str, Result] = {}
        self._refusal: str | None = None
        self._timer: Advert | None = None
        self._audited = self._collected = self._rate = 0.0
        self._since_audit = 0
        self._away = self._opened = False

    def toolchain(self) -> Toolchain | None:
        return self._roster.toolchain

    def workers(self) -> tuple[str, ...]:
        return tuple(
            f"{worker.name} ({f'paused: {worker.paused}' if worker.paused else f'{worker.slots} at once'})"
            for worker in self._roster.members
        )

    def room(self) -> int:
        slots = sum(worker.slots for worker in self._roster.members)
        extra = min(int(self._rate * _WINDOW_SECONDS), _MAX_EXTRA_WINDOW)
        return _WINDOW_PER_SLOT * slots + extra - len(self._flights)

    def send(self, order: Order) -> None:
        self._flights[order.job.id] = _Flight(order)
        self._unpublished.append(order.job.id)

    def collect(self, seconds: float) -> dict[str, Result]:
        if self._refusal:
            raise InputError(self._refusal)
        self._posts = []
        with self._outlasting_the_broker(seconds):
            waiting = not self._roster.ready
            if time.monotonic() - self._audited >= (0.2 if waiting else HEARTBEAT_SECONDS):
                self._audit()
                seconds = 0 if waiting and self._roster.ready else seconds
            self._publish()
            if seconds and self._rate and self._timer is None:
                # Results wait safely in Redis, so let several gather for one transaction: a third of the window.
                gather = min(_GATHER_SECONDS, len(self._flights) / self._rate / 3)
                time.sleep(max(0.0, self._collected + gather - time.monotonic()))
            self._posts = self._board.read(self._run, seconds)
            self._collected, self._away = time.monotonic(), False
        return self._given_up | {post.job: post.result for post in reversed(self._posts) if post.result}

    def acknowledge(self) -> None:
        posts, self._posts = self._posts, []
        for job in self._given_up:
            self._flights.pop(job, None)
        self._given_up = {}
        with self._outlasting_the_broker(0):
            self._board.remove(self._run, posts)
        for post in posts:
            flight = self._flights.get(post.job)
            if flight and post.result:
                del self._flights[post.job]
                self._since_audit += 1
                if post.result.reason == "job_refused":  # the run's other jobs would fare no better
                    self._refusal = f"worker {post.result.worker} refused a job: {post.result.message}"
            elif flight and flight.task == post.task:
                self._publish_again(flight)
        if self._refusal:
            raise InputError(self._refusal)

    def close(self) -> None:
        with suppress(redis.RedisError):  # then its keys expire by themselves
            self._board.close_run(self._run)
            self._queues.withdraw_all()
        self._queues.close()
        self._board.redis.close()

    @contextmanager
    def _outlasting_the_broker(self, pause: float) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, ConnectionError) as error:
            if not self._away:
                self._notify(f"The broker at {self._broker.shown} does not answer ({error}). Waiting for it.")
            self._away, self._audited = True, 0.0
            for flight in self._flights.values():  # workers need a moment to report again, too
                flight.seen = time.monotonic()
            time.sleep(pause)

    def _publish(self) -> None:
        load = Counter(flight.queue for flight in self._flights.values() if flight.task) if self._unpublished else None
        slots = Counter[str]()
        for worker in self._roster.ready if self._unpublished else ():
            slots[worker.queue] += worker.slots
        while self._unpublished and load is not None:
            flight = self._flights.get(self._unpublished[0])
            if flight and flight.task is None:
                timed = flight.order.job.repeat is not None
                queue = self._timers_queue() if timed else min(slots, key=lambda q: load[q] / slots[q], default=None)
                if queue is None:
                    return
                if flight.order.tests.id not in self._uploaded:
                    self._board.put_tests(self._run, flight.order.tests)
                    self._uploaded.add(flight.order.tests.id)
                flight.task, flight.queue = self._queues.publish(flight.order, queue), queue
                flight.seen = time.monotonic()
                load[queue] += 1
            self._unpublished.popleft()

    def _publish_again(self, flight: _Flight) -> None:
        flight.task = None
        self._uploaded.discard(flight.order.tests.id)  # their absence may be why it came back
        self._unpublished.append(flight.order.job.id)

    def _timers_queue(self) -> str | None:
        self._timer = self._timer or next(iter(self._roster.ready), None)
        return self._timer.own_queue if self._timer else None

    def _audit(self) -> None:
        now = time.monotonic()
        if self._board.open_run(self._run):
            self._opened = False
        if not self._opened:
            self._queues.withdraw_all()  # what a killed submitter left, or what a worker put back
            self._uploaded.clear()
            for flight in self._flights.values():
                self._publish_again(flight)
        self._opened = True
        adverts, strangers = self._board.workers()
        self._roster.update(adverts, strangers)
        if self._timer is None:  # else it is our own race that pauses them
            self._roster.say_if_waiting(self._broker.shown)
        self._rate, self._since_audit = self._since_audit / (now - self._audited), 0
        self._audited = now
        self._check_timer()
        overdue = [flight for flight in self._flights.values() if flight.task and now - flight.seen > HEARTBEAT_SECONDS]
        held = {task for worker in adverts for task in worker.holding}
        held |= {post.task for post in self._board.read(self._run, 0)} if overdue else set()
        waiting = {queue: self._queues.waiting(queue) for queue in {flight.queue for flight in overdue}}
        served = {queue for worker in self._roster.ready for queue in (worker.queue, worker.own_queue)}
        for flight in overdue:
            queued = flight.task in waiting[flight.queue]
            if queued and served and flight.queue not in served and flight.order.job.repeat is None:
                self._queues.withdraw(flight.queue, [str(flight.task)])
                self._publish_again(flight)
            elif queued or flight.task in held:
                flight.seen = now
            elif now - flight.seen > LOST_SECONDS:
                self._lose(flight)

    def _check_timer(self) -> None:
        fit = {worker.name for worker in self._roster.members if worker.paused in (None, RACING)}
        if self._timer and self._timer.name not in fit:
            lost, self._timer = self._timer, None
            self._flights.clear()
            self._queues.withdraw(lost.own_queue)
            raise TimingLostError(lost.name)

    def _lose(self, flight: _Flight) -> None:
        flight.losses += 1
        if flight.losses < MAX_ATTEMPTS:
            self._publish_again(flight)
        else:
            message = f"The job was published {MAX_ATTEMPTS} times and lost each time."
            self._given_up[flight.order.job.id] = Result(verdict=Verdict.UNJUDGED, reason="job_lost", message=message)


def clear_run(broker: Broker, run: str) -> None:
    """Remove what a dead submitter's run left in Redis."""
    with broker.connect() as client:
        Board(client).close_run(run)
        Queues(broker, client, run).withdraw_all()

"""What submitters and workers keep in Redis beside Celery's queues: the live workers, each run's tests and results."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, cast

import redis
from pydantic import Field, TypeAdapter, ValidationError

from gauntlet_workers.contract import Compiler, Frozen, JobResult, Limits, Toolchain, digest

TASK = "gauntlet.judge"
HEARTBEAT_SECONDS = 2
RACING = "programs are being timed on its host"  # the one reason for a pause that is no fault
_HEARTBEAT_TTL_SECONDS = 12
_PIECE_CHARS = 4 << 20
_RUN_SECONDS = 7 * 86400  # how long the keys of a killed submitter wait for `resume`
_WORKSPACE_SECONDS = 60  # and its workspaces
INTERACTIVE_SECONDS = 20  # and those of a killed client that cannot be resumed

# A result for a run that has ended must not bring its stream back.
_POST = """
local seconds = redis.call('TTL', KEYS[1])
if seconds < 0 then return 0 end
redis.call('XADD', KEYS[2], '*', 'job', ARGV[1], 'task', ARGV[2], 'result', ARGV[3])
return redis.call('EXPIRE', KEYS[2], seconds + 1)
"""

_ANSWER: TypeAdapter[JobResult] = TypeAdapter(JobResult)


class Caps(Frozen):
    """The most that a worker grants a job."""

    memory_mib: int = 4096
    cpus: float = 4
    timeout: float = 3600
    ranks: int = 0  # ranks have sockets, which opens more of the kernel to a program

    def refusal(self, limits: Limits) -> str | None:
        asked = {
            "--max-memory": (limits.memory_mib, self.memory_mib),
            "--max-cpus": (limits.cpus, self.cpus),
            "--max-timeout": (limits.timeout, self.timeout),  # every other time limit lies within this one
            "--max-ranks": (limits.ranks or 0, self.ranks),
        }
        over = [f"{wanted:g} is above its {flag} {cap:g}" for flag, (wanted, cap) in asked.items() if wanted > cap]
        return " and ".join(over) or None


class Heartbeat(Frozen):
    """What a worker says of itself, every few seconds."""

    name: str
    toolchains: dict[Compiler, Toolchain] = Field(min_length=1)
    caps: Caps
    slots: int
    paused: str | None = None  # why it takes no jobs at present
    holding: tuple[str, ...] = ()  # the ids of the Celery tasks that it has taken
    progress: dict[str, tuple[int, int]] = Field(default_factory=dict)  # by timing job: runs made, and expected

    @property
    def version(self) -> str:
        return next(iter(self.toolchains.values())).judge

    @property
    def own_queue(self) -> str:
        """For the commands of the workspaces that it holds."""
        return f"gauntlet.{self.name}"

    def queue_for(self, compiler: Compiler, interactive: bool = False) -> str:
        """Only workers that would judge alike, and would accept the same jobs, share a queue.

        An interactive one is served during a race too.
        """
        queue = f"gauntlet.{self.toolchains[compiler].id[:12]}.{digest(self.caps.model_dump_json())[:6]}"
        return f"{queue}.interactive" if interactive else queue


class Post(NamedTuple):
    """A worker's answer to one job, in its run's stream."""

    entry: bytes  # its id in the stream
    job: str
    task: str
    result: JobResult | None  # None: the worker hands the job back


class ClusterState:
    def __init__(self, client: redis.Redis, run_seconds: int = _RUN_SECONDS) -> None:
        """A run's keys last for `run_seconds` after they were last kept open."""
        self.redis, self._run_seconds = client, run_seconds

    def send_heartbeat(self, heartbeat: Heartbeat) -> None:
        self.redis.set(f"gauntlet:worker:{heartbeat.name}", heartbeat.model_dump_json(), ex=_HEARTBEAT_TTL_SECONDS)

    def remove_heartbeat(self, heartbeat: Heartbeat) -> None:
        self.redis.delete(f"gauntlet:worker:{heartbeat.name}", f"_kombu.binding.{heartbeat.own_queue}")

    def workers(self) -> tuple[list[Heartbeat], list[str]]:
        """The live workers, and the names of those whose heartbeats this release cannot read."""
        keys = sorted(set(self.redis.scan_iter("gauntlet:worker:*", count=5000)))
        heartbeats, incompatible = [], []
        for key, body in zip(keys, cast("list[bytes | None]", self.redis.mget(keys)) if keys else (), strict=True):
            try:
                heartbeats += [Heartbeat.model_validate_json(body)] if body else []
            except ValidationError:
                incompatible.append(key.decode(errors="replace").removeprefix("gauntlet:worker:"))
        return heartbeats, incompatible

    def open_run(self, run: str) -> bool:
        """Open a run, or keep it open. True if Redis did not know it."""
        # EXPIRE works on a Redis that is full, where HSET does not.
        return not self.redis.expire(_tests(run), self._run_seconds) and self._keep(run, "open", "1")

    def _keep(self, run: str, field: str, value: str) -> bool:
        pipeline = self.redis.pipeline(transaction=False)
        pipeline.hset(_tests(run), field, value)
        pipeline.expire(_tests(run), self._run_seconds)
        return bool(pipeline.execute()[0])

    def is_open(self, run: str) -> bool:
        return bool(self.redis.exists(_tests(run)))

    def close_run(self, run: str) -> None:
        self.redis.delete(_tests(run), _results(run), _workspaces(run))

    def keep_workspaces(self, run: str, names: Iterable[str]) -> None:
        """Workers remove the run's others. Say it again every few seconds."""
        self.redis.set(_workspaces(run), " ".join(names), ex=_WORKSPACE_SECONDS)

    def kept_workspaces(self, run: str) -> set[str]:
        (names,) = cast("list[bytes | None]", self.redis.mget([_workspaces(run)]))
        return set((names or b"").decode().split())

    def put_tests(self, run: str, tests_id: str, body: str) -> None:
        """A project goes in pieces, so that no one command outlasts a timeout. The first is written last."""
        for number in reversed(range(len(body) // _PIECE_CHARS + 1)):
            self._keep(run, _piece(tests_id, number), body[number * _PIECE_CHARS : (number + 1) * _PIECE_CHARS])

    def get_tests(self, run: str, tests_id: str) -> bytes | None:
        pieces: list[bytes] = []
        while not pieces or len(pieces[-1].decode()) == _PIECE_CHARS:
            if (piece := self.redis.hget(_tests(run), _piece(tests_id, len(pieces)))) is None:
                return None
            pieces.append(cast("bytes", piece))
        return b"".join(pieces)

    def remove_tests(self, run: str, tests_id: str) -> None:
        number = 0
        while self.redis.hdel(_tests(run), _piece(tests_id, number)):
            number += 1

    def max_memory(self) -> int | None:
        """In bytes. None if Redis has no limit, or will not tell this user."""
        with suppress(redis.ResponseError):
            return cast("dict[str, int]", self.redis.info("memory")).get("maxmemory") or None
        return None

    def post(self, run: str, job: str, task: str, result: JobResult | None) -> None:
        body = "" if result is None else result.model_dump_json(exclude_defaults=True)
        self.redis.eval(_POST, 2, _tests(run), _results(run), job, task, body)

    def read(self, run: str, seconds: float) -> list[Post]:
        """The posts that have not been removed, waiting up to `seconds` for the first."""
        streams: Any = self.redis.xread({_results(run): "0"}, count=2000, block=int(seconds * 1000) or None)
        return [
            Post(entry, fields[b"job"].decode(), fields[b"task"].decode(), _result(fields[b"result"]))
            for _, entries in streams
            for entry, fields in entries
        ]

    def remove(self, run: str, posts: Sequence[Post]) -> None:
        if posts:
            self.redis.xdel(_results(run), *(post.entry for post in posts))


def _tests(run: str) -> str:
    return f"gauntlet:run:{run}:tests"


def _piece(tests_id: str, number: int) -> str:
    return f"{tests_id}.{number}" if number else tests_id


def _workspaces(run: str) -> str:
    return f"gauntlet:run:{run}:workspaces"


def _results(run: str) -> str:
    return f"gauntlet:run:{run}:results"


def _result(body: bytes) -> JobResult | None:
    return _ANSWER.validate_json(body) if body else None

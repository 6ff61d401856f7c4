"""Celery's queues, seen from a submitter: publishing a job, seeing what still waits, and taking it back."""

import json
import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import redis

from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.cluster.state import TASK
from orchestrator.dispatch.session import JobRequest

_TAKEN, _TAKEN_INDEX = "unacked", "unacked_index"  # kombu's: messages that a worker has fetched and not yet begun


class Queues:
    def __init__(self, broker: Broker, client: redis.Redis, run: str) -> None:
        self._broker, self._run = broker, run
        self._redis: Any = client
        self._app: Any = None
        self._producer: Any = None

    def publish(self, request: JobRequest, body: str, queue: str, interactive: bool) -> str:
        """`body` is the job as JSON. Gives the Celery task's id. Raises ConnectionError if the broker is away."""
        from kombu.exceptions import KombuError

        task = f"{self._run}.{secrets.token_hex(6)}"
        self._app = self._app or self._broker.celery(max_retries=0)
        try:
            self._producer = self._producer or self._app.amqp.Producer(self._app.connection_for_write())
            self._app.send_task(
                TASK,
                args=(self._run, request.job.id, body, interactive),
                task_id=task,
                queue=queue,
                producer=self._producer,
                ignore_result=True,
                argsrepr=re.sub(r"[^\w .,:/=#@()+-]", "?", request.label)[:200],  # what Flower shows
                kwargsrepr=f"run {self._run}",
            )
        except (KombuError, redis.RedisError, OSError) as error:
            self.close()
            raise ConnectionError(str(error)) from error
        return task

    def waiting(self, queue: str) -> set[str]:
        """The ids of this run's tasks in a queue."""
        return {task for task, _ in self._ours(queue)}

    def withdraw(self, queue: str, tasks: Collection[str] | None = None) -> None:
        pipeline = self._redis.pipeline(transaction=False)
        for task, message in self._ours(queue):
            if tasks is None or task in tasks:
                pipeline.lrem(queue, 1, message)
        pipeline.execute()

    def withdraw_all(self) -> None:
        """Remove every message of this run, those that dead workers had fetched too."""
        for tag, body in self._redis.hscan_iter(_TAKEN):
            if self._run.encode() in body and self._is_ours(json.loads(body)[0]):
                self._redis.pipeline().hdel(_TAKEN, tag).zrem(_TAKEN_INDEX, tag).execute()
        for queue in self._redis.scan_iter("gauntlet.*", count=5000, _type="list"):
            self.withdraw(queue)

    def close(self) -> None:
        producer, self._producer = self._producer, None
        if producer is not None:
            with suppress(Exception):  # it may be broken already
                producer.connection.release()

    def _ours(self, queue: str) -> Iterator[tuple[str, bytes]]:
        for message in self._redis.lrange(queue, 0, -1):
            if self._run.encode() in message and self._is_ours(parsed := json.loads(message)):
                yield parsed["headers"]["id"], message

    def _is_ours(self, message: Any) -> bool:
        return str(message.get("headers", {}).get("id")).startswith(f"{self._run}.")

"""The replies that a run still lacks: asked for on threads, and each stored the moment that it arrives."""

import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from gauntlet_workers.contract import Result, Verdict
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import shaping_values
from orchestrator.generation.faults import ModelError, PassingError, RequestError
from orchestrator.generation.prompts import Messages, messages_for, request_key
from orchestrator.records.runs import Run
from orchestrator.records.samples import Sample
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

if TYPE_CHECKING:
    from orchestrator.generation.client import Client

_FAILURES_IN_A_ROW = 8  # each after all its retries: the server is down, and the rest would only wait as long


@dataclass
class _Request:
    sample: Sample
    seqs: list[int] = field(default_factory=list)  # two suites may ask the very same thing


@dataclass
class _Model:
    label: str
    entry: ModelEntry
    requests: deque[_Request]
    values: dict[str, str]  # of the variables that shape its replies, as they are now
    stop: threading.Event = field(default_factory=threading.Event)
    failures: int = 0
    told: bool = False


class ReplyFetcher:
    def __init__(self, store: Store, run: Run, suites: Mapping[str, Suite], notify: Callable[[str], None]) -> None:
        self._store, self._run, self._suites, self._notify = store, run, suites, notify
        self._finished: SimpleQueue[tuple[list[int], bool] | Exception] = SimpleQueue()
        self._lock = threading.Lock()
        self._closed = False
        self._models: list[_Model] = []
        self.awaited = 0
        if run.spec.generation:
            self._adopt_old_replies(self._waiting_models())
            self._models = self._waiting_models()
            self.awaited = sum(len(request.seqs) for model in self._models for request in model.requests)

    def start(self, keys: Mapping[str, str]) -> None:
        """`keys` holds, by model label, those keys that were not left to the environment."""
        for model in self._models:
            from orchestrator.generation.client import Client

            client = Client(model.entry, keys.get(model.label), model.stop, partial(self._tell_of_wait, model))
            for _ in range(min(model.entry.concurrency, len(model.requests))):
                # Daemons, since a request in flight cannot be interrupted and Ctrl-C must not wait for it.
                threading.Thread(target=self._work, args=(model, client), daemon=True).start()

    def take(self, seconds: float) -> tuple[list[int], int]:
        """The samples that have been answered since the last call, and how many have failed."""
        answered, failed = [], 0
        with suppress(Empty):
            while self.awaited:
                finished = self._finished.get(timeout=seconds)
                if isinstance(finished, Exception):
                    raise finished
                seqs, succeeded = finished
                answered += seqs if succeeded else []
                failed += 0 if succeeded else len(seqs)
                self.awaited -= len(seqs)
                seconds = 0
        return answered, failed

    def close(self) -> None:
        self._closed = True
        for model in self._models:
            model.stop.set()

    def _waiting_models(self) -> list[_Model]:
        assert self._run.spec.generation is not None
        requests: dict[str, dict[str | None, _Request]] = {}
        for seq, sample in self._store.awaited(self._run):
            requests.setdefault(sample.model, {}).setdefault(sample.request, _Request(sample)).seqs.append(seq)
        entries = self._run.spec.generation.by_label
        return [
            _Model(label, entries[label], deque(own.values()), shaping_values(entries[label]))
            for label, own in requests.items()
        ]

    def _adopt_old_replies(self, models: list[_Model]) -> None:
        """The first release put no variable's value in a key. Its replies go to the first values that ask for them."""
        for model in (model for model in models if model.values):
            names, samples = ", ".join(sorted(model.values)), [request.sample for request in model.requests]
            keys = {request_key(model.entry, self._messages(model, s), s.number): str(s.request) for s in samples}
            if samples[0].request in keys:
                self._notify(
                    f"Warning: this run began without a record of {names}. If it has replies of {model.label} that "
                    "were made under other values, stop it and submit it again."
                )
            elif old := {key: new for key, new in keys.items() if self._store.has_old_reply(key)}:
                self._store.adopt_replies(self._run, old)
                self._notify(
                    f"Warning: {len(old):,} replies of {model.label} were stored by an earlier release, with no record "
                    f"of {names}. They now count for the present values. If those differ, give the model a new `name`."
                )

    def _tell_of_wait(self, model: _Model, seconds: float) -> None:
        self._notify(f"Waiting {seconds:,.0f} s before asking {model.label} again, as its provider demands.")

    def _messages(self, model: _Model, sample: Sample) -> Messages:
        assert self._run.spec.generation is not None
        suite = self._suites[sample.suite]
        return messages_for(self._run.spec.generation, model.entry, suite, suite.by_id[sample.task_id])

    def _work(self, model: _Model, client: "Client") -> None:
        try:
            while request := self._next(model):
                self._serve(model, client, request)
        except Exception as error:
            self._finished.put(error)

    def _next(self, model: _Model) -> _Request | None:
        with self._lock:
            return model.requests.popleft() if model.requests and not model.stop.is_set() else None

    def _serve(self, model: _Model, client: "Client", request: _Request) -> None:
        sample, messages = request.sample, self._messages(model, request.sample)
        key = request_key(model.entry, messages, sample.number, model.values)
        try:
            if sample.request not in (key, request_key(model.entry, messages, sample.number)):
                names = ", ".join(sorted(model.values)) or "a variable that is now unset"
                raise ModelError(
                    f"the run began with another value of {names}, and one score must not mix two models. Restore "
                    "the value and `resume`, or submit again for a new run"
                )
            reply = client.ask(messages, sample.number)
        except RequestError as error:
            model.failures += isinstance(error, PassingError)
            give_up = isinstance(error, ModelError) or model.failures >= _FAILURES_IN_A_ROW
            if not self._closed:
                self._fail(model, request, str(error), give_up)
        else:
            model.failures = 0
            self._store.save_reply(self._run, request.seqs, key, reply)
            self._finished.put((request.seqs, True))

    def _fail(self, model: _Model, request: _Request, message: str, give_up: bool) -> None:
        seqs = list(request.seqs)
        with self._lock:
            if give_up and not model.stop.is_set():
                model.stop.set()
                seqs += [seq for other in model.requests for seq in other.seqs]
                self._notify(f"Stopped asking {model.label}: {message}")
            elif not model.told and not model.stop.is_set():
                model.told = True
                self._notify(f"A request to {model.label} failed, and stays unjudged until `resume`: {message}")
        self._store.fail_samples(
            self._run, seqs, Result(verdict=Verdict.UNJUDGED, reason="request_failed", message=message)
        )
        self._finished.put((seqs, False))

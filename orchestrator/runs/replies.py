"""The replies that a run still lacks: asked for on threads, and each stored the moment that it arrives."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from gauntlet_workers.contract import Result, Verdict
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import shaping_values
from orchestrator.generation.faults import ContextError, ModelError, PassingError, RequestError
from orchestrator.generation.prompts import Messages, messages_for, request_key, shorter_key
from orchestrator.generation.reply import Reply
from orchestrator.records.runs import Run
from orchestrator.records.samples import Sample
from orchestrator.runs.budget import Budget, OverBudgetError
from orchestrator.runs.reasoning import set_apart
from orchestrator.store.claims import claim_request
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

if TYPE_CHECKING:
    from orchestrator.generation.client import ModelClient

_FAILURES_IN_A_ROW = 8  # each after all its retries: the server is down, and the rest would only wait as long
_QUIET_SECONDS = 60  # of waiting for another process's request


@dataclass
class _Request:
    sample: Sample
    seqs: list[int] = field(default_factory=list)  # two suites may ask the very same thing
    further: Messages = field(default_factory=list)  # of a repair round: what follows the sample's own prompt
    key: str = ""  # of such a request
    waiting_since: float | None = None  # for another process, which is making the same


@dataclass
class _Model:
    label: str
    entry: ModelEntry
    requests: deque[_Request]
    values: dict[str, str]  # of the variables that shape its replies, as they are now
    stop: threading.Event = field(default_factory=threading.Event)
    failures: int = 0
    told: bool = False
    threads: int = 0
    client: "ModelClient | None" = None
    why_stopped: Result | None = None


def request_failed(message: str) -> Result:
    return Result(verdict=Verdict.UNJUDGED, reason="request_failed", message=message)


class ReplyFetcher:
    def __init__(self, store: Store, run: Run, suites: Mapping[str, Suite], notify: Callable[[str], None]) -> None:
        self._store, self._run, self._suites, self._notify = store, run, suites, notify
        self._finished: SimpleQueue[tuple[list[int], bool] | Exception] = SimpleQueue()
        self._turns: SimpleQueue[tuple[str, Result | None] | Exception] = SimpleQueue()
        self._keys: Mapping[str, str] = {}
        self._lock = threading.Lock()
        self._closed = False
        self._models: list[_Model] = []
        self._told_of_other = False
        self.awaited = 0
        if run.spec.generation:
            self._adopt_old_replies(self._waiting_models())
            self._take_up_shorter(self._waiting_models())
            self._budget = Budget(run.spec.generation.max_cost, store.spent(run), notify)
            self._models = self._waiting_models()
            self.awaited = sum(len(request.seqs) for model in self._models for request in model.requests)

    def start(self, keys: Mapping[str, str]) -> None:
        """`keys` holds, by model label, those keys that were not left to the environment."""
        self._keys = keys
        for model in self._models:
            self._start_threads(model)

    def key_of(self, sample: Sample, further: Messages) -> str:
        """Of the request that goes on with a sample's conversation. Raises ModelError if it must not be made."""
        model = self._model(sample.model)
        messages = self._messages(model, sample)
        key = request_key(model.entry, messages, sample.number, model.values)
        shorter = shorter_key(model.entry, messages, sample.number, model.values)
        if sample.request not in (key, shorter, request_key(model.entry, messages, sample.number)):
            names = ", ".join(sorted(model.values)) or "a variable that is now unset"
            raise ModelError(
                f"the run began with another value of {names}, and one score must not mix two models. Restore "
                "the value and `resume`, or submit again for a new run"
            )
        if not further:
            return key
        shorter = shorter_key(model.entry, [*messages, *further], sample.number, model.values)
        if shorter and self._store.has_whole_reply(shorter):
            return shorter
        return request_key(model.entry, [*messages, *further], sample.number, model.values)

    def has_overflowed(self, key: str) -> bool:
        """Whether that request of this run was too long for the model's context."""
        return self._store.has_reply(self._overflow_key(key))

    def ask_again(self, sample: Sample, further: Messages, key: str) -> None:
        """`take_turns` tells when the reply is stored under `key`."""
        model = self._model(sample.model)
        with self._lock:
            if model.why_stopped:
                self._turns.put((key, model.why_stopped))
                return
            model.requests.append(_Request(sample, further=further, key=key))
        self._start_threads(model)

    def take_turns(self) -> Iterator[tuple[str, Result | None]]:
        """The requests of `ask_again` that have ended since the last call, each with its failure, if any."""
        while not self._turns.empty():
            if isinstance(finished := self._turns.get(), Exception):
                raise finished
            yield finished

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

    def _model(self, label: str) -> _Model:
        assert self._run.spec.generation is not None
        if not any(model.label == label for model in self._models):
            entry = self._run.spec.generation.by_label[label]
            self._models.append(_Model(label, entry, deque(), shaping_values(entry)))
        return next(model for model in self._models if model.label == label)

    def _start_threads(self, model: _Model) -> None:
        from orchestrator.generation.client import ModelClient

        on_wait = partial(self._tell_of_wait, model)
        model.client = model.client or ModelClient(model.entry, self._keys.get(model.label), model.stop, on_wait)
        with self._lock:
            for _ in range(min(model.entry.concurrency - model.threads, len(model.requests))):
                model.threads += 1
                # Daemons, since a request in flight cannot be interrupted and Ctrl-C must not wait for it.
                threading.Thread(target=self._work, args=(model, model.client), daemon=True).start()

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

    def _take_up_shorter(self, models: list[_Model]) -> None:
        found: dict[int, str] = {}
        for model in models:
            for request in model.requests:
                key = shorter_key(
                    model.entry, self._messages(model, request.sample), request.sample.number, model.values
                )
                if key and self._store.has_whole_reply(key):
                    found |= dict.fromkeys(request.seqs, key)
        self._store.take_up_replies(self._run, found)

    def _overflow_key(self, key: str) -> str:
        """Another run may meet a server with a larger context."""
        return f"{key}/{self._run.id}"

    def _tell_of_wait(self, model: _Model, seconds: float) -> None:
        self._notify(f"Waiting {seconds:,.0f} s before asking {model.label} again, as its provider demands.")

    def _messages(self, model: _Model, sample: Sample) -> Messages:
        assert self._run.spec.generation is not None
        suite = self._suites[sample.suite]
        return messages_for(self._run.spec.generation, model.entry, suite, suite.by_id[sample.task_id])

    def _work(self, model: _Model, client: "ModelClient") -> None:
        try:
            while request := self._next(model):
                self._serve(model, client, request)
        except Exception as error:
            self._finished.put(error)
            self._turns.put(error)

    def _next(self, model: _Model) -> _Request | None:
        with self._lock:
            if model.requests and not model.stop.is_set():
                return model.requests.popleft()
            model.threads -= 1
            return None

    def _serve(self, model: _Model, client: "ModelClient", request: _Request) -> None:
        try:
            key = self.key_of(request.sample, request.further)
            with claim_request(self._store.folder, key) as ours:
                if ours and not self._store.has_reply(key):
                    self._ask(model, client, request, key)
        except OverBudgetError as error:
            self._fail(model, request, Result(verdict=Verdict.UNJUDGED, reason="over_budget", message=str(error)), True)
        except RequestError as error:
            model.failures += isinstance(error, PassingError)
            give_up = isinstance(error, ModelError) or model.failures >= _FAILURES_IN_A_ROW
            self._fail(model, request, request_failed(str(error)), give_up)
        else:
            if not ours:
                self._put_off(model, request)
            elif request.further:
                self._turns.put((request.key, None))
            else:
                self._store.take_up_replies(self._run, dict.fromkeys(request.seqs, key))
                self._finished.put((request.seqs, True))

    def _ask(self, model: _Model, client: "ModelClient", request: _Request, key: str) -> None:
        messages = [*self._messages(model, request.sample), *request.further]
        with self._budget.request(model.label):
            try:
                reply = set_apart(client.ask(messages, request.sample.number))
            except ContextError:
                if not request.further:
                    raise
                self._store.save_reply(self._overflow_key(key), Reply("", None, None, None, 0, 0))
            else:
                model.failures = 0
                self._store.save_reply(key, reply)
                self._budget.charge(model.label, reply.cost)

    def _put_off(self, model: _Model, request: _Request) -> None:
        """Another process is paying for this very reply. The other requests go first."""
        if request.waiting_since is None:
            request.waiting_since = time.monotonic()
        else:
            time.sleep(0.1)
        with self._lock:
            stopped = model.why_stopped
            model.requests += [] if stopped else [request]
            if time.monotonic() - request.waiting_since > _QUIET_SECONDS and not self._told_of_other:
                self._told_of_other = True
                self._notify(f"Waiting for another process, which is asking {model.label} the same. Is it stopped?")
        if stopped:
            self._fail(model, request, stopped, False)

    def _fail(self, model: _Model, request: _Request, result: Result, give_up: bool) -> None:
        if self._closed:
            return
        failed = [request]
        with self._lock:
            if give_up and not model.stop.is_set():
                model.stop.set()
                failed += model.requests
                model.why_stopped = result
                self._notify(f"Stopped asking {model.label}: {result.message}")
            elif not model.told and not model.stop.is_set():
                model.told = True
                self._notify(f"A request to {model.label} failed, and stays unjudged until `resume`: {result.message}")
        if seqs := [seq for one in failed for seq in one.seqs]:
            self._store.fail_samples(self._run, seqs, result)
            self._finished.put((seqs, False))
        for one in failed:
            if one.further:
                self._turns.put((one.key, result))

"""The replies that a run still lacks: asked for on threads, and each stored the moment that it arrives."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field

from gauntlet_workers.contract import Result, Verdict
from orchestrator.generation.client import ModelClient
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import shaping_values
from orchestrator.generation.faults import ContextError, ModelError, PassingError, RequestError
from orchestrator.generation.prompts import Messages, messages_for, request_key, shorter_key
from orchestrator.records.runs import Run, Try
from orchestrator.records.samples import Sample
from orchestrator.runs.budget import Budget, OverBudgetError
from orchestrator.runs.reasoning import set_apart
from orchestrator.store.claims import claim_request
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_FAILURES_IN_A_ROW = 8  # each after all its retries: the server is down, and the rest would only wait as long
_QUIET_SECONDS = 60  # of waiting for another process's request
Failure = Result | ContextError | None
"""Of a request: what its try gets instead, or that a conversation has outgrown the model's context."""


@dataclass
class _Request:
    of: Try
    first: Sample
    further: Messages  # what follows the sample's own prompt
    end: Future[Failure] = field(default_factory=Future)
    waiting_since: float | None = None  # for another thread or process, which is making the same


@dataclass
class _Model:
    label: str
    entry: ModelEntry
    values: dict[str, str]  # of the variables that shape its replies, as they are now
    client: ModelClient
    requests: deque[_Request] = field(default_factory=deque)
    failures: int = 0
    threads: int = 0
    why_stopped: Result | None = None


class ReplyFetcher:
    def __init__(
        self,
        store: Store,
        run: Run,
        suites: Mapping[str, Suite],
        keys: Mapping[str, str],
        notify: Callable[[str], None],
    ) -> None:
        """`keys` holds, by model label, those keys that were not left to the environment."""
        self._store, self._run, self._suites, self._keys, self._notify = store, run, suites, keys, notify
        self._lock, self._closed = threading.Lock(), False
        self._models: dict[str, _Model] = {}
        self._told: set[str] = set()
        self._budget = Budget(run.spec.generation.max_cost if run.spec.generation else None, store.spent(run), notify)
        self.awaited = 0

    def ask(self, one: Try, first: Sample, further: Messages) -> Future[Failure]:
        """Unless that ends in a failure, the try then has its reply."""
        request, model = _Request(one, first, further), self._model(first.model)
        with self._lock:
            self.awaited += 1
            model.requests.append(request)
            if model.threads < model.entry.concurrency:
                model.threads += 1
                # A daemon, since a request in flight cannot be interrupted and Ctrl-C must not wait for it.
                threading.Thread(target=self._work, args=(model,), daemon=True).start()
        return request.end

    def close(self) -> None:
        self._closed = True
        for model in self._models.values():
            model.client.stop.set()

    def _model(self, label: str) -> _Model:
        def on_wait(seconds: float) -> None:
            self._notify(f"Waiting {seconds:,.0f} s before asking {label} again, as its provider demands.")

        if label not in self._models:
            assert self._run.spec.generation is not None
            entry = self._run.spec.generation.by_label[label]
            client = ModelClient(entry, self._keys.get(label), threading.Event(), on_wait)
            self._models[label] = _Model(label, entry, shaping_values(entry), client)
        return self._models[label]

    def _work(self, model: _Model) -> None:
        while True:
            with self._lock:
                if self._closed or not model.requests:
                    model.threads -= 1
                    return
                request = model.requests.popleft()
            try:
                failure = self._serve(model, request)
            except BlockingIOError:
                self._put_off(model, request)
            except Exception as error:
                request.end.set_exception(error)
            else:
                with self._lock:
                    self.awaited -= 1
                request.end.set_result(failure)

    def _serve(self, model: _Model, request: _Request) -> Failure:
        """Raises BlockingIOError while another is paying for this very reply."""
        try:
            messages, key, shorter = self._question(model, request)
            with claim_request(self._store.folder, key):
                if found := self._store.find_reply(key, shorter):
                    key, cost = found
                    self._budget.charge(model.label, cost)
                elif model.why_stopped:
                    return model.why_stopped
                else:
                    with self._budget.request(model.label):
                        reply = set_apart(model.client.ask(messages, request.first.number))
                        self._store.save_reply(key, reply)
                        self._budget.charge(model.label, reply.cost)
                    model.failures = 0
        except (OverBudgetError, RequestError) as error:
            return error if isinstance(error, ContextError) and request.further else self._failure(model, error)
        self._store.take_up_reply(self._run, request.of.seq, request.of.round, key)
        return None

    def _question(self, model: _Model, request: _Request) -> tuple[Messages, str, str | None]:
        """The messages, their key, and that of a shorter request. Raises ModelError if they must not be sent."""
        assert self._run.spec.generation is not None
        sample, suite = request.first, self._suites[request.first.suite]
        prompt = messages_for(self._run.spec.generation, model.entry, suite, suite.by_id[sample.task_id])

        def keys(messages: Messages, values: Mapping[str, str]) -> tuple[str, str | None]:
            asked = model.entry, messages, sample.number, values
            return request_key(*asked), shorter_key(*asked)

        if sample.request not in (*keys(prompt, model.values), *keys(prompt, {})):  # format 1 recorded no values
            names = ", ".join(sorted(model.values)) or "a variable that is now unset"
            raise ModelError(
                f"the run began with another value of {names}, and one score must not mix two models. Restore "
                "the value and `resume`, or submit again for a new run"
            )
        return [*prompt, *request.further], *keys([*prompt, *request.further], model.values)

    def _put_off(self, model: _Model, request: _Request) -> None:
        """The other requests go first."""
        if request.waiting_since is None:
            request.waiting_since = time.monotonic()
        else:
            time.sleep(0.1)
        model.requests.append(request)
        if time.monotonic() - request.waiting_since > _QUIET_SECONDS:
            self._tell_once("", f"Waiting for another process, which is asking {model.label} the same. Is it stopped?")

    def _failure(self, model: _Model, error: Exception) -> Result:
        reason = "over_budget" if isinstance(error, OverBudgetError) else "request_failed"
        result = Result(verdict=Verdict.UNJUDGED, reason=reason, message=str(error))
        model.failures += isinstance(error, PassingError)
        if isinstance(error, ModelError | OverBudgetError) or model.failures >= _FAILURES_IN_A_ROW:
            model.why_stopped = model.why_stopped or result
            model.client.stop.set()
            self._tell_once(f"stopped {model.label}", f"Stopped asking {model.label}: {error}")
        elif not model.why_stopped:
            self._tell_once(
                f"failed {model.label}",
                f"A request to {model.label} failed, and stays unjudged until `resume`: {error}",
            )
        return result

    def _tell_once(self, topic: str, notice: str) -> None:
        with self._lock:
            if topic not in self._told and not self._closed:
                self._told.add(topic)
                self._notify(notice)

"""The replies that a run still lacks: asked for on threads, and each stored the moment that it arrives."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from gauntlet_workers.contract import Result, Verdict
from orchestrator.generation.client import ModelClient
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import route_of, shaping_values
from orchestrator.generation.faults import ContextError, ModelError, PassingError, RequestError
from orchestrator.generation.prompts import Messages, messages_for, request_key, sample_key, shorter_key
from orchestrator.generation.reply import Reply
from orchestrator.records.runs import Run, Try
from orchestrator.records.samples import Sample
from orchestrator.runs.budget import Budget, OverBudgetError
from orchestrator.runs.reasoning import set_apart
from orchestrator.store.claims import claim_request
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite

_FAILURES_IN_A_ROW = 8  # each after all its retries: the server is down, and the rest would only wait as long
_QUIET_SECONDS = 60  # of waiting for another process's request
Failure = Result | ContextError
"""Of a request: what its try gets instead, or that a conversation has outgrown the model's context."""


class Answered(NamedTuple):
    key: str
    reply: Reply  # at the sweep's price


@dataclass
class _Request:
    sample: Sample
    messages: Callable[[], Messages]  # raises ModelError if they must not be sent
    is_further: bool  # the conversation has a reply already
    take_up: Callable[[str], None] = lambda _: None
    is_counted: bool = False  # among what the run had spent when this attempt began
    end: Future[Answered | Failure] = field(default_factory=Future)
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

    @property
    def needs_price(self) -> bool:
        """For `max_cost` to hold. A script and Ollama send no bill."""
        return self.entry.price is None and self.entry.script is None and not route_of(self.entry).startswith("ollama")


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
        self.budget = Budget(run.spec.generation.max_cost if run.spec.generation else None, store.spent(run))
        self.awaited = 0

    def ask(self, one: Try, first: Sample, further: Messages) -> Future[Answered | Failure]:
        """`further` follows the sample's own prompt. Unless that ends in a failure, the try then has its reply."""
        take_up = partial(self._store.take_up_reply, self._run, one.seq, one.round)
        return self._start(_Request(first, lambda: [*self.prompt(first), *further], bool(further), take_up))

    def ask_step(self, sample: Sample, messages: Messages, is_counted: bool) -> Future[Answered | Failure]:
        """Within an episode."""
        is_further = any(message["role"] == "assistant" for message in messages)
        return self._start(_Request(sample, lambda: messages, is_further, is_counted=is_counted))

    def is_stored(self, sample: Sample, messages: Messages) -> bool:
        return self._store.find_reply(*_keys(self._model(sample.model), messages, sample)) is not None

    def is_stopped(self, label: str) -> bool:
        return self._model(label).why_stopped is not None

    def prompt(self, sample: Sample) -> Messages:
        """Raises ModelError if it must not be sent."""
        assert self._run.spec.generation is not None
        model, suite = self._model(sample.model), self._suites[sample.suite]
        task = suite.by_id[sample.task_id]
        prompt = messages_for(self._run.spec.generation, model.entry, suite, task)
        # Format 1 recorded no values.
        keys = (key for one in (model, replace(model, values={})) for key in _keys(one, prompt, sample) if key)
        if not any(sample.request == sample_key(model.entry, suite, task, key) for key in keys):
            names = ", ".join(sorted(model.values)) or "a variable that is now unset"
            raise ModelError(
                f"the run began with another value of {names}, and one score must not mix two models. Restore "
                "the value and `resume`, or submit again for a new run"
            )
        return prompt

    def _start(self, request: _Request) -> Future[Answered | Failure]:
        model = self._model(request.sample.model)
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
                answer = self._serve(model, request)
            except BlockingIOError:
                self._put_off(model, request)
            except Exception as error:
                request.end.set_exception(error)
            else:
                with self._lock:
                    self.awaited -= 1
                request.end.set_result(answer)

    def _serve(self, model: _Model, request: _Request) -> Answered | Failure:
        """Raises BlockingIOError while another is paying for this very reply."""
        try:
            key, shorter = _keys(model, messages := request.messages(), request.sample)
            with claim_request(self._store.folder, key):
                if found := self._store.find_reply(key, shorter):
                    key, reply = found
                    if not request.is_counted:
                        self.budget.charge(model.label, model.entry.cost_of(reply))
                elif model.why_stopped:
                    return model.why_stopped
                else:
                    with self.budget.request(model.label, model.needs_price):
                        reply = set_apart(model.client.ask(messages, request.sample.number))
                        self._store.save_reply(key, reply)
                        self.budget.charge(model.label, model.entry.cost_of(reply))
                    model.failures = 0
        except (OverBudgetError, RequestError) as error:
            return error if isinstance(error, ContextError) and request.is_further else self.failure(model.label, error)
        request.take_up(key)
        return Answered(key, reply._replace(cost=model.entry.cost_of(reply)))

    def _put_off(self, model: _Model, request: _Request) -> None:
        """The other requests go first."""
        if request.waiting_since is None:
            request.waiting_since = time.monotonic()
        else:
            time.sleep(0.1)
        model.requests.append(request)
        if time.monotonic() - request.waiting_since > _QUIET_SECONDS:
            self.tell_once("", f"Waiting for another process, which is asking {model.label} the same. Is it stopped?")

    def failure(self, label: str, error: Exception) -> Result:
        model = self._model(label)
        reason = "over_budget" if isinstance(error, OverBudgetError) else "request_failed"
        result = Result(verdict=Verdict.UNJUDGED, reason=reason, message=str(error))
        model.failures += isinstance(error, PassingError)
        if isinstance(error, ModelError | OverBudgetError) or model.failures >= _FAILURES_IN_A_ROW:
            model.why_stopped = model.why_stopped or result
            model.client.stop.set()
            self.tell_once(f"stopped {model.label}", f"Stopped asking {model.label}: {error}")
        elif not model.why_stopped:
            self.tell_once(
                f"failed {model.label}",
                f"A request to {model.label} failed, and stays unjudged until `resume`: {error}",
            )
        return result

    def tell_once(self, topic: str, notice: str) -> None:
        with self._lock:
            if topic not in self._told and not self._closed:
                self._told.add(topic)
                self._notify(notice)


def _keys(model: _Model, messages: Messages, sample: Sample) -> tuple[str, str | None]:
    """That of the request, and that of a shorter one."""
    asked = model.entry, messages, sample.number, model.values
    return request_key(*asked), shorter_key(*asked)

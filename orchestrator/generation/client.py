"""One model: asking it once for one reply, with patience for a provider's passing faults and none for lasting ones."""

import os
import re
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential_jitter

from orchestrator.files.inputs import MAX_REPLY_CHARS, well_formed
from orchestrator.generation import endings, shell
from orchestrator.generation.concessions import Concessions
from orchestrator.generation.config import VARIABLE, ModelEntry
from orchestrator.generation.environment import expanded, is_ollama_as_openai, route_of
from orchestrator.generation.faults import ModelError, PassingError, RequestError, classified
from orchestrator.generation.library import litellm
from orchestrator.generation.prompts import Messages, seed_for
from orchestrator.generation.reply import Reasoning, Reply
from orchestrator.generation.routes import routed_name, with_openai_key
from orchestrator.generation.token_limits import ollama_context, setting, token_limit

_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_LEAST_TIMEOUT, _SLOWEST_RATE = 600, 20  # seconds; tokens a second
_QUIET_WAIT = 10  # seconds; the user is told of a longer one


class ModelClient:
    """Many threads may ask at once. Setting `stop` ends their waiting. `on_wait` is given the seconds of a long one."""

    def __init__(
        self, entry: ModelEntry, key: str | None, stop: threading.Event, on_wait: Callable[[float], None]
    ) -> None:
        self._entry, self.stop, self._on_wait = entry, stop, on_wait
        # A line end, from `$(cat key)` on Windows, makes the HTTP library quote the whole key in its error.
        self._key = (key or os.environ.get(entry.api_key_env or "", "")).strip()
        self._not_before, self._lock = 0.0, threading.Lock()
        self._concessions = Concessions()
        named = set(VARIABLE.findall(str(entry.extra)))
        known = {value.strip() for name, value in os.environ.items() if name in named or _SECRET_VARIABLE.search(name)}
        self._secrets = sorted(
            {self._key, *(value for value in known if len(value) >= 8)} - {""}, key=len, reverse=True
        )

    def ask(self, messages: Messages, sample: int) -> Reply:
        if self._entry.agent and self._entry.script is not None:
            return shell.scripted(self._entry.script, messages, self._entry.agent.tools)
        backoff = wait_exponential_jitter(initial=1, max=60)

        def wait(state: RetryCallState) -> float:
            return 0 if self._not_before > time.monotonic() else backoff(state)

        retrying = Retrying(
            retry=retry_if_exception_type(PassingError),
            stop=stop_after_attempt(self._entry.retries + 1),
            wait=wait,
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._ask_once, messages, sample)

    def _sleep(self, seconds: float) -> None:
        self.stop.wait(seconds)

    def _ask_once(self, messages: Messages, sample: int) -> Reply:
        while not self.stop.is_set() and (pause := self._not_before - time.monotonic()) > 0:
            self._sleep(min(pause, 60))  # one Retry-After holds back all of the model's requests
        if self.stop.is_set():
            raise RequestError("the model was stopped before this request")
        body: dict[str, Any] = {}

        def keep_body(call: dict[str, Any]) -> None:  # LiteLLM shows it only to a logger
            body.update(endings.parsed(call.get("original_response")))

        parameters: dict[str, Any] = {}
        is_marked = self._entry.agent and (
            "claude" in self._entry.model.lower() or route_of(self._entry) == "anthropic"
        )
        sent = shell.with_cache_mark(messages) if is_marked else messages
        while True:
            try:
                parameters = self._parameters(sample, shell.size_of(messages))
                started = time.monotonic()
                response = litellm().completion(messages=deepcopy(sent), logger_fn=keep_body, **parameters)
                return self._reply(response, body, parameters, time.monotonic() - started)
            except RequestError:
                raise
            except Exception as error:
                fault, status = self._fault(error, body), getattr(error, "status_code", None)
            limit = parameters.get("max_tokens") if self._entry.max_tokens == "auto" else None
            if not self._concessions.make(fault, status, "seed" in parameters, limit, "claude" in self._entry.model):
                if isinstance(fault, PassingError):
                    self._hold_back(fault.wait)
                raise fault
            body.clear()

    def _hold_back(self, seconds: float) -> None:
        with self._lock:
            now = time.monotonic()
            if now + seconds - max(now, self._not_before) > _QUIET_WAIT:
                self._on_wait(seconds)
            self._not_before = max(self._not_before, now + seconds)

    def _parameters(self, sample: int, prompt_chars: int) -> dict[str, Any]:
        entry = self._entry
        if entry.api_key_env and not self._key:
            raise ModelError(f"the environment variable {entry.api_key_env}, which should hold the key, is not set")
        extra: dict[str, Any] = {name: expanded(value) for name, value in entry.extra.items()}
        route, api_base = extra.get("custom_llm_provider"), entry.api_base
        model = entry.model if route else routed_name(entry.model, api_base)
        if is_ollama_as_openai(entry):
            model, api_base = f"ollama_chat/{model.partition('/')[2]}", str(api_base).rstrip("/").removesuffix("/v1")
        name, route, *_ = litellm().get_llm_provider(model, route, api_base)
        takes_seed = "seed" in (litellm().get_supported_openai_params(name, route) or ())
        limit = self._concessions.limit(token_limit(entry, prompt_chars))
        parameters = {
            "model": model,
            "api_base": api_base,
            "api_key": self._key or None,
            "temperature": entry.temperature,
            "max_tokens": None if "max_completion_tokens" in extra else limit,
            "num_ctx": ollama_context(entry, prompt_chars) if setting(extra, "num_ctx") is None else None,
            "seed": seed_for(entry, sample) if takes_seed and not self._concessions.no_seed else None,
            "timeout": entry.request_timeout or max(_LEAST_TIMEOUT, (limit or 0) / _SLOWEST_RATE),
            "tools": [deepcopy(shell.TOOL)] if entry.agent and entry.agent.tools else None,
            **extra,
            # Its own retries do not wait, and repeat a 401.
            "max_retries": 0,
            "num_retries": 0,
        }
        return with_openai_key({name: value for name, value in parameters.items() if value is not None})

    def _reply(self, response: Any, body: dict[str, Any], parameters: dict[str, Any], seconds: float) -> Reply:
        if cause := endings.abort_cause(response, body):
            raise self._aborted(cause)
        choice, usage = response.choices[0], getattr(response, "usage", None)
        text, finish_reason = well_formed(endings.text_of(choice, body)), endings.finish_reason(choice, body)
        if len(text) > MAX_REPLY_CHARS:
            text, finish_reason = text[:MAX_REPLY_CHARS], "length"
        thought = well_formed(str(getattr(choice.message, "reasoning_content", None) or ""))[:MAX_REPLY_CHARS]
        calls = shell.calls_in(choice.message) if "tools" in parameters else None
        for secret in self._secrets:
            if len(secret) >= 16:  # a short one, such as "dummy", may well be a word of the program
                text, thought = text.replace(secret, "***"), thought.replace(secret, "***")
                calls = calls and calls.replace(secret, "***")
        counted = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None) or 0
        reasoning = Reasoning(thought, counted, False) if thought or counted else None
        if usage is None or not usage.total_tokens:
            return Reply(text, finish_reason, None, None, None, seconds, reasoning, calls=calls)
        limit = parameters.get("max_tokens")
        if self._entry.model.startswith("ollama/") and limit and usage.completion_tokens >= limit:
            finish_reason = "length"  # that route says "stop" regardless
        # LiteLLM takes the provider's own figure, or else prices cached tokens and the service tier by its list.
        # It says 0 of many a model whose price it does not know.
        cost = response._hidden_params.get("response_cost") or (0.0 if getattr(usage, "cost", None) == 0 else None)
        tokens, cached = (usage.prompt_tokens, usage.completion_tokens), getattr(usage, "prompt_tokens_details", None)
        return Reply(
            text, finish_reason, *tokens, cost, seconds, reasoning, getattr(cached, "cached_tokens", None), calls
        )

    def _fault(self, error: Exception, body: dict[str, Any]) -> RequestError:
        entry, status = self._entry, getattr(error, "status_code", None)
        # An error inside an HTTP 200, of which LiteLLM may drop the words. On some routes it logs a refusal's body too.
        inner = None if getattr(error, "litellm_response_headers", None) else body.get("error")
        message = self._shown(f"{error} {inner}" if inner and str(error).rstrip().endswith("-") else str(error))
        # LiteLLM makes up a 400 or a 422 for one that has no status of its own.
        if inner and status in (400, 422) and str(endings.parsed(inner).get("code")) != str(status):
            fault = classified(Exception(message), message)
            return self._aborted(message) if isinstance(fault, PassingError) else fault
        if status == 404 and entry.api_base and entry.model.startswith("openai/") and entry.model.count("/") == 1:
            message += f" (`openai/` names the route. If it is part of the server's name, write openai/{entry.model})"
        return classified(error, message)

    def _aborted(self, cause: str) -> PassingError:
        return PassingError(f"the server aborted the reply: {self._shown(cause)}")

    def _shown(self, message: str) -> str:
        for secret in self._secrets:
            message = message.replace(secret, "***")
        return well_formed(" ".join(message.split())[:400])

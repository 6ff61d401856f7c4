"""One model: asking it once for one reply, with patience for a provider's passing faults and none for lasting ones."""

import math
import os
import re
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

from pydantic import JsonValue
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential_jitter

from orchestrator.files.inputs import MAX_REPLY_CHARS, well_formed
from orchestrator.generation.config import VARIABLE, ModelEntry
from orchestrator.generation.library import litellm, price
from orchestrator.generation.prompts import Messages, seed_for
from orchestrator.generation.reply import Reply

_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
# LiteLLM reports several of these as a 400 or a 500.
_LASTING = re.compile(
    r"missing credentials|api_key client option|missing \w+ api key|provider not provided|insufficient_quota"
    r"|model.{0,200}(not found|does not exist)|invalid model|model_not_found|api key not valid",
    re.IGNORECASE,
)


class RequestError(Exception):
    """This request failed. Its message holds no key."""


class PassingError(RequestError):
    """It may work later."""


class ModelError(RequestError):
    """No request to this model can work: a bad key, or an unknown name."""


class Client:
    """Many threads may ask at once. Setting `stop` ends their waiting."""

    def __init__(self, entry: ModelEntry, key: str | None, stop: threading.Event) -> None:
        self._entry, self._stop = entry, stop
        # A line end, from `$(cat key)` on Windows, makes the HTTP library quote the whole key in its error.
        self._key = (key or os.environ.get(entry.api_key_env or "", "")).strip()
        self._not_before = 0.0
        named = set(VARIABLE.findall(str(entry.extra)))
        known = {value.strip() for name, value in os.environ.items() if name in named or _SECRET_VARIABLE.search(name)}
        self._secrets = sorted(
            {self._key, *(value for value in known if len(value) >= 8)} - {""}, key=len, reverse=True
        )

    def ask(self, messages: Messages, sample: int) -> Reply:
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
        self._stop.wait(seconds)

    def _ask_once(self, messages: Messages, sample: int) -> Reply:
        while not self._stop.is_set() and (pause := self._not_before - time.monotonic()) > 0:
            self._sleep(min(pause, 60))  # one Retry-After holds back all of the model's requests
        if self._stop.is_set():
            raise RequestError("the model was stopped before this request")
        try:
            parameters = self._parameters(sample)
            started = time.monotonic()
            response = litellm().completion(messages=messages, **parameters)
            return self._reply(response, time.monotonic() - started)
        except RequestError:
            raise
        except Exception as error:
            raise self._classified(error) from None

    def _parameters(self, sample: int) -> dict[str, Any]:
        entry, library = self._entry, litellm()
        if entry.api_key_env and not self._key:
            raise ModelError(f"the environment variable {entry.api_key_env}, which should hold the key, is not set")
        # A server of the user's that speaks OpenAI's protocol may serve a model under any bare name.
        model = f"openai/{entry.model}" if entry.api_base and "/" not in entry.model else entry.model
        provider = library.get_llm_provider(model, api_base=entry.api_base)[1]
        # LiteLLM would send OPENAI_API_KEY to whatever server `api_base` names.
        foreign = provider == "openai" and entry.api_base and urlsplit(entry.api_base).hostname != "api.openai.com"
        takes_seed = "seed" in (library.get_supported_openai_params(model) or ())
        parameters = {
            "model": model,
            "api_base": entry.api_base,
            "api_key": self._key or ("no-key-given" if foreign else None),
            "temperature": entry.temperature,
            "max_tokens": entry.max_tokens,
            "seed": seed_for(entry, sample) if takes_seed else None,
            "timeout": entry.request_timeout,
            **{name: _expanded(value) for name, value in entry.extra.items()},
            # Its own retries do not wait, and repeat a 401.
            "max_retries": 0,
            "num_retries": 0,
        }
        return {name: value for name, value in parameters.items() if value is not None}

    def _reply(self, response: Any, seconds: float) -> Reply:
        choice, usage = response.choices[0], getattr(response, "usage", None)
        text, finish_reason = well_formed(choice.message.content or ""), choice.finish_reason
        if len(text) > MAX_REPLY_CHARS:
            text, finish_reason = text[:MAX_REPLY_CHARS], "length"
        for secret in self._secrets:
            if len(secret) >= 16:  # a short one, such as "dummy", may well be a word of the program
                text = text.replace(secret, "***")
        if usage is None or not usage.total_tokens:
            return Reply(text, finish_reason, None, None, None, seconds)
        if self._entry.model.startswith("ollama/") and usage.completion_tokens >= self._entry.max_tokens:
            finish_reason = "length"  # that route says "stop" regardless
        cost = price(self._entry.model, usage.prompt_tokens, usage.completion_tokens)
        return Reply(text, finish_reason, usage.prompt_tokens, usage.completion_tokens, cost, seconds)

    def _classified(self, error: Exception) -> RequestError:
        message = str(error)
        for secret in self._secrets:
            message = message.replace(secret, "***")
        message = well_formed(" ".join(message.split())[:400])
        status = getattr(error, "status_code", None)
        if status in (401, 403):
            return ModelError(f"{message} (`api_key_env` names the variable whose key is sent)")
        if status in (402, 404) or _LASTING.search(message) or type(error).__name__ == "UnsupportedParamsError":
            return ModelError(message)
        if isinstance(status, int) and 400 <= status < 500 and status not in (408, 409, 425, 429):
            return RequestError(message)
        self._not_before = max(self._not_before, time.monotonic() + _retry_after(error))
        return PassingError(message)


def _retry_after(error: Exception) -> float:
    """The seconds that the provider asked us to wait, which it may give as a date."""
    headers = getattr(error, "litellm_response_headers", None) or getattr(getattr(error, "response", 0), "headers", {})
    value = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else 0
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


def _expanded(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {name: _expanded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if not isinstance(value, str):
        return value
    if unset := [name for name in VARIABLE.findall(value) if name not in os.environ]:
        raise ModelError(f"the environment variable {unset[0]}, which `extra` names, is not set")
    return VARIABLE.sub(lambda found: os.environ[found[1]].strip(), value)

"""What a provider's error means: wait and try again, give up this request, or give up the model."""

import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

_LONGEST_WAIT = 3600  # seconds; a longer one is a day's or a month's quota, and the run should end and say so

# LiteLLM reports several of these as a 400 or a 500.
_LASTING = re.compile(
    r"missing credentials|api_key client option|missing \w+ api key|provider not provided"
    r"|model.{0,200}(not found|does not exist)|invalid model|model_not_found|api key not valid",
    re.IGNORECASE,
)
# Not "exceeded your current quota": Gemini says that of a minute's limit.
_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credit|balance|funds)|credit balance is too low|billing_(hard_limit|not_active|error)"
    r"|credit_balance_exhausted|exceeded_current_quota|reached your specified [\w ]*usage limits",
    re.IGNORECASE,
)
_FLAGGED = re.compile(r"input was flagged|flagged_input|moderation|guardrail|content[_ ](policy|filter)", re.IGNORECASE)
_THINKING_BUDGET = re.compile(r"max_tokens\W+must be greater than\W+thinking", re.IGNORECASE)
_CONTEXT = re.compile(
    r"context[ _]?(length|window|size|limit)|(prompt|input) is too long|maximum (model|prompt) length|max_model_len"
    r"|exceeds the maximum number of tokens|too many (input )?tokens",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(r"not support (parameters: \W*)?tool|enable-auto-tool-choice|support tool use|requires --jinja")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")


class RequestError(Exception):
    """This request failed. Its message holds no key."""


class PassingError(RequestError):
    """It may work later."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait  # the seconds that the provider asked for


class ContextError(RequestError):
    """The conversation does not fit the model's context."""


class ModelError(RequestError):
    """No request to this model can work: a bad key, an unknown name, or no credit."""


def classified(error: Exception, message: str) -> RequestError:
    """`message` is the error's text, made fit to show."""
    status, body = getattr(error, "status_code", None), getattr(error, "body", None)
    # Not all of the body, which may hold a part of the model's reply.
    details = [body.get(name) for name in ("code", "type", "metadata", "details")] if isinstance(body, dict) else body
    said = f"{error} {details}"
    wait = _wait_asked(error, said)
    if status == 403 and _FLAGGED.search(said):
        return RequestError(message)
    if status == 402 and wait is not None:  # OpenRouter's credit is held by requests in flight
        return _after(wait, message)
    if status == 402 or _NO_CREDIT.search(said):
        return ModelError(f"{message} (the account has no credit: add some, then `resume`)")
    if status in (401, 403):
        return ModelError(f"{message} (`api_key_env` names the variable whose key is sent)")
    if _THINKING_BUDGET.search(said):
        return ModelError(f"{message} (raise `max_tokens`, or leave it out)")
    if _NO_TOOLS.search(said):
        return ModelError(f"{message} (for a model without tools, write `agent: {{tools: false}}`)")
    if status == 404 or _LASTING.search(message) or type(error).__name__ == "UnsupportedParamsError":
        return ModelError(message)
    if isinstance(status, int) and 400 <= status < 500 and status not in (408, 409, 425, 429):
        return (ContextError if _CONTEXT.search(said + type(error).__name__) else RequestError)(message)
    return _after(wait or 0, message)


def _after(wait: float, message: str) -> RequestError:
    if wait > _LONGEST_WAIT:
        return ModelError(f"the provider asks for a wait of {wait / 3600:,.1f} hours, so `resume` then. {message}")
    return PassingError(message, wait)


def _wait_asked(error: Exception, said: str) -> float | None:
    """In seconds. `Retry-After` may hold a date, and Gemini puts its wait into the body."""
    headers = getattr(error, "litellm_response_headers", None) or getattr(getattr(error, "response", 0), "headers", {})
    value = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else None
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return float(found[1]) if (found := _RETRY_DELAY.search(said)) else None

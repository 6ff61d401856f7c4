"""How a reply ended. LiteLLM calls every ending that it does not know `stop`, a server's abort among them."""

import json
import re
from contextlib import suppress
from typing import Any

REFUSED = "content_filter"
"""The finish reason stored for a reply that the model or its provider withheld."""

# Finish reasons as providers spell them, in lower case.
_REFUSALS = re.compile(
    r"content_filter(ed)?|refus(al|ed)|(image_)?(safety|recitation|prohibited_content)|blocklist|spii|sensitive"
    r"|guardrail_intervened|error_toxic"
)
_LIMITS = re.compile(r"(\w+_)?length|max_(\w+_)?tokens?|(token_)?limit")
_FAULTS = re.compile(r"error|abort|cancel|insufficient|timeout|malformed")
_NATURAL = re.compile(
    r"stop(ped)?(_(sequence|token|word|string|criteria)s?)?|eos(_token)?|eot|end(_(of_)?(turn|text|sequence))?"
    r"|completed?|finish(ed)?|done|normal|success|none|null|repetition|\w*(tool|function)_(calls?|use)"
)


def is_refusal(finish_reason: str | None) -> bool:
    return bool(_REFUSALS.fullmatch((finish_reason or "").lower()))


def is_cut_off(finish_reason: str | None) -> bool:
    return bool(_LIMITS.fullmatch((finish_reason or "").lower()))


def parsed(body: object) -> dict[str, Any]:
    """A response's body as LiteLLM logs it. Empty where that is no JSON object."""
    with suppress(ValueError):
        body = json.loads(body) if isinstance(body, str | bytes) else body
    return body if isinstance(body, dict) else {}


def abort_cause(response: Any, body: dict[str, Any]) -> str | None:
    """None if the model, a limit or a filter ended the reply. An ending that we do not know counts as an abort."""
    if not response.choices:
        return "it holds no message"
    choice = response.choices[0]
    if error := _fields(choice).get("error"):
        return str(error)
    if body.get("done") is False:  # Ollama
        return "it is marked as not done"
    native = _native(choice, body)
    if _first_choice(body).get("finish_reason") == "stop" and not _FAULTS.search(native):
        return None  # a router, such as OpenRouter, knows its providers' words better than we do
    # Gemini's `other` is any cause but those it has names for.
    if native == "other" or (finish_reason(choice, body) == "stop" and native and not _NATURAL.fullmatch(native)):
        return f"its finish reason is {native!r}"
    return None


def finish_reason(choice: Any, body: dict[str, Any]) -> str | None:
    native = _native(choice, body)
    if is_refusal(native) or (getattr(choice.message, "refusal", None) and not choice.message.content):
        return REFUSED
    reason: str | None = "length" if _LIMITS.fullmatch(native) else choice.finish_reason
    return reason


def text_of(choice: Any, body: dict[str, Any]) -> str:
    """Of several parts of text, LiteLLM keeps only the last on Mistral's route."""
    parts = parsed(_first_choice(body).get("message")).get("content")
    if isinstance(parts, list):
        return "".join(str(parsed(part).get("text") or "") for part in parts if parsed(part).get("type") == "text")
    return str(choice.message.content or "")


def _fields(choice: Any) -> dict[str, Any]:
    return getattr(choice, "provider_specific_fields", None) or {}


def _first_choice(body: dict[str, Any]) -> dict[str, Any]:
    return parsed(next(iter(body.get("choices") or ()), None))


def _native(choice: Any, body: dict[str, Any]) -> str:
    """LiteLLM keeps the provider's own word on most routes, but not for Anthropic, Ollama or text completions."""
    places = (
        _fields(choice).get("native_finish_reason"),
        _first_choice(body).get("finish_reason"),
        body.get("stop_reason"),
        body.get("done_reason"),
    )
    return next((word.lower() for word in places if word and isinstance(word, str)), "")

"""Warnings of token limits that would spoil a model's replies. They change no request, and so no reply's key."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from orchestrator.generation.config import DEFAULT_MAX_TOKENS, ModelEntry
from orchestrator.generation.environment import route_of
from orchestrator.generation.feedback import MAX_MESSAGE_CHARS
from orchestrator.generation.library import listing

CHARS_PER_TOKEN = 4

_OLLAMA_CONTEXT, _OLLAMA_PORT = 4096, 11434  # its defaults, the first on a small GPU
_CLAUDE_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192, "max": 16384}  # LiteLLM's
_SWITCHES = ("reasoning_effort", "reasoning", "thinking", "think", "enable_thinking")
# For the models that people serve themselves, which LiteLLM's list lacks.
_REASONING_NAME = re.compile(
    r"think|(?<!non-)reason|qwq|gpt-oss|magistral|(^|[-/_])r1\b|(^|/)(o[134]|gpt-5)\b|qwen3(?!.*(coder|instruct))",
    re.IGNORECASE,
)


def token_warnings(label: str, entry: ModelEntry, longest_prompt: int) -> Iterator[str]:
    """`longest_prompt` is in characters."""
    limit, budget = token_limit(entry), _claude_budget(entry)
    if limit is not None and budget >= limit:
        yield (
            f"Warning: {label} may think for {budget:,} tokens, and Anthropic refuses that unless max_tokens, now "
            f"{limit:,}, is larger. Raise `max_tokens`, or set it to null."
        )
    elif limit is not None and limit <= DEFAULT_MAX_TOKENS and _reasons(entry):
        yield (
            f"Warning: {label} reasons, and that counts against its max_tokens of {limit:,}, so replies may end "
            "before any code. Raise `max_tokens`, or set it to null."
        )
    yield from _context_warnings(label, entry, longest_prompt // CHARS_PER_TOKEN + 1)


def token_limit(entry: ModelEntry) -> int | None:
    other = entry.extra.get("max_completion_tokens")
    return other if isinstance(other, int) else entry.max_tokens


def turn_chars(entry: ModelEntry) -> int:
    """The most that a repair round adds to the next prompt: a reply, and what the model is told of it."""
    limit = token_limit(entry) or listing(entry.model).get("max_output_tokens") or DEFAULT_MAX_TOKENS
    return int(limit) * CHARS_PER_TOKEN + MAX_MESSAGE_CHARS


def _context_warnings(label: str, entry: ModelEntry, prompt: int) -> Iterator[str]:
    native = route_of(entry) in ("ollama", "ollama_chat")
    if not native and urlsplit(entry.api_base or "").port != _OLLAMA_PORT:
        return
    given, limit = _setting(entry.extra, "num_ctx") if native else None, token_limit(entry)
    if isinstance(given, str):  # a variable
        return
    context, needed = given if isinstance(given, int) else _OLLAMA_CONTEXT, prompt + (limit or DEFAULT_MAX_TOKENS)
    if needed > context:
        enough = 1 << (needed - 1).bit_length()
        remedy = f"Set `extra: {{num_ctx: {enough}}}`" if native else "Use `ollama_chat/` and `num_ctx` in `extra`"
        yield (
            f"Warning: {label} may need {needed:,} tokens for a prompt and its reply, and Ollama silently drops the "
            f"prompt past its context, which {'is' if given else 'may be only'} {context:,}. {remedy}, or lower "
            "`max_tokens`."
        )


def _claude_budget(entry: ModelEntry) -> int:
    if "claude" not in entry.model.lower() and route_of(entry) != "anthropic":
        return 0
    if isinstance(budget := _setting(entry.extra, "budget_tokens"), int):
        return budget
    if route_of(entry) == "openrouter" or listing(entry.model).get("supports_adaptive_thinking"):
        return 0  # there an effort is no fixed number of tokens
    return _CLAUDE_BUDGETS.get(str(entry.extra.get("reasoning_effort")), 0)


def _reasons(entry: ModelEntry) -> bool:
    for name in _SWITCHES:
        if (value := _setting(entry.extra, name)) is not None:
            parts = value.values() if isinstance(value, dict) else [value]
            return not any(part in (False, "none", "disable", "disabled") for part in parts)
    if "claude" in entry.model.lower():  # most think only when told to
        return any(listing(entry.model).get(flag) for flag in ("thinking_always_on", "thinking_on_by_default"))
    return bool(listing(entry.model).get("supports_reasoning") or _REASONING_NAME.search(entry.model))


def _setting(extra: dict[str, Any], name: str) -> Any:
    """At any depth, since servers take their own settings inside `extra_body` or `options`."""
    inner = (_setting(value, name) for value in extra.values() if isinstance(value, dict))
    return extra[name] if name in extra else next((value for value in inner if value is not None), None)

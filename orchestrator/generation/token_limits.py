"""How long a reply may be, and how much context Ollama must be asked for."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from orchestrator.generation.config import ModelEntry
from orchestrator.generation.environment import is_ollama_as_openai, route_of
from orchestrator.generation.feedback import MAX_MESSAGE_CHARS
from orchestrator.generation.library import listing
from orchestrator.generation.reply import Reply
from orchestrator.generation.shell import size_of

CHARS_PER_TOKEN = 4
SHORT_LIMIT = 4096
"""A reply that ended by itself under this limit serves `auto` too. It is part of stored replies' keys."""

_PLAIN, _REASONING, _MOST = 16_384, 32_768, 131_072
# Ollama holds all of a context in memory, whether or not it is used.
_PLAIN_IN_OLLAMA, _REASONING_IN_OLLAMA = 8192, 24_576
_CLAUDE_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192, "max": 16384}  # LiteLLM's
_SWITCHES = ("reasoning_effort", "reasoning", "thinking", "think", "enable_thinking")
# For the models that people serve themselves, which LiteLLM's list lacks.
_REASONING_NAME = re.compile(
    r"think|(?<!non-)reason|qwq|gpt-oss|magistral|(^|[-/_])r1\b|(^|/)(o[134]|gpt-5)\b|qwen3(?!.*(coder|instruct))",
    re.IGNORECASE,
)


def token_limit(entry: ModelEntry, prompt_chars: int = 0) -> int | None:
    """For a reply with its reasoning. Under `auto` it is generous, and a server that refuses it is asked for less."""
    if isinstance(other := entry.extra.get("max_completion_tokens"), int):
        return other
    if entry.max_tokens != "auto":
        return entry.max_tokens
    if context := ollama_context(entry, prompt_chars):
        return max(context - _most_tokens(prompt_chars), 1)
    listed = int(listing(entry.model).get("max_output_tokens") or 0)
    if listed and not _reasons(entry):
        return min(listed, _PLAIN)
    return min(listed, _MOST) if listed > _REASONING else max(_REASONING, _claude_budget(entry) + _PLAIN)


def ollama_context(entry: ModelEntry, prompt_chars: int) -> int | None:
    """Past its context, which may be only 4,096 tokens unless it is told, Ollama silently drops the prompt.

    It is a power of two, since each change loads the model again.
    """
    if route_of(entry) not in ("ollama", "ollama_chat") and not is_ollama_as_openai(entry):
        return None
    if isinstance(given := setting(entry.extra, "num_ctx"), int):
        return given
    reply = _REASONING_IN_OLLAMA if _reasons(entry) else _PLAIN_IN_OLLAMA
    stated = entry.extra.get("max_completion_tokens", entry.max_tokens)
    needed = _most_tokens(prompt_chars) + (stated if isinstance(stated, int) else reply)
    return max(1 << (needed - 1).bit_length(), SHORT_LIMIT)


def has_outgrown_ollama(entry: ModelEntry, replies: Sequence[Reply], messages: Sequence[dict[str, Any]]) -> bool:
    """Ollama does not refuse such a conversation, but drops its start. Then it counts fewer tokens than before."""
    if not replies or (context := ollama_context(entry, size_of(messages))) is None:
        return False
    counts = [one.prompt_tokens or 0 for one in replies[-2:]]
    heard = size_of(list(takewhile(lambda message: message["role"] != "assistant", reversed(messages))))
    return counts[-1] < counts[0] or counts[-1] + (replies[-1].completion_tokens or 0) + heard / 3 >= context


def _most_tokens(chars: int) -> int:
    """Code and numbers take more tokens than prose."""
    return chars // 2 + 1


def turn_chars(entry: ModelEntry) -> int:
    """The most that a repair round adds to the next prompt: a reply, and what the model is told of it."""
    limit = token_limit(entry) or listing(entry.model).get("max_output_tokens") or _REASONING
    return int(limit) * CHARS_PER_TOKEN + MAX_MESSAGE_CHARS


def token_warnings(label: str, entry: ModelEntry, longest_prompt: int) -> Iterator[str]:
    """Of stated limits that would spoil replies. `longest_prompt` is in characters."""
    stated = entry.extra.get("max_completion_tokens", entry.max_tokens)
    limit, budget = stated if isinstance(stated, int) else None, _claude_budget(entry)
    if limit is not None and budget >= limit:
        yield (
            f"Warning: {label} may think for {budget:,} tokens, and Anthropic refuses that unless max_tokens, now "
            f"{limit:,}, is larger. Raise `max_tokens`, or leave it out."
        )
    elif limit is not None and limit <= SHORT_LIMIT and _reasons(entry):
        yield (
            f"Warning: {label} reasons, and that counts against its max_tokens of {limit:,}, so replies may end "
            "before any code. Raise `max_tokens`, or leave it out."
        )
    context, needed = ollama_context(entry, longest_prompt), longest_prompt // CHARS_PER_TOKEN + 1 + (limit or 1)
    if context and needed > context:
        yield (
            f"Warning: {label} may need {needed:,} tokens for a prompt and its reply, and Ollama silently drops the "
            f"prompt past its context of {context:,}. Set `num_ctx: {1 << (needed - 1).bit_length()}`, or leave it out."
        )


def _claude_budget(entry: ModelEntry) -> int:
    if "claude" not in entry.model.lower() and route_of(entry) != "anthropic":
        return 0
    if isinstance(budget := setting(entry.extra, "budget_tokens"), int):
        return budget
    if route_of(entry) == "openrouter" or listing(entry.model).get("supports_adaptive_thinking"):
        return 0  # there an effort is no fixed number of tokens
    return _CLAUDE_BUDGETS.get(str(entry.extra.get("reasoning_effort")), 0)


def _reasons(entry: ModelEntry) -> bool:
    for name in _SWITCHES:
        if (value := setting(entry.extra, name)) is not None:
            parts = value.values() if isinstance(value, dict) else [value]
            return not any(part in (False, "none", "disable", "disabled") for part in parts)
    if "claude" in entry.model.lower():  # most think only when told to
        return any(listing(entry.model).get(flag) for flag in ("thinking_always_on", "thinking_on_by_default"))
    return bool(listing(entry.model).get("supports_reasoning") or _REASONING_NAME.search(entry.model))


def setting(extra: dict[str, Any], name: str) -> Any:
    """At any depth, since servers take their own settings inside `extra_body` or `options`."""
    inner = (setting(value, name) for value in extra.values() if isinstance(value, dict))
    return extra[name] if name in extra else next((value for value in inner if value is not None), None)

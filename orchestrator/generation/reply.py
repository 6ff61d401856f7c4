"""What a model answered to one request."""

from typing import NamedTuple


class Reasoning(NamedTuple):
    """What a model thought before it answered. It is never scored, and never sent back."""

    text: str  # empty where a provider counts it and does not show it
    tokens: int  # they are among the reply's completion tokens
    estimated: bool  # the provider gave no count


class Reply(NamedTuple):
    text: str
    finish_reason: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None  # US dollars; None where the model's price is unknown
    seconds: float
    reasoning: Reasoning | None = None

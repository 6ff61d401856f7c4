"""What a model answered to one request. An agent's whole episode is a reply too, whose text is its answer."""

from enum import StrEnum
from typing import NamedTuple


class Ending(StrEnum):
    """Of an episode."""

    FINISHED = "finished"
    STEPS = "steps"
    COST = "cost"
    CONTEXT = "context"
    TIME = "time"  # only under Harbor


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
    cached_tokens: int | None = None  # among the prompt's
    calls: str | None = None  # as JSON: its tool calls, with what a provider wants sent back beside them
    steps: int | None = None  # of an episode: the commands that it ran
    ending: Ending | None = None

"""What a model answered to one request."""

from typing import NamedTuple


class Reply(NamedTuple):
    text: str
    finish_reason: str | None
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None  # US dollars; None where the model's price is unknown
    seconds: float

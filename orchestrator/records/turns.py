"""A sample's conversation with its model: the first try, and each try at repairing it."""

from collections.abc import Mapping
from typing import NamedTuple

from gauntlet_workers.contract import Result
from orchestrator.records.samples import Sample

COMPILES, PASSES_EXAMPLES = -1, -2
"""In place of a variant's position: the two checks that decide whether a model is asked again. Neither is scored."""


class Turn(NamedTuple):
    """One request of a conversation, and its reply."""

    round: int  # 0 for the first try
    message: str | None  # what the model was told of its last reply. None for the first try
    sample: Sample  # with this turn's text, finish reason and request
    programs: Mapping[int, str | None]
    results: Mapping[int, Result]  # by variant or check, as far as they have come. A first try has only its checks


class TurnEntry(NamedTuple):
    """A turn's program under one variant or check, with the job that will judge it or a result that needs none."""

    seq: int
    round: int
    variant: int
    program: str | None  # None if the request failed
    job: str | None
    result: Result | None
    reusable: bool = True  # another run's result of the same job will do


class RoundUsage(NamedTuple):
    """What one model's replies to one suite took in one round."""

    model: str
    suite: str
    round: int
    replies: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None  # None unless every reply's is known

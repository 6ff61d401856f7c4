"""An agent's episode, turn by turn."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from gauntlet_workers.contract import ChangedFile, Frozen
from orchestrator.generation.reply import Reply

Count = Annotated[int, Field(ge=0, le=10**12)]  # sums of them must fit in 64 bits
Amount = Annotated[float, Field(ge=0, le=1e12)]


class Call(Frozen):
    command: str  # of another tool than `bash`, its arguments as JSON
    output: str | None = None  # as the model heard it. None if it was not run
    tool: str = "bash"


class Turn(Frozen):
    """One message, with the commands that it asked for."""

    role: Literal["system", "user", "assistant"] = "assistant"
    text: str = ""
    reasoning: str = ""
    calls: tuple[Call, ...] = ()
    prompt_tokens: Count | None = None
    cached_tokens: Count | None = None
    completion_tokens: Count | None = None
    cost: Amount | None = None


class Effect(Frozen):
    """What a turn's commands did to the workspace."""

    files: dict[str, ChangedFile | None] = Field(default_factory=dict)  # None: as at the start again
    too_large: bool | None = None  # None if none was run


class Episode(NamedTuple):
    """One that has ended."""

    reply: Reply
    turns: Sequence[Turn]


def commands_in(turns: Sequence[Turn]) -> int:
    return sum(call.output is not None for turn in turns for call in turn.calls)

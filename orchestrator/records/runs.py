"""A stored run, its samples' tries, and their entries: each is one try under one variant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from pydantic import Field

from gauntlet_workers.contract import Compiler, Frozen, Result, Toolchain, Verdict
from orchestrator.generation.reply import Reply
from orchestrator.records.episodes import Turn
from orchestrator.records.samples import Sample
from orchestrator.records.spec import Placement, RunSpec
from orchestrator.records.variants import NOT_AVAILABLE, Variant

IMPORTED = "bundle:"
"""How an imported run's fingerprint and its replies' keys begin. No digest does, so no look-up finds them."""


class State(StrEnum):
    INCOMPLETE = "incomplete"
    COMPLETE = "complete"
    CANCELLED = "cancelled"


class Progress(Frozen):
    """How far a run has got."""

    stage: str = "scoring"
    total: int = 0
    done: int = 0
    verdicts: dict[Verdict, int] = Field(default_factory=dict)
    replies_awaited: int = 0
    episodes: tuple[str, ...] = ()  # those under way, each with its step
    rate: float | None = None  # per second
    workers: tuple[str, ...] = ()

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate else None


@dataclass(frozen=True)
class Run:
    key: int
    id: str
    name: str | None
    created: float  # seconds since 1970
    state: State
    spec: RunSpec
    placement: Placement
    toolchains: Mapping[Compiler, Toolchain]  # of the compilers that judge anything. Empty until judges are found
    progress: Progress | None
    imported: bool = False  # from a bundle. Nothing that it names is to be asked, connected to or run in

    @property
    def toolchain(self) -> Toolchain | None:
        """That of its first compiler."""
        return next(iter(self.toolchains.values()), None)


class Row(NamedTuple):
    """One try under one variant. One that has no result yet is `unjudged`, for the reason `pending`."""

    seq: int
    model: str
    suite: str
    task_id: str
    sample: int
    variant: Variant
    verdict: Verdict
    reason: str | None
    finish_reason: str | None
    round: int = 0
    cost: float | None = None  # of its reply
    steps: int | None = None  # of an episode

    @property
    def extraction(self) -> str:
        return self.variant.extraction.value

    @property
    def compiler(self) -> str:
        return self.variant.compiler.value

    @property
    def profile(self) -> str:
        return self.variant.profile.value

    @property
    def available(self) -> bool:
        return self.verdict is not Verdict.UNJUDGED or self.reason != NOT_AVAILABLE


class Detail(NamedTuple):
    """A row with its texts."""

    row: Row
    reply: str | None  # None where a finished program was handed in, or the reply has not come
    program: str | None  # None until the entry has been planned
    result: Result | None


class FeedbackCheck(IntEnum):
    """In place of a variant's position: what decides whether a model is asked again. Neither is scored."""

    COMPILES = -1
    PASSES_EXAMPLES = -2


class Try(NamedTuple):
    """One reply of a sample's conversation. The first is round 0, and the only one that pass@k counts."""

    seq: int
    round: int
    message: str | None  # what the model was told of the try before
    sample: Sample  # with this try's text, finish reason and request
    reply: Reply | None  # what it took to generate, and the reasoning
    entries: Sequence[Detail]  # one for each variant
    checks: Mapping[FeedbackCheck, tuple[str | None, Result | None]]  # each with its program
    turns: Sequence[Turn] = ()  # of an agent, so far


class Usage(NamedTuple):
    """What some replies of a run took to generate, whichever run first asked for them."""

    model: str
    replies: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None  # None unless every reply's is known
    seconds: float
    suite: str = ""  # with the round, only where usage is asked for by round
    round: int = 0
    asked: int = 0  # with the next, only in a report
    cut_off: int = 0


class Planned(NamedTuple):
    """An entry's program, and either the job that will judge it or the result that needs none."""

    seq: int
    variant: Variant | FeedbackCheck
    program: str | None  # None if the request for it failed
    job: str | None
    result: Result | None
    reusable: bool = True  # another run's result of the same job will do
    round: int = 0

"""A stored run, and its entries: each is one sample under one variant."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from gauntlet_workers.contract import Compiler, Frozen, Result, Toolchain, Verdict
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
    """One sample under one variant. One that has no result yet is `unjudged`, for the reason `pending`."""

    seq: int
    model: str
    suite: str
    task_id: str
    sample: int
    variant: Variant
    verdict: Verdict
    reason: str | None
    finish_reason: str | None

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


class Usage(NamedTuple):
    """What one model's replies in a run took to generate, whichever run first asked for them."""

    model: str
    replies: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None  # None unless every reply's is known
    seconds: float


class Timing(NamedTuple):
    """One timed run. Round 0 is the warm-up, and holds the compile time."""

    seq: int  # or EMPTY_PROGRAM
    bound: int  # as stated; or the position of a task's workload
    round: int
    result: Result


class Unplanned(NamedTuple):
    """An entry that has no result yet."""

    seq: int
    variant: Variant
    sample: Sample


class Planned(NamedTuple):
    """An entry's program, and either the job that will judge it or the result that needs none."""

    seq: int
    variant: Variant
    program: str
    job: str | None
    result: Result | None
    reusable: bool = True  # another run's result of the same job will do

"""A run apart from any store: the records of a bundle. They name no job, request, broker or sandbox option.

Later releases read what earlier ones wrote, so a field may be added, with a default, and none may change.
"""

from typing import Literal

from pydantic import Field

from gauntlet_workers.contract import EMPTY_PROGRAM, Compiler, Frozen, Result, Toolchain
from orchestrator.generation.reply import Ending
from orchestrator.records.episodes import Amount, Count, Turn
from orchestrator.records.runs import State
from orchestrator.records.samples import Form
from orchestrator.records.spec import RunSpec
from orchestrator.records.timings import Batch
from orchestrator.suites.kinds import AnyTask
from orchestrator.suites.model import Suite

Check = Literal["compiles", "passes_examples"]


class RunRecord(Frozen):
    kind: Literal["run"]
    id: str = Field(pattern=r"^[0-9]{6}-[0-9a-f]{8}$")  # it names a file, and must not pass for a run's name
    name: str | None = None
    created: float = Field(ge=0, le=1e11)
    state: State
    settings: RunSpec
    toolchains: dict[Compiler, Toolchain] = Field(default_factory=dict)
    on_workers: bool = False


class SuiteRecord(Frozen):
    """Its tasks follow it, so that no line need hold them all."""

    kind: Literal["suite"]
    suite: Suite


class TaskRecord(Frozen):
    kind: Literal["task"]
    task: AnyTask


class ReasoningRecord(Frozen):
    text: str
    tokens: Count
    estimated: bool


class Spending(Frozen):
    """What a reply took to generate."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cost: Amount | None = None
    seconds: Amount
    cached_tokens: Count | None = None
    steps: Count | None = None
    ending: Ending | None = None


class EntryRecord(Frozen):
    variant: Count | Check  # a position among the run's variants, or a check that decides whether to ask again
    program: str | None = None
    result: Result | None = None


class TryRecord(Frozen):
    message: str | None = None  # what the model was told of the try before
    text: str | None = None  # None if the reply has not come
    finish_reason: str | None = None
    usage: Spending | None = None
    reasoning: ReasoningRecord | None = None
    outcomes: tuple[EntryRecord, ...] = ()
    turns: tuple[Turn, ...] = ()


class SampleRecord(Frozen):
    kind: Literal["sample"]
    model: str
    suite: str
    task_id: str
    number: Count
    form: Form
    tries: tuple[TryRecord, ...] = Field(min_length=1)  # the first, and then one for each round of repair


class TimingRecord(Frozen):
    """One timed run of a race, in a bundle of version 1."""

    kind: Literal["timing"]
    sample: int = Field(ge=EMPTY_PROGRAM)  # its position among the samples
    bound: int = Field(ge=0, lt=1 << 63)
    round: Count
    result: Result


class BatchRecord(Frozen):
    kind: Literal["batch"]
    batch: Batch


Record = RunRecord | SuiteRecord | TaskRecord | SampleRecord | TimingRecord | BatchRecord

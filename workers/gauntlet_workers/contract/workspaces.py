"""An agent's commands. Each is a job for the one worker that holds its workspace."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from gauntlet_workers.contract.jobs import BaseJob, Job, Result, TimingJob, Timings
from gauntlet_workers.contract.tasks import Answer
from gauntlet_workers.contract.terms import DataFileName, Frozen, Seconds


class ChangedFile(Frozen):
    text: str | None = None  # each character stands for a byte. None if it is removed or `irregular`
    executable: bool = False
    irregular: bool = False  # a link, a pipe, or data that is binary or too large

    @classmethod
    def of(cls, content: bytes | None, executable: bool, irregular: bool) -> "ChangedFile":
        text = None if content is None else content.decode("latin-1")
        return cls(text=text, executable=executable, irregular=irregular)

    @property
    def content(self) -> bytes | None:
        return None if self.text is None else self.text.encode("latin-1")


class Opening(Frozen):
    """What a workspace begins with."""

    start: Answer  # the files in which the starting tree differs from the project, if there is one
    tools: dict[DataFileName, str] = Field(default_factory=dict)  # further files, which are no part of an answer
    changes: dict[DataFileName, ChangedFile] = Field(default_factory=dict)  # of earlier commands


class CommandJob(BaseJob):
    """It is answered by an `Observation`."""

    kind: Literal["command"] = "command"
    workspace: str = Field(max_length=100)
    position: int  # among the workspace's jobs
    command: str
    seconds: Seconds
    opening: Opening | None = None  # in its first job


class Mishap(StrEnum):
    """What has ended a workspace."""

    GONE = "gone"  # before the command, or with its worker
    CRASHED = "crashed"  # its sandbox stopped answering during the command
    MEMORY = "memory"
    FULL = "full"
    REMOVED = "removed"


class Observation(Frozen):
    """What a command printed, and did to the files."""

    output: str
    status: int = 0  # as a shell gives it
    limit: str | None = None  # that stopped it
    files: dict[DataFileName, ChangedFile | None] = Field(default_factory=dict)  # None: as at the start again
    too_large: bool = False  # to be an answer, and so `files` is empty
    mishap: Mishap | None = None


GONE = Observation.model_construct(output="", mishap=Mishap.GONE)  # which builds no validator at import
AnyJob = Annotated[Job | TimingJob | CommandJob, Field(discriminator="kind")]
JobResult = Result | Timings | Observation
"""A job of any kind that could not be done at all is answered by an `unjudged` result."""

"""The keys that a suite and a task have in common."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from gauntlet_workers.contract import (
    Compare,
    Construct,
    Frozen,
    Mebibytes,
    Ranks,
    Seconds,
    SourceForm,
    StackMebibytes,
    Threads,
)
from orchestrator.files.sizes import mebibytes


def _size(written: object) -> int:
    if (size := mebibytes(written)) is None:
        raise ValueError("must be a size such as 512, 512m or 2g")
    return size


class TaskLimits(Frozen):
    memory: Annotated[Mebibytes, BeforeValidator(_size)] | None = None
    stack: Annotated[StackMebibytes, BeforeValidator(_size)] | None = None
    test_timeout: Seconds | None = None


class TaskSettings(Frozen):
    """What may stand on a suite, for all its tasks, or on a task, which outranks it. None leaves it open."""

    form: SourceForm | None = None
    libraries: tuple[Annotated[str, Field(pattern=r"^\w[\w.+-]*$")], ...] | None = None
    threads: Threads | None = None
    ranks: Ranks | None = None  # of MPI, or images with the library `coarrays`
    limits: TaskLimits | None = None
    compare: Compare | None = None
    ignore_case: bool | None = None  # under `tokens` and `exact`
    forbid: tuple[Construct, ...] | None = None

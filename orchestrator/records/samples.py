"""A sample: one model's one attempt at one task, before any extraction."""

import hashlib
import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

NO_MODEL = "-"
"""The model of a program that was entered as a file."""
CUT_OFF = "length"
"""The finish reason of a reply that reached its token limit."""


class Form(StrEnum):
    PROGRAM = "program"  # finished: never extracted
    COMPLETION = "completion"  # continues the task's code prefix
    REPLY = "reply"  # a model's raw words


class Sample(NamedTuple):
    model: str
    suite: str
    task_id: str
    number: int
    form: Form
    text: str | None  # None until `request` has been answered
    finish_reason: str | None = None
    request: str | None = None  # the key of the reply that a model is to give


class SampleSpool:
    """Samples, read to their end and set aside on disk.

    So a bad last line is found before anything is stored, standard input is read once, and memory stays flat.
    """

    def __init__(self, samples: Iterable[Sample]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the spool
        weakref.finalize(self, self._file.close)
        content = hashlib.sha256()
        self.count = 0
        for sample in samples:
            line = json.dumps(sample).encode() + b"\n"
            content.update(line)
            self._file.write(line)
            self.count += 1
        self.digest = content.hexdigest()

    def __iter__(self) -> Iterator[Sample]:
        self._file.seek(0)
        for line in self._file:
            model, suite, task_id, number, form, *rest = json.loads(line)
            yield Sample(model, suite, task_id, number, Form(form), *rest)

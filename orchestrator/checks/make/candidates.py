"""The procedures of a project, each as a task that has yet to be tried."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from gauntlet_workers.contract import Place, Project, SourceForm
from orchestrator.checks.make.collect import fortran_sources
from orchestrator.checks.make.copies import Copies
from orchestrator.checks.make.procedures import Procedure, Source, UnparsableError, read_source, task_ids
from orchestrator.suites.model import Task

_SIZES = {"small": 10, "medium": 40}  # the most lines of code in a body; any more is large


@dataclass(frozen=True)
class Candidate:
    task: Task  # with no statement yet
    procedure: Procedure
    source: Source


class LeftOut(NamedTuple):
    name: str
    file: str
    line: int
    why: str


class Survey(NamedTuple):
    sources: list[Source]
    candidates: list[Candidate]  # in a seeded order
    skipped: list[LeftOut]
    unparsed: list[UnparsableError]


def survey(project: Project, seed: int) -> Survey:
    sources, unparsed = [], []
    for path in fortran_sources(project):
        try:
            sources.append(read_source(path, project.files[path]))
        except UnparsableError as error:
            unparsed.append(error)
    found = [(procedure, source) for source in sources for procedure in source.procedures]
    ids, copies = task_ids([procedure for procedure, _ in found]), Copies(project.files)
    candidates = [
        Candidate(_task(task_id, procedure, source, copies), procedure, source)
        for task_id, (procedure, source) in zip(ids, found, strict=True)
    ]
    # Each draws its own number, so that a new procedure does not change the whole sample.
    candidates.sort(key=lambda one: random.Random(f"{seed} {one.task.id}").random())
    skipped = [LeftOut(one.name, source.path, one.line, one.why) for source in sources for one in source.skipped]
    return Survey(sources, candidates, skipped, unparsed)


def _task(task_id: str, procedure: Procedure, source: Source, copies: Copies) -> Task:
    file, first, last = source.path, procedure.first_line, procedure.last_line
    withheld = tuple(copies.holders(file, first, last))
    return Task(
        id=task_id,
        task="",
        tags=(file, next((size for size, most in _SIZES.items() if procedure.size <= most), "large")),
        form=SourceForm.FIXED if source.form is SourceForm.FIXED else None,
        reference=f"{procedure.text}\n",
        replaces=Place(procedure=procedure.name, file=file, first_line=first, last_line=last, withheld=withheld),
    )

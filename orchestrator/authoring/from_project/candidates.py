"""The procedures of a project, each as a task that has yet to be tried."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gauntlet_workers.contract import Project, SourceForm
from orchestrator.authoring.from_project.collect import fortran_sources, is_test
from orchestrator.authoring.from_project.copies import Copies
from orchestrator.authoring.from_project.procedures import (
    LeftOut,
    Procedure,
    Source,
    UnparsableError,
    read_source,
    task_ids,
)
from orchestrator.suites.kinds.project import ProjectTask, Replacement

_SIZES = {"small": 10, "medium": 40}  # the most lines of code in a body; any more is large


class Candidate(NamedTuple):
    task: ProjectTask  # with no statement yet
    procedure: Procedure
    source: Source
    sources: Sequence[Source]  # all of the project's


class Survey(NamedTuple):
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
    skipped = [one for source in sources for one in source.skipped]
    sources += _include_files(project)
    ids, copies = task_ids([procedure for procedure, _ in found]), Copies(project.files)
    candidates = [
        Candidate(_task(task_id, procedure, source, copies), procedure, source, sources)
        for task_id, (procedure, source) in zip(ids, found, strict=True)
    ]
    # Each draws its own number, so that a new procedure does not change the whole sample.
    candidates.sort(key=lambda one: random.Random(f"{seed} {one.task.id}").random())
    return Survey(candidates, skipped, unparsed)


def _include_files(project: Project) -> Iterator[Source]:
    """For prompts to show."""
    for path, content in project.files.items():
        if path.lower().endswith((".inc", ".h", ".fh", ".fi")) and not is_test(path, project):
            with suppress(UnparsableError):
                yield read_source(path, content)


def _task(task_id: str, procedure: Procedure, source: Source, copies: Copies) -> ProjectTask:
    file, first, last = source.path, procedure.first_line, procedure.last_line
    withheld = tuple(copies.holders(file, first, last))
    return ProjectTask(
        id=task_id,
        task="",
        tags=(file, next((size for size, most in _SIZES.items() if procedure.size <= most), "large")),
        form=SourceForm.FIXED if source.form is SourceForm.FIXED else None,
        reference=f"{procedure.text}\n",
        replaces=Replacement(procedure=procedure.name, file=file, first_line=first, last_line=last, withheld=withheld),
    )

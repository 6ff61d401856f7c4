"""The procedures of a project, each as a task that has yet to be tried."""

import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from gauntlet_workers.contract import Project, SourceForm
from orchestrator.authoring.from_project.copies import Copies
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.procedures import LeftOut, Procedure, Source, UnparsableError, read_source
from orchestrator.authoring.from_project.sources import INCLUDE, fortran_sources, included_files
from orchestrator.authoring.from_project.task_ids import task_ids
from orchestrator.suites.kinds.project import ProjectTask, Replacement

_SIZES = {"small": 10, "medium": 40}  # the most lines of code in a body; any more is large


class Candidate(NamedTuple):
    task: ProjectTask  # with no statement yet
    procedure: Procedure
    source: Source
    sources: Sequence[Source]  # those that its prompt may draw on

    def without(self, copies: Copies) -> "Candidate":
        place = self.task.replaces
        withheld = copies.holders(place.file, place.first_line, place.last_line)
        return self._replace(task=self.task.but(replaces=place.but(withheld=withheld)))


class Survey(NamedTuple):
    candidates: list[Candidate]  # in a seeded order
    skipped: list[LeftOut]
    unparsed: list[UnparsableError]
    sources: list[Source]  # all that were read


def survey(
    project: Project, seed: int, only: Only | None = None, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Survey:
    only, own = only or Only(), fortran_sources(project)
    includers = included_files(project, own)
    named = (*(one for one in own if one not in includers), *includers)
    files = {path: project.files[path] for path in named if path not in project.hidden}
    paths, read, unparsed = only.files_to_read(files, includers), dict[str, Source](), []
    for done, path in enumerate(paths):
        on_progress(done, len(paths))
        try:
            read[path] = read_source(path, files[path], *_where_included(path, includers, read))
        except UnparsableError as error:
            unparsed += [error] if only.has_file(path) and path not in includers else []
    sources = list(read.values())
    found = [(procedure, source) for source in sources for procedure in source.procedures]
    ids = task_ids([procedure for procedure, _ in found])
    candidates = [
        Candidate(_task(task_id, procedure, source), procedure, source, sources)
        for task_id, (procedure, source) in zip(ids, found, strict=True)
        if only.has(procedure, task_id)
    ]
    only.require_matches([*files, *(PurePosixPath(path).name for path in files), *ids])
    # Each draws its own number, so that a new procedure does not change the whole sample.
    candidates.sort(key=lambda one: random.Random(f"{seed} {one.task.id}").random())
    skipped = [one for source in sources if only.has_file(source.path) for one in source.skipped]
    return Survey(candidates, skipped, unparsed, sources)


def _where_included(
    path: str, includers: Mapping[str, str], read: Mapping[str, Source]
) -> tuple[SourceForm | None, str | None]:
    """The form of the file that includes it, and the module that the line stands in."""
    if (includer := read.get(includers.get(path, ""))) is None:
        return None, None
    name = PurePosixPath(path).name
    line = next((at for at, text in enumerate(includer.lines, 1) if name in text and INCLUDE.match(text)), 0)
    before = [module.name for module in includer.modules if module.head[0].statement.line < line]
    return includer.form, before[-1] if before else None


def _task(task_id: str, procedure: Procedure, source: Source) -> ProjectTask:
    file, first, last = source.path, procedure.first_line, procedure.last_line
    return ProjectTask(
        id=task_id,
        task="",
        tags=(file, next((size for size, most in _SIZES.items() if procedure.size <= most), "large")),
        form=SourceForm.FIXED if source.form is SourceForm.FIXED else None,
        reference=f"{procedure.text}\n",
        replaces=Replacement(procedure=procedure.name, file=file, first_line=first, last_line=last),
    )

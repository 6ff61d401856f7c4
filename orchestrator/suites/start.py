"""The files with which an agent begins a task."""

from collections.abc import Mapping
from functools import cached_property

from gauntlet_workers.contract import Answer, Edit, Project, digest
from orchestrator.files.patterns import exactly
from orchestrator.suites.editable import Editable
from orchestrator.suites.patches.applying import Patched

NO_PROJECT = Project(files={})


class Start:
    """A starting tree. `editable` are patterns, and `with_build` lets build files be changed by default."""

    def __init__(self, project: Project, made: Patched, editable: tuple[str, ...], with_build: bool = False) -> None:
        self.project, self.made = project, made
        self.files = {path: made.get(path) or b"" for path in sorted({*made.paths()} - {*project.hidden})}
        self.editable = Editable(project, self.files, editable, with_build)

    @classmethod
    def for_one_file(cls, project: Project, path: str, files: Mapping[str, bytes | None]) -> "Start":
        """The project with these files, of which only one is the answer."""
        return cls(project, Patched(project.files, dict(files)), (exactly(path),))

    @property
    def as_answer(self) -> Answer:
        return Answer(files=as_texts(self.made.changes), edit=Edit(before={}, executable=sorted(self.made.executable)))

    @cached_property
    def stamp(self) -> str:
        """Names its files."""
        return digest("\n".join(f"{digest(content)} {path}" for path, content in self.files.items()))


def as_texts(files: Mapping[str, bytes | None]) -> dict[str, str | None]:
    """Each character stands for a byte."""
    return {path: None if (one := files[path]) is None else one.decode("latin-1") for path in sorted(files)}

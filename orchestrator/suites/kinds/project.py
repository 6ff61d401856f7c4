"""A task whose answer takes the place of a procedure in the suite's project, whose tests and runs judge it."""

import re
from itertools import dropwhile
from typing import TYPE_CHECKING

from pydantic import Field

from gauntlet_workers.compilers.sources import is_compiled
from gauntlet_workers.contract import (
    Answer,
    DataFileName,
    Frozen,
    Language,
    Project,
    Result,
    SourceForm,
    Span,
)
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.emptied import emptied
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Role
from orchestrator.suites.kinds.in_project import TaskInProject
from orchestrator.suites.start import Start
from orchestrator.suites.wanted import Wanted

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite

_IN_THE_ANSWER = re.compile(
    r"^main\.f(?:90)?:\d+:[\d-]+:(?: |\n(?:(?:[ \d]*\|.*|\.+)?\n){1,20})(?:Fatal )?Error: .*", re.MULTILINE
)
_FENCED = re.compile(r"^(`{3,})\w*\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_INCLUDE = re.compile(r"""["'<]([^"'<>\n]+)["'>]""")


class Replacement(Frozen):
    """The lines of a project that an answer replaces, counted from 1."""

    procedure: str
    file: DataFileName
    first_line: int = Field(ge=1)
    last_line: int = Field(ge=1)
    withheld: tuple[DataFileName, ...] = ()  # files that hold a copy of the procedure, and so stay out of the sandbox


class ProjectTask(TaskInProject):
    replaces: Replacement

    @property
    def unit(self) -> str:
        return f"the whole procedure `{self.replaces.procedure}`"

    def wanted(self, suite: "Suite") -> Wanted:
        place = self.replaces
        blocks = (block for _, block in _FENCED.findall(self.task) if place.procedure.lower() in block.lower())
        return Wanted(
            self.source_form,
            around=self._around(suite),
            line=place.first_line,
            entry_point=place.procedure,
            shown=next(blocks, ""),
        )

    def answer(self, program: str, suite: "Suite") -> Answer:
        span = Span(**self.replaces.model_dump(exclude={"file", "withheld"}), form=self.source_form)
        return Answer(files={**dict.fromkeys(self.replaces.withheld), self.replaces.file: program}, span=span)

    def answer_file(self, suite: "Suite") -> str:
        return self.replaces.file

    def starting_tree(self, suite: "Suite") -> Start:
        """The procedure is as the statement shows it, if that shows a whole one."""
        assert suite.project is not None
        place, form = self.replaces, self.source_form
        shown = "\n".join(dropwhile(lambda line: _is_comment(line, form), self.wanted(suite).shown.split("\n")))
        own = shown if _is_procedure(shown, place.procedure, form) else f"! The procedure {place.procedure} goes here."
        return Start.for_one_file(suite.project, place.file, dict.fromkeys(place.withheld) | self.solved(own, suite))

    def solved(self, program: str, suite: "Suite") -> dict[str, bytes | None]:
        assert suite.project is not None
        place, lines = self.replaces, suite.project.files[self.replaces.file].split(b"\n")
        lines[place.first_line - 1 : place.last_line] = [program.removesuffix("\n").encode()]
        return {place.file: b"\n".join(lines)}

    def where_to_answer(self, suite: "Suite") -> str:
        return (
            f"Write it in its place, at line {self.replaces.first_line} of `{self.replaces.file}`. Only that procedure "
            "is judged, with what you add to that file for it."
        )

    def system_prompt(self, language: Language) -> str:
        return f"You write Fortran. Answer with one whole procedure in {self.source_form} form, in a fenced code block."

    def hidden(self, suite: "Suite") -> dict[str, str]:
        place = self.replaces
        title = f"Judges {place.procedure}, lines {place.first_line} to {place.last_line} of {place.file}"
        return {title: self._commands(suite)} if suite.project else {}

    def fault(self, suite: "Suite") -> str | None:
        place = self.replaces
        if suite.project is None or place.file not in suite.project.files:
            return f" replaces lines of {place.file}, and the suite has no `project` with that file"
        if place.file in suite.project.hidden:
            return f" replaces lines of {place.file}, which is `hidden`"
        if unused := self._unused_key():
            return unused
        lines = self._around(suite).split("\n")
        form = lexer.form_of(place.file, lines)
        if self.source_form is not form and is_compiled(place.file) and not _is_included(place.file, suite.project):
            return f": {place.file} is in {form} form, and so must its answers be. Set `form: {form}`"
        own = "\n".join(lines[place.first_line - 1 : place.last_line])
        is_reference = own.split() == (self.reference or "").split() and place.procedure.lower() in own.lower()
        if len(lines) < place.last_line or not (is_reference or _is_procedure(own, place.procedure, self.source_form)):
            return (
                f": {place.procedure} is not at lines {place.first_line} to {place.last_line} of {place.file}. "
                "If the project has changed, make the suite again"
            )
        return None

    def idle_answers(self, suite: "Suite") -> dict[str, str]:
        return dict.fromkeys(filter(None, [emptied(self.reference or "", self.source_form)]), "empty_answer_passes")

    def compile_errors(self, suite: "Suite", program: str, result: Result) -> tuple[str, str] | None:
        if result.reason == "forbidden_construct":
            return super().compile_errors(suite, program, result)
        if not (own := "\n\n".join(_IN_THE_ANSWER.findall(result.message))):  # the project's lines may be tests
            return ("Your code does not compile: the procedure has no end.", "") if result.reason == "cut_off" else None
        if _includes_more(program, self._around(suite)):
            return "Your code does not compile. Include no file that the code around it does not.", ""
        return super().compile_errors(suite, program, result.but(message=own))

    def _around(self, suite: "Suite") -> str:
        assert suite.project is not None
        return suite.project.files[self.replaces.file].decode("utf-8-sig", errors="replace")


def _is_included(path: str, project: Project) -> bool:
    """It then has the form of the file that includes it."""
    line = re.compile(rb"(?i:include)[^\n]{1,200}" + re.escape(path.rpartition("/")[2].encode()))
    return any(map(line.search, project.files.values()))


def _is_comment(line: str, form: SourceForm) -> bool:
    return lexer.is_fixed_comment(line) if form is SourceForm.FIXED else line.lstrip()[:1] in ("", "!")


def _is_procedure(text: str, name: str, form: SourceForm) -> bool:
    """Whether the text is all of that procedure, and no other statement."""
    clauses = outline_of(f"      module m\n      contains\n{text}", form)[2:]
    if not clauses or clauses[0].role is not Role.HEADING or clauses[0].scope.name != name.lower():
        return False
    return clauses[-1].role is Role.END and clauses[-1].scope is clauses[0].scope


def _includes_more(program: str, around: str) -> bool:
    """The errors in an answer's lines may quote what it includes."""
    joined = re.sub(r"&\s*&?", "", program)
    lines = [line for line in joined.split("\n") if "include" in line.lower().replace(" ", "").partition("!")[0]]
    return any(name not in around for line in lines for name in _INCLUDE.findall(line))

"""What a model is told of a task. Nothing here shows the procedure's body, a copy of it or a test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orchestrator.authoring.from_project.comments import above
from orchestrator.authoring.from_project.context import Context, context, documented, fenced, left_out
from orchestrator.authoring.from_project.directives import directives
from orchestrator.authoring.from_project.facts import Facts
from orchestrator.authoring.from_project.fairness import over_budget, unfairness
from orchestrator.authoring.from_project.interface import interface, is_separate, lines_of, separate_interface
from orchestrator.authoring.from_project.objections import Objection
from orchestrator.authoring.from_project.procedures import Procedure, Source, is_comment
from orchestrator.authoring.from_project.similar_bodies import Body

_ANSWER = (
    "Answer with the whole procedure, from its first statement to its `end`, and keep its interface. "
    "You may add `use` lines, constants and helpers. It takes the place of this one in the file, and {}."
)
BY_TESTS, BY_RUNS = "the project's tests judge it", "the project must give the same output as before, but for rounding"
_TEMPLATE = "The file is a template, which fypp expands with your answer in it."
_INTERNAL = "An internal procedure can have no `contains`."


class TaskText(NamedTuple):
    text: str
    objection: Objection | None  # why it would be unfair


@dataclass(frozen=True)
class StatementWriter:
    budget: int  # the most characters of code around the procedure
    judge: str = BY_TESTS
    censored: Callable[[str], str] = str  # for what comes from elsewhere than the procedure's own code

    def to_write(self, procedure: Procedure, source: Source, sources: Sequence[Source]) -> TaskText:
        lines = Body(procedure, source).censored(lines_of(interface(procedure, source, comments=True)), source.form)
        lines = self._without_secrets(lines, source)
        shown = [*lines, *left_out(procedure, source, "Its local declarations and its statements go here.")]
        around = context(procedure, source, sources, self.budget)
        facts = Facts(procedure, source, sources, "\n".join([*lines, *_separate(procedure, source, sources)[1]]))
        lead = f"Write {_title(procedure)}. Its body has been taken out."
        told = [lead, fenced(shown), *facts.paragraphs(around.names)]
        return TaskText(self._text(told, shown, around, procedure, source, sources), unfairness(facts, around))

    def to_repair(self, procedure: Procedure, faulty_text: str, source: Source, sources: Sequence[Source]) -> TaskText:
        comments = [source.lines[at - 1] for at in above(procedure.first_line, source)]
        shown = self._without_secrets(
            Body(procedure, source).censored([*comments, *faulty_text.split("\n")], source.form), source
        )
        around = context(procedure, source, sources, self.budget)
        told = [f"There is one fault in {_title(procedure)}. Repair it.", fenced(shown)]
        return TaskText(self._text(told, shown, around, procedure, source, sources), over_budget(around))

    def _without_secrets(self, lines: list[str], source: Source) -> list[str]:
        parts = (("", "", line) if is_comment(line, source.form) else line.partition("!") for line in lines)
        return [code + mark + self.censored(comment) for code, mark, comment in parts]

    def _text(
        self,
        told: list[str],
        shown: list[str],
        around: Context,
        procedure: Procedure,
        source: Source,
        sources: Sequence[Source],
    ) -> str:
        parent, lines = _separate(procedure, source, sources)
        parts = [f"`{parent}` declares its interface:\n{fenced(lines)}"] if parent else []
        if needed := directives(procedure, source, sources, shown):
            parts.append(f"These directives come before it. Do not repeat them.\n{fenced(needed)}")
        if around.text:
            parts += ["These are excerpts from the project. Do not repeat them.", around.text]
        remarks = [_TEMPLATE] * source.path.lower().endswith(".fypp") + [_INTERNAL] * bool(procedure.host)
        return "\n\n".join([*told, *map(self.censored, parts), " ".join([_ANSWER.format(self.judge), *remarks])])


def _separate(procedure: Procedure, source: Source, sources: Sequence[Source]) -> tuple[str, list[str]]:
    """The file and the lines of its interface, if that stands apart."""
    if not (separate := separate_interface(procedure, [source, *sources])):
        return "", []
    clauses, parent = separate
    return parent.path, Body(procedure, source).censored(lines_of(documented(clauses, parent)), parent.form)


def _title(procedure: Procedure) -> str:
    kind = "procedure" if is_separate(procedure) else "function" if procedure.scope.result else "subroutine"
    host = f" of `{procedure.module}`" if procedure.module else ""
    if procedure.host:
        host = f", which is internal to `{procedure.host_name}`"
    return f"the {kind} `{procedure.spelling}`{host}, in the file `{procedure.file}` of a Fortran project"

"""What a model is told of a task. Nothing here shows the procedure's body, a copy of it or a test."""

from collections.abc import Sequence

from orchestrator.authoring.from_project.comments import above
from orchestrator.authoring.from_project.context import context, documented, fenced, left_out
from orchestrator.authoring.from_project.directives import directives
from orchestrator.authoring.from_project.interface import interface, is_separate, lines_of, separate_interface
from orchestrator.authoring.from_project.procedures import Procedure, Source
from orchestrator.authoring.from_project.similar_bodies import Body

_ANSWER = (
    "Answer with the whole procedure, from its first statement to its `end`, and keep its interface. "
    "It takes the place of this one in the file, and the project's tests judge it."
)
_TEMPLATE = "The file is a template, which fypp expands with your answer in it."
_INTERNAL = "An internal procedure can have no `contains`."


def write_statement(procedure: Procedure, source: Source, sources: Sequence[Source], budget: int) -> str:
    """`budget` is the most characters of code around the procedure."""
    lines = Body(procedure, source).censored(lines_of(interface(procedure, source, comments=True)), source.form)
    shown = [*lines, *left_out(procedure, source, "Its local declarations and its statements go here.")]
    return _statement(
        f"Write {_title(procedure)}. Its body has been taken out.", shown, procedure, source, sources, budget
    )


def seeded_fault_statement(
    procedure: Procedure, faulty_text: str, source: Source, sources: Sequence[Source], budget: int
) -> str:
    body, lines = Body(procedure, source), faulty_text.split("\n")
    comments = [source.lines[at - 1] for at in above(procedure.first_line, source)]
    shown = body.censored([*comments, *lines], source.form)
    return _statement(
        f"There is one fault in {_title(procedure)}. Repair it.", shown, procedure, source, sources, budget
    )


def _title(procedure: Procedure) -> str:
    kind = "procedure" if is_separate(procedure) else "function" if procedure.scope.result else "subroutine"
    host = f" of `{procedure.module}`" if procedure.module else ""
    if procedure.host:
        host = f", which is internal to `{procedure.host_name}`"
    return f"the {kind} `{procedure.spelling}`{host}, in the file `{procedure.file}` of a Fortran project"


def _statement(
    lead: str, shown: list[str], procedure: Procedure, source: Source, sources: Sequence[Source], budget: int
) -> str:
    parts = [lead, fenced(shown)]
    if separate := separate_interface(procedure, [source, *sources]):
        clauses, parent = separate
        lines = Body(procedure, source).censored(lines_of(documented(clauses, parent)), parent.form)
        parts.append(f"`{parent.path}` declares its interface:\n{fenced(lines)}")
    if needed := directives(procedure, source, sources, shown):
        parts.append(f"These directives come before it. Do not repeat them.\n{fenced(needed)}")
    if around := context(procedure, source, sources, budget):
        parts += ["These are excerpts from the project. Do not repeat them.", around]
    remarks = [_TEMPLATE] * source.path.lower().endswith(".fypp") + [_INTERNAL] * bool(procedure.host)
    return "\n\n".join([*parts, " ".join([_ANSWER, *remarks])])

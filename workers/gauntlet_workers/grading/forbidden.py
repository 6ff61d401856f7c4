"""The constructs that a task may forbid, found in an answer's source."""

import re
from collections.abc import Iterator, Sequence
from typing import assert_never

from gauntlet_workers.contract import Construct, Job, Project, Result, Verdict
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.obsolescent import obsolescent
from gauntlet_workers.fortran.outline import Clause, Role, Scope, ScopeKind, outline
from gauntlet_workers.fortran.placing import placed
from gauntlet_workers.fortran.project_names import ProjectNames, is_fortran
from gauntlet_workers.fortran.quad import quad

DESCRIPTIONS: dict[Construct, str] = {
    Construct.GOTO: "`go to` statements",
    Construct.COMMON: "`common` blocks",
    Construct.EQUIVALENCE: "`equivalence` statements",
    Construct.IMPLICIT_TYPING: "implicit typing (every program unit needs `implicit none`)",
    Construct.OBSOLESCENT: (
        "features that Fortran 2018 lists as obsolescent or deleted (such as labelled `do`, arithmetic `if`, `common`, "
        "`forall`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`)"
    ),
    Construct.QUAD: "real or complex kinds beyond double precision",
}

_NO_IMPLICIT_TYPES = re.compile(r"implicitnone(?:\(\)|\((?:external,)?type(?:,external)?\))?$")


def of_forbidden(job: Job, project: Project | None = None) -> Result | None:
    """The verdict on the answer's first use of a forbidden construct, if there is one."""
    if not job.rules.forbid:
        return None
    answer, lines = job.answer, None
    if answer.edit:
        return _in_a_change(job)
    if project and answer.span:  # a procedure in its place has its host's `implicit none` and kinds
        file = project.files.get(answer.path, b"").decode(errors="replace")
        lines = placed(file, answer.span, answer.text, ProjectNames(project.files))
    clauses = (
        outline_of("\n".join(one.text for one in lines), answer.form) if lines else outline(answer.text, answer.form)
    )
    found = (
        (lines[at - 1].number if lines else at, one, what)
        for one in job.rules.forbid
        for clause, what in uses(one, clauses)
        if (at := clause.statement.line) and (not lines or lines[at - 1].of_answer)
    )
    if (first := min(found, default=None)) is None:
        return None
    return _verdict(answer.name, *first)


def _in_a_change(job: Job) -> Result | None:
    """A file may keep as many uses as it had."""
    assert job.answer.edit is not None
    for path, before in job.answer.edit.before.items():
        for construct in job.rules.forbid if is_fortran(path) else ():
            now, then = (
                list(uses(construct, outline_of(text or "", lexer.form_of(path, (text or "").split("\n")))))
                for text in (job.answer.files[path], before)
            )
            if len(now) > len(then):
                old = {clause.code for clause, _ in then}
                clause, what = min(now, key=lambda use: use[0].code in old)
                return _verdict(path, clause.statement.line, construct, what)
    return None


def _verdict(file: str, line: int, construct: Construct, what: str) -> Result:
    message = f"{file}:{line}: Error: Line {line} has {what}, and this task forbids `{construct}`."
    return Result(verdict=Verdict.COMPILE_ERROR, reason="forbidden_construct", message=message)


def uses(construct: Construct, clauses: Sequence[Clause]) -> Iterator[tuple[Clause, str]]:
    match construct:
        case Construct.GOTO:
            return _statements(clauses, Role.ACTION, "goto", "a GO TO")
        case Construct.COMMON:
            return _statements(clauses, Role.ATTRIBUTE, "common", "a COMMON block")
        case Construct.EQUIVALENCE:
            return _statements(clauses, Role.ATTRIBUTE, "equivalence(", "an EQUIVALENCE")
        case Construct.IMPLICIT_TYPING:
            return _implicit_typing(clauses)
        case Construct.OBSOLESCENT:
            return obsolescent(clauses)
        case Construct.QUAD:
            return quad(clauses)
        case _:
            assert_never(construct)


def _statements(clauses: Sequence[Clause], role: Role, keyword: str, what: str) -> Iterator[tuple[Clause, str]]:
    return ((clause, what) for clause in clauses if clause.role is role and clause.code.startswith(keyword))


def _implicit_typing(clauses: Sequence[Clause]) -> Iterator[tuple[Clause, str]]:
    strict = {clause.scope for clause in clauses if _NO_IMPLICIT_TYPES.match(clause.code)}
    with_attributes = {clause.scope for clause in clauses if clause.role is Role.ATTRIBUTE}
    seen: set[Scope] = set()
    for clause in clauses:
        scope = clause.scope
        if scope not in seen:
            seen.add(scope)
            if scope.host in strict and scope.kind is not ScopeKind.INTERFACE_BODY:
                strict.add(scope)
            if scope not in strict and _could_type_implicitly(scope, scope in with_attributes):
                yield clause, "the start of a unit without IMPLICIT NONE"
        if clause.role is Role.SPECIFICATION and re.match("implicit(?!none)", clause.code):
            yield clause, "an IMPLICIT statement"


def _could_type_implicitly(scope: Scope, has_attributes: bool) -> bool:
    """Modules and interface bodies execute nothing, so their declarations show all their variables."""
    if scope.kind is ScopeKind.INTERFACE_BODY:
        return any(name not in scope.types for name in (*scope.dummies, scope.result) if name not in ("", "*"))
    return has_attributes or scope.kind is not ScopeKind.MODULE

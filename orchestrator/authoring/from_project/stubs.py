"""Procedures that compile in another's place and do none of its work. Tests that pass with one cannot judge it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from gauntlet_workers.fortran.brackets import first_group, items
from gauntlet_workers.fortran.declarations import entities_of
from gauntlet_workers.fortran.outline import PREFIX, Clause, Role
from orchestrator.authoring.from_project.interface import end_of, interface, is_separate, lines_of, separate_interface
from orchestrator.authoring.from_project.positions import as_lines, margin_of
from orchestrator.authoring.from_project.procedures import Procedure, Source

_NUMBERS = frozenset({"integer", "real", "complex", "doubleprecision", "doublecomplex", "byte"})
_NAN = "sqrt(-1.0 - command_argument_count())"  # a constant would not compile


def stubs(procedure: Procedure, source: Source, sources: Sequence[Source] = ()) -> list[str]:
    """The empty one, and then those that give constants. `sources` tell the results of a `module procedure`."""
    outputs = _outputs_of(procedure, source, sources, {"intent(out)"})
    bodies: list[tuple[str, ...]] = [()]
    for number, truth in product("01", (".false.", ".true.")):
        values = {**dict.fromkeys(_NUMBERS, number), "logical": truth, "character": "''"}
        bodies.append(tuple(f"{target} = {values[type]}" for target, type in outputs if type in values))
    return [with_body(procedure, source, body) for body in dict.fromkeys(bodies)]


def nan_stub(procedure: Procedure, source: Source, sources: Sequence[Source] = ()) -> str | None:
    """None if it gives no real."""
    outputs = _outputs_of(procedure, source, sources, {"intent(out)", "intent(inout)"})
    body = [f"{target} = {_NAN}" for target, type in outputs if type in _NUMBERS - {"integer", "byte"}]
    return with_body(procedure, source, body) if body else None


def _outputs_of(
    procedure: Procedure, source: Source, sources: Sequence[Source], intents: set[str]
) -> list[tuple[str, str]]:
    separate = separate_interface(procedure, [source, *sources]) if is_separate(procedure) else None
    found = _outputs(separate[0] if separate else procedure.head, intents)
    return [(procedure.spelling if target == procedure.name else target, type) for target, type in found]


def may_be_pure(procedure: Procedure) -> bool:
    lead = procedure.head[0].code.partition(f"{'function' if procedure.scope.result else 'subroutine'}{procedure.name}")
    prefixes = set(re.findall(PREFIX, lead[0]))
    return is_separate(procedure) or ("impure" not in prefixes and not prefixes.isdisjoint(("pure", "elemental")))


def with_body(procedure: Procedure, source: Source, body: Sequence[str]) -> str:
    margin = margin_of(procedure.head[0].statement, source)
    lines = [line for statement in body for line in as_lines(f"{margin}  {statement}", source.form)]
    return "\n".join([*lines_of(interface(procedure, source, comments=False)), *lines, *end_of(procedure, source)])


def _outputs(head: Sequence[Clause], intents: set[str]) -> list[tuple[str, str]]:
    """The result and the arguments of these intents that a scalar can be assigned to: each left side, and its type."""
    scope = head[0].scope
    if any(
        clause.role is Role.HEADING and clause.scope.kind is scope.kind and clause.scope.name == scope.name
        for clause in head[1:]
    ):
        return []  # which arguments there are depends on the preprocessor
    attributes, shapes = defaultdict(set), {}
    for clause in head:
        entities = entities_of(clause) if clause.scope.name == scope.name else []
        for name, (start, stop) in entities:
            lead = items(clause.code[: entities[0][1][0]].removesuffix("::"))
            attributes[name].update(lead)
            own = clause.code[start + len(name) : stop]
            for shape in [*lead, own]:
                if shape.startswith(("(", "dimension(")):
                    shapes[name] = first_group(shape)[0]
    untyped = any(re.match("include|implicit.*(?:logical|character|type|class)", clause.code) for clause in head)
    found = []
    for name in filter(None, [scope.result, *scope.dummies]):
        has, shape = attributes[name], shapes.get(name, "")
        unsized = shape.endswith(("*", "..")) or "pointer" in has or (shape and "allocatable" in has)
        if (name == scope.result or intents & has) and not unsized:
            target = f"if (present({name})) {name}" if "optional" in has else name
            found.append((target, scope.types.get(name, "" if untyped else "real")))
    return found

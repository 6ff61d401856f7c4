"""A specification part, as the things that it defines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gauntlet_workers.fortran.brackets import groups, item_spans, items
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind, declaration

_Span = tuple[int, int]
_ATTRIBUTE = re.compile(
    r"(?:dimension|codimension|allocatable|pointer|target|volatile|asynchronous|external|optional|value|contiguous"
    r"|intent\(\w++\))(?:::)?"
)
_TYPE = re.compile(r"(?:double(?:precision|complex)|integer|real|logical|character|complex|byte|type|class|procedure)")
_OPENS = re.compile(r"(?:abstract)?interface|enum,|type(?!\()")
_CLOSES = re.compile(r"end(?:interface|enum|type)")
_USE = re.compile(rf"use(?:,(?:non_)?intrinsic)?(?:::)?({NAME})(?:,(only:)?(.*))?$")


@dataclass(frozen=True)
class Item:
    """A statement of a specification part, or a whole interface block, type or enumeration."""

    clauses: tuple[Clause, ...]

    @property
    def first(self) -> Clause:
        return self.clauses[0]

    @property
    def names(self) -> set[str]:
        """What it defines."""
        code = self.first.code
        if len(self.clauses) == 1:
            return {name for name, _ in entities_of(self.first)}
        if code.startswith("enum"):
            return {
                name for clause in self.clauses[1:-1] for name in re.findall(NAME, clause.code[len("enumerator") :])
            }
        named = re.match(NAME, re.sub(r"^(?:.*::|type|(?:abstract)?interface)", "", code))
        bodies = {one.scope.name for one in self.clauses if one.scope.host is self.first.scope}
        return bodies | ({named[0]} if named else set())


def specification(head: Sequence[Clause]) -> list[Item]:
    found: list[list[Clause]] = []
    depth = 0
    for clause in head:
        if not depth:
            found.append([])
        found[-1].append(clause)
        if clause.role in (Role.SPECIFICATION, Role.COMPONENT) and clause.scope.kind is not ScopeKind.INTERFACE_BODY:
            opens = clause.role is Role.SPECIFICATION and _OPENS.match(clause.code)
            depth = 1 if opens else 0 if _CLOSES.match(clause.code) else depth
    return [Item(tuple(clauses)) for clauses in found]


def _list_span(clause: Clause) -> _Span | None:
    """Where a declaration or an attribute statement has its list of names."""
    code = clause.code
    if clause.role is Role.ATTRIBUTE and code.startswith("parameter("):
        return len("parameter("), len(code) - 1
    if clause.role is Role.DECLARATION and (word := _TYPE.match(code)):
        inside = list(groups(code))
        for colons in re.finditer("::", code):
            if not any(start < colons.start() < stop for start, stop in inside):
                return colons.end(), len(code)
        selector = re.match(r"\*\d++|\*?(?=\()|", code[word.end() :])
        start = word.end() + (selector.end() if selector else 0)
        start = inside[0][1] + 1 if inside and inside[0][0] == start else start
        return start + code.startswith(",", start), len(code)
    attribute = _ATTRIBUTE.match(code) if clause.role in (Role.ATTRIBUTE, Role.SPECIFICATION) else None
    return (attribute.end(), len(code)) if attribute else None


def entities_of(clause: Clause) -> list[tuple[str, _Span]]:
    span = _list_span(clause)
    spans = item_spans(clause.code, *span) if span else []
    return [(name[0], one) for one in spans if (name := re.match(NAME, clause.code[one[0] : one[1]]))]


def defines_constants(clause: Clause) -> bool:
    return clause.code.startswith("parameter(") or "parameter" in items(declaration(clause.code).attributes)


@dataclass(frozen=True)
class Use:
    module: str
    only: bool
    names: dict[str, str]  # each item of its list, under the name that it has here

    @classmethod
    def of(cls, clause: Clause) -> "Use | None":
        found = _USE.match(clause.code) if clause.role is Role.SPECIFICATION else None
        listed = filter(None, items(found[3] or "")) if found else ()
        return found and cls(found[1], bool(found[2]), {item.partition("=>")[0]: item for item in listed})


def words_of(clauses: Iterable[Clause]) -> set[str]:
    return {word for clause in clauses for word in re.findall(NAME, clause.statement.text)}

"""Reals of more than double precision: gfortran's kinds 10 and 16."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from gauntlet_workers.fortran.brackets import first_group, groups, items
from gauntlet_workers.fortran.outline import NAME, PREFIX, Clause, Role, Scope, ScopeKind, declaration

_WIDE = (10, 16)
# The decimal precision and range of each kind.
_REALS = {4: (6, 37), 8: (15, 307), 10: (18, 4931), 16: (33, 4931)}
_INTEGER_RANGES = {1: 2, 2: 4, 4: 9, 8: 18, 16: 38}
_STANDARD = {
    "real32": 4,
    "real64": 8,
    "real128": 16,
    "int32": 4,
    "int64": 8,
    "c_float": 4,
    "c_double": 8,
    "c_long_double": 10,
    "c_long_double_complex": 10,
    "c_float128": 16,
    "c_float128_complex": 16,
}
_KIND_ARGUMENT = {"real": 1, "aint": 1, "anint": 1, "cmplx": 2}
# These bound the cost of a kind expression and of a `use`.
_LONGEST = 200
_DEEPEST = 8
_MOST_IMPORTED = 1000

_STAR = re.compile(rf"(?:^{PREFIX}*+|^implicit|(?<=\)),)(real|complex|integer|logical|character)\*(\d++)")
_WIDE_STARS = {("real", "10"), ("real", "16"), ("complex", "20"), ("complex", "32")}
_OPERATOR = re.compile(r"\.[a-z]++\.")
_REAL = re.compile(r"(?<![\w$.])(?:\d++\.\d*+|\.\d++|\d++(?=[edq][-+]?\d))(?:([edq])[-+]?\d++)?(?:_(\w++))?")
_CALL = re.compile(rf"(?<![\w$%])({NAME})(\(?)")
_LEADING_TYPE = re.compile(rf"(?:{PREFIX}|type\(|typeis\(|procedure\()*+(?:real|complex)(?=\()")
_IMPLICIT_TYPE = re.compile(r"(?:^implicit|,)(?:real|complex)(?=\()")
_USE = re.compile(rf"use(?:,(?:non_)?intrinsic)?(?:::)?({NAME})(,only:)?,?(.*)")


def quad(clauses: Sequence[Clause]) -> Iterator[tuple[Clause, str]]:
    """Each clause that uses such a kind."""
    kinds = _Kinds()
    for clause in clauses:
        kinds.learn(clause)
        if not (clause.role is Role.SPECIFICATION and clause.code.startswith(("use", "format"))) and kinds.wide(clause):
            yield clause, "a real kind beyond double precision"


def _inside(code: str, at: int) -> tuple[str, str]:
    return first_group(code[at : at + _LONGEST])


def _argument(arguments: Sequence[str], position: int, keyword: str) -> str:
    for at, argument in enumerate(arguments):
        if argument.startswith(f"{keyword}="):
            return argument.removeprefix(f"{keyword}=")
        if at == position and not re.match(r"\w++=", argument):
            return argument
    return ""


def _split(expression: str, operators: str) -> list[str]:
    """The operands outside brackets, each after the first with its operator before it."""
    inside = {at for start, end in groups(expression) for at in range(start, end)}
    cuts = [at for at, character in enumerate(expression) if at and character in operators and at not in inside]
    return [expression[start:end] for start, end in zip([0, *cuts], [*cuts, len(expression)], strict=True)]


class _Kinds:
    """The values of the integer constants so far. None stands for a value that is not known."""

    def __init__(self) -> None:
        self.values: defaultdict[Scope, dict[str, int | None]] = defaultdict(dict)
        self.modules: dict[str, Scope] = {}

    def learn(self, clause: Clause) -> None:
        scope, code = clause.scope, clause.code
        values = self.values[scope]
        if clause.role is Role.HEADING and scope.kind is ScopeKind.MODULE:
            self.modules[scope.name] = scope
            if code.startswith("submodule("):
                self._use(scope, first_group(code)[0].partition(":")[0], "", only=False)
        elif clause.role is Role.SPECIFICATION and (use := _USE.match(code)):
            self._use(scope, use[1], use[3], only=bool(use[2]))
        elif clause.role is Role.DECLARATION:
            declared = declaration(code)
            for name, rest in declared.entities.items():
                constant = declared.type == "integer" and rest.startswith("=")
                values[name] = self._value(rest[1:], scope) if constant else None
        elif clause.role is Role.ATTRIBUTE and code.startswith("parameter("):
            for name, _, expression in (item.partition("=") for item in items(first_group(code)[0])):
                values[name] = self._value(expression, scope)

    def wide(self, clause: Clause) -> bool:
        code, scope = clause.code, clause.scope
        if clause.role not in (Role.ACTION, Role.ASSIGNMENT, Role.STATEMENT_FUNCTION):
            if _WIDE_STARS.intersection(_STAR.findall(code)):
                return True
            code = _STAR.sub(" ", code)  # or `real*8 q1` would hold a literal
        typed = []
        if clause.role is Role.SPECIFICATION and code.startswith("implicit"):
            typed = list(_IMPLICIT_TYPE.finditer(code))
        elif clause.role not in (Role.ASSIGNMENT, Role.STATEMENT_FUNCTION) and (leading := _LEADING_TYPE.match(code)):
            typed = [leading]
        code = _OPERATOR.sub(lambda operator: " " * len(operator[0]), code)
        kinds = [
            *(self._value(_inside(code, word.end())[0].removeprefix("kind="), scope) for word in typed),
            *(self._of_literal(literal, scope) for literal in _REAL.finditer(code)),
            *(self._of_name(name, scope) for name in _CALL.finditer(code)),
        ]
        return any(kind in _WIDE for kind in kinds)

    def _use(self, scope: Scope, module: str, names: str, *, only: bool) -> None:
        offered = self.values[self.modules[module]] if module in self.modules else {}
        taken = {} if only else dict(islice(offered.items(), _MOST_IMPORTED))
        for local, _, original in (item.partition("=>") for item in items(names)):
            taken.pop(original, None)
            if original or local not in _STANDARD:
                taken[local] = offered.get(original or local, _STANDARD.get(original))
        self.values[scope].update(taken)

    def _owner(self, name: str, scope: Scope) -> Scope | None:
        return next((host for host in scope.outwards() if name in self.values[host]), None)

    def _of_literal(self, literal: re.Match[str], scope: Scope) -> int | None:
        return self._value(literal[2], scope) if literal[2] else {"q": 16, "d": 8}.get(literal[1], 4)

    def _of_name(self, found: re.Match[str], scope: Scope) -> int | None:
        """The real kind that an intrinsic name stands for or asks for here."""
        name = found[1]
        asks = name in _KIND_ARGUMENT or name in ("complex", "selected_real_kind", "ieee_selected_real_kind")
        if not (asks or name in _STANDARD or name == "real_kinds") or self._owner(name, scope):
            return None
        if not found[2]:
            return _STANDARD.get(name)
        inside, after = _inside(found.string, found.end(1))
        if name not in _KIND_ARGUMENT and name != "complex":
            return self._call(name, items(inside), scope, 0)
        if after.startswith("::"):  # [real(16) :: 1, 2]
            return self._value(inside.removeprefix("kind="), scope)
        return self._value(_argument(items(inside), _KIND_ARGUMENT.get(name, -1), "kind"), scope)

    def _value(self, expression: str, scope: Scope, depth: int = 0) -> int | None:
        """Of sums and products of integers, named constants, and the inquiries that choose kinds."""
        if not expression or len(expression) > _LONGEST or depth > _DEEPEST:
            return None
        total = 0
        for term in _split(expression, "+-"):
            factors = [self._factor(f.removeprefix("*"), scope, depth + 1) for f in _split(term.lstrip("+-"), "*")]
            known = [factor for factor in factors if factor is not None]
            if len(known) < len(factors):
                return None
            total += -prod(known) if term.startswith("-") else prod(known)
        return total if abs(total) < 10**9 else None

    def _factor(self, text: str, scope: Scope, depth: int) -> int | None:
        if number := re.fullmatch(r"([0-9]++)(?:_\w++)?", text):
            return int(number[1])
        name, bracket, _ = text.partition("(")
        if not bracket:
            owner = self._owner(name, scope)
            return self.values[owner][name] if owner else _STANDARD.get(name)
        inside, after = first_group(text)
        return None if after else self._call(name, items(inside), scope, depth)

    def _call(self, name: str, arguments: list[str], scope: Scope, depth: int) -> int | None:
        def value(position: int, keyword: str) -> int:
            return self._value(_argument(arguments, position, keyword), scope, depth) or 0

        if name in ("selected_real_kind", "ieee_selected_real_kind"):
            p, r = value(0, "p"), value(1, "r")
            return next((kind for kind, (digits, span) in _REALS.items() if p <= digits and r <= span), 16)
        if name == "selected_int_kind":
            r = value(0, "r")
            return next((kind for kind, span in _INTEGER_RANGES.items() if r <= span), None)
        if name == "real_kinds":
            return dict(enumerate(_REALS, 1)).get(value(0, ""))
        if name in ("kind", "precision", "range") and (literal := _REAL.fullmatch(arguments[0])):
            kind = self._of_literal(literal, scope) or 0
            return kind if name == "kind" else _REALS.get(kind, (None, None))[name == "range"]
        return None if name else self._value(arguments[0], scope, depth)

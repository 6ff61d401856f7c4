"""Small faults of the kinds that Fortran programmers make. Each leaves a procedure that compiles."""

import random
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import zip_longest

from gauntlet_workers.fortran.brackets import groups, item_spans
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind, declaration
from orchestrator.authoring.from_project.implied_save import implied_saves
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import Procedure, Source

REAL = r"(?:\d++\.(?![a-z]{2,3}\.)\d*+|\.\d++|\d++(?=[ed][+-]?\d))(?:[ed][+-]?\d++)?+(?:_\w++)?+"
_LITERAL = re.compile(rf"(?<![\w$])(?<![\d]\.){REAL}")
_PARTS = re.compile(r"([\d.]++)(?:([ed])([+-]?\d++))?(?:_(\w++))?", re.IGNORECASE)
_WHOLE = rf"{REAL}|(?:real|dble|float)\({NAME}(?:[+-]\d++)?(?:,[\w=]++)?\)"
_QUOTIENT = re.compile(rf"(?<=[=(+-])(?<!\d[ed][+-])({_WHOLE})/({_WHOLE}|\d++|{NAME})(?![(%.]|\*\*)")
LOOP = re.compile(rf"do(?:\d++,?)?{NAME}=")
_SIGN = re.compile(r"[\w)](?<![\d.][ed])( ?)[-+]")
_COMPARISON = re.compile(r"\.[lg][te]\.|(?<!=)[<>]=?")
_INDEXED = re.compile(rf"(%?)({NAME})\(")
_ELEMENTARY = re.compile(r"(?<![\w%])(?:sqrt|exp|log|log10|a?(?:sin|cos|tan)h?)$")
_CONDITION = re.compile(r"(?:(?:else)?if|do\d*+,?while)$")
_SINGLE = re.compile(r"sp|4|r4|real32|c_float|single")
_STRICTNESS = str.maketrans("teTE", "etET")

Edit = tuple[int, int, str]  # a span of a statement's packed code, and what takes its place


class FaultKind(StrEnum):
    BOUND = "bound"
    INDEX_ORDER = "index_order"
    INTEGER_DIVISION = "integer_division"
    SINGLE_PRECISION = "single_precision"
    IMPLIED_SAVE = "implied_save"


@dataclass(frozen=True)
class SeededFault:
    kind: FaultKind
    line: int  # in the file
    text: str  # of the whole procedure


def faults(procedure: Procedure, source: Source, seed: int) -> list[SeededFault]:
    """The kinds take turns, so that the first few faults are not all of the commonest."""
    found: dict[FaultKind, dict[str, int]] = {kind: {} for kind in FaultKind}
    in_statements = small_faults((*procedure.head, *procedure.body), source)
    for kind, changes in (*in_statements, *((FaultKind.IMPLIED_SAVE, one) for one in implied_saves(procedure, source))):
        lines = (changes.get(at, [source.lines[at - 1]]) for at in range(procedure.first_line, procedure.last_line + 1))
        found[kind].setdefault("\n".join(line for part in lines for line in part), next(iter(changes)))
    rng = random.Random(f"{seed} {procedure.file} {procedure.name}")
    kinds = [[SeededFault(kind, line, text) for text, line in texts.items()] for kind, texts in found.items()]
    rng.shuffle(kinds)
    for some in kinds:
        rng.shuffle(some)
    return [fault for turn in zip_longest(*kinds) for fault in turn if fault]


def small_faults(clauses: Sequence[Clause], source: Source) -> Iterator[tuple[FaultKind, dict[int, list[str]]]]:
    """Each fault as the lines that take the place of some lines."""
    body = [clause for clause in clauses if clause.role in (Role.ASSIGNMENT, Role.ACTION)]
    loops = [clause for clause in body if LOOP.match(clause.code)]
    components = _array_components(source)
    for clause in clauses:
        part = Written.of_clause(clause, source)
        if part is None or clause.scope.kind is ScopeKind.INTERFACE_BODY:
            continue
        edits = {
            FaultKind.BOUND: bounds(clause, part, [[clause], loops, body]),
            FaultKind.INDEX_ORDER: _index_orders(clause, part, components),
            FaultKind.INTEGER_DIVISION: _integer_divisions(clause, part),
            FaultKind.SINGLE_PRECISION: _single_precisions(clause, part),
        }
        for kind, some in edits.items():
            for edit in some:
                if changed := part.replaced(*edit):
                    yield kind, {changed[0]: [changed[1]]}


def bounds(clause: Clause, written: Written, models: Sequence[Sequence[Clause]]) -> Iterator[Edit]:
    """A loop's range is off by one, or a comparison is wrong about its boundary."""
    code = clause.code
    if clause.role is not Role.ACTION and clause.role is not Role.ASSIGNMENT:
        return
    if clause.role is Role.ACTION and (loop := LOOP.match(code)):
        spans = item_spans(code, loop.end(), len(code))
        blank = _around_signs(models)
        downwards = len(spans) > 2 and code[spans[2][0]] == "-"
        for (start, stop), inwards in zip(spans, "-+" if downwards else "+-", strict=False):
            if code[start:stop].isdigit():
                yield start, stop, str(int(code[start:stop]) + int(f"{inwards}1"))
            elif re.search(r"[\w)][+-]1$", code[start:stop]):
                yield stop - 3, stop, written.text(stop - 3, stop - 2)
            else:
                yield stop - 1, stop, f"{written.text(stop - 1, stop)}{blank}{inwards}{blank}1"
    elif not has_derived_operand(clause):
        for found in _COMPARISON.finditer(code):
            text = written.text(*found.span())
            yield *found.span(), text.translate(_STRICTNESS) if "." in text else text[0] + "=" * (len(text) == 1)


def _around_signs(models: Sequence[Sequence[Clause]]) -> str:
    """What mostly stands on either side of a plus or minus, in the first of these that has any."""
    for clauses in models:
        if blanks := [blank for clause in clauses for blank in _SIGN.findall(clause.statement.text)]:
            return str(max(" ", "", key=blanks.count))
    return " "


def _index_orders(clause: Clause, written: Written, components: set[str]) -> Iterator[Edit]:
    code = clause.code
    for found in _INDEXED.finditer(code) if clause.role in (Role.ASSIGNMENT, Role.ACTION) else ():
        owner = clause.scope.owner(found[2])
        if found[2] in (components if found[1] else owner.arrays if owner else ()):
            _, size = next(groups(code[found.end() - 1 :]), (0, 1))
            spans = item_spans(code, found.end(), found.end() - 1 + size)
            # Another shape of section may not compile.
            if len(spans) > 1 and ":" not in code[spans[0][0] : spans[1][1]] and all(a < b for a, b in spans):
                (start, left), (right, stop) = spans[:2]
                comma = written.text(left - 1, right + 1)[1:-1]
                if code[start:left] != code[right:stop]:
                    yield start, stop, written.text(right, stop) + comma + written.text(start, left)


def _integer_divisions(clause: Clause, written: Written) -> Iterator[Edit]:
    """`1.0/3.0` as `1/3`, `real(i)/n` as `i/n`, and `0.5` as `1/2`."""
    code = clause.code
    if clause.role is not Role.ASSIGNMENT or has_derived_operand(clause):
        return
    for found in _QUOTIENT.finditer(code):
        above, below = (_as_integer(clause, written, *found.span(side)) for side in (1, 2))
        exact = above.isdigit() and below.isdigit() and (not int(below) or not int(above) % int(below))
        if above and below and not exact and not _calls_around(code, found.start()):
            slash = written.text(found.end(1) - 1, found.start(2) + 1)[1:-1]
            yield found.start(), found.end(), above + slash + below
    slash = " / " if re.search(r" [*/] ", clause.statement.text) else "/"
    for found in _LITERAL.finditer(code):
        value, before, after = _value(found[0]), code[: found.start()], code[found.end() :]
        if 1 < value.denominator <= 8 and value < 4 and not _calls_around(code, found.start()):
            quotient = f"{value.numerator}{slash}{value.denominator}"
            if before.endswith(("=", "(", "+", "-")) and re.match(r"\*(?!\*)", after):
                yield *found.span(), quotient
            elif before.endswith("*"):
                yield *found.span(), f"({quotient})"


def _as_integer(clause: Clause, written: Written, start: int, stop: int) -> str:
    """The integer that an operand is or converts. Blank if there is none."""
    operand = clause.code[start:stop]
    if operand[0] in ".0123456789":
        value = _value(operand)
        return str(value) if value.denominator == 1 and value < 10**6 else ""
    if "(" in operand:
        start, stop = item_spans(clause.code, start + operand.index("(") + 1, stop - 1)[0]
    name = re.split("[+-]", clause.code[start:stop])[0]
    owner = clause.scope.owner(name)
    if not owner or owner.types.get(name) != "integer":
        return ""
    return written.text(start, stop) if len(name) == stop - start else f"({written.text(start, stop)})"


def _single_precisions(clause: Clause, written: Written) -> Iterator[Edit]:
    """Only where that changes a value: `0.1_dp`, `sqrt(2.0_dp)` and `1.0_dp/3.0_dp`, but not `0.5_dp`."""
    code = clause.code
    if clause.role not in (Role.ASSIGNMENT, Role.DECLARATION) and not code.startswith(("parameter(", "data", "if(")):
        return
    if clause.role is not Role.DECLARATION and has_derived_operand(clause):
        return
    literals = [found for found in _LITERAL.finditer(code) if _is_double(found[0])]
    for found, following in zip_longest(literals, literals[1:]):
        calls, value = _calls_around(code, found.start()), _value(found[0])
        if not all(_ELEMENTARY.search(call) or call == "parameter" or _CONDITION.match(call) for call in calls):
            continue
        single = _as_single(written.text(*found.span()))
        alone = re.search(r"\w\(-?$", code[: found.start()]) and code[found.end() :].startswith(")")
        if _is_rounded(value) or (alone and value and calls and _ELEMENTARY.search(calls[-1])):
            yield found.start(), found.end(), single
        elif following and code[found.end() : following.start()] == "/" and code[found.start() - 1] in "=(+-":
            divisor = _value(following[0])
            if divisor and _is_rounded(value / divisor) and not code.startswith("data"):
                slash = written.text(found.end() - 1, following.start() + 1)[1:-1]
                yield found.start(), following.end(), single + slash + _as_single(written.text(*following.span()))


def _parts(literal: str) -> tuple[str, str, str, str]:
    """Its digits, the letter and value of its exponent, and its kind."""
    found = _PARTS.match("".join(literal.split()))
    assert found
    digits, letter, exponent, kind = found.groups("")
    return digits, letter, exponent, kind


def _value(literal: str) -> Fraction:
    digits, _, exponent, _ = _parts(literal)
    return Fraction(digits) * Fraction(10) ** max(-99, min(99, int(exponent or 0)))


def _is_double(literal: str) -> bool:
    """And within the range of a single."""
    _, letter, _, kind = _parts(literal)
    return (letter == "d" or (kind != "" and not _SINGLE.fullmatch(kind))) and 1e-30 < _value(literal) < 1e30


def _as_single(literal: str) -> str:
    digits, letter, exponent, _ = _parts(literal)
    if "." in digits and not int(exponent or 0):
        return digits
    return f"{digits}{'E' if letter.isupper() else 'e'}{exponent}"


def _is_rounded(value: Fraction) -> bool:
    return 1e-30 < value < 1e30 and struct.unpack("f", struct.pack("f", value))[0] != float(value)


def _calls_around(code: str, at: int) -> list[str]:
    """What opens each pair of brackets around a place in which type and kind may have to match, outermost first."""
    opened: list[str] = []
    for found in re.finditer(r"%?[\w$]*+\(/?|[\[\])]", code[:at]):
        if found[0] in ")]":
            del opened[-1:]
        else:
            opened.append(found[0].removesuffix("("))
    return [call for call in opened if call]


def has_derived_operand(clause: Clause) -> bool:
    """Its operators may then be defined for some types and kinds only."""
    for name in re.findall(rf"(?<![%\w])({NAME})(?!(?:\([^()]*+\))?%)", clause.code):
        owner = clause.scope.owner(name)
        if owner and owner.types.get(name) in ("type", "class"):
            return True
    return False


def _array_components(source: Source) -> set[str]:
    parts = (one for module in source.modules for one in module.head if one.role is Role.COMPONENT)
    return {
        name
        for declared in (declaration(clause.code) for clause in parts)
        for name, rest in declared.entities.items()
        if rest.startswith("(") or "dimension(" in declared.attributes
    }

"""Slips within one statement, as edits to its packed code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from gauntlet_workers.fortran.brackets import groups, item_spans, items
from gauntlet_workers.fortran.outline import NAME, Clause, Role
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import is_comment
from orchestrator.authoring.from_project.seeded_faults import REAL, Edit, has_derived_operand

Siblings = Mapping[str, Sequence[tuple[str, str]]]
"""For a name, those that could be taken for it, each with the kind of that slip."""

_NAME = re.compile(rf"(?<![\w.]){NAME}")
_SIGN = re.compile(r"(?<=[\w).])(?<!\d[edq])(?<!\d\.[edq])(?<![a-z]\.)[-+]")
_OFFSET = re.compile(rf"(?<=[(,]){NAME}([-+])1(?=[,)])")
_FACTOR = re.compile(rf"(?<=[=(+-])(?<!\d[edq][-+])({REAL})\*(?!\*)")
_EXTREME = re.compile(r"(?<![\w%])(?:max|min)(?=(?:val)?\()")
_AXES = re.compile(r"[xyz]$|^[xyzuv]|(?<=_)[xyzuv]")
_SIDES = ("left|right", "top|bottom", "upper|lower", "east|west", "north|south")
_FAMILIES = (
    ("stale_value", re.compile(r"_?(?:old|new|prev|next|n[mp]1|[01]$)_?"), ""),
    ("wrong_variable", _AXES, "?"),
    *(("wrong_variable", re.compile(pair), "?") for pair in _SIDES),
)
_MOST_CHARS = 2000


def sides(code: str) -> tuple[str, int, str]:
    """Of an assignment: its target, where its value begins, and that value."""
    at = next(at for at, char in enumerate(code) if char == "=" and code[:at].count("(") == code[:at].count(")"))
    return code[:at], at + 1, code[at + 1 :]


def siblings(clauses: Sequence[Clause]) -> Siblings:
    """Such as `u_old` and `u_new`, or `dx` and `dy`. Both are used, and with as many indices."""
    ranks: dict[str, int] = {}
    for code in (one.code for one in clauses if one.role is Role.ASSIGNMENT and len(one.code) < _MOST_CHARS):
        for found in _NAME.finditer(code):
            is_indexed = code[found.end() : found.end() + 1] == "("
            ranks.setdefault(found[0], len(_arguments(code, found.end())) if is_indexed else 0)
    found_for = defaultdict(list)
    for kind, pattern, mark in _FAMILIES:
        families: dict[tuple[str, int], list[str]] = defaultdict(list)
        for name, rank in ranks.items():
            family = pattern.sub(mark, name)
            families[family, rank] += [name] * (len(name) > 1 or rank > 0)
        for one, other in (pair for family in families.values() for pair in combinations(family[:4], 2)):
            found_for[one].append((other, kind))
            found_for[other].append((one, kind))
    return dict(found_for)


def edits(clause: Clause, written: Written, alike: Siblings) -> Iterator[tuple[str, Edit]]:
    code = clause.code
    if len(code) > _MOST_CHARS:
        return
    yield from (("argument_order", edit) for edit in _swapped_arguments(clause, written))
    if clause.role is not Role.ASSIGNMENT or "=>" in code or '""' in code:
        return
    _, start, _ = sides(code)
    for found in _OFFSET.finditer(code, start):
        yield "index_offset", (*found.span(1), "+-"[found[1] == "+"])
        yield "index_offset", (*found.span(), _padded(written.text(found.start(), found.start(1)), written, found))
    for found in _EXTREME.finditer(code, start):
        yield "operator", (*found.span(), written.text(*found.span()).translate(str.maketrans("axinAXIN", "inaxINAX")))
    for found in _FACTOR.finditer(code, start):
        if code[found.end() : found.end() + 1].isalpha() and not re.fullmatch(
            r"1\.?0*(?:[ed]0++)?(?:_\w++)?", found[1]
        ):
            yield "dropped_factor", (found.start(), found.end() + 1, written.text(found.end(), found.end() + 1))
    for found in _NAME.finditer(code, start):
        for other, kind in alike.get(found[0], ()):
            if spelt := _spelling(other, clause, written):
                yield kind, (*found.span(), spelt)
    for terms in () if has_derived_operand(clause) else _sums(code, start, len(code)):
        for (_, sign), (first, stop) in pairwise(terms):
            yield "sign", (sign, first, "+-"[code[sign] == "+"])
            if len(terms) > 2 or terms[0][0] == start:  # or brackets would be left around one term
                yield "dropped_term", (sign - 1, stop, written.text(sign - 1, sign))


def absurdities(code: str) -> int:
    """How often it says `x = x`, `a - a`, `a + a`, `a / a` or `max(a, a)`."""
    found = int(re.fullmatch(r"(?:if\(.*\))?([^=]+)=[-+]?\1", code) is not None)
    found += len(
        re.findall(rf"(?<![\w%/.])({NAME}(?:\([^()]*+\))?)(?:/|==|[<>]=?|\.[a-z]{{2}}\.)\1(?![\w(%]|\*\*)", code)
    )
    for start, stop in _lists(code, 0, len(code)):
        spans = item_spans(code, start, stop)
        lists = [[code[a:b].rpartition("=")[2].lstrip("+-") for a, b in _terms(code, *span)] for span in spans]
        lists += [items(code[start:stop])] * bool(re.search(r"(?:max|min)[01]?\($", code[:start]))
        found += sum(len(own) - len(set(own)) for own in lists)
    return found


def _swapped_arguments(clause: Clause, written: Written) -> Iterator[Edit]:
    """Two neighbours of one type and shape, in a call or a reference to a function."""
    code, scope = clause.code, clause.scope

    def nature(text: str) -> object:
        owner = scope.owner(text) if re.fullmatch(NAME, text) else None
        return owner and text in owner.types and (owner.types[text], text in owner.arrays)

    for found in re.finditer(rf"({NAME})\(", code):
        owner = scope.owner(found[1])
        if not (owner and found[1] in owner.arrays) and not re.fullmatch(
            r"max|min|write|read|if|dot_product", found[1]
        ):
            for (start, left), (right, stop) in pairwise(_arguments(code, found.end() - 1)):
                one, other = code[start:left], code[right:stop]
                is_alike = nature(one) == nature(other) and (nature(one) or _AXES.sub("", one) == _AXES.sub("", other))
                if one and other and one != other and is_alike:
                    comma = written.text(left - 1, right + 1)[1:-1]
                    yield start, stop, written.text(right, stop) + comma + written.text(start, left)


def _arguments(code: str, bracket: int) -> list[tuple[int, int]]:
    _, size = next(groups(code[bracket:]), (0, 1))
    return item_spans(code, bracket + 1, bracket + size)


def _lists(code: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """That span, and the inside of all brackets in it."""
    yield start, stop
    for left, right in groups(code[start:stop]):
        yield from _lists(code, start + left + 1, start + right)


def _terms(code: str, start: int, stop: int) -> list[tuple[int, int]]:
    inner = [range(start + left, start + right) for left, right in groups(code[start:stop])]
    signs = [
        one.start() for one in _SIGN.finditer(code, start + 1, stop) if not any(one.start() in own for own in inner)
    ]
    return list(zip([start, *(at + 1 for at in signs)], [*signs, stop], strict=True))


def _sums(code: str, start: int, stop: int) -> Iterator[list[tuple[int, int]]]:
    """The terms of each sum but those in an index."""
    for left, right in _lists(code, start, stop):
        for span in item_spans(code, left, right):
            terms = _terms(code, *span)
            is_index = left > start and re.search(r"\w\($", code[:left]) and code[slice(*terms[-1])].isdigit()
            if len(terms) > 1 and not is_index and not re.search(r"[:<>=]|\.[a-z]++\.", code[slice(*span)]):
                yield terms


def _padded(index: str, written: Written, found: re.Match[str]) -> str:
    """Some write `a(j  ,k)` under `a(j+1,k)`."""
    near = written.source.lines[max(0, written.places[0][0] - 4) : written.places[-1][0] + 3]
    is_padded = any(re.search(r"[(,]\w++  ++[,)]", line) for line in near)
    return index.ljust(len(written.text(*found.span()))) if is_padded else index


def _spelling(name: str, clause: Clause, written: Written) -> str | None:
    """As the nearest line of code has it."""
    pattern, line = re.compile(rf"(?i)\b{re.escape(name)}\b"), clause.statement.line
    lines = written.source.lines
    for at in sorted(range(max(0, line - 200), min(len(lines), line + 200)), key=lambda at: abs(at - line)):
        if (found := pattern.search(lines[at].partition("!")[0])) and not is_comment(lines[at], written.source.form):
            return found[0]
    return None

"""How far each number of a run may move, from how far it moves on the original under other conditions.

The directed rounding modes err to one side at every operation, so they move a number further than another order of the
same operations does. Where they happen to move one too little, its neighbours speak for it.
"""

import math
import re
import statistics
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gauntlet_workers.contract import Condition, Expected
from gauntlet_workers.grading.run_text import MASK, Number, TextLine, places, read_lines
from orchestrator.authoring.from_project.runs.alignment import count_tolerance, loose_shapes, slack
from orchestrator.authoring.from_project.runs.masks import masks_for

CLOCKS = (Condition.LATER, Condition.LATER_STILL)
_MARGIN = 10
_NEIGHBOURS, _ROW = 3, 8  # on either side; and the numbers in a line that make it a row of a field
# The least relative tolerances: of a double that moves, of one that nothing moves, and of a single.
_MOVED, _UNMOVED, _SINGLE = 1e-14, 1e-12, 2e-6
_DATE = re.compile(r"\d[-/]\d\d?[-/]\d|\d:\d\d")
_ITERATIONS = re.compile(r"(?i)iter|converg|\bn?its?\b|sweep|cycle|eval")


@dataclass(eq=False)
class _Slot:
    number: Number
    line: TextLine
    change: float = 0  # by rounding
    of_build: float = 0
    masked: bool = False
    near: list["_Slot"] = field(default_factory=list, repr=False)

    @property
    def is_real(self) -> bool:
        return not self.number.is_integer and math.isfinite(self.number.value)

    @property
    def size(self) -> float:
        return abs(self.number.value)

    @property
    def net(self) -> float:
        """The change, less what printing alone can make of a smaller one."""
        return max(0, self.change - 1.001 * self.number.unit) if self.change < math.inf else 0

    @property
    def is_noise(self) -> bool:
        return self.net > 0.01 * self.size


@dataclass
class MeasuredText:
    expected: Expected
    unaligned: set[Condition]  # under which the text is another one altogether
    counts: Counter[str]  # of its numbers: "compared", "masked", and among the compared "firm" and "unstable"


def measure(base: str, others: Mapping[Condition, str], ignore: Sequence[str]) -> MeasuredText:
    text, texts = base.split("\n"), {condition: other.split("\n") for condition, other in others.items()}
    masks = masks_for(text, [texts[one] for one in (*CLOCKS, Condition.REBUILT) if one in texts], ignore)
    lines = read_lines(text, masks, ignore)
    variants = {condition: read_lines(own, masks, ignore) for condition, own in texts.items()}
    found = {condition: loose_shapes(lines, own) for condition, own in variants.items()}
    variants = {condition: own for condition, own in variants.items() if found[condition] is not None}
    loose = {shape for shapes in found.values() for shape in shapes or ()}
    rows = {
        place: [_Slot(Number.of(one), line) for one in line.numbers] for place, line in places(lines, loose).items()
    }
    for condition, own in variants.items():
        for place, line in places(own, loose).items():
            for cell, other in zip(rows.get(place, ()), line.numbers, strict=False):
                if other != cell.number.text:
                    _note(cell, cell.number.distance(Number.of(other)), condition)
    _link(list(rows.values()))
    cells = [cell for row in rows.values() for cell in row]
    tolerances = dict(zip(cells, _tolerances(cells, list(rows.values())), strict=True))
    by_line = {row[0].line.number: tuple(tolerances[cell] for cell in row) for row in rows.values() if row}
    kept = {line.number for line in lines}
    written = [
        (own if at in kept else "", by_line.get(at, ())) for at, own in enumerate(text[: max(kept, default=0)], 1)
    ]
    expected = Expected(lines=tuple(written), masks=tuple(masks), slack=slack(lines, variants.values(), loose))
    counts = Counter(kind for cell, tolerance in tolerances.items() for kind in _kinds(cell, tolerance))
    return MeasuredText(expected, others.keys() - variants.keys(), counts)


def _note(cell: _Slot, change: float, condition: Condition) -> None:
    if condition in CLOCKS:  # a small change is that of threads, which add in any order
        cell.masked |= change > 0 and (not cell.is_real or change > 1e-4 * cell.size)
    elif condition is Condition.REBUILT:
        is_dated = MASK in cell.line.shape or _DATE.search(cell.line.text)
        cell.masked |= change > 0 and bool(is_dated) and cell.number.is_integer
        cell.of_build = change
        return
    cell.change = max(cell.change, change)


def _link(rows: list[list[_Slot]]) -> None:
    """A series is the numbers at one position in lines of one shape."""
    series = defaultdict[tuple[str, int], list[_Slot]](list)
    for row in rows:
        for at, cell in enumerate(row):
            series[cell.line.shape, at].append(cell)
    for cells in series.values():
        if (
            len(cells) > 2
            and 2 * sum(cell.masked for cell in cells) > len(cells)
            and re.search("[a-zA-Z]", cells[0].line.shape)
        ):
            for cell in cells:
                cell.masked = True
    for cells in (*series.values(), *(row for row in rows if len(row) >= _ROW)):
        for at, cell in enumerate(cells):
            window = cells[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
            cell.near += [one for one in window if not one.masked and one.is_real == cell.is_real]


def _tolerances(cells: list[_Slot], rows: list[list[_Slot]]) -> Iterator[float | None]:
    reals = [cell for cell in cells if cell.is_real and cell.size and not cell.masked]
    moved = [cell.change / cell.size for cell in reals if cell.change and len(cell.number.digits) > 6]
    in_single = 5 * len(moved) > len(reals) and statistics.median(moved) > 1e-8
    for at, row in enumerate(rows):
        around = [cell for own in rows[max(0, at - 1) : at + 2] for cell in own] if len(row) < _ROW else []
        for cell in row:
            if cell.masked:
                yield None
            elif cell.number.is_integer:
                yield _of_integer(cell, around)
            else:
                yield float(f"{_of_real(cell, row, in_single):.3g}") if cell.is_real else 0


def _of_integer(cell: _Slot, around: list[_Slot]) -> float:
    """A solver that stops at the level of rounding takes more or fewer iterations by luck."""
    change = max(cell.change, cell.of_build)
    change = max([change, *(one.change for one in cell.near if one.line is not cell.line)])
    if _ITERATIONS.search(cell.line.shape):
        is_counter = len(cell.near) > 1 and all(
            one.size == first.size + 1 for first, one in zip(cell.near, cell.near[1:], strict=False)
        )
        if not change and not is_counter and any(one.is_real and one.is_noise and not one.masked for one in around):
            return 1 + cell.size // 20
    return count_tolerance(change) if 0 < change < math.inf else 0


def _of_real(cell: _Slot, row: list[_Slot], in_single: bool) -> float:
    number, reach = cell.number, math.inf if cell.is_noise or not cell.size else 1000 * cell.size
    # A much larger neighbour may be another quantity.
    change = max(one.net * min(1, reach / one.size) if one.size else one.net for one in (cell, *cell.near))
    may_be_single = len(number.digits) <= 9 or (not cell.change and _as_single(number.value) == number.value)
    is_single = (in_single and may_be_single) or all(_is_printed_single(one.number) for one in cell.near)
    relative = _SINGLE if is_single else _MOVED if cell.change else _UNMOVED
    size, unit = cell.size, number.unit * (3 if cell.change or cell.of_build else 1)
    if not size:  # what cancels exactly here need not in another order
        size = max(one.size for one in (cell, *cell.near)) or max(
            [1, *(one.size for one in row[:_ROW] if one.is_real and not one.masked)]
        )
        unit = 0 if re.search("[eEdD]", number.text) else unit  # 0.0E+00 has no last digit
    # An optimiser can make anything of a variable that was never set. That is no rounding.
    if cell.of_build <= max(100 * _MARGIN * change, 100 * relative * size, unit):
        change = max(change, cell.of_build - 1.001 * number.unit)
    return max(_MARGIN * change, relative * size, unit)


def _is_printed_single(number: Number) -> bool:
    """As `print *` shows one."""
    if len(number.digits) != 9 or not 1e-37 < abs(number.value) < 1e38:
        return number.text.lstrip("-") == "0.00000000"
    return abs(_as_single(number.value) - number.value) <= 0.51 * number.unit


def _as_single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0]) if abs(value) < 1e38 else math.inf


def _kinds(cell: _Slot, tolerance: float | None) -> Iterator[str]:
    yield "masked" if tolerance is None else "compared"
    if tolerance is not None and cell.is_real:
        is_computed = cell.change or len(cell.number.digits[:12].rstrip("09")) > 3
        if tolerance <= max(1e-3 * cell.size, 3.1 * cell.number.unit):
            yield from ["firm"] * bool(is_computed)
        elif tolerance > 0.1 * cell.size > 1e-5:
            yield "unstable"

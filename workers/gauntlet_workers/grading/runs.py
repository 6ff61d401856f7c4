"""Whether a run with an answer in place gives what it gives on the unchanged project."""

import math
from collections.abc import Iterator

from gauntlet_workers.contract import STDOUT, Expected, Output, ProjectRun, Result, Verdict
from gauntlet_workers.grading.run_text import Number, TextLine, loose_counts, places, read_lines

_Difference = tuple[str, str]  # a reason, and words
_DIFFERS = "run_differs"
_SHOWN = 3


def title(position: int, run: ProjectRun) -> str:
    return f"Run {position + 1} (`{run.command}`)"


def of_output(position: int, run: ProjectRun, output: Output) -> Result | None:
    """None if it is right."""
    found = [one for one, _ in zip(_differences(run, output), range(_SHOWN), strict=False)]
    if not found:
        return None
    message = "\n".join(f"{title(position, run)}, {words}." for _, words in found)
    return Result(verdict=Verdict.WRONG_OUTPUT, reason=found[0][0], message=message)


def _differences(run: ProjectRun, output: Output) -> Iterator[_Difference]:
    if output.status != run.status:
        yield _DIFFERS, f"its status: expected {run.status}, got {output.status}"
    if output.fault:
        yield _DIFFERS, output.fault
        return
    for name, expected in run.texts.items():
        if name not in output.texts:
            yield "missing_file", f"{name}: it was not written, or is not text"
            continue
        wanted = read_lines((text for text, _ in expected.lines), expected.masks, run.ignore)
        got = read_lines(output.texts[name].split("\n"), expected.masks, run.ignore)
        for reason, words in _in_text(expected, wanted, got):
            yield reason, f"{'stdout' if name == STDOUT else name}, {words}"
    for name, digest in run.digests.items():
        if name not in output.digests and name not in output.texts:
            yield "missing_file", f"{name}: it was not written"
        elif output.digests.get(name) != digest:
            yield _DIFFERS, f"{name}: its bytes differ, and rounding changes none of them"


def _in_text(expected: Expected, wanted: list[TextLine], got: list[TextLine]) -> Iterator[_Difference]:
    ours, theirs = places(wanted, expected.slack), places(got, expected.slack)
    for place, line in theirs.items():
        right = ours.get(place)
        if not place[1] and (right is None or right.shape != line.shape):
            yield _DIFFERS, f"line {line.number}: expected {_quoted(right)}, got {_quoted(line)}"
            return
        if right and right.numbers != line.numbers:
            yield from _in_line(right, line, expected.lines[right.number - 1][1])
    if missing := next((line for place, line in ours.items() if not place[1] and place not in theirs), None):
        yield _DIFFERS, f"line {got[-1].number + 1 if got else 1}: expected {_quoted(missing)}, got its end"
        return
    counts = loose_counts(ours), loose_counts(theirs)
    for key in sorted({*counts[0], *counts[1]}):
        if abs(counts[0][key] - counts[1][key]) > (slack := expected.slack[key[1]]):
            line = (theirs if counts[1][key] else ours)[(*key, 1)]
            told = f"expected {counts[0][key]} lines like {_quoted(line)}, got {counts[1][key]}"
            yield _DIFFERS, f"line {line.number}: {told}, and the tolerance is {slack}"


def _in_line(right: TextLine, line: TextLine, tolerances: tuple[float | None, ...]) -> Iterator[_Difference]:
    """A number for which the suite has no tolerance must be equal."""
    for at, (ours, theirs) in enumerate(zip(right.numbers, line.numbers, strict=True)):
        tolerance = tolerances[at] if at < len(tolerances) else 0
        if tolerance is not None and ours != theirs:
            wanted, got = Number.of(ours), Number.of(theirs)
            room = 0 if wanted.is_integer or not math.isfinite(wanted.value) else 2 * math.ulp(wanted.value)
            if (distance := wanted.distance(got)) > tolerance + room or distance == math.inf:
                reason = _DIFFERS if math.isfinite(got.value) else "not_finite"
                told = f"expected {ours}, got {theirs}, and the tolerance is {tolerance:.2g}"
                yield reason, f"line {line.number}: {told}. The line is {_quoted(line)}"
                return


def _quoted(line: TextLine | None) -> str:
    return "its end" if line is None else f"`{' '.join(line.text.split())[:200]}`"

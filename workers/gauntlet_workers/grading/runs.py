"""Whether a run with an answer in place gives what it gives on the unchanged project."""

from collections.abc import Iterator

from gauntlet_workers.contract import STDOUT, Output, ProjectRun, Result, Verdict
from gauntlet_workers.grading.run_text import DIFFERS, Difference, differences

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


def _differences(run: ProjectRun, output: Output) -> Iterator[Difference]:
    if output.status != run.status:
        yield DIFFERS, f"its status: expected {run.status}, got {output.status}"
    if output.fault:
        yield DIFFERS, output.fault
        return
    for name, expected in run.texts.items():
        if name not in output.texts:
            yield "missing_file", f"{name}: it was not written, or is not text"
            continue
        for reason, words in differences(output.texts[name], run.ignore, **dict(expected)):
            yield reason, f"{'stdout' if name == STDOUT else name}, {words}"
    for name, digest in run.digests.items():
        if name not in output.digests and name not in output.texts:
            yield "missing_file", f"{name}: it was not written"
        elif output.digests.get(name) != digest:
            yield DIFFERS, f"{name}: its bytes differ, and rounding changes none of them"
    for name, fewest in run.sizes.items():
        if name not in output.sizes:
            yield "missing_file", f"{name}: it was not written"
        elif output.sizes[name] < fewest:
            yield DIFFERS, f"{name}: it has {output.sizes[name]:,} bytes, and needs at least {fewest:,}"

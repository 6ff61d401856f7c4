"""From the commands of a project's runs to their expected output."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from gauntlet_workers.contract import STDOUT, Condition, Output, ProjectRun, Recording, Result, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.project import evidence
from gauntlet_workers.grading.runs import title
from orchestrator.authoring.from_project.runs.tolerances import CLOCKS, measure
from orchestrator.authoring.from_project.testing import ProjectTests, seconds_for
from orchestrator.dispatch.dispatcher import Life

_MODES = (Condition.UPWARD, Condition.DOWNWARD, Condition.TOWARD_ZERO)
_SHORTER = "Give a shorter run, or one that prints its results before they diverge."


class RunSummary(NamedTuple):
    command: str
    files: list[str]  # that are compared, beside stdout
    compared: int  # numbers, as are the next two
    masked: int
    unstable: int  # rounding alone moves them by over 1%, so they judge little
    left_out: dict[str, str]  # files, each with the reason


class Baseline(NamedTuple):
    tests: ProjectTests  # with as much rebuilding as the runs need
    result: Result


def baseline(tests: ProjectTests, files: Sequence[str], remedy: Callable[[Result], str]) -> Life[Baseline]:
    """Only a program that is missing can be mended by more of the build."""
    for one in (tests, *tests.with_more_rebuilding()):
        result = yield one.as_they_are("the runs", recording=Recording(condition=Condition.PLAIN, files=tuple(files)))
        if all(output.status != 127 for output in result.outputs):
            break
    if result.verdict is not Verdict.PASSED:
        raise InputError(f"the project's runs fail from the start:\n{evidence(result)}\n{remedy(result)}")
    for position, (run, output) in enumerate(zip(tests.project.runs, result.outputs, strict=True)):
        if output.fault or (output.status and not _ends_by_stop(output)):
            ending = output.fault or f"It ended with status {output.status}."
            failure = Result(
                verdict=Verdict.WRONG_OUTPUT, message=f"{ending}\n{output.stderr}", stdout=output.texts[STDOUT]
            )
            advice = "Name the files to compare with --outputs." if "its files" in output.fault else remedy(failure)
            raise InputError(f"{title(position, run)} fails from the start:\n{evidence(failure)}\n{advice}")
    return Baseline(one, result)


def variants(base: Baseline, files: Sequence[str], found: dict[Condition, Result]) -> list[Life[None]]:
    """Each fills in its part of `found`. Under another rounding, a solver may never end."""

    def under(condition: Condition) -> Life[None]:
        seconds = (
            None if condition is Condition.REBUILT else seconds_for(max(base.result.cpu_s, base.result.wall_s / 2))
        )
        recording = Recording(condition=condition, files=tuple(files))
        found[condition] = yield base.tests.as_they_are(f"the runs, {condition}", recording=recording, seconds=seconds)

    return [under(condition) for condition in reversed(Condition) if condition is not Condition.PLAIN]


def expected_runs(base: Baseline, found: Mapping[Condition, Result]) -> list[tuple[ProjectRun, RunSummary]]:
    runs = []
    for position, (run, output) in enumerate(zip(base.tests.project.runs, base.result.outputs, strict=True)):
        others = {
            condition: own
            for condition in Condition
            if condition in found
            for own in found[condition].outputs[position : position + 1]
        }
        sound = {condition: own for condition, own in others.items() if own.status == output.status and not own.fault}
        runs.append(_expected(title(position, run), run, output, sound))
    return runs


def confirm(tests: ProjectTests, remedy: Callable[[Result], str]) -> Life[None]:
    """Once more with the real clock, and now without the files that hold the hidden runs' numbers."""
    result = yield tests.as_they_are("the runs, against their own numbers")
    if result.reason in ("run_differs", "not_finite", "missing_file"):
        raise InputError(
            f"the project's runs differ from one time to the next:\n{result.message}\n"
            "Leave such lines out with --ignore REGEX, or name the files to compare with --outputs."
        )
    if result.verdict is not Verdict.PASSED:
        raise InputError(f"the project's runs fail:\n{evidence(result)}\n{remedy(result)}")


def _expected(
    name: str, run: ProjectRun, base: Output, others: Mapping[Condition, Output]
) -> tuple[ProjectRun, RunSummary]:
    if others.keys().isdisjoint(CLOCKS):
        raise InputError(f"{name} fails when it is run again with another clock. Turn off its limits on wall time.")
    texts, digests, left_out = {}, {}, {}
    counts, unaligned = Counter[str](), set[Condition]()
    for file in (*base.texts, *base.digests):
        if any(file not in own.texts and file not in own.digests for own in others.values()):
            left_out[file] = "it is not always written under this name"
        elif file in base.texts:
            theirs = {condition: own.texts[file] for condition, own in others.items() if file in own.texts}
            measured = measure(base.texts[file], theirs, run.ignore)
            if not measured.unaligned.isdisjoint(CLOCKS) and file != STDOUT:
                left_out[file] = "it differs from one run to the next"
            else:
                texts[file], counts, unaligned = (
                    measured.expected,
                    counts + measured.counts,
                    unaligned | measured.unaligned,
                )
        elif all(own.digests.get(file) == base.digests[file] for own in others.values()):
            digests[file] = base.digests[file]
        else:
            left_out[file] = "it is binary, and rounding or the clock changes it"
    # Or an answer could gain time by not writing them. The half allows for compression, and for logs.
    seen = {file: [own.sizes.get(file) for own in (base, *others.values())] for file in left_out}
    sizes = {file: min(filter(None, own)) // 2 for file, own in seen.items() if all(own)}
    run = run.but(status=base.status, texts=texts, digests=digests, sizes=sizes)
    if cause := _why_unfit(run, counts, others.keys() - unaligned):
        raise InputError(f"{name} cannot judge anything: {cause}")
    files = [file for file in (*texts, *digests) if file != STDOUT]
    return run, RunSummary(run.command, files, counts["compared"], counts["masked"], counts["unstable"], left_out)


def _why_unfit(run: ProjectRun, counts: Counter[str], usable: set[Condition]) -> str | None:
    if usable.isdisjoint(CLOCKS) or (counts["masked"] and not counts["compared"] and not run.digests):
        return "its output differs from one run to the next. Seed its random numbers, and have it print results."
    if usable.isdisjoint(_MODES):
        return f"it is too unstable. Under each other rounding mode it fails, or prints other lines. {_SHORTER}"
    if counts["unstable"] and not counts["firm"]:
        return f"it is too unstable. Rounding alone moves each of its results by over 1%, as in chaos. {_SHORTER}"
    if not run.digests and not any(text.lines for text in run.texts.values()):
        return "it prints nothing, and writes no text or NetCDF. Have it print its results."
    return None


def _ends_by_stop(output: Output) -> bool:
    """Old codes end well with `STOP 9`. After bad input they print no results."""
    has_results = any(re.search(r"\d\.\d{3}", text) for text in output.texts.values())
    return has_results and f"\nSTOP {output.status}\n" in f"\n{output.stderr}"

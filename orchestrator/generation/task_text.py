"""What a prompt tells of a task beyond its statement. Nothing here shows a driver, a checker, a test or a workload."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from gauntlet_workers.contract import Case, Kind, SourceForm
from gauntlet_workers.grading.compare import render
from gauntlet_workers.grading.forbidden import DESCRIPTIONS
from orchestrator.files.markdown import fenced
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite


def values_of(suite: Suite, task: Task) -> dict[str, Any]:
    """What a template may use."""
    return {
        **{name: getattr(task, name) for name in ("task", "signature", "example", "prefix")},
        "examples": [example_of(task, case) for case in task.examples],
        "given": dict(task.given),
        "baseline": task.baseline or "",
        "files": task.files_to_show(suite),
        "form": str(task.source_form),
        "unit": task.unit,
        "libraries": list(task.libraries or ()),
        "threads": task.threads,
        "ranks": task.ranks,
        "flags": [*suite.flags, *task.flags],
        "forbidden": [DESCRIPTIONS[construct] for construct in task.forbid or ()],
        "requirements": "\n\n".join(requirements(suite, task).values()),
    }


def requirements(suite: Suite, task: Task, with_files: bool = True) -> dict[str, str]:
    """What an answer must know, as paragraphs, each under the name of the value that it tells."""
    told = {}
    if task.given:
        lead = "These files are given. They are built with your answer, so do not repeat them."
        told["given"] = "\n\n".join([lead, *_files("", task.given)])
    if with_files and (files := task.files_to_show(suite)):
        told["files"] = "\n\n".join(["These files of the project are as they now stand.", *_files("", files)])
    if unit := task.requirement():
        told["unit"] = unit
    if task.form is SourceForm.FIXED:
        told["form"] = "Write fixed-form source, with statements in columns 7 to 72."
    if task.libraries:
        told["libraries"] = f"These libraries are linked: {', '.join(task.libraries)}."
    if task.threads:
        told["threads"] = f"It is built with OpenMP, and runs on {task.threads} thread{'s' * (task.threads > 1)}."
    if task.ranks:
        kind = "coarray image" if "coarrays" in (task.libraries or ()) else "MPI rank"
        streams = " Only the first has standard input, and their outputs are joined in their order."
        told["ranks"] = (
            f"It runs on {task.ranks} {kind}{'s' * (task.ranks > 1)}.{streams * (task.kind is not Kind.PROJECT)}"
        )
    if task.forbid:
        told["forbidden"] = f"These are forbidden: {'; '.join(DESCRIPTIONS[one] for one in task.forbid)}."
    if task.baseline is not None:
        told["baseline"] = (
            "The code below is right, but slow. Write a replacement that gives the same results as fast as you can "
            "make it. Your answer is checked, and then timed against this one on large hidden inputs.\n\n"
        ) + fenced(task.baseline, "fortran")
    # A suite's flags alone were never told, and stored replies are found by their prompts.
    if task.flags or (told and suite.flags):
        told["flags"] = f"It is compiled with `{' '.join([*suite.flags, *task.flags])}`."
    return told


def examples_with_files_or_args(task: Task) -> list[str]:
    return [example_of(task, case)["text"] for case in task.examples if case.has_files_or_args]


def example_of(task: Task, case: Case) -> dict[str, Any]:
    given, output = str(case.input), "" if case.any_output else render(case.output, task.compare)
    written = {name: render(value, task.compare) for name, value in case.output_files.items()}
    parts = [
        *([f"Example arguments: {shlex.join(case.args)}"] if case.args else []),
        *_files("Example input file ", case.files),
        *([f"Example input:\n{given.rstrip()}"] if given or not case.has_files_or_args else []),
        *([] if case.any_output else [f"Example output:\n{output}"]),
        *_files("Example output file ", written),
    ]
    files = {"args": list(case.args), "files": dict(case.files), "output_files": written}
    return {"input": given, "output": output, **files, "text": "\n\n".join(parts)}


def _files(lead: str, files: Mapping[str, str]) -> Iterator[str]:
    for name, text in files.items():
        yield f"{lead}{name}:\n{fenced(text)}"

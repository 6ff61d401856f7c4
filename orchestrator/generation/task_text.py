"""What a prompt tells of a task beyond its statement. Nothing here shows a driver, a checker, a test or a workload."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gauntlet_workers.contract import Case, Compare, Language, SourceForm
from gauntlet_workers.grading.compare import render
from gauntlet_workers.grading.forbidden import DESCRIPTIONS
from orchestrator.suites.model import Suite, Task
from orchestrator.suites.units import wanted_modules


def values_of(suite: Suite, task: Task) -> dict[str, Any]:
    """What a template may use."""
    return {
        **{name: getattr(task, name) for name in ("task", "signature", "example", "prefix")},
        "examples": [example_of(task, case) for case in task.examples],
        "given": dict(task.given),
        "baseline": task.baseline or "",
        "form": str(task.form or SourceForm.FREE),
        "unit": _unit(task),
        "libraries": list(task.libraries or ()),
        "threads": task.threads,
        "flags": [*suite.flags, *task.flags],
        "forbidden": [DESCRIPTIONS[construct] for construct in task.forbid or ()],
        "requirements": "\n\n".join(requirements(suite, task).values()),
    }


def requirements(suite: Suite, task: Task) -> dict[str, str]:
    """What an answer must know, as paragraphs, each under the name of the value that it tells."""
    told = {}
    if task.given:
        lead = "These files are given. They are built with your answer, so do not repeat them."
        told["given"] = "\n\n".join([lead, *_files("", task.given)])
    if task.driver is not None:
        told["unit"] = f"Write {_unit(task)}, and no main program: a hidden one calls your code."
    if task.form is SourceForm.FIXED:
        told["form"] = "Write fixed-form source, with statements in columns 7 to 72."
    if task.libraries:
        told["libraries"] = f"These libraries are linked: {', '.join(task.libraries)}."
    if task.threads:
        told["threads"] = f"It is built with OpenMP, and runs on {task.threads} thread{'s' * (task.threads > 1)}."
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


def system_text(suite: Suite, task: Task) -> str:
    if task.check:
        return ""
    if suite.language is Language.PYTHON:
        told = ["You write Python. Answer with one complete Python 3 program that uses only the standard library."]
    else:
        form = task.form or SourceForm.FREE
        if task.replaces:
            return f"You write Fortran. Answer with one whole procedure in {form} form, in a fenced code block."
        answer = f"one complete {form}-form program" if task.driver is None else f"{form}-form source"
        libraries = "" if task.libraries else ", with no external library"
        told = [f"You write Fortran. Answer with {answer} that gfortran compiles as a single file{libraries}."]
    if task.driver is None:
        if any(map(_has_files_or_args, (*task.examples, *task.tests))):
            told.append("It reads and writes only what the task says.")
        else:
            told.append("It reads standard input, and prints only the answer on standard output.")
        if task.compare is not Compare.TOKENS and task.checker is None:
            told.append("Separate the elements of a list with white space, and print a blank inside an element as [s].")
    return " ".join(told)


def examples_with_files_or_args(task: Task) -> list[str]:
    return [example_of(task, case)["text"] for case in task.examples if _has_files_or_args(case)]


def _has_files_or_args(case: Case) -> bool:
    return bool(case.args or case.files or case.output_files)


def _unit(task: Task) -> str:
    if task.replaces:
        return f"the whole procedure `{task.replaces.procedure}`"
    if task.driver is None:
        return "a main program"
    if task.procedure:
        return f"the procedure `{task.procedure}` and any helpers, with every variable declared"
    if modules := wanted_modules(task):
        return f"the module{'s' * (len(modules) > 1)} {_listed(modules)}"
    return "the procedures or modules that the task asks for"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def example_of(task: Task, case: Case) -> dict[str, Any]:
    given, output = str(case.input), "" if case.any_output else render(case.output, task.compare)
    written = {name: render(value, task.compare) for name, value in case.output_files.items()}
    parts = [
        *([f"Example arguments: {shlex.join(case.args)}"] if case.args else []),
        *_files("Example input file ", case.files),
        *([f"Example input:\n{given.rstrip()}"] if given or not _has_files_or_args(case) else []),
        *([] if case.any_output else [f"Example output:\n{output}"]),
        *_files("Example output file ", written),
    ]
    files = {"args": list(case.args), "files": dict(case.files), "output_files": written}
    return {"input": given, "output": output, **files, "text": "\n\n".join(parts)}


def _files(lead: str, files: Mapping[str, str]) -> Iterator[str]:
    for name, text in files.items():
        yield f"{lead}{name}:\n{fenced(text)}"


def fenced(text: str, language: str = "") -> str:
    fence = "`" + max(["``", *re.findall("`++", text)], key=len)
    lines = text.removesuffix("\n")
    return f"{fence}{language}\n{lines}\n{fence}"

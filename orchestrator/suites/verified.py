"""`fortran-humaneval-verified`: our corrections, references and tests, laid over the downloaded Fortran HumanEval."""

import json
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field, JsonValue

from gauntlet_workers.contract import Case, Frozen, Scoring
from gauntlet_workers.errors import InputError
from gauntlet_workers.host.resources import data_path
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

NAME = "fortran-humaneval-verified"
DESCRIPTION = "Fortran HumanEval with corrected texts and inputs, more tests and a reference for every task"

CorrectionKind = Literal[
    "definition_missing",
    "example_wrong",
    "format",
    "index_base",
    "test_miscopied",
    "test_outside_text",
    "text_incomplete",
    "text_wrong",
]


class Fix(Frozen):
    """A change to one of the original's tests."""

    drop: bool = False
    replace: tuple[str, str] | None = None  # in the input
    output: JsonValue = None


class Correction(Frozen):
    """One task's entry in corrections.yaml."""

    kinds: tuple[CorrectionKind, ...] = ()
    task: str | None = None
    addition: str | None = None
    example: str | None = None
    tests: dict[int, Fix] = Field(default_factory=dict)


def correct(original: Suite) -> Suite:
    """The verified suite. It keeps the task ids and the prompt of `original`."""
    folder, known = data_path("benchmarks", "suites", NAME), corrections()
    tasks = tuple(_correct_task(task, known.get(task.id, Correction()), folder) for task in original.tasks)
    return original.but(name=NAME, description=DESCRIPTION, scoring=Scoring.STRICT, tasks=tasks)


def corrections() -> dict[str, Correction]:
    """The corrections of single tasks, by task id."""
    text = data_path("benchmarks", "suites", NAME, "corrections.yaml").read_text(encoding="utf-8")
    return {task_id: Correction.model_validate(entry) for task_id, entry in yaml.load(text, yaml.CSafeLoader).items()}


def mended_tests(task: Task, correction: Correction) -> list[Case]:
    """The original's own tests of `task`, with their faults mended."""
    tests = []
    for position, test in enumerate(task.tests):
        fix = correction.tests.get(position, Fix())
        if fix.drop:
            continue
        text = _mend_input(test.input, parameters=task.signature.count(",") + 1)
        if fix.replace:
            if fix.replace[0] not in text:
                raise InputError(
                    f"Test {position} of task {task.id} is not the one that {NAME} corrects. "
                    "Run `orchestrator suites fetch fortran-humaneval` to get the original again."
                )
            text = text.replace(*fix.replace)
        tests.append(Case(input=text, output=fix.output if "output" in fix.model_fields_set else test.output))
    return tests


def _mend_input(value: JsonValue, parameters: int) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"'{key}':'{item}'" for key, item in value.items()) + "}\n"
    lines = str(value).removeprefix("Input: ").split("\n")
    if len(lines) > 1:  # only line ends are padded: the blanks around a lone string are part of it
        lines = [line.strip(" ") for line in lines]
    if lines[0] == "0" and len(lines) < parameters:
        lines.insert(1, "")  # the line of an empty array
    return "".join(f"{line}\n" for line in lines)


def _correct_task(task: Task, correction: Correction, folder: Path) -> Task:
    stem = task.id.zfill(3)
    with (folder / "tests" / f"{stem}.jsonl").open(encoding="utf-8") as lines:
        generated = [Case(**json.loads(line)) for line in lines]
    distinct: dict[JsonValue, Case] = {}
    for test in mended_tests(task, correction) + generated:
        distinct.setdefault(test.input, test)
    return Task(
        id=task.id,
        task=" ".join(filter(None, (correction.task or task.task, correction.addition))),
        signature=task.signature,
        example=correction.example or task.example,
        reference=(folder / "references" / f"{stem}.f90").read_text(encoding="utf-8"),
        tests=tuple(distinct.values()),
    )

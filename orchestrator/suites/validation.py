"""What a suite of any format must satisfy beyond its model, before any program is judged on it."""

import json
from collections import Counter

from gauntlet_workers.contract import Case, Language
from gauntlet_workers.errors import InputError
from gauntlet_workers.sandbox.backend import MAX_TASKS
from orchestrator.files import inputs
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.secret_scan import without_secrets

FORTRAN_ONLY = ("form", "libraries", "threads", "ranks", "forbid", "given", "workloads", "flags")
_COMPILED_CHARS = 1 << 17


def checked(suite: Suite, name: str) -> Suite:
    """`name` is its file's, for messages."""
    if not suite.tasks:
        raise InputError(f"{name} holds no tasks.")
    if suite.original:
        raise InputError(f"{name}: unknown key `original`.")
    task_id, count = Counter(task.id for task in suite.tasks).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name}: {count} tasks have the id {task_id!r}. Give each its own.")
    try:
        _ = suite.digest
    except ValueError as error:
        raise InputError(f"{name} holds half of a surrogate pair (\\ud800 to \\udfff), which is not text.") from error
    if all(task.left_out for task in suite.tasks):
        raise InputError(
            f"{name}: no task can be judged. Task {task_id} is left out, because {suite.by_id[task_id].left_out}."
        )
    for task in (task for task in suite.tasks if not task.left_out):
        _check_task(task, suite, f"{name}: task {task.id}")
    return without_secrets(suite)


def _check_task(task: Task, suite: Suite, where: str) -> None:
    if suite.language not in task.languages:
        raise InputError(f"{where}: a task with a {task.kind} is for {task.languages[0].title()}.")
    if suite.language is Language.PYTHON and (keys := [key for key in FORTRAN_ONLY if getattr(task, key)]):
        raise InputError(f"{where}: `{keys[0]}` is for Fortran tasks. Remove it.")
    if task.ranks and task.ranks * ((task.threads or 1) + 2) > MAX_TASKS - 4:  # a shell and a thread of MPI's for each
        raise InputError(f"{where}: a sandbox cannot hold {task.ranks} ranks of {task.threads} threads. Give fewer.")
    if fault := task.fault(suite):
        raise InputError(f"{where}{fault}.")
    if task.checker is not None:
        _check_checker(task, where)
    for number, case in enumerate(task.tests):
        _check_test(case, task, f"{where}, test {number},")
    if task.workloads or task.baseline is not None:
        _check_speed_task(task, where)


def _check_speed_task(task: Task, where: str) -> None:
    if not task.workloads:
        raise InputError(f"{where} has a baseline, and no `workloads` to time it on. Add one, or remove the baseline.")
    if not (task.baseline or "").strip():
        raise InputError(f"{where} has workloads, and no `baseline` to time answers against. Add a right, slow answer.")
    for number, case in enumerate(task.workloads):
        _check_test(case, task, f"{where}, workload {number},")


def _check_checker(task: Task, where: str) -> None:
    """It is run only in a sandbox. Compiling takes 600 bytes a character, so a long one's faults show only there."""
    if not task.tests:
        raise InputError(f"{where} has a checker, and no `tests` whose output it could check. Add one.")
    try:
        if len(task.checker or "") <= _COMPILED_CHARS:
            compile(task.checker or "", "checker.py", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{where}: its checker does not load: {error}.") from error


def _check_test(case: Case, task: Task, where: str) -> None:
    if case.any_output and task.checker is None and not case.output_files:
        raise InputError(f"{where} expects nothing, so every program would pass it. Give it an `output`.")
    names = [*case.files, *case.output_files]
    if nested := [name for name in names if any(other.startswith(f"{name}/") for other in names)]:
        raise InputError(f"{where} has {nested[0]} as a file and as a folder. Rename one.")
    parts = (case.input, case.output, case.files, case.output_files)
    if max(len(part if isinstance(part, str) else json.dumps(part)) for part in parts) > inputs.MAX_TEST_CHARS:
        raise InputError(f"{where} is over the limit of {inputs.MAX_TEST_CHARS:,} characters.")

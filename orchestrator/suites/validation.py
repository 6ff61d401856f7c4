"""What a suite of any format must satisfy beyond its model, before any program is judged on it."""

import json
from collections import Counter

from gauntlet_workers.contract import Case, Language, Place, Project, SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import Role, outline
from orchestrator.files import inputs
from orchestrator.suites.model import Suite, Task
from orchestrator.suites.secret_scan import without_secrets

_FORTRAN_ONLY = ("form", "flags", "libraries", "threads", "forbid", "given", "driver", "replaces", "workloads")
_COMPILED_CHARS = 1 << 17
_NOT_IN_A_PROJECT = ("tests", "libraries", "given", "driver", "checker", "check", "baseline", "workloads", "procedure")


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
        if task.replaces:
            _check_place(task, task.replaces, suite.project, f"{name}: task {task.id}")
        _check_task(task, suite.language, f"{name}: task {task.id}")
    return without_secrets(suite)


def _check_place(task: Task, place: Place, project: Project | None, where: str) -> None:
    if project is None or place.file not in project.files:
        raise InputError(f"{where} replaces lines of {place.file}, and the suite has no `project` with that file.")
    if keys := [key for key in _NOT_IN_A_PROJECT if getattr(task, key)]:
        raise InputError(f"{where}: the project's own tests judge it, so `{keys[0]}` does nothing. Remove it.")
    lines = project.files[place.file].decode("utf-8-sig", errors="replace").split("\n")
    form = lexer.form_of(place.file, lines)
    if (task.form or SourceForm.FREE) is not form:
        raise InputError(f"{where}: {place.file} is in {form} form, and so must its answers be. Set `form: {form}`.")
    own = "\n".join(lines[place.first_line - 1 : place.last_line])
    is_reference = own.split() == (task.reference or "").split() and place.procedure.lower() in own.lower()
    if len(lines) < place.last_line or not (is_reference or _is_procedure(own, place.procedure, form)):
        raise InputError(
            f"{where}: {place.procedure} is not at lines {place.first_line} to {place.last_line} of {place.file}. "
            "If the project has changed, make the suite again."
        )


def _is_procedure(text: str, name: str, form: SourceForm) -> bool:
    """Whether the text is all of that procedure, and no other statement."""
    clauses = outline(f"      module m\n      contains\n{text}", form)[2:]
    if not clauses or clauses[0].role is not Role.HEADING or clauses[0].scope.name != name.lower():
        return False
    return clauses[-1].role is Role.END and clauses[-1].scope is clauses[0].scope


def _check_task(task: Task, language: Language, where: str) -> None:
    python = language is Language.PYTHON
    if python and (keys := [key for key in _FORTRAN_ONLY if getattr(task, key)]):
        raise InputError(f"{where}: `{keys[0]}` is for Fortran tasks. Remove it.")
    if not ("check" in task.check.code if python and task.check else task.tests or task.driver or task.replaces):
        raise InputError(f"{where} has no tests, so every program would pass it. Add one, or remove the task.")
    if task.checker is not None:
        _check_checker(task, where)
    for number, case in enumerate(task.tests):
        _check_test(case, task, f"{where}, test {number},")
    if task.workloads or task.baseline is not None:
        _check_speed_task(task, where)
    if task.check and len(task.check.code) > inputs.MAX_TEST_CHARS:
        raise InputError(f"{where}: its check is over the limit of {inputs.MAX_TEST_CHARS:,} characters.")


def _check_speed_task(task: Task, where: str) -> None:
    if not task.workloads:
        raise InputError(f"{where} has a baseline, and no `workloads` to time it on. Add one, or remove the baseline.")
    if not (task.baseline or "").strip():
        raise InputError(f"{where} has workloads, and no `baseline` to time answers against. Add a right, slow answer.")
    for number, case in enumerate(task.workloads):
        _check_test(case, task, f"{where}, workload {number},")


def _check_checker(task: Task, where: str) -> None:
    """It is run only in a sandbox. Compiling takes 600 bytes a character, so a long one's faults show only there."""
    if not task.tests or task.check:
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

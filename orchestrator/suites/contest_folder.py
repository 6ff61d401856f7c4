"""Contest problems as files: each `.in` beside its `.ans` or `.out`. A folder is one problem, or holds one in each."""

import re
from collections.abc import Iterable
from pathlib import Path

from gauntlet_workers.contract import Case
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.contests import own_rules, suite_of, why_unjudgeable
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.problem_package import TEST_FOLDERS, Package, is_package

_ANSWERS = (".ans", ".out")
_STATEMENTS = [
    f"{stem}{ending}"
    for stem in (
        *("statement", "problem", "question"),
        *(
            f"{folder}/problem{language}"
            for language in (".en", "", ".*")
            for folder in ("problem_statement", "statement")
        ),
        "README",
    )
    for ending in (".md", ".txt", ".tex")
]
# Sub-folders that group the tests of one problem, as in the ICPC's problem packages.
_GROUPS = {"data", "tests", "sample", "samples", "secret"}


def load_folder(folder: Path) -> Suite:
    files = _in_order(path for path in folder.rglob("*") if path.suffix in (".in", *_ANSWERS) and _shown(path, folder))
    if not any(path.suffix == ".in" for path in files):
        raise InputError(f"{folder} holds no suite.yaml, and no tests as .in and .ans files. Is it the right folder?")
    name = inputs.well_formed(folder.resolve().name)
    problems, is_one = dict[Path, list[Path]](), is_package(folder)
    for path in files:
        top, *below = path.relative_to(folder).parts
        problems.setdefault(folder / top if below and top not in _GROUPS and not is_one else folder, []).append(path)
    if folder not in problems:
        # One that cannot be judged may have no tests of this kind, and is still to be named.
        problems |= {own: [] for own in folder.iterdir() if own not in problems and (own / "problem.yaml").is_file()}
        problems = {own: problems[own] for own in _in_order(problems)} if not all(problems.values()) else problems
        return suite_of(name, (_task(inputs.well_formed(own.name), own, paths) for own, paths in problems.items()))
    if others := [own.name for own in problems if own != folder]:
        raise InputError(
            f"{folder} has tests of its own, and more in {inputs.listed(others)}. For one problem, move those into "
            "`tests`; for several, give each a sub-folder."
        )
    return suite_of(name, [_task(name, folder, files)])


def _shown(path: Path, folder: Path) -> bool:
    """a.out is what a compiler leaves, unless it has an input."""
    binary = path.name == "a.out" and not path.with_suffix(".in").exists()
    return not (binary or path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """2.in comes before 10.in."""
    return sorted(paths, key=lambda path: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), path))


def _task(task_id: str, folder: Path, files: list[Path]) -> Task:
    statement = next((path for name in _STATEMENTS for path in sorted(folder.glob(name)) if path.is_file()), None)
    task = Task(id=task_id, task=inputs.read_text(statement, inputs.MAX_PROGRAM_CHARS) if statement else "")
    if not is_package(folder):
        tests = list(_tests(files).values())
        return task.but(tests=tests, left_out=why_unjudgeable(task.task), **own_rules(tests))
    package = Package(folder)
    files = [path for path in files if any(path.is_relative_to(folder / own) for own in TEST_FOLDERS)] or [
        path for path in files if path.parent in (folder, folder / "data", folder / "tests")
    ]
    if why := package.why_unjudgeable([path for path in files if path.suffix == ".in"]):
        return task.but(left_out=why)
    by_input = _tests(files)
    tests = [case.but(tolerance=package.tolerance(path)) for path, case in by_input.items()]
    return task.but(tests=tests, **package.rules(list(by_input)))


def _tests(files: list[Path]) -> dict[Path, Case]:
    known, tests = set(files), {}
    for path in files:
        if path.suffix == ".in":
            answer = next((own for ending in _ANSWERS if (own := path.with_suffix(ending)) in known), None)
            if answer is None:
                raise InputError(f"{path} has no {path.stem}.ans or {path.stem}.out. Add one, or remove the input.")
            given, wanted = (inputs.read_text(one, inputs.MAX_TEST_CHARS) for one in (path, answer))
            tests[path] = Case(input=given, output=wanted)
        elif path.with_suffix(".in") not in known:
            raise InputError(f"{path} has no {path.stem}.in, so it would not be tested. Add one, or remove the file.")
    return tests

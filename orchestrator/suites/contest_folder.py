"""Contest problems as files: each `.in` beside its `.ans` or `.out`. A folder is one problem, or holds one in each."""

import re
from collections.abc import Iterable
from pathlib import Path

from gauntlet_workers.contract import Case
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.suites.contests import suite_of
from orchestrator.suites.model import Suite, Task

_ANSWERS = (".ans", ".out")
_STATEMENTS = [
    f"{stem}{ending}"
    for stem in ("statement", "problem", "question", "problem_statement/problem.en", "statement/problem.en", "README")
    for ending in (".md", ".txt", ".tex")
]
# Sub-folders that group the tests of one problem, as in the ICPC's problem packages.
_GROUPS = {"data", "tests", "sample", "samples", "secret"}


def load_folder(folder: Path) -> Suite:
    files = _in_order(path for path in folder.rglob("*") if path.suffix in (".in", *_ANSWERS) and _shown(path, folder))
    if not any(path.suffix == ".in" for path in files):
        raise InputError(f"{folder} holds no suite.yaml, and no tests as .in and .ans files. Is it the right folder?")
    name = inputs.well_formed(folder.resolve().name)
    problems: dict[Path, list[Path]] = {}
    for path in files:
        top, *below = path.relative_to(folder).parts
        problems.setdefault(folder / top if below and top not in _GROUPS else folder, []).append(path)
    if folder not in problems:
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
    known, tests = set(files), []
    for path in files:
        if path.suffix == ".in":
            answer = next((own for ending in _ANSWERS if (own := path.with_suffix(ending)) in known), None)
            if answer is None:
                raise InputError(f"{path} has no {path.stem}.ans or {path.stem}.out. Add one, or remove the input.")
            given, wanted = (inputs.read_text(one, inputs.MAX_TEST_CHARS) for one in (path, answer))
            tests.append(Case(input=given, output=wanted))
        elif path.with_suffix(".in") not in known:
            raise InputError(f"{path} has no {path.stem}.in, so it would not be tested. Add one, or remove the file.")
    statement = next((folder / name for name in _STATEMENTS if (folder / name).is_file()), None)
    text = inputs.read_text(statement, inputs.MAX_PROGRAM_CHARS) if statement else ""
    return Task(id=task_id, task=text, tests=tuple(tests))

"""From a proven project to its change tasks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import PurePosixPath

from gauntlet_workers.contract import Project, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.roles import is_build_file, is_document, is_source
from orchestrator.authoring.from_project.candidates import survey
from orchestrator.authoring.from_project.changes import bug, history, modernise, speed
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.procedures import is_comment
from orchestrator.authoring.from_project.runs.hiding import HiddenNumbers
from orchestrator.authoring.from_project.stages import MakeOptions, TaskKind
from orchestrator.authoring.from_project.testing import ProjectTests, once
from orchestrator.files.patterns import exactly

_COMPILED = (".o", ".mod", ".smod", ".a")
_MAKERS: dict[TaskKind, Callable[[Bench], Chosen]] = {
    TaskKind.BUG: bug.tasks,
    TaskKind.HISTORY: history.tasks,
    TaskKind.SPEED: speed.tasks,
    TaskKind.MODERNISE: modernise.tasks,
}


def check_recipe(recipe: MakeOptions) -> None:
    if len(recipe.kinds) > 1 and not {*recipe.kinds} <= {TaskKind.SPEED, TaskKind.MODERNISE, TaskKind.BUG}:
        raise InputError("only speed, modernise and bug can share a suite. Make another for each other --kind.")
    if TaskKind.BUG not in recipe.kinds and (recipe.faults or recipe.hint):
        raise InputError("--faults and --hint are for --kind bug.")
    if TaskKind.SPEED in recipe.kinds and len(set(recipe.run)) < 2:
        raise InputError(
            "--kind speed needs two different --run commands or more. The first is shown, and may be short. The others "
            "are hidden and timed, and should take a second or more."
        )
    if recipe.kind is TaskKind.HISTORY and recipe.run:
        raise InputError("--kind history takes no --run: today's numbers cannot judge an older commit. Give --test.")


def change_tasks(bench: Bench) -> tuple[ProjectTests, Chosen]:
    tests = _without_hints(bench)
    if tests is not bench.tests:
        bench = replace(bench, survey=survey(tests.project, bench.stages.recipe.seed, bench.only))
    tests = tests.but(project=tests.project.but(generated=_generated(tests.project, bench.passed.generated)))
    bench = replace(bench, tests=tests)
    chosen = reduce(Chosen.joined, (_MAKERS[kind](bench) for kind in bench.stages.recipe.kinds))
    alone = "With one run and no tests, nothing is hidden from an answer. A second --run makes a stricter judge."
    is_open = len(tests.project.runs) == 1 and not tests.project.test
    return tests, chosen._replace(notes=[*chosen.notes, *[alone] * is_open])


def _generated(project: Project, products: Sequence[str]) -> list[str]:
    """Patterns for what the build and the shown run leave. They are wide only where no source could fit."""
    known, homes = (
        {str(folder) for path in paths for folder in PurePosixPath(path).parents}
        for paths in (project.files, filter(is_source, project.files))
    )
    outputs = [name for run in project.runs[:1] for name in run.files]

    def pattern(path: PurePosixPath) -> str:
        if new := [str(folder) for folder in path.parents if str(folder) not in known]:
            return f"{exactly(new[-1])}/"
        if path.suffix in _COMPILED:
            return f"*{path.suffix}"
        is_one_of_many = path.suffix[1:].isalnum() and str(path.parent) not in homes
        return f"{exactly(str(path.parent))}/*{path.suffix}" if is_one_of_many else exactly(str(path))

    return sorted({pattern(PurePosixPath(path)) for path in (*products, *outputs) if path not in project.files})


def _without_hints(bench: Bench) -> ProjectTests:
    """The whole tree is shown, so the hidden runs' commands and numbers are blanked in it, as far as it then passes."""
    project, tried = bench.tests.project, [bench.tests.project.files]
    for files in _blanked(project) if project.runs[1:] else ():
        if files not in tried:
            tests, tried = bench.tests.but(project=project.but(files=files)), [*tried, files]
            result = bench.stages.run("blanking what tells of hidden runs", once(tests.as_they_are("blanked")))
            if result.verdict is Verdict.PASSED:
                return tests
    return bench.tests


def _blanked(project: Project) -> Iterator[dict[str, bytes]]:
    """In sources, documents, build files and scripts; then not in statements; then only in documents and comments."""
    numbers, levels = HiddenNumbers(project.runs), [dict(project.files) for _ in range(3)]
    for path, content in project.files.items():
        is_script = is_build_file(path) or path in project.executable or path.endswith((".sh", ".yml", ".yaml"))
        if path in project.hidden or b"\0" in content or not (is_script or is_source(path) or is_document(path)):
            continue
        if (whole := numbers.censored(text := content.decode("latin-1"), in_code=True)) == text:
            continue
        lines, form = text.split("\n"), lexer.form_of(path, text.split("\n"))
        parts = (("", line) if is_comment(line, form) else re.split("(?=!)|$", line, maxsplit=1) for line in lines)
        comments = "\n".join(code + numbers.censored(rest, in_code=True) for code, rest in parts)
        lesser = comments if is_source(path) else whole
        for files, own in zip(levels, (whole, lesser, text if is_script else lesser), strict=True):
            files[path] = own.encode("latin-1")
    return iter(levels)

"""`--kind modernise`: bring files out of Fortran 77, with the same numbers."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from gauntlet_workers.contract import Modernisation, SourceForm
from gauntlet_workers.fortran.project_names import included_by, looks_like_a_test, stem
from gauntlet_workers.fortran.roles import is_build_file, is_source
from gauntlet_workers.grading.modern import relics
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.procedures import LeftOut, Source
from orchestrator.authoring.from_project.task_ids import file_ids
from orchestrator.reports.text import some
from orchestrator.suites.kinds import ChangeTask

_REACHED = 0.75  # of a file's lines of code, in procedures that are called
_GOAL = (
    "in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or "
    "deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, "
    "`character*n`, and specific intrinsic names like `dsqrt` and `float`."
)
_COMMON = {True: "`common` and `block data` may stay.", False: "`common` blocks must become modules."}
_BLOCK = re.compile(rb"(?im)^[ \t]*+common\b[ \t]*+(?:/[ \t]*+(\w*+))?")
_RULES = "The same holds for every file that you add. Each procedure must keep its name, in a module or not."
_RENAME = "Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files."


def tasks(bench: Bench) -> Chosen:
    recipe, tree = bench.stages.recipe, bench.tests.project.files
    units = [one for one in bench.sources if one.procedures or one.main or one.modules or _is_block_data(one)]
    old = {one.path: one for one in units if relics(one.path, tree, _shares_common_with_tests([one.path], bench))}
    objections = {path: _objection(source, bench) for path, source in old.items()}
    chosen = [path for path in old if objections[path] is None]
    alone = [path for path in chosen if len(chosen) == 1 or relics(path, tree, keep_common=True)]
    found = [_of_one(path, name, bench) for path, name in file_ids(alone).items()]
    sample = random.Random(recipe.seed).sample(found, min(len(found), recipe.limit or len(found)))
    kept = [task for task in found if task in sample] + ([_of_all(chosen, bench)] if len(chosen) > 1 else [])
    left_out = [LeftOut(path, path, 1, *why) for path, why in objections.items() if why]
    notes = [] if old else ["No file has fixed form, implicit typing or anything obsolescent."]
    not_tried = len(found) - len(sample)
    return Chosen("Old files", kept, len(chosen) - not_tried, left_out, not_tried, notes)


def _is_block_data(source: Source) -> bool:
    return any("".join(line.lower().split()).startswith("blockdata") for line in source.lines)


def _objection(source: Source, bench: Bench) -> tuple[Why, str] | None:
    """What no test or run reaches could be rewritten wrongly, and pass."""
    calls = {one: bench.coverage.calls(one) for one in source.procedures}
    covered = bench.coverage.in_file(source.path)
    if (calls or source.main) and not covered and all(count is None for count in calls.values()):
        return Why.NOT_BUILT, ""
    compiled = {PurePosixPath(path).stem.lower() for path in bench.passed.generated if path.endswith(".mod")}
    if compiled and source.modules and not calls and compiled.isdisjoint(one.name for one in source.modules):
        return Why.NOT_BUILT, ""
    main = len(source.main) * any(one.calls for one in covered)
    reached = main + sum(one.size for one, count in calls.items() if count)
    if reached < _REACHED * (len(source.main) + sum(one.size for one in calls)):
        missed = [one.name for one, count in calls.items() if not count] or ["its main program"]
        return Why.MOSTLY_UNREACHED, f"Add a test or a run that calls {some(missed, 5)}."
    return None


def _of_one(path: str, name: str, bench: Bench) -> ChangeTask:
    has_more = bool(relics(path, bench.tests.project.files, keep_common=True))
    keeps = has_more or _shares_common_with_tests([path], bench)
    wanted = Modernisation(files=(path,), keep_common=keeps)
    task = ChangeTask(id=f"modernise-{name}", task="", start="", modernise=wanted, tags=("modernise", path))
    told = [f"Rewrite `{path}` {_goal(wanted, bench)}", _RULES]
    return bench.with_statement(task, told, _needed([path], bench), fill=False)


def _of_all(paths: Sequence[str], bench: Bench) -> ChangeTask:
    tree = bench.tests.project.files
    paths = [*paths, *(one for one in _included(paths, bench) if one not in paths and relics(one, tree, False))]
    wanted = Modernisation(files=tuple(paths), keep_common=_shares_common_with_tests(paths, bench))
    task = ChangeTask(id="modernise", task="", start="", modernise=wanted, tags=("modernise",))
    told = [
        f"Rewrite these files {_goal(wanted, bench)}",
        ", ".join(f"`{one}`" for one in paths),
        _RULES,
    ]
    return bench.with_statement(task, told, _needed(paths, bench), fill=True)


def _goal(wanted: Modernisation, bench: Bench) -> str:
    paths = [*wanted.files, *_included(wanted.files, bench)]
    has_common = any(_BLOCK.search(bench.tests.project.files[path]) for path in paths)
    has_fixed = any(SourceForm.of(path) is SourceForm.FIXED for path in wanted.files)
    return " ".join([_GOAL, *[_COMMON[wanted.keep_common]] * has_common, *[_RENAME] * has_fixed])


def _shares_common_with_tests(paths: Sequence[str], bench: Bench) -> bool:
    """No answer may change a test, so no module could then take the block's place."""
    tree, headers = bench.tests.project.files, {PurePosixPath(path).name for path in paths}
    own = {name.lower() for path in paths for name in _BLOCK.findall(tree[path])}
    tests = (text for path, text in tree.items() if own and is_source(path) and looks_like_a_test(path, text))
    return any(own.intersection(map(bytes.lower, _BLOCK.findall(one))) or headers & included_by(one) for one in tests)


def _included(paths: Sequence[str], bench: Bench) -> list[str]:
    tree, known = bench.tests.project.files, [source.path for source in bench.survey.sources]
    found = list(paths)
    for path in found:  # it grows
        names = included_by(tree[path])
        found += [one for one in known if PurePosixPath(one).name in names and one not in found]
    return found[len(paths) :]


def _needed(paths: Sequence[str], bench: Bench) -> Iterator[str]:
    """With what they include, and the build files that name them or stand at the top."""
    yield from (*paths, *_included(paths, bench))
    stems = [stem(path).encode() for path in paths]
    for path, content in bench.tests.project.files.items():
        if is_build_file(path) and ("/" not in path or any(one in content.lower() for one in stems)):
            yield path

"""`--kind speed`: make the project faster with the same numbers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.project_names import procedure_of, stem
from gauntlet_workers.grading.project import evidence
from gauntlet_workers.grading.runs import title
from orchestrator.authoring.from_project.candidates import survey
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.procedures import Source
from orchestrator.authoring.from_project.task_ids import file_ids
from orchestrator.authoring.from_project.testing import once
from orchestrator.files.markdown import fenced
from orchestrator.files.patterns import exactly
from orchestrator.reports.text import duration, some
from orchestrator.suites.kinds import ChangeTask

_OWN_TASK, _LISTED = 0.1, 0.005  # shares of the time
_ROWS = 20
_SAMPLES, _MOST_TURNS = 400, 12  # a kernel may tick only a hundred times a second
_ADVISED_SECONDS = 0.5
Shares = dict[tuple[str, str], float]
"""By procedure and file. The file is blank if it is not known."""


def tasks(bench: Bench) -> Chosen:
    whole, project = ChangeTask(id="speed", task="", start="", speed=True, tags=("speed",)), bench.tests.project
    results, samples = _profiled(bench, whole)
    sources = survey(project, 0).sources if bench.stages.recipe.only else bench.survey.sources
    shares = _shares(samples, sources, bench)
    by_file = {path: sum(own for (_, file), own in shares.items() if file == path) for _, path in shares if path}
    busy = sorted(by_file, key=lambda path: -by_file[path])
    hot = [path for path in busy if by_file[path] >= _OWN_TASK]
    slow = [path for path in hot or busy if stem(path) in bench.counted.unoptimised]
    told = [*_profile(shares), *_conditions(bench, bool(slow))]
    goal = "Make this project faster, with the same results."
    needed = [path for at, path in enumerate(busy) if sum(by_file[one] for one in busy[:at]) < 0.8]
    found = [bench.with_statement(whole, [goal, *told], needed, fill=True)]
    chosen = [path for path in hot if path in {source.path for source in bench.sources}]
    for path, name in file_ids(chosen).items():
        task = whole.but(id=f"speed-{name}", editable=(exactly(path),), tags=("speed", path))
        goal = f"Make `{path}` faster, with the same results. It takes {by_file[path]:.0%} of the project's time."
        found.append(bench.with_statement(task, [goal, *told], [path], fill=True))
    notes = [
        f"{title(at, project.runs[at])} takes {duration(result.wall_s)}. A second or more is timed more precisely."
        for at, result in enumerate(results, 1)
        if result.wall_s < _ADVISED_SECONDS
    ]
    if slow:
        notes.append(
            f"--build does not optimise {some([PurePosixPath(path).name for path in slow], 5)}, so a flag alone would "
            "give a large speed-up. Build as you do for production, such as with -O2."
        )
    kept = found[: bench.stages.recipe.limit]
    return Chosen("Tasks", kept, len(kept), not_tried=len(found) - len(kept), notes=notes)


def _profiled(bench: Bench, task: ChangeTask) -> tuple[list[Result], Counter[str]]:
    """Each hidden run by itself, as it will be timed."""
    runs = bench.tests.project.runs

    def sample(turn: int) -> list[Result]:
        jobs = [bench.tests.of_start(task, f"profile {turn}", runs=(at,), sampled=True) for at in range(1, len(runs))]
        return bench.stages.each("profiling the hidden runs", map(once, jobs), len(jobs))

    results = sample(0)
    for at, result in enumerate(results, 1):
        if result.verdict is not Verdict.PASSED:
            raise InputError(
                f"{title(at, runs[at])} fails without the runs before it, and each is timed by itself:\n"
                f"{evidence(result)}\nJoin it and what it needs in one --run, with &&."
            )
    samples = sum((Counter(result.samples) for result in results), Counter[str]())
    for turn in range(1, min(_MOST_TURNS, _SAMPLES // max(samples.total(), 1))):
        samples += sum((Counter(result.samples) for result in sample(turn)), Counter[str]())
    return results, samples


def _shares(samples: Counter[str], sources: Sequence[Source], bench: Bench) -> Shares:
    built = [source for source in sources if bench.coverage.in_file(source.path)]
    homes: dict[tuple[str, str], str] = {}
    for source in (*built, *sources):
        for one in source.procedures:
            homes.setdefault((one.module or "" if not one.host else "", one.name), source.path)
        if source.main and any(one.calls for one in bench.coverage.in_file(source.path)):
            homes.setdefault(("", "main"), source.path)
    found = Counter[tuple[str, str]]()
    for symbol, count in samples.items():
        module, name = procedure_of(symbol)
        known = {"=": "(libraries)", "??": "(unknown)", "main": "(main program)"}
        found[known.get(name, name), homes.get((module, name), "")] += count
    return {key: count / found.total() for key, count in found.most_common()}


def _profile(shares: Shares) -> list[str]:
    rows = [(share, *key) for key, share in shares.items() if share >= _LISTED][:_ROWS]
    width = max((len(name) for _, name, _ in rows), default=0)
    table = "\n".join(f"{share:6.1%}  {name:{width}}  {path}".rstrip() for share, name, path in rows)
    lead = "The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries."
    return [f"{lead}\n{fenced(table, 'text')}"] if rows else []


def _conditions(bench: Bench, is_unoptimised: bool) -> list[str]:
    suite = bench.tests.suite
    cores = (suite.threads or 1) * (suite.ranks or 1)
    told = [
        "Your score is the wall time of the project as it is over that of yours, on the hidden runs and "
        f"{f'{cores} cores' if cores > 1 else 'one core'}. Each run starts from a new copy of the built project."
    ]
    if suite.threads:
        told.append("The judge adds `-fopenmp` to every compile, and a data race fails.")
    told += ["The project's build does not optimise."] * is_unoptimised
    return [" ".join(told)]

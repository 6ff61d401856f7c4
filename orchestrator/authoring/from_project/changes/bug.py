"""`--kind bug`: faults seeded anywhere in the code that is reached, of which the statement gives only the symptom."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import cycle, islice
from typing import NamedTuple

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.fortran.roles import is_source
from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.changes.slips import Slip, slips
from orchestrator.authoring.from_project.changes.symptoms import symptom
from orchestrator.authoring.from_project.copies import Copies
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.procedures import LeftOut, is_comment
from orchestrator.authoring.from_project.testing import once, seconds_for
from orchestrator.dispatch.dispatcher import Life
from orchestrator.files.markdown import fenced
from orchestrator.reports.text import count, some
from orchestrator.suites.kinds import ChangeTask
from orchestrator.suites.kinds.change import sources_of
from orchestrator.suites.patches.applying import decoded
from orchestrator.suites.patches.writing import as_patch

USUAL_TASKS = 20
_AT_ONCE = 8  # faults. The number is fixed, so that the choice is the same on any machine
_TRIES_FOR_ONE, _FEWEST_TRIES = 20, 200
_FAILURES = (Verdict.WRONG_OUTPUT, Verdict.RUNTIME_ERROR)


class _Caught(NamedTuple):
    slips: Sequence[Slip]
    failure: Result


def tasks(bench: Bench) -> Chosen:
    recipe, seeder = bench.stages.recipe, _Seeder(bench)
    wanted = recipe.limit or USUAL_TASKS
    sizes = Counter(islice(cycle(recipe.faults or [1]), wanted))
    spare = {size: (size > 1) * (1 + number // 10) for size, number in sizes.items()}
    singles = seeder.caught(sum(size * (number + spare[size]) for size, number in sizes.items()))
    faults, caught, first = [one.slips[0] for one in singles], singles[: sizes[1]], sizes[1]
    for size in sorted(sizes.keys() - {1}):
        own = faults[first:] + faults[:first]  # those that no task has yet come first
        groups = list(islice(_groups(own, size, recipe.seed), sizes[size] + spare[size]))
        tried = bench.stages.each("trying faults together", map(seeder.trial, groups), len(groups))
        caught += [one for one in tried if isinstance(one, _Caught)][: sizes[size]]
        first += size * len(groups)
    found = [seeder.task(number, one) for number, one in enumerate(caught, 1)]
    short = f"Only {count(len(faults), 'fault')} could be seeded, for {count(len(found), 'task')}."
    notes = [short] * (len(found) < wanted)
    if holders := sorted({file for files in seeder.copied.values() for file in files}):
        notes.append(
            f"No fault is seeded in {count(len(seeder.copied), 'procedure')} of which {some(holders, 5)} would give "
            "the fix away. If the build needs no such copy, leave it behind with --exclude."
        )
    return Chosen("Faults", found, len(faults), seeder.left_out, notes=notes)


def _groups(faults: Sequence[Slip], size: int, seed: int) -> Iterator[Sequence[Slip]]:
    """Each fault once, and only then in other company."""
    seen, order = set[frozenset[Slip]](), list(faults)
    for turn in range(20):
        for group in (order[at : at + size] for at in range(0, len(order) - size + 1, size)):
            if frozenset(group) not in seen:
                seen.add(frozenset(group))
                yield group
        random.Random(f"{seed} {turn}").shuffle(order)


class _Seeder:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._project, self.left_out = bench, bench.tests.project, list[LeftOut]()
        self.copied: dict[str, list[str]] = {}  # procedures, with the files that hold a copy
        self._plain = ChangeTask(id="bug", task="", start="")
        self._start = self._plain.starting_tree(bench.tests.suite)
        self._seconds = self._time_limit() if bench.sources else None

    def caught(self, wanted: int) -> list[_Caught]:
        """The kinds take turns. Procedures come first that have had few tries, and above all few misses."""
        waiting, stages = self._slips(), self._bench.stages
        found, taken, cost = list[_Caught](), set[tuple[str, int]](), Counter[tuple[str, str]]()
        kinds, most = Counter[str](), max(_FEWEST_TRIES, _TRIES_FOR_ONE * wanted)
        while len(found) < wanted and len(found) + len(self.left_out) < most and any(waiting.values()):
            batch: list[Slip] = []
            while len(batch) < min(_AT_ONCE, 2 * (wanted - len(found))) and any(waiting.values()):
                kind = min((kind for kind in waiting if waiting[kind]), key=lambda kind: kinds[kind])
                waiting[kind].remove(slip := min(waiting[kind], key=lambda one: cost[one.path, one.unit]))
                if taken.isdisjoint(slip.places):
                    batch.append(slip)
                    taken.update(slip.places)
                    kinds[kind], cost[slip.path, slip.unit] = kinds[kind] + 1, cost[slip.path, slip.unit] + 1
            trials = [self.trial([slip]) for slip in batch]
            for slip, outcome in zip(
                batch, stages.each(f"seeding faults, {len(found)} of {wanted}", trials, len(trials)), strict=True
            ):
                if isinstance(outcome, _Caught):
                    found.append(outcome)
                    kinds[slip.kind] += 2
                else:
                    self.left_out.append(LeftOut(f"{slip.path}:{slip.line}", slip.path, slip.line, outcome))
                    cost[slip.path, slip.unit] += 3
                    taken.difference_update(slip.places)
        return found[:wanted]

    def trial(self, own: Sequence[Slip]) -> Life[_Caught | Why]:
        """A fault must show, and must fail a second time where no answer can see: in the tests, or a hidden run."""
        tests, task = self._bench.tests, self._plain.but(start=as_patch(self._project.files, self._seeded(own)))
        runs, seconds = range(len(self._project.runs)), self._seconds
        is_of_runs = not self._project.test
        failure = yield tests.of_start(task, "a fault", seconds, runs=(0,) if is_of_runs else None)
        if failure.verdict is Verdict.PASSED or failure.message.startswith(tuple(f"Run {n + 1} " for n in runs[1:])):
            return Why.UNSEEN
        if failure.verdict not in _FAILURES:
            return Why.UNFIT
        hidden = tuple(runs[1:]) if failure.message.startswith("Run ") and runs[1:] else None
        again = yield tests.of_start(task, "that fault again", seconds, runs=hidden)
        if again.verdict is Verdict.PASSED and hidden:
            return Why.ONLY_SHOWN
        return _Caught(own, failure) if again.verdict in _FAILURES else Why.UNFIT

    def task(self, number: int, caught: _Caught) -> ChangeTask:
        own, hint = caught.slips, self._bench.stages.recipe.hint or "none"
        files, seeded = self._project.files, self._seeded(own)
        crashes = caught.failure.verdict is Verdict.RUNTIME_ERROR or caught.failure.reason == "not_finite"
        several = ["several_faults"] * (len(own) > 1)
        task = self._plain.but(
            id=f"bug-{number}",
            start=as_patch(files, seeded),
            reference=as_patch({**files, **seeded}, {path: files[path] for path in seeded}),
            tags=("bug", *sorted({one.kind for one in own}), "crashes" if crashes else "drifts", *several),
        )
        places = sorted({f"{one.unit} in " * (hint == "procedure") + f"`{one.path}`" for one in own})
        goal = f"This project has {len(own)} faults. Find and mend them all."
        told = [
            "This project has a fault. Find it and mend it." if len(own) == 1 else goal,
            f"The symptom:\n{fenced(symptom(caught.failure), 'text')}",
            *[f"Look at {', '.join(places)}."] * (hint != "none"),
        ]
        # Without a hint, a choice of files would be one.
        needed = self._all_that_is_reached if hint == "none" else sorted(seeded)
        return self._bench.with_statement(task, told, needed, fill=hint != "none")

    @cached_property
    def _all_that_is_reached(self) -> list[str]:
        sources, coverage = self._bench.survey.sources, self._bench.coverage
        idle = {one.path for one in sources if one.procedures and not any(map(coverage.calls, one.procedures))}
        idle -= {one.path for one in sources if one.main or one.modules}
        return [path for path in sources_of(self._start) if path not in idle and is_source(path)]

    def _time_limit(self) -> float:
        """A fault may make a solver loop, and the suite's own limit has room for far more than a sample needs."""
        source = self._bench.sources[0].path
        start = as_patch(self._project.files, {source: self._project.files[source] + b"\n"})
        result = self._bench.stages.run(
            "timing a sample", once(self._bench.tests.of_start(self._plain.but(start=start), ""))
        )
        return seconds_for(max(result.cpu_s, result.wall_s / 2))

    def _seeded(self, own: Sequence[Slip]) -> dict[str, bytes]:
        by_file: dict[str, dict[int, tuple[str, ...]]] = defaultdict(dict)
        for slip in own:
            by_file[slip.path].update(slip.changes)
        return {path: _with_lines(self._project.files[path], changes) for path, changes in by_file.items()}

    def _slips(self) -> dict[str, list[Slip]]:
        """By kind, in a seeded order. None is in code of which a copy, or a comment, would give the fix away."""
        bench, found = self._bench, defaultdict[str, list[Slip]](list)
        copies, asides = Copies(self._start.files), Asides(bench.survey.sources)
        wanted = {one.procedure for one in bench.survey.candidates}
        for source in (one for one in bench.sources if one.path in self._start.editable):
            units = [one for one in source.procedures if one in wanted and bench.coverage.calls(one)]
            holders = {one: copies.holders(one.file, one.first_line, one.last_line) for one in units}
            self.copied |= {one.name: files for one, files in holders.items() if files}
            units = [one for one in units if not holders[one]]
            main = (
                source.main
                and bench.only.has_file(source.path)
                and any(one.calls for one in bench.coverage.in_file(source.path))
                and not copies.holders(source.path, source.main[0].statement.line, source.main[-1].statement.stop)
            )
            comments = (line if is_comment(line, source.form) else line.partition("!")[2] for line in source.lines)
            said = "".join("\n".join(comments).lower().split())
            for slip in slips(source, units, bool(main), asides):
                lines = ("".join(source.lines[at - 1].partition("!")[0].lower().split()) for at, _ in slip.changes)
                if not any(len(line) > 8 and line.strip("&") in said for line in lines):
                    found[slip.kind].append(slip)
        order = random.Random(bench.stages.recipe.seed)
        return {kind: order.sample(found[kind], len(found[kind])) for kind in order.sample(sorted(found), len(found))}


def _with_lines(content: bytes, changes: Mapping[int, Sequence[str]]) -> bytes:
    """All else stays byte for byte."""
    text, encoding = decoded(content)
    lines = text.split("\n")
    for at in sorted(changes, reverse=True):
        lines[at - 1 : at] = [new + "\r" * lines[at - 1].endswith("\r") for new in changes[at]]
    return "\n".join(lines).encode(encoding)

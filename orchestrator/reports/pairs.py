"""Which scores can be set side by side, and how each two differ on their common tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean

from orchestrator.reports.scores import Score
from orchestrator.reports.text import count
from orchestrator.statistics import paired
from orchestrator.store.records import Run
from orchestrator.suites.model import Suite
from workers.contract import Language, Rules


@dataclass(frozen=True)
class Side:
    label: str
    run: Run
    suite: Suite
    score: Score

    @property
    def rules(self) -> Rules:
        return next(use.rules for use in self.run.spec.suites if use.name == self.suite.name)


@dataclass(frozen=True)
class Pair:
    """Two scores on the tasks that both have judged. The difference is in pass@1, `a` less `b`."""

    a: str
    b: str
    tasks: int
    a_pass_at_1: float
    b_pass_at_1: float
    difference: float
    low: float
    high: float
    p_value: float
    p_holm: float  # corrected for the number of pairs in the comparison
    only_a: tuple[str, ...]  # tasks that a sample of `a` passes, and none of `b`
    only_b: tuple[str, ...]


def matches(sides: Sequence[Side]) -> list[tuple[Side, Side]]:
    """Like with like. Different suites or extractions meet only where two runs share none, or nothing else meets."""
    possible = [(a, b) for a, b in combinations(sides, 2) if common_tasks(a, b)]
    possible = [(a, b) for a, b in possible if a.suite.name == b.suite.name or not _suites(a) & _suites(b)]
    alike = [
        (a, b)
        for a, b in possible
        if a.score.extraction == b.score.extraction or not {*a.run.spec.extractions} & {*b.run.spec.extractions}
    ]
    return alike or possible


def _suites(side: Side) -> set[str]:
    return {use.name for use in side.run.spec.suites}


def common_tasks(a: Side, b: Side) -> list[str]:
    return [task.id for task in a.suite.tasks if task.id in a.score.by_task and task.id in b.score.by_task]


def pairs(matched: Sequence[tuple[Side, Side]]) -> list[Pair]:
    found = [_pair(a, b) for a, b in matched]
    corrected = 0.0
    for place, index in enumerate(sorted(range(len(found)), key=lambda index: found[index].p_value)):
        corrected = max(corrected, min(1.0, (len(found) - place) * found[index].p_value))
        found[index] = replace(found[index], p_holm=corrected)
    return found


def _pair(a: Side, b: Side) -> Pair:
    tasks = common_tasks(a, b)
    of_a, of_b = ([side.score.by_task[task].share for task in tasks] for side in (a, b))
    result = paired(of_a, of_b)
    return Pair(
        a=a.label,
        b=b.label,
        tasks=len(tasks),
        a_pass_at_1=fmean(of_a),
        b_pass_at_1=fmean(of_b),
        difference=result.difference,
        low=result.low,
        high=result.high,
        p_value=result.p_value,
        p_holm=result.p_value,
        only_a=tuple(task for task, x, y in zip(tasks, of_a, of_b, strict=True) if x and not y),
        only_b=tuple(task for task, x, y in zip(tasks, of_a, of_b, strict=True) if y and not x),
    )


def differences(a: Side, b: Side) -> Iterator[str]:
    """What, besides the model, may account for a difference between the two."""
    tasks = common_tasks(a, b)
    if a.run.id != b.run.id:
        runs = f"between runs {a.run.id} and {b.run.id}"
        if a.suite.digest != b.suite.digest:
            changed = sum(a.suite.by_id[task].test_set != b.suite.by_id[task].test_set for task in tasks)
            yield (
                f"The suite differs {runs}: {a.suite.name} ({a.suite.digest[:8]}) against {b.suite.name} "
                f"({b.suite.digest[:8]}). Tasks are matched by id; the tests differ in {changed} of {len(tasks)}."
            )
        first, second = _conditions(a), _conditions(b)
        for name in first:
            if name in second and first[name] != second[name]:
                yield f"The {name} differs {runs}: {first[name]} against {second[name]}."
    if left_out := len(a.score.by_task.keys() ^ b.score.by_task.keys()):
        yield f"{a.label} against {b.label}: {count(left_out, 'task')} judged for only one of them left out."
    of_a, of_b = (sum(side.score.by_task[task].judged for task in tasks) for side in (a, b))
    if max(of_a, of_b) > 1.1 * min(of_a, of_b):
        yield (
            f"{a.label} has {of_a:,} judged samples and {b.label} has {of_b:,}. pass@1 allows for that, "
            "but the tasks that only one solves favour the one with more."
        )


def _conditions(side: Side) -> dict[str, str]:
    rules, toolchain = side.rules, side.run.toolchain
    conditions = {
        "scoring": str(rules.scoring),
        "extraction": side.score.extraction,
        "set of compiler flags": " ".join(rules.flags) or "none",
        **{f"limit {name}": f"{value:g}" if value else "none" for name, value in rules.limits},
    }
    if toolchain:
        compiler = toolchain.compiler if rules.language is Language.FORTRAN else f"Python {toolchain.python}"
        conditions |= {"compiler": compiler, "machine": toolchain.machine, "judge's version": toolchain.judge}
    return conditions

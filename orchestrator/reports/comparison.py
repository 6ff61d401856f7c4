"""Models or runs side by side, on their common tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run, State
from orchestrator.reports.conclusions import Summary, summary
from orchestrator.reports.differing_settings import conditions, differing_settings
from orchestrator.reports.sides import sides_of
from orchestrator.reports.text import count, some
from orchestrator.scores.changes import Changes, changes
from orchestrator.scores.pairs import Pair, Side, SpeedPair, common_tasks, matches, pairs, speed_pairs
from orchestrator.store.reader import Reader

_MANY_MODELS = 7
"""So many models, or more, have too many pairs to read."""


@dataclass(frozen=True)
class Comparison:
    runs: tuple[str, ...]
    pairs: tuple[Pair, ...]
    warnings: tuple[str, ...]
    summary: Summary
    speed_pairs: tuple[SpeedPair, ...] = ()
    changed: tuple[Changes, ...] = ()  # for each pair that is of the same replies
    large_groups: Sequence[
        Sequence[Side]
    ] = ()  # with many models, those that meet. A reader is then shown no list of pairs
    told: tuple[str, ...] = ()  # the warnings for a reader: of a group, not one for each pair
    sides: Mapping[str, Side] = field(default_factory=dict)  # by label

    @property
    def title(self) -> str:
        return f"Comparison of {some(self.runs, _MANY_MODELS)}"


def comparison(store: Reader, runs: Sequence[Run]) -> Comparison:
    runs = list({run.id: run for run in runs}.values())
    sides = sides_of(store, runs)
    if len(sides) < 2:
        raise InputError("there is nothing to compare with. Name two different runs, or one with several models.")
    matched = matches(sides)
    if not matched:
        raise InputError("there is nothing to compare: no two of these scores have a judged task in common.")
    met = {side.label for match in matched for side in match}
    unfinished = [
        f"Run {run.id} is {run.state}: only what was judged counts." for run in runs if run.state is not State.COMPLETE
    ]
    left_out = [
        f"{side.label} is left out: "
        + ("nothing matches its suite, variant and tasks." if side.score.available else "it is not available.")
        for side in sides
        if side.label not in met
    ]
    warnings = [*unfinished, *(warning for a, b in matched for warning in _differences(a, b)), *left_out]
    large_groups = _large_groups(matched)
    told = (
        [*unfinished, *(warning for group in large_groups for warning in _among(group)), *left_out]
        if large_groups
        else warnings
    )
    return Comparison(
        tuple(run.id for run in runs),
        tuple(pairs(matched)),
        tuple(dict.fromkeys(warnings)),
        summary(sides),
        tuple(speed_pairs(matched)),
        tuple(found for a, b in matched if (found := changes(a, b))),
        large_groups,
        tuple(dict.fromkeys(told)),
        {side.label: side for side in sides},
    )


def _large_groups(matched: Sequence[tuple[Side, Side]]) -> list[list[Side]]:
    """The sets of sides that pairs connect, if any is large."""
    groups: dict[str, dict[str, Side]] = {}
    for a, b in matched:
        joined = groups.get(a.label, {a.label: a}) | groups.get(b.label, {b.label: b})
        groups |= dict.fromkeys(joined, joined)
    found = [list(group.values()) for label, group in groups.items() if label == next(iter(group))]
    return found if any(len({(side.run.id, side.score.model) for side in own}) >= _MANY_MODELS for own in found) else []


def _among(group: Sequence[Side]) -> Iterator[str]:
    yield from differing_settings(group)
    tasks = {task for side in group for task in side.score.by_task}
    if short := [f"{side.label} lacks {lacks:,}" for side in group if (lacks := len(tasks) - side.score.tasks)]:
        who = some(short, _MANY_MODELS)
        yield f"Of {count(len(tasks), 'task')}, a pair leaves out those judged for only one: {who}."


def _differences(a: Side, b: Side) -> Iterator[str]:
    """What, besides the model, may account for a difference between the two."""
    tasks = common_tasks(a, b)
    if a.run.id != b.run.id:
        runs = f"between runs {a.run.id} and {b.run.id}"
        if a.suite.digest != b.suite.digest:
            changed = sum(
                a.suite.tests_id(a.suite.by_id[task]) != b.suite.tests_id(b.suite.by_id[task]) for task in tasks
            )
            yield (
                f"The suite differs {runs}: {a.suite.name} ({a.suite.digest[:8]}) against {b.suite.name} "
                f"({b.suite.digest[:8]}). Tasks are matched by id; the tests differ in {changed} of {len(tasks)}."
            )
        if a.suite.digest != b.suite.digest and (
            retimed := sum(_timed_on(a, task) != _timed_on(b, task) for task in tasks)
        ):
            yield f"The baseline or the workloads differ {runs} in {count(retimed, 'task')}, and so do the speed-ups."
        first, second = conditions(a), conditions(b)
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


def _timed_on(side: Side, task_id: str) -> object:
    task = side.suite.by_id[task_id]
    return task.baseline, task.workloads

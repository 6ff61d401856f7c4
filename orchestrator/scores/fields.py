"""Which scores are rivals, and what each of them is on the tasks that all have judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from orchestrator.scores.pairs import AXES, Side
from orchestrator.scores.pass_rates import scores_of
from orchestrator.scores.tags import with_tags


class Rivals(NamedTuple):
    suite: str
    variant: str  # empty unless the suite's scores meet under several
    sides: list[Side]

    @property
    def judged(self) -> list[str]:
        """The tasks that any of them has judged."""
        return list(dict.fromkeys(t.id for side in self.sides for t in side.suite.tasks if t.id in side.score.by_task))

    @property
    def shared(self) -> list[str]:
        return [task for task in self.judged if all(task in side.score.by_task for side in self.sides)]


def fields(sides: Sequence[Side]) -> Iterator[Rivals]:
    """Where all their runs have an extraction, compiler or profile, like meets like."""
    for suite, own in _by_suite([side for side in sides if side.score.tasks]).items():
        runs = {side.run.id for side in own}
        shared = {
            axis: set.intersection(*({getattr(s.score, axis) for s in own if s.run.id == run} for run in runs))
            for axis in AXES
        }
        found: dict[str, list[Side]] = defaultdict(list)
        for side in own:
            if all(getattr(side.score, axis) in values for axis, values in shared.items() if values):
                found[", ".join(getattr(side.score, axis) for axis in AXES if len(shared[axis]) > 1)].append(side)
        yield from (Rivals(suite, variant, field) for variant, field in found.items())


def on_shared_tasks(field: Rivals, repaired: bool = False) -> list[Side]:
    """Scored again. Where `repaired`, a sample counts by its last reply, though only its first is ever timed."""
    shared = set(field.shared)
    timed = shared.intersection(*(side.score.speed.by_task if side.score.speed else () for side in field.sides))
    found = []
    for side in field.sides:
        answers = [answer for answer in side.answers.values() if answer.row.task_id in shared]
        speed = side.speeds.score([answer.row for answer in answers if answer.row.task_id in timed])
        rows = [answer.last if repaired else answer.row for answer in answers]
        [score] = with_tags(scores_of(side.run, rows), {side.suite.name: side.suite})
        found.append(replace(side, score=replace(score, speed=speed)))
    return found


def _by_suite(sides: Sequence[Side]) -> dict[str, list[Side]]:
    """A suite that is named for its file may be in another run under another name."""
    suites: dict[str, list[Side]] = defaultdict(list)
    for side in sides:
        suites[side.suite.name].append(side)
    for name, own in reversed(list(suites.items())):
        runs = {side.run.id for side in own}
        for other in suites.values():
            if not runs & {side.run.id for side in other} and _overlap(own[0], other[0]):
                other += suites.pop(name)
                break
    return suites


def _overlap(a: Side, b: Side) -> bool:
    """Ids alone do not show it: any suite may number its tasks."""
    both = ((task, b.suite.by_id[task.id]) for task in a.suite.tasks if task.id in b.suite.by_id)
    return any((x.task and x.task == y.task) or a.suite.tests_id(x) == b.suite.tests_id(y) for x, y in both)

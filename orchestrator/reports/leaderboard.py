"""The models of several runs, ranked on the tasks that all of them have judged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run
from orchestrator.reports.comparison import labelled, sides_of
from orchestrator.reports.differing_settings import differing_settings
from orchestrator.reports.names import marked
from orchestrator.reports.text import count, some
from orchestrator.reports.warnings import speed_warnings, tag_warnings, warnings
from orchestrator.scores.groups import differs, letters, ranks
from orchestrator.scores.pairs import Pair, Side, SpeedPair, pairs, speed_pairs
from orchestrator.scores.pass_rates import scores_of
from orchestrator.scores.speedups import Speeds
from orchestrator.scores.tags import TagScore, tag_scores, with_tags
from orchestrator.store.reader import Reader

AXES = ("extraction", "compiler", "profile")
_NAMED = 8


@dataclass(frozen=True)
class BoardPlace:
    side: Side  # with its score on the shared tasks
    rank: int
    group: str  # letters
    tied_with: tuple[str, ...]  # the labels of those that it cannot be told from


@dataclass(frozen=True)
class Board:
    """One suite under one variant."""

    name: str
    tasks: Sequence[str]
    left_out: Sequence[str]  # tasks that only some have judged
    places: Sequence[BoardPlace]
    by_speed: Sequence[BoardPlace]  # none without a shared speed task


@dataclass(frozen=True)
class Leaderboard:
    runs: Sequence[Run]
    boards: Sequence[Board]
    pairs: Sequence[Pair]
    speed_pairs: Sequence[SpeedPair]
    tags: Mapping[str, Sequence[TagScore]] | None  # by label, if asked for
    warnings: Sequence[str]

    @property
    def title(self) -> str:
        return f"Leaderboard of {count(len(self.runs), 'run')}"

    def name_of(self, run: Run) -> str:
        return run.name if run.name and sum(one.name == run.name for one in self.runs) == 1 else run.id


def leaderboard(store: Reader, runs: Sequence[Run], by_tag: bool = False) -> Leaderboard:
    sides = labelled([side for run in runs for side in sides_of(store, run)])
    speeds = {run.id: Speeds(run, store.batches(run)) for run in runs}
    told = [
        f"Run {run.id}: {warning}"
        for run in runs
        for warning in (
            *warnings(store, run, store.rows(run), [side.score for side in sides if side.run is run]),
            *speed_warnings(speeds[run.id]),
        )
    ]
    fields = []
    for name, field in _fields([side for side in sides if side.score.tasks]):
        judged = list(dict.fromkeys(t.id for side in field for t in side.suite.tasks if t.id in side.score.by_task))
        shared = [task for task in judged if all(task in side.score.by_task for side in field)]
        left_out = sorted(set(judged) - set(shared), key=judged.index)
        if left_out:
            told.append(_left_out(name, field, judged, left_out))
        if shared:
            fields.append((name, shared, left_out, _on_tasks(field, shared, speeds)))
    if not fields:
        has = "; ".join(f"{run.id} is on {', '.join(use.name for use in run.spec.suites)}" for run in runs)
        raise InputError(f"these runs share no task that all of their models have judged: {has}. Name fewer runs.")
    ranked = {side.label for *_, field in fields for side in field}
    if missing := [side.label for side in sides if side.label not in ranked]:
        told.append(f"Not ranked, for want of judged tasks, a suite or a variant in common: {some(missing, _NAMED)}.")
    told += [warning for *_, field in fields for warning in differing_settings(field)]
    told += tag_warnings([side.score for *_, field in fields for side in field]) if by_tag else []
    matched = [match for *_, field in fields for match in combinations(field, 2)]
    of_passes, of_speeds = pairs(matched), speed_pairs(matched)
    boards = [
        Board(
            name,
            shared,
            left_out,
            _places([(side, side.score.pass_at[1]) for side in field], of_passes),
            _places([(side, side.score.speedup) for side in field if side.score.speedup], of_speeds),
        )
        for name, shared, left_out, field in fields
    ]
    tags = {side.label: tag_scores(side.score, side.suite) for *_, field in fields for side in field if by_tag}
    return Leaderboard(runs, boards, of_passes, of_speeds, tags or None, list(dict.fromkeys(told)))


def _fields(sides: Sequence[Side]) -> Iterator[tuple[str, list[Side]]]:
    """Those that are ranked together. Where all their runs have an extraction, compiler or profile, like meets like."""
    for suite, own in _by_suite(sides).items():
        runs = {side.run.id for side in own}
        shared = {
            axis: set.intersection(*({getattr(s.score, axis) for s in own if s.run.id == run} for run in runs))
            for axis in AXES
        }
        fields: dict[tuple[str, ...], list[Side]] = defaultdict(list)
        for side in own:
            if all(getattr(side.score, axis) in values for axis, values in shared.items() if values):
                fields[tuple(getattr(side.score, axis) for axis in AXES if len(shared[axis]) > 1)].append(side)
        for variant, field in fields.items():
            if len({side.run.id for side in field}) > 1:
                yield marked(suite, ", ".join(variant)), field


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


def _left_out(name: str, field: Sequence[Side], judged: Sequence[str], left_out: Sequence[str]) -> str:
    lacking = sorted(field, key=lambda side: side.score.tasks)
    who = [f"{side.label} lacks {number:,}" for side in lacking if (number := len(judged) - side.score.tasks)]
    return (
        f"{len(left_out):,} of {count(len(judged), 'task')} of {name} left out, as not judged for every model: "
        f"{some(left_out, _NAMED)}. {some(who, _NAMED)}."
    )


def _on_tasks(field: Sequence[Side], tasks: Sequence[str], speeds: Mapping[str, Speeds]) -> list[Side]:
    """Scored again on these tasks alone, the best first."""
    shared = set(tasks)
    timed = shared.intersection(*(side.score.speed.by_task if side.score.speed else () for side in field))
    found = []
    for side in field:
        rows = [answer.row for answer in side.answers.values() if answer.row.task_id in shared]
        speed = speeds[side.run.id].score([row for row in rows if row.task_id in timed])
        [score] = with_tags(scores_of(side.run, rows), {side.suite.name: side.suite})
        found.append(replace(side, score=replace(score, speed=speed)))
    return sorted(found, key=lambda side: -side.score.pass_at[1])


def _places(valued: Sequence[tuple[Side, float]], tested: Sequence[Pair] | Sequence[SpeedPair]) -> list[BoardPlace]:
    valued = sorted(valued, key=lambda one: -one[1])
    labels = [side.label for side, _ in valued]
    apart = {frozenset((pair.a, pair.b)) for pair in tested if differs(pair.p_holm)}
    groups = letters(len(labels), lambda a, b: {labels[a], labels[b]} in apart)
    return [
        BoardPlace(side, rank, group, tuple(x for x in labels if x != side.label and {x, side.label} not in apart))
        for (side, _), rank, group in zip(valued, ranks([value for _, value in valued]), groups, strict=True)
    ]

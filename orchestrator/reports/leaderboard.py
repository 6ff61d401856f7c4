"""The models of several runs, ranked on the tasks that all of them have judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Run
from orchestrator.reports.conclusions import Summary, summary
from orchestrator.reports.differing_settings import differing_settings
from orchestrator.reports.names import marked
from orchestrator.reports.sides import sides_of
from orchestrator.reports.text import count, some
from orchestrator.reports.warnings import speed_warnings, tag_warnings, warnings
from orchestrator.scores.fields import fields, on_shared_tasks
from orchestrator.scores.groups import letters, ranks
from orchestrator.scores.pairs import Pair, Side, SpeedPair, apart, pairs, speed_pairs
from orchestrator.scores.speedups import Speeds
from orchestrator.scores.tags import TagScore, tag_scores
from orchestrator.store.reader import Reader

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
    summary: Summary

    @property
    def title(self) -> str:
        return f"Leaderboard of {count(len(self.runs), 'run')}"

    def name_of(self, run: Run) -> str:
        return run.name if run.name and sum(one.name == run.name for one in self.runs) == 1 else run.id


def leaderboard(store: Reader, runs: Sequence[Run], by_tag: bool = False) -> Leaderboard:
    sides = sides_of(store, runs)
    told = [
        f"Run {run.id}: {warning}"
        for run in runs
        for warning in (
            *warnings(store, run, store.rows(run), [side.score for side in sides if side.run is run]),
            *speed_warnings(Speeds(run, store.batches(run))),
        )
    ]
    met = []
    for rivals in (one for one in fields(sides) if len({side.run.id for side in one.sides}) > 1):
        name, judged, shared = marked(rivals.suite, rivals.variant), rivals.judged, rivals.shared
        left_out = sorted(set(judged) - set(shared), key=judged.index)
        if left_out:
            told.append(_left_out(name, rivals.sides, judged, left_out))
        if shared:
            met.append((name, shared, left_out, sorted(on_shared_tasks(rivals), key=lambda s: -s.score.pass_at[1])))
    if not met:
        has = "; ".join(f"{run.id} is on {', '.join(use.name for use in run.spec.suites)}" for run in runs)
        raise InputError(f"these runs share no task that all of their models have judged: {has}. Name fewer runs.")
    ranked = {side.label for *_, field in met for side in field}
    if missing := [side.label for side in sides if side.label not in ranked]:
        told.append(f"Not ranked, for want of judged tasks, a suite or a variant in common: {some(missing, _NAMED)}.")
    told += [warning for *_, field in met for warning in differing_settings(field)]
    told += tag_warnings([side.score for *_, field in met for side in field]) if by_tag else []
    matched = [match for *_, field in met for match in combinations(field, 2)]
    of_passes, of_speeds = pairs(matched), speed_pairs(matched)
    boards = [
        Board(
            name,
            shared,
            left_out,
            _places([(side, side.score.pass_at[1]) for side in field], of_passes),
            _places([(side, side.score.speedup) for side in field if side.score.speedup], of_speeds),
        )
        for name, shared, left_out, field in met
    ]
    tags = {side.label: tag_scores(side.score, side.suite) for *_, field in met for side in field if by_tag}
    return Leaderboard(runs, boards, of_passes, of_speeds, tags or None, list(dict.fromkeys(told)), summary(sides))


def _left_out(name: str, field: Sequence[Side], judged: Sequence[str], left_out: Sequence[str]) -> str:
    lacking = sorted(field, key=lambda side: side.score.tasks)
    who = [f"{side.label} lacks {number:,}" for side in lacking if (number := len(judged) - side.score.tasks)]
    return (
        f"{len(left_out):,} of {count(len(judged), 'task')} of {name} left out, as not judged for every model: "
        f"{some(left_out, _NAMED)}. {some(who, _NAMED)}."
    )


def _places(valued: Sequence[tuple[Side, float]], tested: Sequence[Pair] | Sequence[SpeedPair]) -> list[BoardPlace]:
    valued = sorted(valued, key=lambda one: -one[1])
    labels = [side.label for side, _ in valued]
    told = {frozenset((pair.a, pair.b)) for pair in tested if apart(pair)}
    groups = letters(len(labels), lambda a, b: {labels[a], labels[b]} in told)
    return [
        BoardPlace(side, rank, group, tuple(x for x in labels if x != side.label and {x, side.label} not in told))
        for (side, _), rank, group in zip(valued, ranks([value for _, value in valued]), groups, strict=True)
    ]

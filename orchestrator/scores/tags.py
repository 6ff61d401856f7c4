"""A score broken down by its tasks' tags. A task counts under each tag that it has."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean, geometric_mean

from orchestrator.scores.pass_rates import Score
from orchestrator.scores.speedups import interval_of
from orchestrator.scores.statistics import interval
from orchestrator.suites.model import Suite

_NOTABLE = 0.05  # how far below a model's score a tag must be to count as a weakness


@dataclass(frozen=True)
class TagScore:
    tag: str | None  # None for the tasks that have none
    tasks: int
    judged: int
    passed: int
    pass_at_1: float
    low: float  # 95%
    high: float
    speedup: float | None  # None without speed tasks
    speedup_low: float | None
    speedup_high: float | None
    timed: int  # its speed tasks


def with_tags(scores: Iterable[Score], suites: Mapping[str, Suite]) -> list[Score]:
    """The scores with `by_tag` filled in."""
    tagged = ((score, tag_scores(score, suites[score.suite])) for score in scores)
    return [replace(score, by_tag={t.tag: t.pass_at_1 for t in own if t.tag is not None}) for score, own in tagged]


def tag_scores(score: Score, suite: Suite) -> list[TagScore]:
    found, groups = [], defaultdict[str | None, list[str]](list)
    for task_id in score.by_task:
        for tag in set(suite.by_id[task_id].tags or [None]):
            groups[tag].append(task_id)
    for tag, ids in ((tag, groups[tag]) for tag in in_order(groups)):
        tasks = [score.by_task[task] for task in ids]
        shares = [task.share for task in tasks]
        speedups = [score.speed.by_task[task] for task in ids if score.speed and task in score.speed.by_task]
        counts = len(tasks), sum(task.judged for task in tasks), sum(task.passed for task in tasks)
        speedup = geometric_mean(speedups) if speedups else None
        (low, high), ends = interval(shares), interval_of(speedups)
        found.append(TagScore(tag, *counts, fmean(shares), low, high, speedup, ends[0], ends[1], len(speedups)))
    return found


def weakest_tags(score: Score, suite: Suite) -> list[TagScore]:
    """The two on which it falls furthest below its own pass@1. A gap weighs more the more tasks show it."""

    def shortfall(one: TagScore) -> float:
        return (score.pass_at[1] - one.pass_at_1) * math.sqrt(one.tasks)

    bar = score.pass_at[1] - _NOTABLE
    weak = [one for one in tag_scores(score, suite) if one.tag is not None and one.tasks > 1 and one.pass_at_1 < bar]
    return sorted(weak, key=shortfall, reverse=True)[:2]


def in_order(tags: Iterable[str | None]) -> list[str | None]:
    return sorted(set(tags), key=lambda tag: (tag is None, tag))

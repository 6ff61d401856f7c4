"""From verdicts to scores. A sample that was not judged is shown, and never counted against its model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import fsum
from statistics import fmean, median
from typing import NamedTuple

from gauntlet_workers.contract import Compiler, Profile, Verdict
from orchestrator.generation.endings import is_cut_off
from orchestrator.records.runs import Row, Run
from orchestrator.records.variants import NOT_AVAILABLE, Build, Variant
from orchestrator.scores.speedups import Speeds, SpeedScore
from orchestrator.scores.statistics import interval, pass_at_k

_KS = (*range(1, 11), 15, 20, 25, 50, 100, 200, 500, 1000)


class TaskScore(NamedTuple):
    judged: int
    passed: int

    @property
    def share(self) -> float:
        return self.passed / self.judged


@dataclass(frozen=True)
class Score:
    """How one model did on one suite under one variant."""

    model: str
    suite: str
    extraction: str
    tasks: int  # those with a judged sample: the denominator of pass@k
    tasks_with_samples: int
    tasks_in_suite: int
    samples: int  # judged or not
    cut_off: int  # replies that reached their token limit
    pass_at: dict[int, float]  # only for a k that no task has fewer judged samples than
    intervals: dict[int, tuple[float, float]]  # 95%, for each k of `pass_at`
    verdicts: dict[Verdict, int]  # those that occur
    reasons: dict[str, int]  # the most frequent first
    reasons_by_verdict: dict[Verdict, dict[str, int]] = field(repr=False)
    by_task: dict[str, TaskScore] = field(repr=False)  # the tasks that count
    speed: SpeedScore | None = None  # None without speed tasks
    compiler: str = Compiler.GFORTRAN.value
    profile: str = Profile.DEFAULT.value
    by_tag: dict[str, float] = field(default_factory=dict)  # pass@1 on the tasks that have each tag
    cost: float | None = None  # US dollars for the judged samples; None unless each one's is known
    cost_per_task: float | None = None  # of one sample, with each task weighing the same
    steps: float | None = None  # the median of its episodes' commands

    @property
    def cost_per_solved(self) -> float | None:
        passed = self.verdicts.get(Verdict.PASSED, 0)
        return self.cost / passed if self.cost is not None and passed else None

    @property
    def build(self) -> Build:
        return Build(Compiler(self.compiler), Profile(self.profile))

    @property
    def not_available(self) -> int:
        """Samples of tasks that cannot be built this way. They are among the unjudged."""
        return self.reasons_by_verdict.get(Verdict.UNJUDGED, {}).get(NOT_AVAILABLE, 0)

    @property
    def available(self) -> bool:
        return self.not_available < self.samples

    @property
    def speedup(self) -> float | None:
        return self.speed.speedup if self.speed else None

    @property
    def unjudged(self) -> int:
        return self.verdicts.get(Verdict.UNJUDGED, 0)

    @property
    def judged(self) -> int:
        return self.samples - self.unjudged


def scores_of(run: Run, rows: Iterable[Row], speeds: Speeds | None = None) -> list[Score]:
    """A score for each model, suite and variant, in the run's order. A run that only generates has none."""
    if run.spec.generate_only:
        return []
    groups: dict[tuple[str, str], dict[Variant, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[row.model, row.suite][row.variant].append(row)
    sizes = {use.name: use.tasks for use in run.spec.suites}
    return [
        _score(group[variant], sizes[suite], speeds)
        for (_, suite), group in groups.items()
        for variant in run.spec.variants
        if variant in group
    ]


def _score(rows: Sequence[Row], tasks_in_suite: int, speeds: Speeds | None) -> Score:
    judged = Counter(row.task_id for row in rows if row.verdict is not Verdict.UNJUDGED)
    passed = Counter(row.task_id for row in rows if row.verdict is Verdict.PASSED)
    by_task = {task_id: TaskScore(number, passed[task_id]) for task_id, number in judged.items()}
    fewest = min(judged.values(), default=0)
    chances = {
        k: [pass_at_k(*task, k) for task in by_task.values()] for k in sorted({*_KS, fewest}) if 1 <= k <= fewest
    }
    verdicts = Counter(row.verdict for row in rows)
    failures = Counter((row.verdict, row.reason or "other") for row in rows if row.verdict is not Verdict.PASSED)
    reasons = Counter[str]()
    reasons_by_verdict: dict[Verdict, dict[str, int]] = {}
    for (verdict, reason), number in failures.most_common():
        reasons[reason] += number
        reasons_by_verdict.setdefault(verdict, {})[reason] = number
    paid = [(row.cost, row.task_id) for row in rows if row.verdict is not Verdict.UNJUDGED and row.cost is not None]
    priced = 0 < len(paid) == judged.total()
    steps = [row.steps for row in rows if row.steps is not None]
    return Score(
        model=rows[0].model,
        suite=rows[0].suite,
        extraction=rows[0].extraction,
        tasks=len(by_task),
        tasks_with_samples=len({row.task_id for row in rows}),
        tasks_in_suite=tasks_in_suite,
        samples=len(rows),
        cut_off=sum(is_cut_off(row.finish_reason) for row in rows),
        pass_at={k: fmean(values) for k, values in chances.items()},
        intervals={k: interval(values) for k, values in chances.items()},
        verdicts={verdict: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        reasons=dict(reasons.most_common()),
        reasons_by_verdict=reasons_by_verdict,
        by_task=by_task,
        speed=speeds.score(rows) if speeds else None,
        compiler=rows[0].compiler,
        profile=rows[0].profile,
        cost=fsum(cost for cost, _ in paid) if priced else None,
        cost_per_task=fsum(cost / judged[task] for cost, task in paid) / len(judged) if priced else None,
        steps=median(steps) if steps else None,
    )


def best_first(found: Iterable[Score]) -> list[Score]:
    return sorted(found, key=lambda score: -score.pass_at.get(1, -1))

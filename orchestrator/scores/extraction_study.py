"""The extraction study: how much of a model's score is the doing of the way its code was cut out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Row
from orchestrator.records.variants import Build
from orchestrator.scores.pass_rates import Score


@dataclass(frozen=True)
class Study:
    """One model's replies to one suite, under several strategies and one build."""

    model: str
    suite: str
    build: Build
    scores: Sequence[Score]
    disagreements: Mapping[str, int]  # by task, the first sample that passes under one strategy and fails under another

    @property
    def spread(self) -> float | None:
        """The best pass@1 less the worst."""
        known = [score.pass_at[1] for score in self.scores if score.pass_at]
        return max(known) - min(known) if len(known) > 1 else None

    def passes(self, task_id: str) -> dict[str, int | None]:
        """How many of a task's replies pass under each strategy; None where none was judged."""
        tasks = {score.extraction: score.by_task.get(task_id) for score in self.scores}
        return {extraction: task.passed if task else None for extraction, task in tasks.items()}


def studies(scores: Sequence[Score], rows: Iterable[Row]) -> list[Study]:
    groups: dict[tuple[str, str, Build], list[Score]] = defaultdict(list)
    for score in scores:
        groups[score.model, score.suite, score.build].append(score)
    if len(groups) == len(scores):
        return []
    first: dict[tuple[int, Build], bool] = {}
    disagreements: dict[tuple[str, str, Build], dict[str, int]] = defaultdict(dict)
    for row in rows:
        passed, build = row.verdict is Verdict.PASSED, row.variant.build
        if row.verdict is not Verdict.UNJUDGED and first.setdefault((row.seq, build), passed) != passed:
            disagreements[row.model, row.suite, build].setdefault(row.task_id, row.sample)
    return [Study(*key, group, disagreements[key]) for key, group in groups.items() if group[0].available]

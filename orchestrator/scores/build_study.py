"""The build study: how much of a model's score holds under every compiler and profile."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Row
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.statistics import interval


@dataclass(frozen=True)
class BuildStudy:
    """One model's programs for one suite, under several builds. One that a task cannot have is left out."""

    model: str
    suite: str
    extraction: str
    scores: Sequence[Score]
    judged: int  # samples that have a verdict under every build
    passed: int  # those that pass under every build
    passes_everywhere: float | None  # their pass@1
    interval: tuple[float, float] | None  # 95%
    differing: Sequence[Sequence[Row]]  # the entries of each sample that passes under one build and fails under another


def build_studies(scores: Sequence[Score], rows: Iterable[Row]) -> list[BuildStudy]:
    """Empty for a run of one build."""
    groups: dict[tuple[str, str, str], list[Score]] = defaultdict(list)
    for score in scores:
        groups[score.model, score.suite, score.extraction].append(score)
    if len(groups) == len(scores):
        return []
    samples: dict[tuple[str, str, str], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.available:
            samples[row.model, row.suite, row.extraction][row.seq].append(row)
    return [_study(group, list(samples[key].values())) for key, group in groups.items()]


def failed(entries: Iterable[Row]) -> list[Row]:
    return [row for row in entries if row.verdict not in (Verdict.PASSED, Verdict.UNJUDGED)]


def _study(scores: Sequence[Score], samples: Sequence[Sequence[Row]]) -> BuildStudy:
    # One failure settles a sample, but to count those sooner than the passes would understate an unfinished run.
    settled = [entries for entries in samples if all(row.verdict is not Verdict.UNJUDGED for row in entries)]
    judged = Counter(entries[0].task_id for entries in settled)
    passed = Counter(entries[0].task_id for entries in settled if not failed(entries))
    shares = [passed[task_id] / number for task_id, number in judged.items()]
    return BuildStudy(
        model=scores[0].model,
        suite=scores[0].suite,
        extraction=scores[0].extraction,
        scores=scores,
        judged=judged.total(),
        passed=passed.total(),
        passes_everywhere=fmean(shares) if shares else None,
        interval=interval(shares) if shares else None,
        differing=[own for own in samples if failed(own) and any(row.verdict is Verdict.PASSED for row in own)],
    )

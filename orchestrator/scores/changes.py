"""The samples whose verdict changed, where the same replies were judged twice."""

from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.scores.pairs import Side


@dataclass(frozen=True)
class Change:
    task_id: str
    sample: int
    a_verdict: Verdict
    a_reason: str | None
    b_verdict: Verdict
    b_reason: str | None


@dataclass(frozen=True)
class Changes:
    a: str
    b: str
    model: str
    judged: int  # samples that both have judged
    samples: tuple[Change, ...]  # first those that pass on one side


def changes(a: Side, b: Side) -> Changes | None:
    """None unless the two are one model's same replies, in two runs or under two builds."""
    both = [(answer, b.answers[key]) for key, answer in a.answers.items() if key in b.answers]
    twice = a.run.id != b.run.id or a.score.build != b.score.build
    if not twice or a.score.model != b.score.model or any(x.text != y.text for x, y in both) or not both:
        return None
    judged = [(x.row, y.row) for x, y in both if Verdict.UNJUDGED not in (x.row.verdict, y.row.verdict)]
    found = [
        Change(x.task_id, x.sample, x.verdict, x.reason, y.verdict, y.reason)
        for x, y in judged
        if x.verdict != y.verdict
    ]
    found.sort(key=lambda change: Verdict.PASSED not in (change.a_verdict, change.b_verdict))
    return Changes(a.label, b.label, a.score.model, len(judged), tuple(found))

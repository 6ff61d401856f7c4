"""What repair rounds add to a score. After each round, a sample counts by its latest judged reply."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Row, Run, Usage
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.statistics import interval


class Round(NamedTuple):
    round: int
    passed: float | None  # the mean over tasks of the share of samples that pass
    low: float | None
    high: float | None
    asked: int
    prompt_tokens: int | None
    completion_tokens: int | None
    cost: float | None


class Mending(NamedTuple):
    """The samples that were asked again after a first try with this outcome, and how many of them pass in the end."""

    verdict: Verdict
    reason: str | None
    asked: int
    passed: int


@dataclass(frozen=True)
class FeedbackScore:
    score: Score
    rounds: Sequence[Round]
    reasons: Sequence[Mending]  # the most frequent first

    @property
    def pass_after(self) -> dict[int, float]:
        return {one.round: one.passed for one in self.rounds if one.passed is not None}


def feedback_scores(
    scores: Sequence[Score], rows: Iterable[Row], usage: Iterable[Usage], n: int
) -> list[FeedbackScore]:
    """One for each score. `rows` are of all rounds, in their order, and `n` rounds may follow the first."""
    groups: dict[tuple[object, ...], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[row.model, row.suite, row.extraction, row.variant.build][row.seq].append(row)
    used = {(one.model, one.suite, one.round): one for one in usage}
    found = []
    for score in scores:
        conversations = list(groups[score.model, score.suite, score.extraction, score.build].values())
        repair = FeedbackScore(score, [], _mendings(conversations))
        rounds = [_round(r, conversations, used.get((score.model, score.suite, r))) for r in range(n + 1)]
        if rounds[0].cost is None:  # a round in which nothing was asked must not make the model look free
            rounds = [one if one.asked else one._replace(cost=None) for one in rounds]
        found.append(replace(repair, rounds=rounds))
    return found


def is_agent(run: Run, model: str) -> bool:
    """An agent is given no repair rounds."""
    entry = run.spec.models.get(model)
    return entry is not None and entry.agent is not None


def last_tries(rows: Iterable[Row]) -> Iterator[tuple[Row, Row]]:
    """Each entry's first try, and its latest judged one, which bears the cost of all up to it."""
    conversations: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        conversations[row.seq, row.variant].append(row)
    for turns in conversations.values():
        if len(turns) == 1 or not (judged := _judged(turns)):
            yield turns[0], turns[0]
            continue
        costs = [row.cost for row in judged]
        yield turns[0], judged[-1]._replace(cost=None if None in costs else sum(filter(None, costs)))


def _round(number: int, conversations: Sequence[Sequence[Row]], usage: Usage | None) -> Round:
    """Of the samples of pass@k. To leave out those whose repair is unjudged would raise the share: they had failed."""
    by_task: dict[str, list[bool]] = defaultdict(list)
    for turns in conversations:
        if judged := _judged(turns[: number + 1]):
            by_task[judged[-1].task_id].append(judged[-1].verdict is Verdict.PASSED)
    shares = [fmean(passes) for passes in by_task.values()]
    low, high = interval(shares) if shares else (None, None)
    asked = sum(len(turns) > number for turns in conversations)
    spent = (usage.prompt_tokens, usage.completion_tokens, usage.cost) if usage else (None,) * 3 if asked else (0, 0, 0)
    return Round(number, fmean(shares) if shares else None, low, high, asked, *spent)


def _mendings(conversations: Sequence[Sequence[Row]]) -> list[Mending]:
    ends = [((own[0].verdict, own[0].reason), own[-1].verdict) for own in map(_judged, conversations) if len(own) > 1]
    asked = Counter(key for key, _ in ends)
    passed = Counter(key for key, last in ends if last is Verdict.PASSED)
    return [Mending(*key, number, passed[key]) for key, number in asked.most_common()]


def _judged(turns: Sequence[Row]) -> list[Row]:
    """None of them unless the first try is."""
    return [] if turns[0].verdict is Verdict.UNJUDGED else [row for row in turns if row.verdict is not Verdict.UNJUDGED]

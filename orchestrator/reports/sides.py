"""A run's scores, each with what it takes to set it beside others."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gauntlet_workers.contract import Verdict
from gauntlet_workers.errors import InputError
from orchestrator.records.runs import Row, Run
from orchestrator.scores.feedback import last_tries
from orchestrator.scores.pairs import JudgedReply, Side
from orchestrator.scores.pass_rates import Score, scores_of
from orchestrator.scores.speedups import Speeds
from orchestrator.store.reader import Reader


def sides_of(store: Reader, runs: Sequence[Run]) -> list[Side]:
    found = []
    for run in runs:
        if run.spec.race or run.spec.generate_only:
            kind = "is a race" if run.spec.race else "only generated replies"
            raise InputError(
                f"run {run.id} {kind}, so it has no scores to compare. See `orchestrator report {run.id}`."
            )
        rows, speeds = store.rows(run), Speeds(run, store.batches(run))
        later = store.rows(run, later=True) if run.spec.feedback_rounds else []
        found += as_sides(store, run, scores_of(run, rows, speeds), [*rows, *later], speeds)
    return labelled(found)


def as_sides(store: Reader, run: Run, scores: Sequence[Score], rows: Sequence[Row], speeds: Speeds) -> list[Side]:
    """`rows` are of all rounds."""
    suites, texts = store.suites(run), store.text_keys(run)
    answers: dict[object, dict[tuple[str, int], JudgedReply]] = defaultdict(dict)
    for row, last in last_tries(rows):
        if row.seq in texts or row.verdict is not Verdict.UNJUDGED:
            own = answers[row.model, row.suite, row.extraction, row.variant.build]
            own[row.task_id, row.sample] = JudgedReply(texts.get(row.seq, -1), row, last)
    return [
        Side(one.model, run, suites[one.suite], one, answers[one.model, one.suite, one.extraction, one.build], speeds)
        for one in scores
    ]


def labelled(sides: Sequence[Side]) -> list[Side]:
    """Each side under its model's name, and whatever else tells it from that model's other sides."""
    names = Counter(run.name for run in {side.run.id: side.run for side in sides}.values())

    def marks(side: Side) -> tuple[str, ...]:
        run = side.run.name if side.run.name and names[side.run.name] == 1 else side.run.id
        return run, side.suite.name, side.score.extraction, side.score.compiler, side.score.profile

    found = []
    for side in sides:
        twins = [marks(other) for other in sides if other.score.model == side.score.model]
        telling = [mark for place, mark in enumerate(marks(side)) if any(twin[place] != mark for twin in twins)]
        found.append(replace(side, label=f"{side.label} ({', '.join(telling)})") if telling else side)
    return found

"""All that is to be said of a run, read from the store once. Every format is a view of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gauntlet_workers.contract import Verdict
from orchestrator.generation.endings import is_cut_off
from orchestrator.records.runs import Row, Run, Usage
from orchestrator.reports.conclusions import Summary, race_summary, summary
from orchestrator.reports.sides import as_sides, labelled
from orchestrator.reports.warnings import feedback_warnings, speed_warnings, tag_warnings, warnings
from orchestrator.scores.build_study import BuildStudy, build_studies
from orchestrator.scores.extraction_study import Study, studies
from orchestrator.scores.feedback import FeedbackScore, feedback_scores
from orchestrator.scores.pass_rates import Score, scores_of
from orchestrator.scores.ranking import Ranking, Standing, rank
from orchestrator.scores.speedups import Speeds
from orchestrator.scores.tags import TagScore, tag_scores, with_tags
from orchestrator.store.reader import Reader


@dataclass(frozen=True)
class Report:
    run: Run
    rows: Sequence[Row]
    scores: Sequence[Score]  # none for a race, or for a run that only generates
    studies: Sequence[Study]  # none with a single extraction
    build_studies: Sequence[BuildStudy]  # none with a single build
    ranking: Ranking | None
    speeds: Speeds
    usage: Sequence[Usage]  # none unless a model was asked
    warnings: Sequence[str]
    summary: Summary
    tags: Sequence[Sequence[TagScore]] | None = None  # for each score, if asked for
    feedback: Sequence[FeedbackScore] = ()  # for each score, if the run has repair rounds
    later: Sequence[Row] = ()  # the entries of those rounds

    def feedback_of(self, score: Score) -> FeedbackScore | None:
        return self.feedback[self.scores.index(score)] if self.feedback else None

    def tags_of(self, score: Score) -> Sequence[TagScore]:
        return self.tags[self.scores.index(score)] if self.tags else ()

    @property
    def title(self) -> str:
        return f"Run {self.run.id}" + (f" ({self.run.name})" if self.run.name else "")

    @property
    def winners(self) -> list[Standing]:
        standings = self.ranking.standings if self.ranking else ()
        return [standing for standing in standings if standing.rank == 1 and standing.verdict is Verdict.PASSED]


def load_report(store: Reader, run: Run, by_tag: bool = False) -> Report:
    rows = store.rows(run)
    speeds = Speeds(run, store.batches(run))
    race = None if run.spec.generate_only else run.spec.race
    ranking = rank(list(store.details(run)), race, speeds) if race else None
    suites = store.suites(run)
    scores = [] if ranking else with_tags(scores_of(run, rows, speeds), suites)
    rounds = run.spec.feedback_rounds
    later = store.rows(run, later=True) if rounds else []
    if ranking or run.spec.generate_only:
        concluded = race_summary(ranking) if ranking else Summary()
    else:
        concluded = summary(labelled(as_sides(store, run, scores, [*rows, *later], speeds)))
    return Report(
        run=run,
        rows=rows,
        scores=scores,
        studies=studies(scores, rows),
        build_studies=build_studies(scores, rows),
        ranking=ranking,
        speeds=speeds,
        usage=_usage(store, run, [*rows, *later]),
        warnings=[
            *warnings(store, run, rows, scores),
            *feedback_warnings(later),
            *speed_warnings(speeds),
            *(ranking.warnings if ranking else ()),
            *(tag_warnings(scores) if by_tag else ()),
        ],
        summary=concluded,
        tags=[tag_scores(score, suites[score.suite]) for score in scores] if by_tag else None,
        feedback=feedback_scores(scores, [*rows, *later], store.usage(run, by_round=True), rounds) if rounds else (),
        later=later,
    )


def _usage(store: Reader, run: Run, rows: Sequence[Row]) -> list[Usage]:
    used = {usage.model: usage for usage in store.usage(run)}
    first = run.spec.variants[0]
    samples = [row for row in rows if row.variant == first]
    asked = Counter(row.model for row in samples)
    cut_off = Counter(row.model for row in samples if is_cut_off(row.finish_reason))
    models = [*(run.spec.generation.by_label if run.spec.generation else ()), *used]
    return [
        used.get(model, Usage(model, 0, None, None, None, 0))._replace(asked=asked[model], cut_off=cut_off[model])
        for model in dict.fromkeys(models)
    ]

"""The tables of a scored run: the leaderboard, the failures, and the extraction study."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import Verdict
from orchestrator.records.runs import Run
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.reports.evidence import meaning
from orchestrator.reports.names import build_name, marked, variant_name
from orchestrator.reports.report import Report
from orchestrator.reports.tables.links import to_score
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Link, Table, figure_columns
from orchestrator.reports.text import NOTHING, count, percent
from orchestrator.scores.build_study import BuildStudy
from orchestrator.scores.extraction_study import Study
from orchestrator.scores.feedback import is_agent
from orchestrator.scores.pass_rates import Score, best_first

_USUAL_KS = {1, 5, 10, 100}
UNAVAILABLE = Cell("not available")


def by_suite(report: Report) -> dict[str, list[Score]]:
    """Each suite's scores, the best first. Scores on different suites do not belong in one ranking."""
    ordered = best_first(report.scores)
    groups = {use.name: [score for score in ordered if score.suite == use.name] for use in report.run.spec.suites}
    return {suite: scores for suite, scores in groups.items() if scores}


def label(report: Report, score: Score) -> str:
    return marked(score.model, variant_name(report.run.spec, score.extraction, score.build))


def leaderboards(report: Report) -> Iterator[Table]:
    spec = report.run.spec
    rules = {use.name: use.rules for use in spec.suites}
    values = {"extraction": spec.extractions, "compiler": spec.compilers, "profile": spec.profiles}
    varied = [key for key, all_ in values.items() if len(all_) > 1]
    for suite, scores in by_suite(report).items():
        ks = shown_ks({k for score in scores for k in score.pass_at})
        how = "" if "extraction" in varied else f", {scores[0].extraction} extraction"
        how += "" if "compiler" in varied or spec.compilers[0] is DEFAULT_BUILD.compiler else f", {spec.compilers[0]}"
        how += (
            "" if "profile" in varied or spec.profiles[0] is DEFAULT_BUILD.profile else f", {spec.profiles[0]} profile"
        )
        columns = [Column(key.capitalize(), ColumnKind.NAME) for key in ("model", *varied)]
        columns += [*(Column(f"pass@{k}", main=k == 1) for k in ks), Column("Tasks"), Column("Passed")]
        columns += [Column(f"After {count(spec.feedback_rounds, 'round')}")] * bool(report.feedback)
        rows = [
            [
                Cell(score.model, link=to_score(report.run, score)),
                *(Cell(getattr(score, key)) for key in varied),
                *_figures(report.run, score, ks),
                *([_repaired(report, score)] if report.feedback else []),
            ]
            for score in scores
        ]
        notes = ["In brackets: the 95% interval, with the task as the unit.", *_denominators(report, scores, ks[-1])]
        yield Table(f"Scores on {suite} ({rules[suite].scoring} scoring{how})", columns, rows, notes)


def shown_ks(known: set[int]) -> list[int]:
    return sorted((known & _USUAL_KS) | {1, max(known, default=1)})


def _figures(run: Run, score: Score, ks: Sequence[int]) -> list[Cell]:
    if not score.available:
        return [UNAVAILABLE, *[Cell(NOTHING)] * (len(ks) + 1)]
    passed, link = score.verdicts.get(Verdict.PASSED, 0), to_score(run, score)._replace(verdict=Verdict.PASSED)
    return [
        *(estimate(score, k) for k in ks),
        Cell(f"{score.tasks:,}" + _out_of(score)),
        Cell(f"{passed:,}/{score.judged:,}", link=link if passed else None),
    ]


def _repaired(report: Report, score: Score) -> Cell:
    repair = report.feedback_of(score)
    if repair is None or is_agent(report.run, score.model):
        return Cell(NOTHING)
    last = repair.rounds[-1]
    link = to_score(report.run, score)._replace(round=last.round)
    return share_cell(last.passed, last.low, last.high)._replace(span=None, link=link)


def _out_of(score: Score) -> str:
    return f" of {score.tasks_in_suite:,}" if score.tasks < score.tasks_in_suite else ""


def estimate(score: Score, k: int) -> Cell:
    if k not in score.pass_at:
        return Cell(NOTHING)
    cell = share_cell(score.pass_at[k], *score.intervals[k])
    return cell if k == 1 else cell._replace(strong=False, span=None)


def share_cell(share: float | None, low: float | None, high: float | None) -> Cell:
    if share is None or low is None or high is None:
        return Cell(NOTHING)
    return Cell(percent(share), strong=True, remark=f"({100 * low:.1f}-{100 * high:.1f})", span=(low, share, high))


def _denominators(report: Report, scores: Sequence[Score], largest_k: int) -> list[str]:
    notes = ["pass@k and Passed count first tries, before any repair."] if report.feedback else []
    for score in scores:
        if score.tasks_with_samples < score.tasks_in_suite:
            notes.append(
                f"{score.model}: {score.tasks_with_samples:,} of {score.tasks_in_suite:,} tasks have responses."
            )
        if score.available and (lost := score.tasks_with_samples - score.tasks):
            notes.append(f"{label(report, score)}: {count(lost, 'task')} with no judged sample left out of the score.")
    if len({frozenset(score.by_task) for score in scores if score.tasks}) > 1:
        notes.append("These scores are over different tasks. `orchestrator compare` uses the common ones.")
    for score in scores:
        sizes = [task.judged for task in score.by_task.values()]
        if sizes and min(sizes) < max(largest_k, *sizes):
            notes.append("pass@k is not shown where a task has fewer than k judged samples.")
    return list(dict.fromkeys(notes))


def failure_tables(report: Report) -> Iterator[Table]:
    """Each model's builds side by side; with one build, its strategies; with one variant, the models."""
    spec = report.run.spec
    if report.build_studies:
        for built in report.build_studies:
            if scores := [score for score in built.scores if score.available]:
                columns = [Column(build_name(spec, score.build), ColumnKind.SERIES) for score in scores]
                yield _failures(report.run, f"Verdicts and reasons: {subject(report, built)}", columns, scores)
    elif report.studies:
        for study in report.studies:
            columns = [Column(score.extraction) for score in study.scores]
            yield _failures(report.run, f"Verdicts and reasons: {study.model} on {study.suite}", columns, study.scores)
    else:
        for suite, scores in by_suite(report).items():
            columns = [Column(s.model, ColumnKind.SERIES) for s in scores] if len(scores) > 1 else [Column("Samples")]
            if any(score.available for score in scores):
                yield _failures(report.run, f"Verdicts and reasons on {suite}", columns, scores)


def model_of(report: Report, study: BuildStudy) -> str:
    return marked(study.model, study.extraction if len(report.run.spec.extractions) > 1 else "")


def subject(report: Report, study: BuildStudy) -> str:
    return f"{model_of(report, study)} on {study.suite}"


def _failures(run: Run, title: str, columns: Sequence[Column], scores: Sequence[Score]) -> Table:
    def counted(name: Cell, counts: Sequence[int], verdict: Verdict, reason: str | None) -> list[Cell]:
        links = [to_score(run, score)._replace(verdict=verdict, reason=reason) for score in scores]
        most = links[counts.index(max(counts))]  # the samples of only one variant are shown at a time
        return [
            name._replace(link=most if len({score.model for score in scores}) == 1 else most._replace(model=None)),
            *(Cell(f"{n:,}", strong=name.strong, link=to if n else None) for n, to in zip(counts, links, strict=True)),
            Cell(meaning(run, reason) if reason else ""),
        ]

    rows = []
    for verdict in Verdict:
        totals = [score.verdicts.get(verdict, 0) for score in scores]
        if any(totals):
            rows.append(counted(Cell(verdict, verdict, strong=True), totals, verdict, None))
        reasons = [Counter(score.reasons_by_verdict.get(verdict, {})) for score in scores]
        for reason, _ in sum(reasons, Counter[str]()).most_common():
            rows.append(counted(Cell(reason, inset=True), [n[reason] for n in reasons], verdict, reason))
    return Table(
        title, [Column("Verdict, reason", ColumnKind.NAME), *columns, Column("Meaning", ColumnKind.ASIDE)], rows
    )


def extraction_tables(report: Report) -> Iterator[Table]:
    for suite in by_suite(report):
        if group := [study for study in report.studies if study.suite == suite]:
            columns = [
                Column("Model", ColumnKind.NAME),
                *figure_columns(*report.run.spec.extractions, "Spread", main="Spread"),
            ]
            note = "Spread: the best strategy less the worst, in points, on the same replies."
            yield Table(
                f"pass@1 by extraction on {suite}", columns, [_strategies(report, study) for study in group], [note]
            )


def _strategies(report: Report, study: Study) -> list[Cell]:
    values = [score.pass_at.get(1) for score in study.scores]
    best = max(value or 0 for value in values)
    return [
        Cell(marked(study.model, build_name(report.run.spec, study.build))),
        *(
            Cell(percent(value), strong=bool(study.spread) and value == best, link=to_score(report.run, score))
            for value, score in zip(values, study.scores, strict=True)
        ),
        Cell(NOTHING if study.spread is None else f"{100 * study.spread:.1f}"),
    ]


def disagreement_tables(report: Report, limit: int | None = None) -> Iterator[Table]:
    """With a limit, the rarest patterns come first: that `raw` fails wherever there is a fence is no news."""
    for study in report.studies:
        if not study.disagreements:
            continue
        tasks, notes = list(study.disagreements), ["Each figure is the number of the task's replies that pass."]
        if limit is not None and len(tasks) > limit:
            patterns = {task: tuple(map(bool, study.passes(task).values())) for task in tasks}
            frequency = Counter(patterns.values())
            tasks = sorted(tasks, key=lambda task: frequency[patterns[task]])[:limit]
            notes.append(f"These are the {limit} most unusual. `report --format markdown` lists them all.")
        model = marked(study.model, build_name(report.run.spec, study.build))
        yield Table(
            f"Strategies disagree on {count(len(study.disagreements), 'task')}: {model} on {study.suite}",
            [Column("Task", ColumnKind.NAME), *(Column(score.extraction) for score in study.scores)],
            [_disagreement(report.run, study, task) for task in tasks],
            notes,
        )


def _disagreement(run: Run, study: Study, task: str) -> list[Cell]:
    links = [to_score(run, score)._replace(task=task, sample=study.disagreements[task]) for score in study.scores]
    return [Cell(task, link=links[-1]), *map(_passes, study.passes(task).values(), links)]


def _passes(number: int | None, link: Link) -> Cell:
    text = NOTHING if number is None else f"{number:,}"
    return Cell(text, Verdict.PASSED if number else "", strong=bool(number), link=link)

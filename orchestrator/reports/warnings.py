"""What a reader must know before trusting a run's figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import Language, Result, Verdict
from orchestrator.generation.endings import is_cut_off
from orchestrator.records.runs import Row, Run, State
from orchestrator.records.variants import DEFAULT_BUILD, Build
from orchestrator.reports.text import count, duration, some
from orchestrator.scores.pass_rates import Score
from orchestrator.scores.speedups import SHORTEST_SECONDS, Speeds, too_short
from orchestrator.store.reader import Reader

_NEARLY_ALL = 0.9
_ENOUGH_TO_TELL = 3
_MESSAGE_CHARS = 300
_OF_EXTRACTION = ("not_fortran", "no_main_program", "empty")


def warnings(store: Reader, run: Run, rows: Sequence[Row], scores: Sequence[Score]) -> list[str]:
    found = [*_unfinished(run), *run.spec.warnings, *_unjudged(store, run, rows), *_cut_off(rows)]
    found += [*_idle_agents(run, rows), *_not_available(store, run, rows)]
    found += _not_compiling(store, run, rows, scores)
    if faulty := list(dict.fromkeys(row.task_id for row in rows if row.reason == "bad_task_input")):
        found.append(
            f"No program can pass {count(len(faulty), 'task')} whose test input is not text: {some(faulty, 10)}. "
            "The suite is at fault, and they count as failures."
        )
    return found


def feedback_warnings(later: Sequence[Row]) -> list[str]:
    unjudged = {row.seq for row in later if row.verdict is Verdict.UNJUDGED and row.available}
    if not unjudged:
        return []
    return [f"The repair of {count(len(unjudged), 'sample')} is unfinished. Each counts by its latest judged reply."]


def tag_warnings(scores: Sequence[Score]) -> list[str]:
    """For a reader who asked for scores by tag."""
    if not scores:
        return ["There are no scores to break down by tag."]
    bare = {score.suite for score in scores} - {score.suite for score in scores if score.by_tag}
    return [f"No judged task of {suite} has a tag, so its scores are not broken down." for suite in sorted(bare)]


def speed_warnings(speeds: Speeds) -> list[str]:
    found, short = [], defaultdict[str, set[int]](set)
    for batch in speeds.batches:
        task = f"Task {batch.task_id} of {batch.suite}" + (
            "" if batch.build == DEFAULT_BUILD else f", under {batch.build},"
        )
        if failure := batch.baseline.failure:
            found.append(f"{task} could not be timed: its baseline {_how_it_fails(failure)}.")
        elif batch.reference and (failure := batch.reference.failure):
            found.append(f"{task} is left out of the share of the reference, which {_how_it_fails(failure)}.")
        short[batch.task_id].update(too_short(batch))
    if named := [f"{task} (workload {', '.join(str(n + 1) for n in sorted(ns))})" for task, ns in short.items() if ns]:
        found.append(
            f"Too short to time: {some(named, 10)}. The baseline takes under {duration(SHORTEST_SECONDS)}, so the "
            "start of a process hides much of a speed-up. Make the workloads larger."
        )
    return list(dict.fromkeys(found))


def _how_it_fails(failure: Result) -> str:
    if failure.verdict is Verdict.UNJUDGED:
        return f"was not run ({failure.reason})"
    return f"fails workload {(failure.test or 0) + 1} with {failure.verdict} ({failure.reason})"


def _unfinished(run: Run) -> Iterator[str]:
    if run.state is not State.COMPLETE:
        state = "was cancelled" if run.state is State.CANCELLED else "is incomplete"
        yield f"This run {state}, so its figures may change. To finish it: orchestrator resume {run.id}"


def _unjudged(store: Reader, run: Run, rows: Sequence[Row]) -> Iterator[str]:
    groups: dict[tuple[str, str | None], dict[int, Row]] = defaultdict(dict)
    for row in rows:
        if (
            row.verdict is Verdict.UNJUDGED
            and row.available
            and not (run.spec.generate_only and row.reason == "pending")
        ):
            groups[row.model, row.reason][row.seq] = row
    for (model, reason), group in groups.items():
        first = next(iter(group.values()))
        message = _message(store, run, first)
        yield (
            f"{model}: {count(len(group), 'sample')} unjudged ({reason}), and not counted against it."
            + (f" The first, of task {first.task_id}, says: {message}" if message else "")
        )


def _not_available(store: Reader, run: Run, rows: Sequence[Row]) -> Iterator[str]:
    groups: dict[tuple[str, Build], dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if not row.available:
            groups[row.suite, row.variant.build].setdefault(row.task_id, row)
    for (suite, build), tasks in groups.items():
        why = _message(store, run, next(iter(tasks.values())))
        under = "No" if run.spec.builds == [DEFAULT_BUILD] else f"Under {build}, no"
        yield f"{under} score counts {count(len(tasks), 'task')} of {suite}: {some(list(tasks), 20)}. {why}"


def _message(store: Reader, run: Run, row: Row) -> str:
    result = next(d.result for d in store.details(run, [row.seq]) if d.row.variant == row.variant)
    return " ".join(result.message.split())[:_MESSAGE_CHARS] if result else ""


def _cut_off(rows: Sequence[Row]) -> Iterator[str]:
    cut = Counter(model for model, _ in dict.fromkeys((r.model, r.seq) for r in rows if is_cut_off(r.finish_reason)))
    if cut:
        counts = "; ".join(f"{count(number, 'reply', 'replies')} of {model}" for model, number in cut.items())
        yield f"Cut off at the token limit: {counts}. Such a reply counts as it is; a larger max_tokens may help."


def _idle_agents(run: Run, rows: Sequence[Row]) -> Iterator[str]:
    for model, entry in run.spec.models.items():
        steps = [*{row.seq: row.steps for row in rows if row.model == model and row.steps is not None}.values()]
        if entry.agent and steps.count(0) > len(steps) / 2:
            advice = "If it cannot call tools, write `agent: {tools: false}`" if entry.agent.tools else "See `show`"
            yield f"{model} ran no command in {steps.count(0):,} of {count(len(steps), 'episode')}. {advice}."


def _not_compiling(store: Reader, run: Run, rows: Sequence[Row], scores: Sequence[Score]) -> Iterator[str]:
    groups: dict[tuple[str, str], list[Score]] = defaultdict(list)
    builds: dict[tuple[str, str, str], list[Score]] = defaultdict(list)
    for score in scores:
        if score.judged >= _ENOUGH_TO_TELL and score.steps is None:
            builds[score.model, score.suite, score.extraction].append(score)
    for own in builds.values():
        score = min(own, key=lambda one: _unbuilt(one) / one.judged)  # what one build compiles is rightly extracted
        if _unbuilt(score) >= _NEARLY_ALL * score.judged:
            groups[score.model, score.suite].append(score)
    for (model, suite), group in groups.items():
        who = f"{model} on {suite}" if len(run.spec.suites) > 1 else model
        rivals = [score for score in scores if (score.model, score.suite) == (model, suite)]
        if not (suspect := [score for score in group if _points_at_extraction(run, score, rivals)]):
            reasons = Counter(group[0].reasons_by_verdict.get(Verdict.COMPILE_ERROR, {}))
            reasons.update(group[0].reasons_by_verdict.get(Verdict.NO_CODE, {}))
            named = some([f"{reason} ({number:,})" for reason, number in reasons.most_common()], 3)
            who += ", at the first try" * bool(run.spec.feedback_rounds)
            yield f"{who}: nearly everything fails to compile ({_unbuilt(group[0])} of {group[0].judged}): {named}."
            continue
        seq = next(r.seq for r in rows if (r.model, r.suite) == (model, suite) and r.verdict is not Verdict.UNJUDGED)
        detail = next(store.details(run, [seq]))
        if detail.reply is None and detail.program is not None:
            yield (
                f"{who}: nearly everything fails to compile ({_unbuilt(group[0])} of {group[0].judged}). `code` and "
                "`solution` are taken as finished programs: if these are raw replies, put them under `response`."
            )
            continue
        under = ", ".join(f"{score.extraction} ({_unbuilt(score)} of {score.judged})" for score in suspect)
        advice = " Try --extract all." if len(run.spec.extractions) == 1 else ""
        yield f"{who}: nearly everything fails to compile under {under}. The extraction may be at fault.{advice}"


def _points_at_extraction(run: Run, score: Score, rivals: Sequence[Score]) -> bool:
    """By most of its reasons, or since the same replies compile under another strategy."""
    if any(use.name == score.suite and use.rules.language is Language.PYTHON for use in run.spec.suites):
        return True  # there only syntax fails to compile
    unexplained_ends = max(0, score.reasons.get("cut_off", 0) - score.cut_off)
    telling = unexplained_ends + sum(score.reasons.get(reason, 0) for reason in _OF_EXTRACTION)
    return 2 * telling >= _unbuilt(score) or any(2 * _unbuilt(other) < other.judged for other in rivals)


def _unbuilt(score: Score) -> int:
    return score.verdicts.get(Verdict.COMPILE_ERROR, 0) + score.verdicts.get(Verdict.NO_CODE, 0)

"""A run sample by sample: our JSON Lines, a responses file, and Fortran HumanEval's detailed results."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, assert_never

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.grading.reasons import describe
from orchestrator.records.runs import Detail, Run, Try
from orchestrator.records.samples import Form
from orchestrator.reports import evidence
from orchestrator.reports.json_output import plain
from orchestrator.scores.speedups import Measured, Speeds
from orchestrator.store.reader import Reader
from orchestrator.suites.kinds import Task

_KEYS = {Form.REPLY: "response", Form.COMPLETION: "completion", Form.PROGRAM: "code"}
_OUTCOMES = ("ok", "ineq", "runtime_err", "compile_err", "exception")
_PENDING = Result(verdict=Verdict.UNJUDGED, reason="pending")


def export_records(store: Reader, run: Run) -> Iterator[dict[str, Any]]:
    """One for each entry and each further try at it, of the types that JSON has."""
    speeds = Speeds(run, store.batches(run))
    tasks = {(name, task.id): task for name, suite in store.suites(run).items() for task in suite.tasks}
    for one in chain.from_iterable(store.conversations(run)):
        for detail in one.entries:
            yield _record(detail, one, tasks[one.sample.suite, one.sample.task_id], speeds.of(detail.row))


def _record(detail: Detail, of: Try, task: Task, measured: Measured | None) -> dict[str, Any]:
    row, _, program, result = detail
    names = ("model", "suite", "task_id", "sample", "extraction", "compiler", "profile")
    return {
        **{key: getattr(row, key) for key in names},
        "round": of.round,
        "tags": list(task.tags),
        "verdict": row.verdict.value,
        "reason": row.reason,
        "finish_reason": row.finish_reason,
        "code": program,
        **({"patch": program} if task.answers_with == "diff" else {}),
        **plain(result or _PENDING),
        "speedup": measured.speedup if measured else None,
        **({"timing": plain(measured)} if measured else {}),
        **({"feedback": of.message} if of.round else {}),
        "cost": row.cost,
        **({"steps": row.steps, "ending": plain(of.reply.ending)} if of.reply and of.reply.ending else {}),
        **(plain(of.reply.reasoning) if of.reply and of.reply.reasoning else {}),
    }


def reply_records(store: Reader, run: Run) -> Iterator[dict[str, Any]]:
    """The lines of a responses file that gives the same samples again."""
    suites = store.suites(run)
    for sample in (tries[0].sample for tries in store.conversations(run)):
        is_patch = sample.form is Form.PROGRAM and suites[sample.suite].by_id[sample.task_id].answers_with == "diff"
        if sample.text is not None:
            yield {
                "model": sample.model,
                "suite": sample.suite,
                **({"only_for": sample.suite} if len(run.spec.suites) > 1 else {}),
                "task_id": sample.task_id,
                "finish_reason": sample.finish_reason,
                "patch" if is_patch else _KEYS[sample.form]: sample.text,
            }


def upstream_document(store: Reader, run: Run) -> dict[str, Any]:
    suites = store.suites(run)
    positions = {(name, task.id): place for name, suite in suites.items() for place, task in enumerate(suite.tasks)}
    logs: dict[str, list[Any]] = {outcome: [] for outcome in _OUTCOMES}
    failed = []
    for row, _, _, result in store.details(run):
        if not row.available:
            continue
        outcome, entry = _log(suites[row.suite].by_id[row.task_id], result or _PENDING)
        logs[outcome].append(entry)
        if outcome != "ok":
            failed.append(positions[row.suite, row.task_id])
    return {"summary": {**{outcome: len(log) for outcome, log in logs.items()}, "ids": failed}, "detailed_logs": logs}


def _log(task: Task, result: Result) -> tuple[str, Any]:
    message = result.message or describe(result.reason or "")
    match result.verdict:
        case Verdict.PASSED:
            return "ok", "All tests passed"
        case Verdict.WRONG_OUTPUT:
            case = evidence.failed_case(task, result)
            return "ineq", [result.stdout.strip(), case.output if case else message]
        case Verdict.COMPILE_ERROR | Verdict.NO_CODE:
            return "compile_err", message
        case Verdict.RUNTIME_ERROR | Verdict.TIMEOUT | Verdict.MEMORY_LIMIT | Verdict.OUTPUT_LIMIT:
            return "runtime_err", message
        case Verdict.UNJUDGED:
            return "exception", message
        case _:
            assert_never(result.verdict)

"""One task on the terminal: each reply, its program, the diagnostic, and the test that it failed."""

from collections.abc import Sequence
from itertools import chain, dropwhile, groupby
from itertools import count as counter

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from orchestrator.generation.endings import is_cut_off
from orchestrator.records.runs import Detail, Row, Run, Try
from orchestrator.reports import episodes, evidence
from orchestrator.reports.difference import Difference
from orchestrator.reports.names import build_name
from orchestrator.reports.render.console import COLOURS, highlighted, print_code, print_line, print_marked
from orchestrator.reports.tables.race import place_in_words
from orchestrator.reports.tables.speed import in_words
from orchestrator.reports.text import clipped, count, printable, some
from orchestrator.scores.ranking import rank
from orchestrator.scores.speedups import Speeds
from orchestrator.store.reader import Reader
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_TEST_CHARS = 20_000


def print_task(
    console: Console, store: Reader, run: Run, task_id: str, model: str | None = None, sample: int | None = None
) -> None:
    """Every sample of the task, in each suite that has it, unless a model or a sample's number is given."""
    tasks = _find(list(store.suites(run).values()), task_id)
    named = {(suite.name, task.id) for suite, task in tasks}
    chosen = _choose([row for row in store.rows(run) if (row.suite, row.task_id) in named], run, task_id, model, sample)
    speeds = Speeds(run, store.batches(run))
    race = None if run.spec.generate_only else run.spec.race
    ranking = rank(list(store.details(run)), race, speeds) if race else None
    for suite, task in tasks:
        if seqs := {row.seq for row in chosen if row.suite == suite.name}:
            print_line(console, f"Task {task.id} of {suite.name}", "bold")
            print_code(console, "\n".join(filter(None, (task.task, task.signature, task.example))))
            for one in chain.from_iterable(store.conversations(run, seqs)):
                _print_try(console, run, suite.language, task, one, speeds)
                if ranking:
                    print_line(console, place_in_words(ranking, one.entries[0].row), "bold")
            console.print()


def _find(suites: Sequence[Suite], task_id: str) -> list[tuple[Suite, Task]]:
    found = []
    for suite in suites:
        short = [task for task in suite.tasks if task.id.rpartition("/")[2] == task_id]
        if task := suite.by_id.get(task_id, short[0] if len(short) == 1 else None):
            found.append((suite, task))
    if not found:
        known = "; ".join(f"{suite.name} has {some(list(suite.by_id), 8)}" for suite in suites)
        raise InputError(f"there is no task {task_id!r} in this run: {known}.")
    return found


def _choose(found: list[Row], run: Run, task_id: str, model: str | None, sample: int | None) -> list[Row]:
    if not found:
        raise InputError(f"run {run.id} has no response to task {task_id!r}.")
    of_model = [row for row in found if model in (None, row.model)]
    if not of_model:
        models = some(list(dict.fromkeys(repr(row.model) for row in found)), 20)
        raise InputError(f"task {task_id!r} has no response from {model!r}, only from {models}.")
    chosen = [row for row in of_model if sample in (None, row.sample)]
    if not chosen:
        last = max(row.sample for row in of_model)
        raise InputError(f"task {task_id!r} has no sample {sample}. Its samples run from 0 to {last}.")
    return chosen


def _print_try(console: Console, run: Run, language: Language, task: Task, one: Try, speeds: Speeds) -> None:
    row, reply = one.entries[0].row, one.entries[0].reply
    console.print()
    console.rule(style="dim")
    cut_off = " (cut off at the token limit)" if is_cut_off(row.finish_reason) else ""
    again = f", repair round {one.round}" if one.round else ""
    print_line(console, f"{row.model}, sample {row.sample}{again}{cut_off}", "bold")
    if one.message is not None:
        _section(console, "Sent to the model", one.message)
    if one.reply and one.reply.reasoning:
        text, tokens, estimated = one.reply.reasoning
        _section(console, f"Reasoning ({'about ' * estimated}{count(tokens, 'token')}, not scored)", text)
    if reply is not None:
        _section(console, "Reply", reply)
    if episodes.is_episode(one):
        _print_episode(console, one)
    alike: dict[object, list[list[Detail]]] = {}
    for _, found in groupby(one.entries, lambda detail: detail.row.extraction):
        builds = list(found)
        outcomes = tuple((detail.program, detail.row.verdict, detail.row.reason) for detail in builds)
        alike.setdefault(outcomes, []).append(builds)
    for group in alike.values():
        under = "" if reply is None else f", extracted by {', '.join(builds[0].row.extraction for builds in group)}"
        if (program := group[0][0].program) is not None:
            if task.answers_with == "diff":
                _print_change(console, f"Change{under}", program, task.reference)
            else:
                _section(console, f"Program{under}", program, language)
        _print_builds(console, run, task, group[0], speeds)


def _print_episode(console: Console, one: Try) -> None:
    """Without the prompt, which holds the task again."""
    numbers = counter(1)
    for turn in dropwhile(lambda turn: turn.role != "assistant", one.turns):
        console.print()
        print_line(console, episodes.ROLES[turn.role], "bold underline")
        for text, style in ((episodes.spending(turn), "dim"), (turn.reasoning, "dim"), (turn.text, "")):
            if text.strip():
                console.print(Text(printable(clipped(text.strip(), _TEST_CHARS)), style), soft_wrap=True)
        for call in turn.calls:
            title = "Not run" if call.output is None else f"Step {next(numbers)}"
            title += f" ({call.tool})" * (call.tool != "bash")
            _section(console, title, clipped(call.command, _TEST_CHARS))
            if call.output is not None:
                console.print(Text(printable(clipped(call.output, _TEST_CHARS)), "dim"), soft_wrap=True)
    console.print()
    print_line(console, episodes.summary(one), "bold")


def _print_change(console: Console, title: str, patch: str, reference: str | None) -> None:
    """Side by side, where both fit."""
    texts = {title: patch, **({"The reference's change": reference} if reference else {})}
    texts = {name: clipped(text, 10 * _TEST_CHARS) for name, text in texts.items()}
    widths = [max(map(len, [name, *printable(text).expandtabs().split("\n")])) for name, text in texts.items()]
    if len(texts) == 1 or sum(widths) + 4 > console.width:
        for name, text in texts.items():
            _section(console, name, text, "diff")
        return
    grid = Table(*(Column(Text(name, "bold underline"), no_wrap=True) for name in texts), box=None, pad_edge=False)
    grid.add_row(*(highlighted(console, text, "diff") for text in texts.values()))
    console.print()
    console.print(grid)


def _print_builds(console: Console, run: Run, task: Task, builds: Sequence[Detail], speeds: Speeds) -> None:
    """Those that end alike are printed once."""
    alike: dict[object, list[Detail]] = {}
    for detail in builds:
        row, result = detail.row, detail.result
        seen = result and (result.message, evidence.failed_test(task, result, evidence.scoring_of(run, row.suite)))
        alike.setdefault((row.verdict, row.reason, seen, speeds.of(row)), []).append(detail)
    for group in alike.values():
        names = ", ".join(build_name(run.spec, detail.row.variant.build) for detail in group)
        _print_verdict(console, run, task, group[0], f"Verdict under {names}" if names else "Verdict")
        _print_timing(console, run, task, group[0].row, speeds)


def _print_verdict(console: Console, run: Run, task: Task, detail: Detail, title: str) -> None:
    row, result = detail.row, detail.result
    console.print()
    if result and not row.available:
        print_line(console, f"{title}: not available", f"bold {COLOURS[row.verdict]}")
        print_line(console, result.message)
        return
    reason = f" ({row.reason})" if row.reason else ""
    print_line(console, f"{title}: {row.verdict}{reason}", f"bold {COLOURS[row.verdict]}")
    if meaning := evidence.meaning(run, row.reason):
        print_line(console, meaning)
    if result:
        test = evidence.failed_test(task, result, evidence.scoring_of(run, row.suite))
        _print_evidence(console, "Diagnostic", result.message, test)
        if result.workload:
            test = evidence.failed_workload(task, result.workload, evidence.scoring_of(run, row.suite))
            _print_evidence(console, "Diagnostic of that workload", result.workload.message, test)


def _print_timing(console: Console, run: Run, task: Task, row: Row, speeds: Speeds) -> None:
    if measured := speeds.of(row):
        print_line(console, in_words(measured))
    elif failure := speeds.failure_of(row):
        workload = evidence.failed_workload(task, failure, evidence.scoring_of(run, row.suite))
        _print_evidence(console, "Diagnostic of the timed run", failure.message, workload)


def _print_evidence(console: Console, title: str, message: str, test: evidence.FailedTest | None) -> None:
    if message:
        _section(console, title, message)
    if test is None:
        return
    words, in_actual, in_expected = test.difference or Difference("")
    if test.input is not None and test.expected is not None:
        _section(console, f"{test.title}: input", clipped(test.input, _TEST_CHARS))
        _output(console, "Expected output", evidence.marked(test.expected, in_expected, _TEST_CHARS))
    title = test.title if test.input is None else "Actual output"
    _output(console, title, evidence.marked(test.actual, in_actual, _TEST_CHARS))
    if words:
        console.print()
        print_line(console, words, "bold")


def _output(console: Console, title: str, text: evidence.Marked) -> None:
    if not "".join(text).strip():
        _section(console, title, "")
        return
    console.print()
    print_line(console, title, "bold underline")
    print_marked(console, *text)


def _section(console: Console, title: str, body: str, language: str | None = None) -> None:
    console.print()
    print_line(console, title, "bold underline")
    if body.strip():
        print_code(console, body, language, numbered=language not in (None, "diff"))
    else:
        console.print(Text("(nothing)", "dim"))

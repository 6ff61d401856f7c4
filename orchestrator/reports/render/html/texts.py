"""The texts that the page shows of a sample and of its task, in compressed packs."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from gauntlet_workers.contract import Kind
from orchestrator.generation.task_text import example_of, requirements
from orchestrator.records.episodes import Turn
from orchestrator.records.runs import Detail, Try
from orchestrator.reports import episodes, evidence
from orchestrator.reports.blame import blamed_lines
from orchestrator.reports.difference import Difference
from orchestrator.reports.report import Report
from orchestrator.reports.tables.race import place_in_words
from orchestrator.reports.tables.speed import in_words
from orchestrator.reports.text import clipped, count, printable
from orchestrator.store.reader import Reader
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

TEXT_CHARS = 20_000
_TEST_CHARS = 4000
_LONGEST_PROGRAM = 100_000
_BLAMED_LINES = 100


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


def shown(text: str, limit: int = TEXT_CHARS) -> str:
    return printable(clipped(text, limit))


def statement(task: Task) -> str:
    return "\n".join(filter(None, (task.task, task.signature, task.example)))


class Packer:
    def __init__(self, store: Reader, report: Report, suites: dict[str, Suite]) -> None:
        self._store, self._run, self._speeds, self._suites = store, report.run, report.speeds, suites
        self._ranking = report.ranking

    def pack(self, seqs: Sequence[int], with_task: bool) -> str:
        """Of samples of one task. A value that several of them have is kept once."""
        values, records = Numbering(), {}
        for one in chain.from_iterable(self._store.conversations(self._run, seqs)):
            for place, detail in enumerate(one.entries):
                fields = self._fields(one, detail)
                records[f"{one.seq} {place} {one.round}"] = {name: values[value] for name, value in fields}
        suite = self._suites[one.sample.suite]
        task = _about(suite, suite.by_id[one.sample.task_id]) if with_task else None
        body = json.dumps({"values": list(values), "records": records, "task": task}, separators=(",", ":"))
        return base64.b64encode(zlib.compress(body.encode(), 5)).decode()

    def _fields(self, one: Try, detail: Detail) -> Iterator[tuple[str, object]]:
        row, reply, program, result = detail
        suite, scoring = self._suites[row.suite], evidence.scoring_of(self._run, row.suite)
        task = suite.by_id[row.task_id]
        test, message = evidence.failed_test(task, result, scoring), result.message if result else None
        if failure := self._speeds.failure_of(row) or (result and result.workload):
            test, message = evidence.failed_workload(task, failure, scoring), f"{message}\n{failure.message}".strip()
            result = failure
        if self._ranking:
            yield "place", place_in_words(self._ranking, row)
        if measured := self._speeds.of(row):
            yield "timing", in_words(measured)
        texts = {"reply": reply, "message": message, "told": one.message}
        yield from ((name, shown(text)) for name, text in texts.items() if text is not None)
        if thought := one.reply and one.reply.reasoning:
            yield "reasoning", shown(thought.text)
            yield "reasoningTokens", "about " * thought.estimated + count(thought.tokens, "token")
        if episodes.is_episode(one):
            yield "episode", episodes.summary(one)
            yield "turns", tuple(map(_of_turn, one.turns))
        if program is not None:
            yield "program", shown(program, _LONGEST_PROGRAM)
            if len(program) > _LONGEST_PROGRAM:
                yield "shortened", True
            elif result and result.message and not task.answers_with:
                blamed = blamed_lines(result, program, suite.language, task.kind is Kind.PROJECT)[:_BLAMED_LINES]
                yield "blamed", tuple((line, printable(words)) for line, words in blamed)
        if test:
            yield from _of_test(test)


def _of_turn(turn: Turn) -> tuple[object, ...]:
    calls = tuple(
        (printable(one.tool), shown(one.command), None if one.output is None else shown(one.output))
        for one in turn.calls
    )
    return turn.role, episodes.ROLES[turn.role], episodes.spending(turn), shown(turn.reasoning), shown(turn.text), calls


def _of_test(test: evidence.FailedTest) -> Iterator[tuple[str, object]]:
    words, in_actual, in_expected = test.difference or Difference("")
    yield "test", printable(test.title)
    yield "difference", printable(words)
    yield "actual", evidence.marked(test.actual, in_actual, TEXT_CHARS)
    if test.input is not None and test.expected is not None:
        yield "input", shown(test.input, _TEST_CHARS)
        yield "expected", evidence.marked(test.expected, in_expected, _TEST_CHARS)


def _about(suite: Suite, task: Task) -> dict[str, Any]:
    facts = [
        text for name, text in requirements(suite, task, with_files=False).items() if name not in ("given", "baseline")
    ]
    if task.checker:
        facts.append("A checker judges the output.")
    sources = {f"Given: {name}": text for name, text in task.given.items()}
    sources |= {"Baseline": task.baseline or "", **task.hidden(suite)}
    return {
        "statement": shown("\n\n".join([statement(task), *(example_of(task, case)["text"] for case in task.examples)])),
        "facts": [shown(fact) for fact in facts],
        "sources": [(printable(title), shown(text)) for title, text in sources.items() if text],
    }

"""`orchestrator executor`: Agnostics' protocol. A JSON line is answered by another, within its `timeout_s`."""

import asyncio
import json
import os
import select
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO, assert_never

from pydantic import BaseModel, Field

from gauntlet_workers.contract import Compare, Seconds, Verdict
from gauntlet_workers.errors import GauntletError, InputError, SetupError
from gauntlet_workers.grading.verdicts import excerpt
from orchestrator.files import inputs
from orchestrator.scorer.results import ItemResult
from orchestrator.scorer.scorer import Scorer

MAX_LINE_BYTES = inputs.MAX_DOCUMENT_CHARS
_SHARE_FOR_ANSWERING = 0.1
_MOST_FOR_ANSWERING = 1  # seconds


class _Test(BaseModel):
    input: str
    output: str


class _ExecutorRequest(BaseModel):
    code: str
    test_cases: list[_Test] = Field(min_length=1)
    timeout_s: Seconds = 30
    lang: str | None = None


def execute(scorer: Scorer, compare: Compare, source: BinaryIO, sink: BinaryIO, notify: Callable[[str], None]) -> bool:
    """Answers each line of `source`, and closes the scorer. Gives whether no answer was owed to a fault of ours."""
    sound = True
    with closing(scorer), asyncio.Runner() as runner:
        try:
            scorer.start()
        except SetupError as error:  # a client takes an executor that has ended for a program's timeout
            notify(f"Error: {error}")
            sound = False
        was_waiting = bool(select.select([source], [], [], 0)[0])
        for number, line in enumerate(_lines(source), start=1):
            now = time.monotonic()
            # A client writes its first request as soon as it has started us, and its clock runs from then.
            waited = _age() if number == 1 and was_waiting else 0
            try:
                if line is None:
                    raise InputError(f"the request is over the limit of {MAX_LINE_BYTES:,} bytes.")
                request = _parse(line)
                seconds = request.timeout_s - min(request.timeout_s * _SHARE_FOR_ANSWERING, _MOST_FOR_ANSWERING)
                deadline = now + seconds - min(waited, seconds / 2)
                answer = runner.run(_judge(scorer, request, compare, deadline))
            except GauntletError as error:
                notify(f"Request {number} was not judged: {error}")
                sound = sound and isinstance(error, InputError)
                answer = {"result": "fail:other", "stdout": "", "stderr": str(error), "details": str(error)}
            sink.write(json.dumps(answer).encode() + b"\n")
            sink.flush()
    return sound


def _age() -> float:
    """The seconds since this process started."""
    ticks = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")


def _lines(source: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line that is too long to hold. A blank line is no request."""
    while line := source.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = source.readline(1 << 20)
            yield None
        elif line.strip():
            yield line


def _parse(line: bytes) -> _ExecutorRequest:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not JSON: {error}.") from None
    request = inputs.validate(_ExecutorRequest, data, "the request")
    if (request.lang or "fortran").lower() != "fortran":
        raise InputError(f"this executor runs Fortran, and the request's `lang` is {request.lang!r:.40}.")
    return request


async def _judge(scorer: Scorer, request: _ExecutorRequest, compare: Compare, deadline: float) -> dict[str, Any]:
    item = {
        "code": request.code,
        "tests": [test.model_dump() for test in request.test_cases],
        "compare": compare.value,
        "limits": {"test_timeout": request.timeout_s},
    }
    judging = asyncio.ensure_future(scorer.ascore([item]))
    await asyncio.wait([judging], timeout=deadline - time.monotonic())
    if judging.done():
        return _answer(judging.result()[0], request)
    stats = scorer.stats()
    judging.cancel()
    await asyncio.wait([judging])
    if not (stats.running and stats.workers):
        raise SetupError(f"no sandbox or worker took the program within {request.timeout_s:g} s.")
    return {"result": "fail:timeout", "stdout": "", "stderr": ""}


def _answer(result: ItemResult, request: _ExecutorRequest) -> dict[str, Any]:
    streams = {"stdout": result.stdout, "stderr": result.stderr}
    explained = {**streams, "stderr": result.stderr or result.message}
    match verdict := Verdict(result.verdict):
        case Verdict.PASSED:
            return {"result": "success", **streams}
        case Verdict.WRONG_OUTPUT:
            expected = excerpt(request.test_cases[result.test or 0].output.encode())  # a client's buffer is limited
            return {"result": "fail:wrong-output", "expected": expected, "got": result.stdout, **streams}
        case Verdict.COMPILE_ERROR | Verdict.NO_CODE | Verdict.RUNTIME_ERROR:
            return {"result": "fail:error", "exit_code": result.exit_code or 1, **explained}
        case Verdict.MEMORY_LIMIT | Verdict.OUTPUT_LIMIT:
            return {"result": "fail:error", "exit_code": -signal.SIGKILL, **explained}
        case Verdict.TIMEOUT:
            return {"result": "fail:timeout", **streams}
        case Verdict.UNJUDGED:
            raise SetupError(result.message)
        case _:
            assert_never(verdict)

"""Are loading and extraction linear? Each is timed at one size and at ten times that.

    python -m benchmarks.speed.inputs

The exit status is 1 if ten times the input takes more than twenty times as long.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.speed import rig
from gauntlet_workers.contract import Language
from orchestrator.extraction import Strategy, extract
from orchestrator.records.spec import Options
from orchestrator.submissions.submission import from_files


def loading(folder: Path, count: int) -> Callable[[], object]:
    suite, responses = folder / "suite.json", folder / f"{count}.jsonl"
    suite.write_text(json.dumps([{"task": "", "tests": [{"input": "", "output": 1}]}]))
    with responses.open("w") as file:
        file.writelines(json.dumps({"id": 0, "code": f"! {n:1000}\nend\n"}) + "\n" for n in range(count))
    return partial(from_files, [responses], suite, Options())


def extracting(mark: str, size: int) -> Callable[[], object]:
    reply = mark * (size // len(mark))
    return lambda: [extract(reply, strategy, language) for strategy in Strategy for language in Language]


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def is_linear(label: str, prepare: Callable[[int], Callable[[], object]], size: int) -> bool:
    small, large = (min(map(seconds, [prepare(count)] * 3)) for count in (size // 10, size))
    return rig.check(label, f"{large:.2f} s, {large / small:.1f}x the time for a tenth", large < 20 * small)


def main() -> None:
    with rig.scratch_home() as folder:
        met = [is_linear("Loading 100,000 responses of 1 KB", partial(loading, folder), 100_000)]
    for mark in ("```", "```\n"):
        met.append(is_linear(f"All strategies, both languages, 1 MB of {mark!r}", partial(extracting, mark), 1 << 20))
    sys.exit(int(not all(met)))


if __name__ == "__main__":
    main()

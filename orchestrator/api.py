"""The Python API. Import these names from `orchestrator`."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.runs import Run, State
from orchestrator.records.spec import Options, Placement
from orchestrator.reports.render.export import export_records
from orchestrator.reports.render.run import RunPage
from orchestrator.runs.lifecycle import submit
from orchestrator.runs.progress import Watcher
from orchestrator.scores.pass_rates import Score
from orchestrator.store.reader import Reader
from orchestrator.store.writer import Store
from orchestrator.submissions.repeats import Repeats
from orchestrator.submissions.responses import parse_responses
from orchestrator.submissions.submission import from_samples
from orchestrator.suites.catalog import load_suite


@dataclass(frozen=True)
class RunReport:
    id: str
    complete: bool
    scores: list[Score]  # one for each model, suite and variant
    samples: list[dict[str, Any]]  # the lines of `orchestrator export`
    document: dict[str, Any]  # what `--json` prints


def score(
    responses: Mapping[str, str | Sequence[str]] | Mapping[int, str | Sequence[str]] | Iterable[Mapping[str, Any]],
    suite: str | os.PathLike[str],
    *,
    model: str = "model",
    name: str | None = None,
    extract: str | None = None,
    language: str | None = None,
    broker: str | None = None,
    jobs: int | None = None,
    sandbox: str | None = None,
    base_image: str | None = None,
    runtime: str | None = None,
    **options: Any,
) -> RunReport:
    """Score programs, and store the run as the command line would.

    `responses` maps task ids to one text or several: finished programs, or raw replies if `extract` is given.
    Or it holds the records of a responses file. `language` is that of the answers, for contest problems.
    `options` are `timeout`, `test_timeout`, `memory_mib`, `stack_mib`, `cpus`, `flags`, `scoring`, `compiler`,
    `profile`, `fresh_containers` and `no_cache`.
    Raises InputError for bad input, and SetupError for a broken environment.
    """
    chosen = inputs.validate(Options, {**options, "extract": "auto" if extract is None else extract}, "score()")
    if language not in (None, *Language):
        raise InputError(f"there is no language {language!r}; there are {' and '.join(Language)}")
    placement = Placement.of("score()", jobs, sandbox, broker=broker, base_image=base_image, runtime=runtime)
    if isinstance(responses, Mapping):
        responses = [
            {"task_id": task_id, "code" if extract is None else "response": text}
            for task_id, texts in responses.items()
            for text in (texts if isinstance(texts, list | tuple) else [texts])
        ]
    records = ((f"response {number}", record) for number, record in enumerate(responses))
    with inputs.recording() as read:
        loaded = load_suite(
            suite if isinstance(suite, str) else Path(suite), language=Language(language) if language else None
        )
    samples, repeats = parse_responses(records, "`responses`", model, loaded, Counter()), Repeats()
    submission = from_samples(repeats.watch("`responses`", samples), loaded, chosen)
    submission = replace(submission, inputs=read).with_warnings(repeats.warnings())
    for warning in submission.spec.warnings:
        warnings.warn(warning, stacklevel=2)
    with Store() as store:
        return _report(store, submit(store, submission, name, placement, Watcher()))


def load_run(run: str = "latest") -> RunReport:
    """A stored run, by id or name."""
    with Reader() as store:
        return _report(store, store.run(run))


def _report(store: Reader, run: Run) -> RunReport:
    page, samples = RunPage(store, run), list(export_records(store, run))
    return RunReport(run.id, run.state is State.COMPLETE, list(page.report.scores), samples, page.document())

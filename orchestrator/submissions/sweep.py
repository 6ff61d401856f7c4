"""A sweep file: every model on every suite, so many times, as a submission whose replies are yet to be asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from gauntlet_workers.contract import Frozen, Language
from gauntlet_workers.errors import InputError
from orchestrator.extraction import Strategy
from orchestrator.files import inputs
from orchestrator.generation.config import Generation
from orchestrator.generation.environment import shaping_values
from orchestrator.generation.prompts import messages_for, request_key, sample_key
from orchestrator.generation.token_limits import token_warnings, turn_chars
from orchestrator.records.samples import Form, Sample, SampleSpool
from orchestrator.records.spec import Options, RunSpec
from orchestrator.records.variants import DEFAULT_BUILD, Compilers, Profiles, Strategies
from orchestrator.submissions.submission import Submission, select
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

Wanted = Sequence[tuple[Suite, Task, int]]
"""Tasks, each with its number of samples."""


class SuiteEntry(Frozen):
    suite: str
    language: Language | None = None


class SweepFile(Generation):
    suites: tuple[SuiteEntry, ...] = Field(min_length=1)
    extract: Strategies = (Strategy.AUTO,)
    compiler: Compilers = (DEFAULT_BUILD.compiler,)
    profile: Profiles = (DEFAULT_BUILD.profile,)
    tasks: str | None = None
    tags: tuple[str, ...] | None = Field(None, min_length=1)
    first_sample: int = Field(0, ge=0, le=10**9)  # another machine's share of the samples begins further on

    @field_validator("suites", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        entries = value if isinstance(value, list | tuple) else [value]
        return [entry if isinstance(entry, dict) else {"suite": entry} for entry in entries]

    @field_validator("tasks", mode="before")
    @classmethod
    def _as_on_the_command_line(cls, value: Any) -> str | None:
        return None if value is None else _joined(value)

    @field_validator("tags", mode="before")
    @classmethod
    def _one_by_one(cls, value: Any) -> list[str] | None:
        return None if value is None else [_joined(tag) for tag in (value if isinstance(value, list) else [value])]


def _joined(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    if any(type(part) not in (str, int) for part in parts):  # as a real, 1.10 would name the task 1.1
        raise ValueError("must be text, or a list of texts. Put each in quotes")
    return ",".join(map(str, parts))


def from_sweep(
    path: Path,
    options: Options,
    tasks: str | None = None,
    generate_only: bool = False,
    language: Language | None = None,
    tags: str | None = None,
) -> Submission:
    sweep = inputs.read_yaml(path, SweepFile)
    generation = Generation(**{name: getattr(sweep, name) for name in Generation.model_fields})
    suites = [load_suite(entry.suite, path.parent, language or entry.language) for entry in sweep.suites]
    name, count = Counter(suite.name for suite in suites).most_common(1)[0]
    if count > 1:
        raise InputError(f"{inputs.display(path)}: {count} suites are called {name!r}. Rename one, or drop it.")
    spec = RunSpec.of(
        suites,
        options,
        extractions=sweep.extract,
        compilers=sweep.compiler,
        profiles=sweep.profile,
        generation=generation,
        generate_only=generate_only,
    )
    chosen = select(suites, tasks or sweep.tasks, sweep.tags if tags is None else tags)
    agents = [label for label, entry in generation.by_label.items() if entry.agent]
    one_shot = len(agents) < len(generation.models)
    unfit = {
        (one.name, task.id): _why_unfit(one, task, one_shot, agents) for one in suites for task in chosen[one.name]
    }
    wanted = [
        (one, task, sweep.samples)
        for one in suites
        for task in chosen[one.name]
        if not task.left_out and (agents or not unfit[one.name, task.id])
    ]
    notices = list(model_warnings(generation, wanted))
    left_out = [f"Task {task_id} of {name} {why}." for (name, task_id), why in unfit.items() if why]
    if not wanted:
        raise InputError(f"{inputs.display(path)}: no chosen task can be judged. {' '.join(left_out[:5])}")
    notices += [f"No chosen task of {name} has these tags, so it is left out." for name in chosen if not chosen[name]]
    if generate_only and sweep.repair:
        notices.append("Repair rounds need a sandbox, so only first tries are asked for. A later `submit` goes on.")
    seeded = any(entry.seed is not None for entry in generation.models)
    if generate_only and seeded and "first_sample" not in sweep.model_fields_set:
        notices.append(
            "Every machine that runs this sweep sends the same seeds, and may get the same replies. For further "
            f"samples, give the next one `first_sample: {sweep.samples}`."
        )
    samples = SampleSpool(requests(generation, wanted, sweep.first_sample))
    return Submission(spec, suites, samples, notices).with_warnings(left_out)


def _why_unfit(suite: Suite, task: Task, one_shot: bool, agents: Sequence[str]) -> str | None:
    if task.left_out:
        return f"is left out, because {task.left_out}"
    if not one_shot or not (why := task.why_not_in_one_shot(suite)):
        return None
    return f"is for agents only, and is left out{' for the other models' * bool(agents)}: {why}. See `agent: true`"


def requests(generation: Generation, wanted: Wanted, first: int = 0) -> Iterator[Sample]:
    """For every model, so many samples of each task that it can answer, numbered from `first`."""
    for label, entry in generation.by_label.items():
        values, form = shaping_values(entry), Form.PROGRAM if entry.agent else Form.REPLY
        for suite, task, count in wanted:
            if entry.agent or not task.why_not_in_one_shot(suite):
                messages = messages_for(generation, entry, suite, task)
                for number in range(first, first + count):
                    key = sample_key(entry, suite, task, request_key(entry, messages, number, values))
                    yield Sample(label, suite.name, task.id, number, form, None, request=key)


def model_warnings(generation: Generation, wanted: Wanted) -> Iterator[str]:
    """Settings that would waste the money spent on replies."""
    for label, entry in generation.by_label.items():
        if entry.temperature == 0 and any(count > 1 for _, _, count in wanted):
            yield (
                f"Warning: {label} is asked for several samples at temperature 0. They will be nearly equal, and "
                "pass@k will mean little."
            )
        prompts = (messages_for(generation, entry, suite, task) for suite, task, _ in wanted)
        longest = max((sum(len(message["content"]) for message in prompt) for prompt in prompts), default=0)
        yield from token_warnings(label, entry, longest + generation.repair * turn_chars(entry))

"""What a race is run on: a speed task of a suite, or prime sums up to some bounds."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from gauntlet_workers.contract import Case, SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.host.resources import data_path
from orchestrator.files import inputs
from orchestrator.records.spec import Options, Race
from orchestrator.submissions.arena import primes
from orchestrator.submissions.arena.config import ArenaConfig, ArenaStrategy
from orchestrator.submissions.submission import select
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

HIDDEN_SHARE = (0.90, 0.95)
"""Of the stated bound. Any nearer, and a program that knows the answer there would have little to work back through."""
_NAMED = 8


@dataclass(frozen=True)
class Course:
    suite: Suite  # of this one task
    race: Race
    options: Options  # with the config's limits
    strategies: Sequence[ArenaStrategy]  # unless the config has its own
    examples: Mapping[str, str]  # programs by name
    notices: Sequence[str] = ()

    @property
    def task(self) -> Task:
        return self.suite.tasks[0]


def of_prime_sums(config: ArenaConfig, options: Options) -> Course:
    name, bounds = primes.NAME, tuple(sorted(set(config.test.upper_bound)))
    if bounds[-1] > primes.LARGEST_BOUND:
        raise InputError(f"the answer for {bounds[-1]} overflows 64 bits. The largest bound is {primes.LARGEST_BOUND}.")
    answers = {bound: primes.prime_sum(bound) for bound in sorted({*bounds, *primes.check_bounds(bounds[-1])})}
    share = random.SystemRandom().uniform(*HIDDEN_SHARE)
    hidden = tuple(min(bound - 1, round(share * bound)) for bound in bounds)
    race = Race(
        problem=name,
        bounds=bounds,
        answers=tuple(answers[bound] for bound in bounds),
        timed_bounds=hidden,
        timed_answers=tuple(map(primes.prime_sum, hidden)),
        repeats=config.test.benchmark_repeats,
        budget_s=config.test.time_budget,
    )
    tests = tuple(Case(input=f"{bound}\n", output=answer) for bound, answer in answers.items())
    task = Task(id=name, task=primes.STATEMENT.format(bound=bounds[-1]), tests=tests)
    folder = data_path("benchmarks", "arena", name)
    return Course(
        suite=Suite(name=name, flags=config.compiler.flags, tasks=(task,)),
        race=race,
        options=_limited(options, config, len(tests)),
        strategies=inputs.read_yaml(folder / "strategies.yaml", RootModel[list[ArenaStrategy]]).root,
        examples=read_programs([folder / "examples"], task),
    )


def of_suite(
    name: str, selection: str | None, config: ArenaConfig, options: Options, tags: str | None = None
) -> Course:
    """The config's flags and limits hold only where it states them: the defaults are the task's own."""
    suite = load_suite(name)
    task = _one_speed_task(suite, select([suite], selection, tags)[suite.name])
    stated = config.compiler.model_fields_set
    if "timeout" in config.test.model_fields_set:
        options = _limited(options, config, len(task.tests) or 1)
    elif "timeout" in stated:
        options = options.but(compile_timeout=config.compiler.timeout)
    examples = {"baseline": task.baseline, "reference": task.reference}
    bounded = "upper_bound" in config.test.model_fields_set
    repeats, budget = config.test.benchmark_repeats, config.test.time_budget
    return Course(
        suite=suite.but(
            flags=config.compiler.flags if "flags" in stated else suite.flags, tasks=(task.but(reference=None),)
        ),
        race=Race(problem=task.id, bounds=(), answers=(), repeats=repeats, budget_s=budget),
        options=options,
        strategies=[ArenaStrategy(name=task.id, description="")],
        examples={name: program for name, program in examples.items() if program},
        notices=["test.upper_bound is ignored: the task's workloads are timed."] if bounded else [],
    )


def _one_speed_task(suite: Suite, chosen: list[Task]) -> Task:
    timed = [task for task in chosen if task.workloads]
    if not timed:
        which = f"task {chosen[0].id} has no" if len(chosen) == 1 else "none of these tasks has"
        raise InputError(f"{suite.name}: {which} `workloads` to time. A race needs those, and a `baseline`.")
    if len(timed) > 1:
        ids = ", ".join(task.id for task in timed[:_NAMED]) + (", ..." if len(timed) > _NAMED else "")
        raise InputError(f"a race is on one task, and these are {len(timed)}. Choose one with --tasks: {ids}")
    return timed[0]


def _limited(options: Options, config: ArenaConfig, checks: int) -> Options:
    """The config's limit is for one run, so the whole program gets that much for each check."""
    each = options.test_timeout or config.test.timeout
    whole = options.timeout or config.compiler.timeout + checks * each
    limits = {"timeout": min(whole, 1e6), "test_timeout": each, "compile_timeout": config.compiler.timeout}
    return options.but(**limits)


def read_programs(folders: Sequence[Path], task: Task) -> dict[str, str]:
    """The folders' files in the task's source form, by name."""
    suffixes = (".f", ".for") if task.form is SourceForm.FIXED else (".f90",)
    programs = {}
    for folder in folders:
        # Names that begin with a dot are editors' and macOS's leavings.
        files = [file for file in sorted(folder.glob("[!.]*")) if file.suffix.lower() in suffixes]
        if not files:
            raise InputError(f"{folder} is not a folder with {suffixes[0]} files in it.")
        for file in files:
            name = inputs.stem(file)
            if name in programs:
                raise InputError(f"two programs are called {name!r}. Rename {file}.")
            programs[name] = inputs.read_text(file, inputs.MAX_PROGRAM_CHARS)
    return programs

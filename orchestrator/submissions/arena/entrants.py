"""A race's entrants, as an ordinary submission: each strategy or file is a task, and all tasks share their tests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, cycle, islice
from pathlib import Path

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.generation.config import Generation
from orchestrator.records.samples import NO_MODEL, Form, Sample, SampleSpool
from orchestrator.records.spec import Options, RunSpec
from orchestrator.submissions.arena import primes
from orchestrator.submissions.arena.config import ArenaConfig, ArenaStrategy, RaceSettings
from orchestrator.submissions.arena.courses import Course, of_prime_sums, of_suite, read_programs
from orchestrator.submissions.submission import Submission
from orchestrator.submissions.sweep import model_warnings, requests
from orchestrator.suites.kinds import Task

EXAMPLES = "example"
"""The model under which a problem's example programs, or a task's baseline and reference, are entered."""


def load_config(path: Path | None, bounds: Sequence[str] = (), repeats: int | None = None) -> ArenaConfig:
    """The config in `path`, else the default one; `bounds` and `repeats` outrank it."""
    config = inputs.read_yaml(path, ArenaConfig) if path else ArenaConfig()
    given = {name: value for name, value in (("upper_bound", bounds), ("benchmark_repeats", repeats)) if value}
    stated = {name: getattr(config.test, name) for name in config.test.model_fields_set}
    return config.but(test=inputs.validate(RaceSettings, stated | given, "--bound"))


def from_arena(
    config: ArenaConfig,
    folders: Sequence[Path],
    examples: bool,
    options: Options,
    generate_only: bool = False,
    suite_name: str | None = None,
    tasks: str | None = None,
    tags: str | None = None,
) -> Submission:
    refuse_variants(options)
    if generate_only and not config.llm:
        raise InputError("--generate-only needs a config that names a model under `llm`.")
    if suite_name is None or suite_name == primes.NAME:
        course, own = of_prime_sums(config, options), "the shipped example programs"
    else:
        course, own = of_suite(suite_name, tasks, config, options, tags), "the task's own programs"
    notices, task = list(course.notices), course.task
    if config.compiler.path:
        notices.append(f"compiler.path ({config.compiler.path}) is ignored: the sandbox has its own gfortran.")
    if not config.llm and not folders and not examples:
        notices.append(f"No model and no --programs, so {own} race.")
        examples = True
    programs = _samples(read_programs(folders, task), NO_MODEL, course)
    programs += _samples(course.examples, EXAMPLES, course) if examples else []

    strategies = _strategies(config, course) if config.llm else Counter[ArenaStrategy]()
    statements = {sample.task_id: task.task for sample in programs}
    statements |= {strategy.name: _directions(task.task, strategy) for strategy in strategies}
    suite = course.suite.but(tasks=tuple(task.but(id=name, task=text) for name, text in statements.items()))

    generation, keys, asked = None, {}, []
    if config.llm:
        models = {"models": [contestant.entry for contestant in config.llm], "prompt": config.prompt}
        generation = inputs.validate(Generation, {**models, "samples": config.samples}, "`llm`")
        labelled = zip(generation.by_label, config.llm, strict=True)
        keys = {label: one.api_key.get_secret_value() for label, one in labelled if one.api_key}
        wanted = [(suite, suite.by_id[one.name], count) for one, count in strategies.items()]
        asked = list(requests(generation, wanted))
        notices += model_warnings(generation, wanted)
    spec = RunSpec.of([suite], course.options, generation=generation, generate_only=generate_only, race=course.race)
    refuse_unavailable(spec, task)
    return Submission(spec, [suite], SampleSpool(chain(asked, programs)), notices, keys)


def refuse_variants(options: Options) -> None:
    """A ranking has one place for each program."""
    if len(options.extract or ()) > 1:
        raise InputError("a race takes one extraction strategy.")
    options.one_build("a race")


def refuse_unavailable(spec: RunSpec, task: Task) -> None:
    if why := spec.suites[0].why_unavailable(task, spec.builds[0]):
        raise InputError(f"{spec.builds[0]} is not available for this race: {why}.")


def _strategies(config: ArenaConfig, course: Course) -> Counter[ArenaStrategy]:
    """Each strategy in use, with its number of samples."""
    known = config.strategies or course.strategies
    name, count = Counter(strategy.name for strategy in known).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} strategies are called {name!r}. Give each its own name.")
    return Counter(list(islice(cycle(known), config.num_solutions or len(known))) * config.samples)


def _directions(statement: str, strategy: ArenaStrategy) -> str:
    parts = {"Algorithm": strategy.description, "Style": strategy.style, "Constraints": strategy.constraints}
    return "\n\n".join([statement, *(f"{title}: {text.strip()}" for title, text in parts.items() if text)])


def _samples(programs: Mapping[str, str], model: str, course: Course) -> list[Sample]:
    return [Sample(model, course.suite.name, name, 0, Form.PROGRAM, text) for name, text in programs.items()]

"""A race's entrants, as an ordinary submission: each strategy or file is a task, and all tasks share their tests."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, cycle, islice
from pathlib import Path

from pydantic import RootModel

from gauntlet_workers.contract import Case
from gauntlet_workers.errors import InputError
from orchestrator.extraction import Strategy
from orchestrator.files import inputs
from orchestrator.generation.config import Generation
from orchestrator.records.samples import NO_MODEL, Form, Sample, SampleSpool
from orchestrator.records.spec import Options, Race, RunSpec, SuiteUse
from orchestrator.submissions.arena.config import ArenaConfig, ArenaStrategy, RaceSettings
from orchestrator.submissions.arena.problems import PROBLEMS, Problem
from orchestrator.submissions.submission import Submission
from orchestrator.submissions.sweep import model_warnings, requests
from orchestrator.suites.model import Suite, Task

EXAMPLES = "example"
"""The model under which the shipped example programs are entered."""


def load_config(path: Path | None, bounds: Sequence[str] = (), repeats: int | None = None) -> ArenaConfig:
    """The config in `path`, else the default one; `bounds` and `repeats` outrank it."""
    config = inputs.read_yaml(path, ArenaConfig) if path else ArenaConfig()
    given = {name: value for name, value in (("upper_bound", bounds), ("benchmark_repeats", repeats)) if value}
    return config.but(test=inputs.validate(RaceSettings, dict(config.test) | given, "--bound"))


def from_arena(
    config: ArenaConfig, folders: Sequence[Path], examples: bool, options: Options, generate_only: bool = False
) -> Submission:
    if config.problem not in PROBLEMS:
        raise InputError(f"there is no problem {config.problem!r}. There is: {', '.join(PROBLEMS)}.")
    if len(options.extract or ()) > 1:
        raise InputError("a race takes one extraction strategy.")
    if generate_only and not config.llm:
        raise InputError("--generate-only needs a config that names a model under `llm`.")
    problem, notices = PROBLEMS[config.problem], []
    race, tests = _race(config, problem)
    if config.compiler.path:
        notices.append(f"compiler.path ({config.compiler.path}) is ignored: the sandbox has its own gfortran.")
    if not config.llm and not folders and not examples:
        notices.append("No model and no --programs, so the shipped example programs race.")
        examples = True
    programs = _programs(folders, NO_MODEL, config.problem)
    programs += _programs([problem.folder / "examples"], EXAMPLES, config.problem) if examples else []

    statement = problem.statement.format(bound=race.bounds[-1])
    strategies = _strategies(config, problem) if config.llm else Counter[ArenaStrategy]()
    statements = {sample.task_id: statement for sample in programs}
    statements |= {strategy.name: _directions(statement, strategy) for strategy in strategies}
    tasks = tuple(Task(id=name, task=text, tests=tests) for name, text in statements.items())
    suite = Suite(name=config.problem, flags=config.compiler.flags, tasks=tasks)

    generation, keys, asked = None, {}, []
    if config.llm:
        models = {"models": [contestant.entry for contestant in config.llm], "prompt": config.prompt}
        generation = inputs.validate(Generation, {**models, "samples": config.samples}, "`llm`")
        labelled = zip(generation.by_label, config.llm, strict=True)
        keys = {label: one.api_key.get_secret_value() for label, one in labelled if one.api_key}
        wanted = [(suite, suite.by_id[one.name], count) for one, count in strategies.items()]
        asked = list(requests(generation, wanted))
        notices += model_warnings(generation, wanted)
    spec = RunSpec(
        suites=(SuiteUse.of(suite, _limited(options, config, len(tests))),),
        extractions=options.extract or (Strategy.AUTO,),
        no_cache=options.no_cache,
        generation=generation,
        generate_only=generate_only,
        race=race,
    )
    return Submission(spec, [suite], SampleSpool(chain(asked, programs)), notices, keys)


def _race(config: ArenaConfig, problem: Problem) -> tuple[Race, tuple[Case, ...]]:
    bounds = tuple(sorted(set(config.test.upper_bound)))
    if bounds[-1] > problem.largest_bound:
        raise InputError(
            f"the answer for {bounds[-1]} overflows 64 bits. The largest bound is {problem.largest_bound}."
        )
    answers = {bound: problem.answer(bound) for bound in sorted({*bounds, *problem.check_bounds(bounds[-1])})}
    race = Race(
        problem=config.problem,
        bounds=bounds,
        answers=tuple(answers[bound] for bound in bounds),
        repeats=config.test.benchmark_repeats,
        budget_s=config.test.time_budget,
    )
    return race, tuple(Case(input=f"{bound}\n", output=answer) for bound, answer in answers.items())


def _limited(options: Options, config: ArenaConfig, checks: int) -> Options:
    """The config's limit is for one run, so the whole program gets that much for each check."""
    each = options.test_timeout or config.test.timeout
    whole = options.timeout or config.compiler.timeout + checks * each
    limits = {"timeout": min(whole, 1e6), "test_timeout": each, "compile_timeout": config.compiler.timeout}
    return options.but(**limits)


def _strategies(config: ArenaConfig, problem: Problem) -> Counter[ArenaStrategy]:
    """Each strategy in use, with its number of samples."""
    known = (
        config.strategies or inputs.read_yaml(problem.folder / "strategies.yaml", RootModel[list[ArenaStrategy]]).root
    )
    name, count = Counter(strategy.name for strategy in known).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} strategies are called {name!r}. Give each its own name.")
    return Counter(list(islice(cycle(known), config.num_solutions or len(known))) * config.samples)


def _directions(statement: str, strategy: ArenaStrategy) -> str:
    parts = {"Algorithm": strategy.description, "Style": strategy.style, "Constraints": strategy.constraints}
    return "\n\n".join([statement, *(f"{title}: {text.strip()}" for title, text in parts.items() if text)])


def _programs(folders: Sequence[Path], model: str, suite: str) -> list[Sample]:
    samples: dict[str, Sample] = {}
    for folder in folders:
        # Names that begin with a dot are editors' and macOS's leavings.
        files = [file for file in sorted(folder.glob("[!.]*")) if file.suffix.lower() == ".f90"]
        if not files:
            raise InputError(f"{folder} is not a folder with .f90 files in it.")
        for file in files:
            name = inputs.stem(file)
            if name in samples:
                raise InputError(f"two programs are called {name!r}. Rename {file}.")
            samples[name] = Sample(
                model, suite, name, 0, Form.PROGRAM, inputs.read_text(file, inputs.MAX_PROGRAM_CHARS)
            )
    return list(samples.values())

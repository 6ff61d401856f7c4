"""What a run is: everything that decides its results, stored with it, so that it can be resumed and described."""

import os
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from pydantic import Field

from gauntlet_workers.compilers import gfortran, why_no_profile, why_unavailable
from gauntlet_workers.contract import (
    Case,
    Compiler,
    Cores,
    Frozen,
    Kind,
    Language,
    Limits,
    Mebibytes,
    Profile,
    Rules,
    Scoring,
    Seconds,
    StackMebibytes,
)
from gauntlet_workers.errors import InputError
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.extraction import Strategy
from orchestrator.files import inputs
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.records.variants import DEFAULT_BUILD, Build, Compilers, Profiles, Strategies, Variant
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.settings import TaskLimits

_LIMITS = Limits()
PLACEMENT_VARIABLES = {
    "broker": "ORCHESTRATOR_BROKER",
    "base_image": "ORCHESTRATOR_BASE_IMAGE",
    "runtime": "ORCHESTRATOR_RUNTIME",
}
_OUTRANKING = ("timeout", "test_timeout", "memory_mib", "stack_mib")  # the options that outrank a task's limits


def _whole(test_timeout: float, usual: float) -> float:
    """The time for a whole program where no option gives it. The usual one would cut a long test short."""
    return min(1e6, max(usual, 2 * test_timeout))


class Options(Frozen):
    """A user's choices. None leaves the choice to the suite."""

    timeout: Seconds | None = None
    test_timeout: Seconds | None = None
    compile_timeout: Seconds | None = None
    memory_mib: Mebibytes | None = None
    stack_mib: StackMebibytes | None = None
    cpus: Cores = _LIMITS.cpus
    flags: tuple[str, ...] | None = None
    scoring: Scoring | None = None
    extract: Strategies | None = None
    compiler: Compilers | None = None
    profile: Profiles | None = None
    fresh_containers: bool = False
    no_cache: bool = False

    def one_build(self, user: str) -> Build:
        """For a `user`, such as "a race", that has one result for each program."""
        for name, chosen in (("compiler", self.compiler), ("profile", self.profile)):
            if len(chosen or ()) > 1:
                raise InputError(f"{user} takes one {name}.")
        build = Build((self.compiler or [DEFAULT_BUILD.compiler])[0], (self.profile or [DEFAULT_BUILD.profile])[0])
        if why := why_no_profile(*build):
            raise InputError(f"{build} is not available: {why}.")
        return build

    def rules_for(self, suite: Suite) -> Rules:
        # A Python task's own check is its only rule, and it has no compiler.
        fortran = suite.language is Language.FORTRAN
        scoring = (self.scoring or suite.scoring) if fortran else Scoring.STRICT
        timeout = self.timeout or _whole(self.test_timeout or 0, _LIMITS.timeout)
        usual = timeout if scoring is Scoring.UPSTREAM else _LIMITS.test_timeout
        limits = Limits(
            timeout=timeout,
            test_timeout=self.test_timeout or usual,
            compile_timeout=self.compile_timeout,
            memory_mib=self.memory_mib or _LIMITS.memory_mib,
            stack_mib=self.stack_mib or _LIMITS.stack_mib,
            cpus=self.cpus,
        )
        flags = self.flags if self.flags is not None and fortran else suite.flags
        return Rules(
            language=suite.language, scoring=scoring, flags=flags, limits=limits, fresh_containers=self.fresh_containers
        )


class SuiteUse(Frozen):
    name: str
    digest: str
    tasks: int  # in the whole suite, whether or not they have samples
    rules: Rules
    chosen: tuple[str, ...] = ()  # the limits that options set, where a task has limits for them to outrank
    speed_tasks: tuple[str, ...] = ()  # the ids of the tasks that are timed
    stored_as: str | None = None  # the key of a suite that is not whole, where that is not its digest

    @classmethod
    def of(cls, suite: Suite, options: Options) -> "SuiteUse":
        limits = _OUTRANKING if any(t.limits for t in suite.tasks) else ()
        chosen = tuple(name for name in limits if getattr(options, name) is not None)
        return cls(
            name=suite.name,
            digest=suite.digest,
            tasks=len(suite.tasks),
            rules=options.rules_for(suite),
            chosen=chosen,
            stored_as=suite.key if suite.original else None,
            speed_tasks=tuple(task.id for task in suite.tasks if task.is_timed),
        )

    def options(self, suite: Suite) -> Options:
        """The fewest options from which `of` makes this again."""
        rules = self.rules
        options = Options(
            compile_timeout=rules.limits.compile_timeout,
            cpus=rules.limits.cpus,
            flags=None if rules.flags == suite.flags else rules.flags,
            scoring=None if rules.scoring is suite.scoring else rules.scoring,
            fresh_containers=rules.fresh_containers,
        )
        choices = (
            options.but(**{name: getattr(rules.limits, name) for name in (*self.chosen, *names)})
            for count in range(len(_OUTRANKING) + 1)
            for names in combinations(_OUTRANKING, count)
        )
        return next(choice for choice in choices if choice.rules_for(suite).limits == rules.limits)

    def rules_for(self, task: Task, build: Build = DEFAULT_BUILD) -> Rules:
        """The suite's rules, with what the task and the build add."""
        rules = self._with_task(task)
        return rules if build == DEFAULT_BUILD else rules.but(**build._asdict())

    def why_unavailable(self, task: Task, build: Build) -> str | None:
        """None if the task can be judged under this build."""
        if task.left_out:
            return f"task {task.id} is left out, because {task.left_out}"
        return (
            None if build == DEFAULT_BUILD else why_unavailable(self.rules_for(task, build), task.kind is Kind.PROJECT)
        )

    def _with_task(self, task: Task) -> Rules:
        if not (task.flags or task.libraries or task.threads or task.ranks or task.limits or task.forbid):
            return self.rules
        own, usual = task.limits or TaskLimits(), self.rules.limits
        wanted = {"memory_mib": own.memory, "stack_mib": own.stack, "test_timeout": own.test_timeout}
        limits = {name: value for name, value in wanted.items() if value and name not in self.chosen}
        if "test_timeout" in limits and "timeout" not in self.chosen:
            limits["timeout"] = _whole(limits["test_timeout"], usual.timeout)
        linked = gfortran.flags_for(task.libraries or (), openmp=bool(task.threads), mpi=bool(task.ranks))
        shaped = usual.but(**limits, threads=task.threads, ranks=task.ranks)
        return self.rules.but(flags=(*self.rules.flags, *task.flags, *linked), forbid=task.forbid or (), limits=shaped)


class Race(Frozen):
    """The timed part of an arena."""

    problem: str  # or the id of a suite's task
    bounds: tuple[int, ...]  # as stated, ascending; the ranking is at the last. A suite's task has none
    answers: tuple[int, ...]
    repeats: int | None  # None: as many as separate the field within the budget
    budget_s: float
    # Drawn for each race, and timed in place of the stated ones.
    timed_bounds: tuple[int, ...] = ()
    timed_answers: tuple[int, ...] = ()

    def timed_task(self, task: Task) -> Task:
        """An entrant's task, which differs from the others' only in its statement, with the bounds as workloads."""
        cases = zip(self.timed_bounds or self.bounds, self.timed_answers or self.answers, strict=True)
        workloads = task.workloads or [Case(input=f"{n}\n", output=answer) for n, answer in cases]
        return task.but(id=self.problem, workloads=workloads)


class RunSpec(Frozen):
    suites: tuple[SuiteUse, ...]
    extractions: tuple[Strategy, ...] = (Strategy.AUTO,)
    no_cache: bool = False
    generation: Generation | None = None
    generate_only: bool = False
    race: Race | None = None
    warnings: tuple[str, ...] = ()  # about the input, for every report.
    compilers: tuple[Compiler, ...] = (DEFAULT_BUILD.compiler,)
    profiles: tuple[Profile, ...] = (DEFAULT_BUILD.profile,)
    rescored_from: str | None = None  # the id of the run whose replies these are. No model is ever asked

    @classmethod
    def of(cls, suites: Sequence[Suite], options: Options, **fields: Any) -> "RunSpec":
        """`fields` are further ones, and the variants that hold where the options name none."""
        named = {"extractions": options.extract, "compilers": options.compiler, "profiles": options.profile}
        fields |= {name: value for name, value in named.items() if value}
        spec = cls(suites=tuple(SuiteUse.of(suite, options) for suite in suites), no_cache=options.no_cache, **fields)
        if spec.generate_only and (agents := [label for label, entry in spec.models.items() if entry.agent]):
            raise InputError(f"{agents[0]} is an agent, whose commands need a sandbox. Leave out --generate-only.")
        return spec

    def same_work(self) -> "RunSpec":
        """Without what may differ when the same command is given again."""
        race = self.race and self.race.but(timed_bounds=(), timed_answers=())
        return self.but(warnings=(), race=race, generation=self.generation and self.generation.but(max_cost=None))

    @property
    def models(self) -> dict[str, ModelEntry]:
        """By label."""
        return self.generation.by_label if self.generation else {}

    @property
    def feedback_rounds(self) -> int:
        """The most further tries for a sample. They need both a model and a sandbox, and agents get none."""
        if self.generation is None or self.generate_only or self.rescored_from:
            return 0
        return self.generation.repair * any(entry.agent is None for entry in self.generation.models)

    @property
    def builds(self) -> list[Build]:
        return [Build(compiler, profile) for compiler in self.compilers for profile in self.profiles]

    @property
    def variants(self) -> list[Variant]:
        """The store names a variant by its position here, so a stored run's list must never change."""
        return [Variant(extraction, *build) for extraction in self.extractions for build in self.builds]


class Placement(Frozen):
    """Where jobs run. It may change when a run is resumed."""

    broker: str | None = Field(None, repr=False)  # stored without its password
    jobs: int | None = Field(None, gt=0)
    sandbox: SandboxChoice = Field(default_factory=SandboxChoice)

    @classmethod
    def of(cls, where: str, jobs: int | None, sandbox: str | None, **given: str | None) -> "Placement":
        """From the keywords `broker`, `base_image` and `runtime`, each by default that of the environment."""
        chosen = {
            key: (os.environ.get(name) if given[key] is None else given[key]) or None
            for key, name in PLACEMENT_VARIABLES.items()
        }
        fields = {"broker": chosen.pop("broker"), "jobs": jobs, "sandbox": {"kind": sandbox, **chosen}}
        return inputs.validate(cls, fields, where)

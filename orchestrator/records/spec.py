"""What a run is: everything that decides its results, stored with it, so that it can be resumed and described."""

from typing import NamedTuple

from pydantic import Field

from gauntlet_workers.contract import Cores, Frozen, Language, Limits, Mebibytes, Rules, Scoring, Seconds, added
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.extraction import Strategy
from orchestrator.generation.config import Generation
from orchestrator.suites.model import Suite

_LIMITS = Limits()


class Options(Frozen):
    """A user's choices. None leaves the choice to the suite."""

    timeout: Seconds = _LIMITS.timeout
    test_timeout: Seconds | None = None
    compile_timeout: Seconds | None = None
    memory_mib: Mebibytes = _LIMITS.memory_mib
    cpus: Cores = _LIMITS.cpus
    flags: tuple[str, ...] | None = None
    scoring: Scoring | None = None
    extract: tuple[Strategy, ...] | None = None
    fresh_containers: bool = False
    no_cache: bool = False

    def rules_for(self, suite: Suite) -> Rules:
        # A Python task's own check is its only rule, and it has no compiler.
        fortran = suite.language is Language.FORTRAN
        scoring = (self.scoring or suite.scoring) if fortran else Scoring.STRICT
        usual = self.timeout if scoring is Scoring.UPSTREAM else _LIMITS.test_timeout
        limits = Limits(
            timeout=self.timeout,
            test_timeout=self.test_timeout or usual,
            compile_timeout=self.compile_timeout,
            memory_mib=self.memory_mib,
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

    @classmethod
    def of(cls, suite: Suite, options: Options) -> "SuiteUse":
        return cls(name=suite.name, digest=suite.digest, tasks=len(suite.tasks), rules=options.rules_for(suite))


class Race(Frozen):
    """The timed part of an arena."""

    problem: str
    bounds: tuple[int, ...]  # ascending; the ranking is at the last
    answers: tuple[int, ...]
    repeats: int | None  # None: as many as separate the field within the budget
    budget_s: float


class Variant(NamedTuple):
    """One way of judging a sample. A run has an entry, and so a verdict, for each sample under each of its variants."""

    extraction: Strategy


class RunSpec(Frozen):
    suites: tuple[SuiteUse, ...]
    extractions: tuple[Strategy, ...] = (Strategy.AUTO,)
    no_cache: bool = False
    generation: Generation | None = None
    generate_only: bool = False
    race: Race | None = None
    warnings: tuple[str, ...] = added(())  # about the input, for every report. No part of the run's fingerprint

    @property
    def variants(self) -> list[Variant]:
        """The store names a variant by its position here, so a stored run's list must never change."""
        return [Variant(extraction) for extraction in self.extractions]


class Placement(Frozen):
    """Where jobs run. It may change when a run is resumed."""

    broker: str | None = Field(None, repr=False)  # stored without its password
    jobs: int | None = Field(None, gt=0)
    sandbox: SandboxChoice = Field(default_factory=SandboxChoice)


def parse_strategies(names: str) -> tuple[Strategy, ...]:
    """From "auto", "raw,smart" or "all". Raises ValueError."""
    chosen = [name.strip() for name in names.split(",")]
    if unknown := [name for name in chosen if name not in ("all", *Strategy)]:
        raise ValueError(f"there is no extraction strategy {unknown[0]!r}; there are {', '.join(Strategy)} and all")
    return tuple(Strategy) if "all" in chosen else tuple(dict.fromkeys(map(Strategy, chosen)))

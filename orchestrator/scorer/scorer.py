"""`orchestrator.Scorer`."""

import asyncio
import atexit
import os
import weakref
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from typing import Any, Self, TypeVar

from pydantic import Field

from gauntlet_workers.contract import Frozen, Language, Result, Verdict
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.dispatch.session import JobRequest, Needs
from orchestrator.files import inputs
from orchestrator.records.spec import Options, Placement
from orchestrator.scorer.background import Background
from orchestrator.scorer.items import ItemPlanner, Plan
from orchestrator.scorer.results import ItemResult, Stats, item_result
from orchestrator.scorer.suites import Offered, Suites
from orchestrator.suites.model import Suite

Items = Iterable[Mapping[str, Any]]
_T = TypeVar("_T")
_WHERE = "Scorer()"


class _Keywords(Frozen):
    language: Language | None
    partial: bool
    cache_mib: float = Field(ge=0, le=1 << 24)
    max_ranks: int | None = Field(ge=0, le=16)


class Scorer:
    """Judges programs in sandboxes that it keeps warm, and stores nothing. Safe from many threads and from asyncio.

    The keywords are those of `score`, and: `partial`, the default for each call; `suites`, the only suites that items
    may name, as a list of names and paths or a mapping of names to them; `cache_mib`, the memory for results; and
    `max_ranks`, the most MPI ranks that a task may have.
    It starts nothing before its first call or `start`. A forked child gets sandboxes and a cache of its own.
    """

    def __init__(
        self,
        *,
        partial: bool = False,
        suites: Offered | None = None,
        cache_mib: float = 4,
        max_ranks: int | None = None,
        extract: str | None = None,
        language: str | None = None,
        broker: str | None = None,
        jobs: int | None = None,
        sandbox: str | None = None,
        base_image: str | None = None,
        runtime: str | None = None,
        **options: Any,
    ) -> None:
        own = {"language": language, "partial": partial, "cache_mib": cache_mib, "max_ranks": max_ranks}
        keywords = inputs.validate(_Keywords, own, _WHERE)
        chosen = inputs.validate(Options, {**options, "extract": extract or "auto"}, _WHERE)
        if len(chosen.extract or ()) > 1:
            raise InputError(f"{_WHERE}: an item has one result, so `extract` must name one strategy.")
        self._build = chosen.one_build("a scorer")
        placement = Placement.of(_WHERE, jobs, sandbox, broker=broker, base_image=base_image, runtime=runtime)
        # A model in training looks for ways out, so a weaker sandbox is never taken unless it is named.
        unnamed = not (placement.broker or placement.sandbox.kind)
        self._placement = placement.but(sandbox=placement.sandbox.but(kind="docker")) if unnamed else placement
        limits = chosen.rules_for(Suite(name="", tasks=())).limits.but(ranks=keywords.max_ranks or None)
        self._needs = Needs([limits], interactive=True, compilers=[self._build.compiler])
        self._cache_bytes = 0 if chosen.no_cache else int(keywords.cache_mib * 2**20)
        self._partial, self._closed = keywords.partial, False
        self._suites = Suites(suites, chosen, keywords.language)
        self._planner = ItemPlanner(chosen, self._build, keywords.language, self._suites, keywords.max_ranks)
        self._new_background()
        _scorers.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def suites(self) -> list[str] | None:
        """The names that items may give as their `suite`. None where any name or path will do."""
        return None if self._suites.offered is None else list(self._suites.offered)

    def score(self, items: Items, partial: bool | None = None) -> list[ItemResult]:
        """A result for each item, in their order. With `partial`, all tests run and the reward is the share passed.

        Raises InputError for a malformed item, before any is judged, and SetupError if no sandbox can be started.
        """
        partial = self._partial if partial is None else partial
        plans = self._planner.plan(items, partial)
        future = self._submit(plans)
        try:
            return _results(plans, _outcome(future), partial)
        finally:
            future.cancel()  # after Ctrl-C

    async def ascore(self, items: Items, partial: bool | None = None) -> list[ItemResult]:
        """As `score`, without holding up the event loop. Cancelling it frees its work."""
        partial = self._partial if partial is None else partial
        plans = await asyncio.to_thread(self._planner.plan, items, partial)
        return _results(plans, await asyncio.wrap_future(self._submit(plans)), partial)

    def start(self) -> Self:
        """Start the sandboxes now, and raise if they do not work. With a broker, only see that it answers."""
        _outcome(self._background.open())
        if not self._placement.broker:
            test = {"language": "fortran", "tests": [{"output": 1}]}
            programs = [f"      print *, 1\n      end ! {slot}\n" for slot in range(self.stats().slots)]
            plans = self._planner.plan([{"code": program, **test} for program in programs], all_tests=False)
            for result in _outcome(self._submit(plans, cached=False)).values():
                if result.verdict is Verdict.UNJUDGED:
                    raise (InputError if result.reason == "job_refused" else SetupError)(result.message)
        return self

    def stats(self) -> Stats:
        return self._background.stats()

    def close(self) -> None:
        """End the sandboxes, and wait until they are gone. Calls that are still in hand raise SetupError."""
        self._closed = True
        self._background.close()

    def _submit(self, plans: list[Plan], cached: bool = True) -> "Future[dict[str, Result]]":
        return self._background.submit([plan.work for plan in plans if isinstance(plan.work, JobRequest)], cached)

    def _new_background(self) -> None:
        self._background = Background(self._placement, self._needs, self._cache_bytes)
        self._finalizer = weakref.finalize(self, self._background.stop)

    def _after_fork(self) -> None:
        """The parent's threads are not here, and its sandboxes and connections are not ours to use or to close."""
        self._finalizer.detach()
        _inherited.append(self._background)
        self._new_background()
        if self._closed:
            self._background.stop()


def _outcome(future: Future[_T]) -> _T:
    """Waits in steps: a Ctrl-C that the kernel hands to another thread does not wake this one."""
    while not future.done():
        wait([future], timeout=0.25)
    return future.result()


def _results(plans: list[Plan], judged: Mapping[str, Result], partial: bool) -> list[ItemResult]:
    rendered: dict[int, str] = {}
    return [
        item_result(work if isinstance(work, Result) else judged[work.job.id], cases, partial, rendered)
        for cases, work in plans
    ]


_scorers: "weakref.WeakSet[Scorer]" = weakref.WeakSet()
_inherited: list[Background] = []  # kept, so that no destructor runs


def _after_fork() -> None:
    for scorer in list(_scorers):
        scorer._after_fork()


@atexit.register
def _close_all() -> None:
    for scorer in list(_scorers):
        scorer.close()


os.register_at_fork(after_in_child=_after_fork)

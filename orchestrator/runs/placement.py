"""Where a run goes on, and with which toolchain. Changing the toolchain discards its results, so that takes a word."""

from dataclasses import replace

from gauntlet_workers.errors import InputError
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.backend import SandboxKind
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.records.runs import Run
from orchestrator.records.spec import Placement


def storable(placement: Placement) -> Placement:
    if placement.broker is None:
        return placement
    from gauntlet_workers.cluster.broker import redact

    return placement.but(broker=redact(placement.broker))


def usable_broker(run: Run) -> str | None:
    """The stored address, unless a password was cut from it."""
    return None if "***" in (run.placement.broker or "") else run.placement.broker


def as_before(run: Run, given: Placement) -> Placement:
    """`given`, with whatever it leaves open as the run had it."""
    before, choice = run.placement, given.sandbox
    if given.broker:
        return given
    if before.broker:
        if choice != SandboxChoice():
            return given
        if usable_broker(run) is None:
            raise InputError(
                f"run {run.id} used the broker {before.broker}, whose password is not stored. Give --broker, or "
                "--sandbox to go on with it on this machine."
            )
        return before
    # The kind is named, so that an engine that happens to be down is an error and not a change of compiler.
    kind = _kind(run)
    leaves_bubblewrap = kind is SandboxKind.BUBBLEWRAP and (choice.base_image or choice.runtime)
    if (choice.kind or (SandboxKind.DOCKER if leaves_bubblewrap else kind)) == kind:
        choice = before.sandbox.but(kind=kind).but(**choice.model_dump(exclude_none=True))
    return Placement(jobs=given.jobs or before.jobs, sandbox=choice)


def for_rescoring(run: Run, given: Placement) -> Placement:
    """As `as_before`, but a new run is not held to the kind of sandbox that the old one happened to find."""
    return given if run.imported else as_before(replace(run, toolchains={}), given)


def must_keep_toolchain(run: Run, placement: Placement) -> bool:
    """Unless the user has named another sandbox, or this package has changed since, which rules its toolchain out."""
    if run.toolchain is None or run.toolchain.judge != judge_version():
        return False
    before = run.placement.sandbox.but(kind=_kind(run))
    return all(value in (None, getattr(before, name)) for name, value in placement.sandbox)


def _kind(run: Run) -> SandboxKind | None:
    return SandboxKind(run.toolchain.sandbox.partition("/")[0]) if run.toolchain else run.placement.sandbox.kind

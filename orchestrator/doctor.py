"""`doctor`: can this machine judge programs, or have them judged? Each finding that is not good says how to mend it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from gauntlet_workers.compilers import why_no_profile
from gauntlet_workers.contract import Compiler, Profile
from gauntlet_workers.errors import SetupError
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.self_test import prove, prove_kernel_limits, prove_profiles, prove_ranks
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from orchestrator.records.spec import Placement
from orchestrator.store.reader import Reader

if TYPE_CHECKING:
    from redis import Redis

_NO_CGROUP = (
    "The supervisor's sampling still enforces time and memory. For a hard cap, run inside a Slurm job, or use Docker "
    "or Podman with the cpu and memory controllers (`docker info` warns of missing ones). Rootless needs cgroup v2."
)
_UNSAFE = "Do not run untrusted code here. Try another sandbox (--sandbox), or the default runtime and image."
_NO_PROFILE = "Do not rely on that profile here. Try the default image."


class Grade(StrEnum):
    OK = "ok"
    WEAKER = "weaker"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Diagnosis:
    grade: Grade
    text: str


def examine(
    placement: Placement,
    notify: Callable[[str], None],
    compilers: Sequence[Compiler] = (Compiler.GFORTRAN,),
    projects: bool = False,
) -> Iterator[Diagnosis]:
    """With a broker the workers judge, so this machine's sandbox is examined only if one is named."""
    parts = [_store()]
    if placement.broker is None or placement.sandbox != SandboxChoice():
        parts += [_sandbox(placement.sandbox, notify, compiler) for compiler in compilers]
        parts += [_for_projects(placement.sandbox, notify)] if projects else []
    if placement.broker:
        parts.append(_cluster(placement.broker, compilers))
    for part in parts:
        try:
            yield from part
        except SetupError as error:
            yield Diagnosis(Grade.FAILED, str(error))


def _store() -> Iterator[Diagnosis]:
    with Reader() as store:
        store.check()
        free = shutil.disk_usage(store.folder).free / 2**30
        low = "" if free >= 1 else ". Free some space, or point ORCHESTRATOR_HOME elsewhere."
        text = f"the store in {store.folder} opens: {len(store.runs())} runs, {free:.1f} GiB free{low}"
        yield Diagnosis(Grade.WEAKER if low else Grade.OK, text)


def _sandbox(choice: SandboxChoice, notify: Callable[[str], None], compiler: Compiler) -> Iterator[Diagnosis]:
    backend = open_backend(choice, notify, compiler)
    yield Diagnosis(Grade.OK, backend.description)
    yield Diagnosis(Grade.OK, f"no abandoned sandbox is left ({backend.sweep()} removed)")
    with closing(Judge(backend, slots=1, compiler=compiler)) as judge:
        yield Diagnosis(Grade.OK, f"the {backend.name} sandbox builds and runs a program: {judge.toolchain.compiler}")
        for proofs, grade, remedy in (
            (prove, Grade.FAILED, _UNSAFE),
            (prove_kernel_limits, Grade.WEAKER, _NO_CGROUP),
            (prove_profiles, Grade.FAILED, _NO_PROFILE),
        ):
            for proof in proofs(judge):
                if proof.holds:
                    yield Diagnosis(Grade.OK, proof.claim)
                else:
                    yield Diagnosis(grade, f"not proven: {proof.claim} ({proof.seen}). {remedy}")
    for profile in Profile:
        if why := why_no_profile(compiler, profile):
            yield Diagnosis(Grade.OK, f"the profile {profile} is not available: {why}")


def _for_projects(choice: SandboxChoice, notify: Callable[[str], None]) -> Iterator[Diagnosis]:
    backend = open_backend(choice, notify)
    yield Diagnosis(Grade.OK, f"for projects and MPI, {backend.for_projects().description}")
    with closing(Judge(backend, slots=1)) as judge:
        for proof in prove_ranks(judge):
            failure = f"not proven: {proof.claim} ({proof.seen}). Give no ranks here, or try another sandbox."
            yield Diagnosis(Grade.OK, proof.claim) if proof.holds else Diagnosis(Grade.FAILED, failure)


def _redis_settings(client: "Redis") -> Iterator[Diagnosis]:
    from redis import ResponseError

    try:
        info = client.info()
    except ResponseError:
        yield Diagnosis(Grade.WEAKER, "Redis refuses INFO, so its eviction and persistence are unknown. Grant `+info`.")
        return
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        yield Diagnosis(
            Grade.WEAKER, "Redis may evict keys, and jobs then run again. Set `maxmemory-policy noeviction`."
        )
    if not info.get("aof_enabled"):
        yield Diagnosis(Grade.WEAKER, "a restart of Redis makes the jobs in flight run again. Set `appendonly yes`.")


def _cluster(url: str, compilers: Sequence[Compiler]) -> Iterator[Diagnosis]:
    import redis

    from gauntlet_workers.cluster.broker import Broker
    from gauntlet_workers.cluster.state import ClusterState

    broker = Broker(url)
    with broker.connect() as client:
        yield Diagnosis(Grade.OK, f"the broker at {broker.shown} answers")
        try:
            heartbeats, incompatible = ClusterState(client).workers()
            yield from _redis_settings(client)
        except redis.RedisError as error:
            raise SetupError(f"the broker at {broker.shown} stopped answering: {error}. See its log.") from error
    for name in incompatible:
        yield Diagnosis(Grade.WEAKER, f"worker {name} runs another version, and gets no jobs. Upgrade it.")
    usable = [worker for worker in heartbeats if worker.version == judge_version()]
    for worker in heartbeats:
        toolchain = next(iter(worker.toolchains.values()))
        if worker not in usable:
            versions = f"version {toolchain.judge}, not {judge_version()}"
            yield Diagnosis(Grade.WEAKER, f"worker {worker.name} runs {versions}, and gets no jobs. Install the same.")
        elif worker.paused:
            yield Diagnosis(Grade.WEAKER, f"worker {worker.name} is paused: {worker.paused}. See its log.")
        else:
            versions = " and ".join(one.compiler for one in worker.toolchains.values())
            yield Diagnosis(Grade.OK, f"worker {worker.name}: {worker.slots} at once, {toolchain.sandbox}, {versions}")
    if any(len({w.toolchains[one].id for w in usable if one in w.toolchains}) > 1 for one in Compiler):
        yield Diagnosis(
            Grade.WEAKER, "the workers' toolchains differ, and a run uses only one. Give all the same image."
        )
    if all(worker.paused for worker in usable):
        yield Diagnosis(Grade.FAILED, "no worker takes jobs. Start one with `orchestrator worker --broker URL`.")
        return
    for compiler in compilers:
        if all(worker.paused for worker in usable if compiler in worker.toolchains):
            start = f"orchestrator worker --broker URL --compiler {compiler}"
            yield Diagnosis(Grade.FAILED, f"no worker takes jobs for {compiler}. Start one with `{start}`.")

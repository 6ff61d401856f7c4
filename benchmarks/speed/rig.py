"""What the speed benchmarks share: the real command, a private store, and a real Redis with workers."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import docker
import redis

from gauntlet_workers.cluster.state import ClusterState
from gauntlet_workers.sandbox.backends.engine import default_base

ROOT = Path(__file__).parents[2]
COMMAND = [str(Path(sys.executable).with_name("orchestrator"))]


def use_two_cores() -> None:
    """Docker's containers are not bound by this, so a larger machine only comes near the figures of two cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


@contextmanager
def scratch_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ORCHESTRATOR_HOME"] = f"{folder}/home"
        for name in ("ORCHESTRATOR_BROKER", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(name, None)
        yield Path(folder)


def timed(*arguments: object) -> tuple[float, str]:
    """The seconds that one command takes from start to exit, and its stdout."""
    started = time.perf_counter()
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started, done.stdout


@contextmanager
def broker() -> Iterator[str]:
    """The Compose stack's Redis, on a loopback port. Gives its address."""
    password = secrets.token_hex(16)
    with closing(docker.from_env()) as client:
        base = {"BASE": default_base(client)}
        image, _ = client.images.build(
            path=str(ROOT / "images" / "redis"), buildargs=base, network_mode="host", rm=True
        )
        ports = {"6379/tcp": ("127.0.0.1", 0)}
        container = client.containers.run(image, detach=True, ports=ports, environment={"REDIS_PASSWORD": password})
        try:
            container.reload()
            (published,) = container.ports["6379/tcp"] or []
            yield f"redis://:{password}@127.0.0.1:{published['HostPort']}/0"
        finally:
            container.remove(force=True)


@contextmanager
def workers(url: str, command: Sequence[str], count: int = 1) -> Iterator[None]:
    """So many processes of `command`, once each has announced itself."""
    cluster = ClusterState(redis.Redis.from_url(url))
    while _count(cluster) != 0:
        time.sleep(0.1)
    environment, quiet = {**os.environ, "ORCHESTRATOR_BROKER": url}, subprocess.DEVNULL
    started = [subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) for _ in range(count)]
    try:
        while _count(cluster) != count:
            if any(process.poll() is not None for process in started):
                sys.exit(f"`{' '.join(command)}` ended before it served. Run it by hand to see why.")
            time.sleep(0.1)
        yield
    finally:
        for process in started:
            process.terminate()
        for process in started:
            process.wait()


def _count(cluster: ClusterState) -> int | None:
    with suppress(redis.ConnectionError):
        return len(cluster.workers()[0])
    return None


def check(label: str, value: str, met: bool) -> bool:
    print(f"{label:<58}{value}{'' if met else '   MISSED'}", flush=True)
    return met

"""What does a workspace cost an agent, against `docker exec`, a clean build, and one episode alone?

    python -m benchmarks.speed.agents SUITE [TASK]

SUITE is a folder that `suites make` wrote. The clean build runs on this host with no sandbox, so give only a project
that you trust. The exit status is 1 if a target is missed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.speed import rig
from benchmarks.speed.projects import by_hand, write
from gauntlet_workers.contract import Opening
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.dispatch.session import Needs
from orchestrator.records.spec import Options, Placement, RunSpec
from orchestrator.runs.planning import workspace_rules
from orchestrator.runs.workspace import RemoteWorkspace
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.exported import tools
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

COMMANDS, OPENINGS = 50, 5
EPISODES, STEPS, SECONDS_A_STEP = 32, 10, 5


def docker_exec() -> float:
    image = str(open_backend(SandboxChoice(), print).for_projects().image)
    start = ["docker", "run", "--detach", "--rm", "--network=none", "--entrypoint=sleep", image, "600"]
    container = subprocess.run(start, check=True, capture_output=True, text=True).stdout.strip()
    try:
        command = ["docker", "exec", container, "bash", "-c", "true"]
        return statistics.median(_seconds(lambda: subprocess.run(command, check=True)) for _ in range(COMMANDS))
    finally:
        subprocess.run(["docker", "rm", "--force", container], capture_output=True)


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def in_workspaces(suite: Suite, task: Task, placement: Placement) -> tuple[float, float, float]:
    """The seconds that the first workspace takes, with the project's builds; a later one; and a command."""
    dispatcher, start = Dispatcher(lambda _: None, lambda: None), task.starting_tree(suite)
    rules = workspace_rules(RunSpec.of([suite], Options()), suite, task, 300)
    opening = Opening(start=start.as_answer, tools=tools(start.project, task))
    openings, commands = list[float](), list[float]()

    def timed(life: Life[object], times: list[float]) -> Life[None]:
        started = time.perf_counter()
        yield from life
        times.append(time.perf_counter() - started)

    def life() -> Life[None]:
        for _ in range(1 + OPENINGS):
            with closing(RemoteWorkspace(dispatcher, task.tests_in(suite), rules, 300, lambda: opening)) as workspace:
                yield from timed(workspace.open("benchmark"), openings)
                for _ in range(COMMANDS // OPENINGS):
                    yield from timed(workspace.run("true", "benchmark"), commands)

    with dispatcher.connected(placement, "benchmark", Needs(), lambda _: None):
        dispatcher.toolchains([rules.compiler])
        dispatcher.run([life()])
    return openings[0], statistics.median(openings[1:]), statistics.median(commands)


class SlowModel(BaseHTTPRequestHandler):
    """It reads a file at each step, and changes none."""

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        time.sleep(SECONDS_A_STEP)
        call = {"id": "1", "function": {"name": "bash", "arguments": json.dumps({"command": "ls; cat * | head -200"})}}
        calls = [call] * (sum(message["role"] == "assistant" for message in messages) < STEPS - 1)
        message = {"role": "assistant", "content": "Hm.", "tool_calls": calls}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


def episodes(path: str, task: Task, count: int, broker: str) -> tuple[float, float]:
    """The seconds that `submit` takes, and the most memory in MiB that the host used for it."""
    with rig.scratch_home() as folder, ThreadingHTTPServer(("127.0.0.1", 0), SlowModel, False) as server:
        server.request_queue_size = 2 * EPISODES
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model = {"model": "m", "api_base": f"http://127.0.0.1:{server.server_port}/v1", "agent": True}
        sweep = {"suites": [path], "tasks": task.id, "samples": count, "models": [model | {"concurrency": count}]}
        (folder / "sweep.yaml").write_text(json.dumps(sweep))
        free, started = [_free_mib()], time.perf_counter()
        command = [*rig.COMMAND, "submit", str(folder / "sweep.yaml"), "--broker", broker]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as submitter:
            while submitter.poll() is None:
                free.append(_free_mib())
                with suppress(subprocess.TimeoutExpired):
                    submitter.wait(0.5)
        server.shutdown()
    if submitter.returncode:
        sys.exit("The sweep did not complete.")
    return time.perf_counter() - started, free[0] - min(free)


def _free_mib() -> float:
    words = Path("/proc/meminfo").read_text().split()
    return int(words[words.index("MemAvailable:") + 1]) / 1024


def main(path: str, task_id: str | None = None) -> bool:
    rig.use_two_cores()
    suite = load_suite(path)
    task = suite.by_id[task_id] if task_id else suite.tasks[0]
    if suite.project is None:
        sys.exit(f"{path} has no project.")
    with tempfile.TemporaryDirectory() as name:
        write(suite.project, Path(name))
        clean = by_hand(Path(name), suite.project.build)
    baseline = docker_exec()
    first, ready, embedded = in_workspaces(suite, task, Placement())
    print(f"`docker exec` takes {1000 * baseline:.0f} ms, and a clean build {clean:.1f} s.")
    print(f"A worker's first workspace takes {first:.1f} s, since it builds the project and the starting tree.")
    with rig.broker() as url, rig.workers(url, [*rig.COMMAND, "worker", "--max-ranks", str(task.ranks or 0)]):
        celery = in_workspaces(suite, task, Placement(broker=url))[2]
        (one, _), (many, memory) = (episodes(str(Path(path).resolve()), task, n, url) for n in (1, EPISODES))
    return all(
        [
            rig.check("A command, embedded", _beside(embedded, baseline), embedded <= baseline / 5),
            rig.check("A command, through Celery", _beside(celery, baseline), celery <= baseline),
            rig.check("A workspace ready, against a clean build", _beside(ready, clean), ready <= clean / 10),
            rig.check(
                f"{EPISODES} episodes at once, against one",
                f"{many:.1f} s, {many / one:.2f}x, {memory:,.0f} MiB",
                many <= 1.3 * one,
            ),
        ]
    )


def _beside(seconds: float, baseline: float) -> str:
    return f"{1000 * seconds:.1f} ms, {seconds / baseline:.3f}x"


if __name__ == "__main__":
    sys.exit(int(not main(*sys.argv[1:])))

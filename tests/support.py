"""Running the real command, and small suites to run it on."""

import json
import os
import secrets
import socket
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import docker
from click.testing import CliRunner

from gauntlet_workers.contract import Answer
from orchestrator.cli import cli
from tests import forks

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
PROJECTS = {
    "fpm": (ROOT / "benchmarks" / "examples" / "projects" / "orbits", "fpm test"),
    "make": (CASES / "projects" / "make", "make test"),
    "cmake": (CASES / "projects" / "cmake", "cmake -B build && cmake --build build && ctest --test-dir build"),
}
COMMAND = [sys.executable, "-m", "orchestrator"]
UPSTREAM = {"ok": "passed", "ineq": "wrong_output", "compile_err": "compile_error", "runtime_err": "runtime_error"}


def orchestrator(*arguments, status=0, env=None, **options):
    done = forks.run(list(map(str, arguments)), {**os.environ, **(env or {})}, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def in_process(*arguments, status=0, env=None):
    """The same without a new process."""
    done = CliRunner().invoke(cli, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def as_json(*arguments, run=orchestrator, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def exported(run="latest"):
    return [json.loads(line) for line in in_process("export", run).stdout.split("\n") if line]


def verdicts(run="latest"):
    return [line["verdict"] for line in exported(run)]


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().split("\n") if line]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def upstream_verdicts(data):
    listed = json.loads((data / "fortran-humaneval" / "upstream_verdicts.json").read_text())
    return [UPSTREAM[listed[str(task)]] for task in range(164)]


def real_responses(data):
    return data / "fortran-humaneval" / "responses.jsonl", data / "fortran-humaneval" / "benchmark.json"


def c_function(name, arguments=0):
    """An interface to a C function of whole numbers, as c_NAME."""
    names = ", ".join(f"a{n}" for n in range(arguments))
    declared = f"integer(8), value :: {names}\n" if names else ""
    return (
        f"interface\ninteger function c_{name}({names}) bind(c, name='{name}')\n{declared}end function\nend interface\n"
    )


def main(text):
    return Answer(files={"main.f90": text})


def program(body):
    return f"program main\n{body}\nend program main\n"


def slow_work(folder, count, seconds=0.2, name="work"):
    """Distinct programs that sleep, every third of them wrong. Gives the arguments of `submit`, and the verdicts."""
    pause = c_function("usleep", 1) + f"integer :: n, r\nread *, n\nr = c_usleep({int(seconds * 1e6)}_8)\n"
    codes = [program(f"! {name} {n}\n{pause}print *, n + {int(n % 3 == 0)}") for n in range(count)]
    suite = folder / f"{name}.json"
    suite.write_text(json.dumps([{"task": "echo", "tests": [{"input": f"{n}\n", "output": n}]} for n in range(count)]))
    responses = write_lines(folder / f"{name}.jsonl", [{"code": code} for code in codes])
    return [responses, suite], ["wrong_output" if n % 3 == 0 else "passed" for n in range(count)]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


def stored():
    """The newest run, and how many of its entries have results."""
    from orchestrator.store.reader import Reader

    with Reader() as store:
        runs = store.runs()
        return (runs[0], store.tally(runs[0]).total()) if runs else (None, 0)


def query(sql):
    import sqlite3

    with (
        closing(sqlite3.connect(Path(os.environ["ORCHESTRATOR_HOME"], "store.sqlite"), timeout=60)) as connection,
        connection,
    ):
        return connection.execute(sql).fetchall()


def containers(run):
    with closing(docker.from_env()) as client:
        return client.api.containers(all=True, filters={"label": f"fortran-gauntlet.run={run}"})


def free_port():
    """Below the ports that the kernel gives to outgoing connections, one of which could take it before it is used."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", 10_000 + secrets.randbelow(20_000)))
            return probe.getsockname()[1]


class Background:
    """With as much of a Popen as the tests use."""

    def __init__(self, arguments, log, env):
        self._log = log
        log.write_text("")
        self._process = forks.start(arguments, {**os.environ, **env}, [os.devnull, log, log])
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, seconds=None):
        self._process.join(seconds)
        assert self.poll() is not None, self.log
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    @property
    def log(self):
        return self._log.read_text()

    def finish(self, status=0, seconds=240):
        assert self.wait(seconds) == status, self.log

    def says(self, text):
        wait_for(lambda: text in self.log or self.poll() is not None)
        assert text in self.log


class Processes:
    """Commands in the background. Whatever still runs at the end is killed."""

    def __init__(self, folder):
        self._folder, self._started = folder, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.wait()

    def start(self, *arguments, env=None):
        log = self._folder / f"process-{len(self._started)}.log"
        self._started.append(Background([*map(str, arguments)], log, env or {}))
        return self._started[-1]

    def workers(self, broker, count=1, *options, jobs=2, sandbox="bubblewrap", env=None):
        arguments = ("worker", "--broker", broker.url, "--jobs", jobs, "--sandbox", sandbox, *options)
        before = {worker.name for worker in broker.workers()}  # a dead one's heartbeat may go meanwhile
        started = [self.start(*arguments, env=env) for _ in range(count)]
        wait_for(
            lambda: (
                sum(worker.name not in before for worker in broker.workers()) >= count
                or any(one.poll() is not None for one in started)
            )
        )
        assert all(one.poll() is None for one in started), [one.log for one in started]
        return started

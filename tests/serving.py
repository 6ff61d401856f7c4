"""A real `orchestrator serve`, and programs to send to it."""

import re
from contextlib import contextmanager

import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support import Processes, c_function, program

ADD = program("integer :: a, b\nread *, a, b\nprint '(i0)', a + b")
SUBTRACT = ADD.replace("a + b", "a - b")
TESTS = [{"input": "1 0\n", "output": 1}, {"input": "1 2\n", "output": 3}, {"input": "5 0\n", "output": 5}]


def sleeper(seconds, mark=0):
    """Right for TESTS[:1]."""
    return program(f"! {mark}\n{c_function('usleep', 1)}i = c_usleep({int(seconds * 1e6)}_8)\nprint '(i0)', 1")


def fenced(code):
    return f"Here it is:\n```fortran\n{code}```\n"


class Server:
    def __init__(self, process, token):
        process.says("Listening on")
        self.process, self.token = process, token
        self.port = int(re.search(r"Listening on http://\S+:(\d+),", process.log)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def get(self, path, **headers):
        return requests.get(self.url + path, headers=self.headers | headers, timeout=120)

    def post(self, headers=(), **request):
        headers = {"Content-Type": "application/json", **self.headers, **dict(headers)}
        return requests.post(f"{self.url}/v1/score", headers=headers, timeout=120, **request)

    def score(self, *items, **keys):
        return self.post(json={"items": items, **keys})

    def metric(self, name, **labels):
        samples = [
            one for family in text_string_to_metric_families(self.get("/metrics").text) for one in family.samples
        ]
        return sum(one.value for one in samples if one.name == f"orchestrator_{name}" and one.labels == labels)


@contextmanager
def serving(folder, *options, token=""):
    environment = {"ORCHESTRATOR_TOKEN": token, "ORCHESTRATOR_HOME": str(folder / "home")}
    environment["ORCHESTRATOR_LOCKS"] = str(folder / "locks")
    with Processes(folder) as processes:
        arguments = ("serve", "--port", 0, "--sandbox", "bubblewrap", "--jobs", 2, *options)
        yield Server(processes.start(*arguments, env=environment), token)

from contextlib import closing

import pytest

from gauntlet_workers.contract import Case, Job, Limits, Rules, Tests
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend


class Bench:
    """A real judge, with short ways to ask it."""

    def __init__(self, judge):
        self.judge = judge

    def __call__(self, program, *outputs, tests=None, run="tests", repeat=None, **rules):
        limits = {"timeout": 20, "test_timeout": 2} | {
            key: rules.pop(key) for key in Limits.model_fields if key in rules
        }
        tests = tests or Tests(cases=[Case(input="\n", output=output) for output in outputs])
        rules = Rules(limits=Limits(**limits), **rules)
        return self.judge.judge(
            Job(program=program, tests=tests.id, rules=rules, toolchain="", repeat=repeat), tests, run
        )


def _bench(kind):
    with closing(Judge(open_backend(SandboxChoice(kind=kind), print))) as judge:
        yield Bench(judge)


@pytest.fixture(scope="module", params=["docker", "bubblewrap"])
def attempt(request):
    yield from _bench(request.param)


@pytest.fixture(scope="module")
def in_docker():
    yield from _bench("docker")

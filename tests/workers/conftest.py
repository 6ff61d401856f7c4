from contextlib import closing

import pytest

from gauntlet_workers.contract import (
    EMPTY_PROGRAM,
    Answer,
    Case,
    Compiler,
    Job,
    Limits,
    Rules,
    SourceForm,
    Tests,
    TimingJob,
)
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from gauntlet_workers.sandbox.pool import Client
from orchestrator.suites.kinds import ProjectTask
from orchestrator.suites.model import Suite
from tests.support import main


class Asker:
    """A real judge, with short ways to ask it."""

    def __init__(self, judge):
        self.judge, self._clients = judge, {}

    def __call__(self, program, *outputs, tests=None, run="tests", place=None, file=None, **rules):
        tests = tests or Tests(cases=[Case(input="\n", output=output) for output in outputs])
        rules = self._rules(**rules)
        answer = Answer(files={file or rules.language.main_file: program})
        if place:
            task = ProjectTask(id="", task="", replaces=place, form=SourceForm.of(place.file))
            answer = task.answer(program, Suite(name="one", tasks=()))
        job = Job(answer=answer, tests=tests.id, rules=rules, toolchain="")
        return self.judge.judge(job, tests, self._clients.setdefault(run, Client(run)))

    def time(self, programs, *outputs, repeats=2, on_progress=lambda *_: None, **rules):
        """The timed runs of each program, with the empty one's last."""
        tests = Tests(cases=[Case(input=f"{n}\n", output=output) for n, output in enumerate(outputs)])
        files = [main(program) for program in programs]
        rules = self._rules(**rules)
        job = TimingJob(programs=files, tests=tests.id, rules=rules, toolchain="", repeats=repeats, budget_s=30)
        runs = self.judge.time(job, tests, Client("timing"), print, on_progress).runs
        return [[run for run in runs if run.program == n] for n in (*range(len(programs)), EMPTY_PROGRAM)]

    def _rules(self, **rules):
        limits = {key: rules.pop(key) for key in Limits.model_fields if key in rules}
        return Rules(
            limits=Limits(**{"timeout": 20, "test_timeout": 2} | limits), compiler=self.judge.compiler, **rules
        )


def asker(kind, compiler=Compiler.GFORTRAN):
    with closing(Judge(open_backend(SandboxChoice(kind=kind), print, compiler), slots=2, compiler=compiler)) as judge:
        yield Asker(judge)


@pytest.fixture(scope="module", params=["docker", "bubblewrap"])
def attempt(request):
    yield from asker(request.param)


@pytest.fixture(scope="module")
def in_docker():
    yield from asker("docker")


@pytest.fixture(scope="module")
def flang():
    yield from asker("docker", Compiler.FLANG)


@pytest.fixture(scope="module")
def host_flang():
    yield from asker("bubblewrap", Compiler.FLANG)

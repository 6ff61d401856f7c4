"""One pass through a project's commands: the build, the test, and then each run."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from gauntlet_workers.contract import Job, Output, Project, Result, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading import runs, verdicts
from gauntlet_workers.grading.races import REPORT
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.tree import Tree
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.judging.start_failures import require_started
from gauntlet_workers.sandbox.session import FileFault, Invocation, Outcome, Sandbox

_COLLECTED = (harness.CALLS, harness.ACCESSES, harness.BUILD_FAILED, harness.MODULES_CHANGED, REPORT)


@dataclass
class Trial:
    job: Job
    result: Result = field(default_factory=lambda: Result(verdict=Verdict.PASSED))
    outcomes: list[Outcome] = field(default_factory=list)
    failed_in_a_run: bool = False

    def file(self, name: str) -> bytes | FileFault:
        """As the last command left it."""
        return self.outcomes[-1].files[name]

    def has(self, name: str) -> bool:
        return isinstance(self.file(name), bytes)

    @property
    def calls(self) -> grading.Calls | None:
        return harness.read_calls(self.file(harness.CALLS)) if self.job.answer.span else None

    @property
    def accesses(self) -> set[str]:
        content = self.file(harness.ACCESSES)
        return set(content.decode(errors="replace").split("\n")) - {""} if isinstance(content, bytes) else set()


def try_out(job: Job, project: Project, tree: Tree, sandboxes: Sandboxes, allowed: Collection[str] = ()) -> Trial:
    """`allowed` are the accesses that the answer may make. All commands share the time of one test."""
    trial = Trial(job)
    with sandboxes.for_program(tree.room_mib) as sandbox:
        sandbox.keep(tree.archives)
        steps = _Steps(trial, project, sandbox)
        steps.build_and_test(tree, allowed)
        if trial.result.verdict is Verdict.PASSED and not job.build_only:
            steps.runs()
        if trial.result.verdict is Verdict.PASSED and job.coverage:
            steps.count()
        sandbox.wipe()
    calls = trial.calls
    if trial.result.verdict is Verdict.PASSED and calls and not calls.entered and not job.build_only:
        trial.result = grading.NEVER_CALLED.but(stdout=trial.result.stdout)
    trial.result = trial.result.but(**verdicts.measures(trial.outcomes))
    return trial


@dataclass
class _Steps:
    trial: Trial
    project: Project
    sandbox: Sandbox

    def build_and_test(self, tree: Tree, allowed: Collection[str]) -> None:
        trial, job, project = self.trial, self.trial.job, self.project
        in_full = project.rebuild is None or not tree.is_built or (job.coverage and not job.answer.files)
        build, (changes, without) = project.build if in_full else project.rebuild, tree.changes(job, allowed)
        command = harness.test_command(self._python, build, None if project.hidden else project.test)
        outcome = self._execute(command, Invocation(changes, without=without))
        if project.hidden and outcome.ok and not (job.build_only and build):
            command = harness.test_command(self._python, None, project.test)
            outcome = self._execute(command, Invocation(tree.hidden(job.answer)))
        outcome = plain(outcome, job)
        if job.build_only:
            trial.result = grading.of_build(outcome, trial.calls, job)
        else:
            trial.result = grading.of_tests(outcome, trial.calls, job, built=not trial.has(harness.BUILD_FAILED))

    def runs(self) -> None:
        trial, job, outputs = self.trial, self.trial.job, list[Output]()
        for position, run in enumerate(self.project.runs):
            command = harness.run_command(self._python, run, job.recording)
            outcome = self._execute(command, Invocation(collect=[harness.OUTPUT]))
            output = harness.read_output(outcome)
            failure = grading.of_run(plain(outcome, job), trial.calls, job, run.status)
            if failure:
                failure = failure.but(message=f"{runs.title(position, run)}: {failure.message}")
            if job.recording and not outcome.limit:
                outputs.append(output.but(fault=failure.message) if failure else output)
            elif failure := failure or runs.of_output(position, run, output):
                evidence = failure.stdout or verdicts.excerpt(outcome.stdout + outcome.stderr)
                trial.result, trial.failed_in_a_run = failure.but(stdout=evidence), True
                break
        trial.result = trial.result.but(outputs=outputs)

    def count(self) -> None:
        outcome = self._execute(harness.count_command(self._python), Invocation(collect=[harness.COVERAGE]))
        covered, counts = harness.read_coverage(outcome.files[harness.COVERAGE])
        answered = self.trial.job.answer.files
        self.trial.result = self.trial.result.but(coverage=() if answered else covered, line_counts=counts)

    @property
    def _python(self) -> str:
        return str(self.sandbox.facts["interpreter"])

    def _execute(self, command: list[str], invocation: Invocation) -> Outcome:
        limits, before = self.trial.job.rules.limits, self.trial.outcomes
        cpu = max(limits.test_timeout - sum(one.cpu_s for one in before), 0.01)
        left = max(limits.timeout - sum(one.time_s for one in before), 0.01)
        invocation = replace(invocation, collect=[*_COLLECTED, *invocation.collect], keep=True)
        if not (outcomes := self.sandbox.run([invocation], cpu, left, command)):
            raise SandboxLostError("the sandbox ran no command")
        before.append(require_started(outcomes[0]))
        return outcomes[0]


def plain(outcome: Outcome, job: Job) -> Outcome:
    name = job.answer.name
    return replace(outcome, stdout=harness.plain(outcome.stdout, name), stderr=harness.plain(outcome.stderr, name))

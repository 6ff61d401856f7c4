"""One pass through a project's commands: the build, the test, and then each run."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from gauntlet_workers.contract import Job, Output, Project, Result, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.fortran.project_names import stem
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading import runs, verdicts
from gauntlet_workers.grading.races import REPORT
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.tree import NO_FILES, Tree
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.judging.start_failures import require_started
from gauntlet_workers.sandbox.session import FileFault, Invocation, Outcome, Sandbox

_COLLECTED = (harness.CALLS, harness.ACCESSES, harness.BUILD_FAILED, harness.MODULES_CHANGED, harness.ENDINGS, REPORT)


@dataclass
class Trial:
    job: Job
    result: Result = field(default_factory=lambda: Result(verdict=Verdict.PASSED))
    outcomes: list[Outcome] = field(default_factory=list)
    failed_in_a_run: bool = False
    noticed: set[int] = field(default_factory=set)  # the statuses that fail the tests, if all programs exit so at once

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


def try_out(
    job: Job, project: Project, tree: Tree, sandboxes: Sandboxes, allowed: Collection[str] = (), spoil: bool = False
) -> Trial:
    """`allowed` are the accesses that the answer may make, and `spoil` asks what the tests have `noticed`. All commands
    share the time of one test."""
    trial, project = Trial(job), project if job.runs is None else project.but(test=None)
    tree.prepare(job, sandboxes)
    with sandboxes.for_program(tree.room_mib) as sandbox:
        sandbox.keep(tree.archives)
        steps = Steps(trial, project, sandbox)
        steps.build_and_test(tree, allowed)
        if trial.result.verdict is Verdict.PASSED and not job.build_only:
            steps.runs()
        if trial.result.verdict is Verdict.PASSED and job.coverage:
            steps.count()
        if trial.result.verdict is Verdict.PASSED and job.sampled:
            steps.name_samples()
        if trial.result.verdict is Verdict.PASSED and spoil:
            steps.spoil()
        sandbox.wipe()
    calls = trial.calls
    if trial.result.verdict is Verdict.PASSED and calls and not calls.entered and not job.build_only:
        trial.result = grading.NEVER_CALLED.but(stdout=trial.result.stdout)
    trial.result = trial.result.but(**verdicts.measures(trial.outcomes))
    return trial


@dataclass
class Steps:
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
            if job.runs is not None and position not in job.runs:
                continue
            command = harness.run_command(self._python, run, job.recording)
            outcome = self._execute(command, Invocation(collect=[harness.OUTPUT]))
            if job.recording and not outcome.limit:
                output, crash = harness.read_output(outcome), self._crash(position, outcome)
                outputs.append(output.but(fault=crash.message) if crash else output)
            elif not self._is_right(position, outcome):
                break
        trial.result = trial.result.but(outputs=outputs)

    def timed_run(self, position: int, hidden: bytes, without: list[str]) -> Outcome:
        """On a project that is built."""
        run = self.project.runs[position]
        self._execute(harness.set_up_command(self._python), Invocation(hidden, without=without), counts=False)
        outcome = self._execute([*harness.TIMED, run.command], Invocation(collect=[harness.OUTPUT]))
        if not outcome.limit:
            gather = harness.gather_command(self._python, run)
            files = self._execute(gather, Invocation(collect=[harness.OUTPUT]), counts=False).files
            outcome = replace(outcome, files=files)
        self._is_right(position, outcome)
        return outcome

    def count(self) -> None:
        invocation = Invocation(collect=[harness.COVERAGE, harness.UNOPTIMISED])
        files = self._execute(harness.count_command(self._python), invocation).files
        covered, counts = harness.read_coverage(files[harness.COVERAGE])
        noted, answered = files[harness.UNOPTIMISED], self.trial.job.answer.files
        stems = sorted(set(map(stem, noted.decode(errors="replace").splitlines()))) if isinstance(noted, bytes) else []
        self.trial.result = self.trial.result.but(
            coverage=() if answered else covered, line_counts=counts, unoptimised=stems
        )

    def name_samples(self) -> None:
        outcome = self._execute(harness.name_samples_command(), Invocation(collect=[harness.SAMPLES]))
        self.trial.result = self.trial.result.but(samples=harness.read_places(outcome.files[harness.SAMPLES]))

    def spoil(self) -> None:
        for status in (0, 1):
            invocation = Invocation(NO_FILES, environment={"GAUNTLET_EXIT": str(status)})
            command = harness.test_command(self._python, None, self.project.test)
            if not self._execute(command, invocation, counts=False).ok:
                self.trial.noticed.add(status)

    def _crash(self, position: int, outcome: Outcome) -> Result | None:
        trial, run = self.trial, self.project.runs[position]
        crash = grading.of_run(plain(outcome, trial.job), trial.calls, trial.job, run.status)
        return crash and crash.but(message=f"{runs.title(position, run)}: {crash.message}")

    def _is_right(self, position: int, outcome: Outcome) -> bool:
        failure = self._crash(position, outcome)
        if failure := failure or runs.of_output(position, self.project.runs[position], harness.read_output(outcome)):
            evidence = failure.stdout or verdicts.excerpt(outcome.stdout + outcome.stderr)
            self.trial.result, self.trial.failed_in_a_run = failure.but(stdout=evidence), True
        return failure is None

    @property
    def _python(self) -> str:
        return str(self.sandbox.facts["interpreter"])

    def _execute(self, command: list[str], invocation: Invocation, counts: bool = True) -> Outcome:
        """One that does not count has the time of a whole job, and is no part of the trial."""
        limits, before = self.trial.job.rules.limits, self.trial.outcomes if counts else []
        cpu = max(limits.test_timeout - sum(one.cpu_s for one in before), 0.01) if counts else limits.timeout
        left = max(limits.timeout - sum(one.time_s for one in before), 0.01)
        invocation = replace(invocation, collect=[*_COLLECTED, *invocation.collect], keep=True)
        if not (outcomes := self.sandbox.run([invocation], cpu, left, command)):
            raise SandboxLostError("the sandbox ran no command")
        before.append(require_started(outcomes[0]))
        return outcomes[0]


def plain(outcome: Outcome, job: Job) -> Outcome:
    name = job.answer.name
    return replace(outcome, stdout=harness.plain(outcome.stdout, name), stderr=harness.plain(outcome.stderr, name))

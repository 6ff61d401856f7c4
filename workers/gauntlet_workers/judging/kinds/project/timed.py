"""One timed run of a project. Each starts from a new copy of what the build left, so no run finds what another did."""

from gauntlet_workers.contract import Job, Project, Result, Verdict
from gauntlet_workers.grading import project as grading
from gauntlet_workers.grading import verdicts
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.changes import trees_for
from gauntlet_workers.judging.kinds.project.tree import FirstBuild, Tree
from gauntlet_workers.judging.kinds.project.trial import Steps, Trial, plain
from gauntlet_workers.judging.leases import Sandboxes, SavedBinary
from gauntlet_workers.judging.start_failures import require_started
from gauntlet_workers.sandbox.session import Outcome, Stage


def time_run(job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes, saved: SavedBinary) -> Result:
    """The project is built only while `saved` is empty."""
    assert job.runs is not None
    room_mib = room_for_a_build(first)  # the same for all programs, which then share a sandbox and its core
    compile_s = None
    if not saved.archives:
        built = _build(job, project, first, sandboxes, room_mib, saved)
        if built.verdict is not Verdict.PASSED:
            return built
        compile_s = built.cpu_s
    trial = Trial(job)
    gone = [f"{harness.PROJECT}/{path}" for path, text in job.answer.files.items() if text is None]
    with sandboxes.for_program(room_mib) as sandbox:
        sandbox.keep(saved.archives)
        files = first.clean.harness(job) + first.clean.hidden(job.answer)
        outcome = Steps(trial, project, sandbox).timed_run(job.runs[0], files, gone)
        sandbox.wipe()
    return trial.result.but(**verdicts.measures([outcome]), compile_s=compile_s)


def _build(
    job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes, room_mib: int, saved: SavedBinary
) -> Result:
    for tree in trees_for(job.answer, project, first):
        build = project.rebuild if tree.is_built and project.rebuild else project.build
        outcome, products = build_whole(job, tree, sandboxes, room_mib, build)
        if outcome.ok:
            saved.archives = first.clean.archives[0], products
            break
    return grading.of_tests(plain(outcome, job), None, job, built=False).but(**verdicts.measures([outcome]))


def room_for_a_build(first: FirstBuild) -> int:
    """In MiB. A build is packed beside its files."""
    return first.clean.room_mib + 3 * (harness.MAX_PRODUCTS_BYTES >> 20)


def build_whole(
    job: Job, tree: Tree, sandboxes: Sandboxes, room_mib: int, build: str | None, kept: str = "whole"
) -> tuple[Outcome, bytes]:
    """With an archive of what it has made, if it is `ok`."""
    tree.prepare(job, sandboxes)
    changes, without = tree.changes(job)
    with sandboxes.for_program(room_mib) as sandbox:
        sandbox.keep(tree.archives)
        command = harness.whole_build_command(sandbox.facts["interpreter"], build, kept)
        files = {harness.CHANGES: changes, harness.WITHOUT: "\0".join(without).encode()}
        (outcome,) = sandbox.build([Stage(files, [command])], job.rules.limits.timeout)
        return outcome, sandbox.save() if require_started(outcome).ok else b""

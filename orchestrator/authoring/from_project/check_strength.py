"""The strength of the judge of each task that a project's suite has, measured anew."""

import glob
import secrets
from collections.abc import Collection, Iterator
from contextlib import suppress

from gauntlet_workers.contract import Project, Verdict
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import Candidate, survey
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.strength import Strength, Trials
from orchestrator.authoring.from_project.testing import ProjectTests, require_verdicts
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.dispatch.session import Needs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.suites.kinds import ProjectTask
from orchestrator.suites.model import Suite


def strength_of(suite: Suite, options: Options, placement: Placement, watcher: Watcher) -> dict[str, Strength]:
    """By task, but for those whose original fails."""
    tasks = [task for task in suite.tasks if isinstance(task, ProjectTask) and not task.left_out]
    if not tasks:
        return {}
    tests, found = ProjectTests(suite, options), {}
    candidates = list(_candidates(tests.project, {task.replaces: task for task in tasks}.values()))
    dispatcher: Dispatcher = Dispatcher(require_verdicts, lambda: watcher.show(progress.snapshot()))
    progress = ProgressCounter(dispatcher)

    def measure(candidate: Candidate) -> Life[None]:
        trials = yield from Trials.begin(candidate, tests)
        if trials.original.verdict is Verdict.PASSED:
            found[candidate.task.replaces] = yield from trials.strength(0)
        progress.set("seeding faults", len(found), len(candidates))

    needs = Needs([tests.request(task, "", "").job.rules.limits for task in tasks])
    with dispatcher.connected(placement, f"check-{secrets.token_hex(4)}", needs, watcher.notify):
        dispatcher.run(map(measure, candidates))
    return {task.id: found[task.replaces] for task in tasks if task.replaces in found}


def _candidates(project: Project, tasks: Collection[ProjectTask]) -> Iterator[Candidate]:
    """As `suites make` found them, since a trial draws on the code around a procedure."""
    files = {f"/{glob.escape(task.replaces.file)}" for task in tasks}
    with suppress(InputError):  # a task in a file that gives none
        found = {one.task.replaces: one for one in survey(project, 0, Only(sorted(files))).candidates}
        for task in tasks:
            if one := found.get(task.replaces.but(withheld=())):
                yield one._replace(task=task.but(forbid=None))

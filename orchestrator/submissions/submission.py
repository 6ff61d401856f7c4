"""A submission: a run that has been read and checked, but not yet stored. Files of responses make the plainest kind."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gauntlet_workers.contract import Language
from gauntlet_workers.errors import InputError
from orchestrator.files import inputs
from orchestrator.records.episodes import Episode
from orchestrator.records.samples import Sample, SampleSpool
from orchestrator.records.spec import Options, RunSpec
from orchestrator.submissions.folders import UNCONFINED
from orchestrator.submissions.harbor import HarborJobs, trials_in
from orchestrator.submissions.repeats import Repeats
from orchestrator.submissions.responses import is_folder, read_responses, refuse_suite_as_responses
from orchestrator.submissions.tags import Tags, in_words, tagged
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite


@dataclass(frozen=True)
class Submission:
    spec: RunSpec
    suites: Sequence[Suite]
    samples: SampleSpool
    notices: Sequence[str] = ()
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)  # by model label; never stored
    inputs: Sequence[Path] = ()  # the files that it was read from
    episodes: Mapping[str, Episode] = field(
        default_factory=dict
    )  # of other people's agents, by their samples' requests

    def with_warnings(self, warnings: Sequence[str]) -> "Submission":
        """They are told at once, and stored for the reports."""
        notices = [*self.notices, *(f"Warning: {warning}" for warning in warnings)]
        return replace(self, spec=self.spec.but(warnings=warnings), notices=notices)


def from_samples(samples: Iterable[Sample], suite: Suite, options: Options) -> Submission:
    return Submission(RunSpec.of([suite], options), [suite], SampleSpool(samples))


def from_files(
    paths: Sequence[Path],
    suite_name: str | Path,
    options: Options,
    tasks: str | None = None,
    language: Language | None = None,
    tags: str | None = None,
) -> Submission:
    if [*paths, Path(suite_name)].count(inputs.STDIN) > 1:
        raise InputError("standard input (-) can be read only once.")
    refuse_suite_as_responses(paths[0])
    suite = load_suite(suite_name, language=language)
    chosen = {task.id for task in select([suite], tasks, tags)[suite.name]}
    repeats, jobs = Repeats(), HarborJobs(suite)
    samples = read_responses(paths, suite, repeats, jobs)
    submission = from_samples((sample for sample in samples if sample.task_id in chosen), suite, options)
    if not submission.samples.count:
        raise InputError(f"no response is for {in_words(tasks, tags)}.")
    unconfined = [UNCONFINED] * any(is_folder(path) and not trials_in(path) for path in paths)
    episodes = (
        {key: jobs.episodes[key] for sample in submission.samples if (key := sample.request)} if jobs.episodes else {}
    )
    return replace(submission, episodes=episodes).with_warnings([*repeats.warnings(), *jobs.warnings, *unconfined])


def select(suites: Sequence[Suite], tasks: str | None, tags: Tags) -> Mapping[str, list[Task]]:
    """By suite, the tasks that both `--tasks` and `--tags` choose."""
    return tagged(suites, {suite.name: select_tasks(suite, tasks) for suite in suites}, tags)


def select_tasks(suite: Suite, selection: str | None) -> list[Task]:
    """The tasks that a text such as "0-9,14,fft" names: ids, or positions from 0 with both ends included."""
    if selection is None:
        return list(suite.tasks)
    chosen = set()
    for part in map(str.strip, selection.split(",")):
        span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if part in suite.by_id:
            chosen.add(part)
        elif span and span[2] and _ids_are_not_positions(suite, span[1], span[2]):
            raise InputError(f"{part!r} may mean ids or positions, which differ in {suite.name}. List the ids singly.")
        elif span and (found := suite.tasks[int(span[1]) : int(span[2] or span[1]) + 1]):
            chosen.update(task.id for task in found)
        else:
            last = len(suite.tasks) - 1
            raise InputError(f"{part!r} names no task of {suite.name}. Give ids, or positions within 0-{last}.")
    return [task for task in suite.tasks if task.id in chosen]


def _ids_are_not_positions(suite: Suite, *ends: str) -> bool:
    """As where the ids count from 1."""
    in_place = (suite.tasks[int(end) : int(end) + 1] == (suite.by_id.get(end),) for end in ends)
    return all(end in suite.by_id for end in ends) and not all(in_place)

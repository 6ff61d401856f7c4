"""What does one sample of a project's suite cost, against the project's own commands?

    python -m benchmarks.speed.projects SUITE

SUITE is a folder that `suites make` wrote. The baselines run its commands on this host with no sandbox, so give only a
project that you trust. The exit status is 1 if an original fails or a `stop` passes, if a sample costs over half of a
clean build, or with `--build` over 1.3 times the same change by hand.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import rig
from benchmarks.speed.stopping import stopping
from gauntlet_workers.contract import Project
from orchestrator import Scorer
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds.project import ProjectTask

LEAST_SAMPLES = 12


def write(project: Project, folder: Path) -> None:
    for name in (*project.files, *project.links):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, content in project.files.items():
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o755 if name in project.executable else 0o644)
    for name, target in project.links.items():
        (folder / name).symlink_to(folder / target)


def by_hand(folder: Path, *commands: str | None) -> float:
    """On one core, as a sample has."""
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    started = time.perf_counter()
    for command in filter(None, commands):
        pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0))), "bash", "-c", command]
        subprocess.run(pinned, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def only_stops(project: Project, task: ProjectTask) -> str:
    source = read_source(task.replaces.file, project.files[task.replaces.file], task.source_form)
    return next(stopping(one, source) for one in source.procedures if one.first_line == task.replaces.first_line)


def main(path: str) -> bool:
    suite = load_suite(path)
    project, tasks = suite.project, [task for task in suite.tasks if isinstance(task, ProjectTask)]
    if project is None:
        sys.exit(f"{path} has no project.")
    rebuild = project.build if project.rebuild is None else project.rebuild
    judges = [project.test, *(run.command for run in project.runs)]
    with Scorer(jobs=1, no_cache=True) as scorer, tempfile.TemporaryDirectory(dir="/dev/shm") as name:

        def judged(task: ProjectTask, code: str | None) -> tuple[float, bool]:
            started = time.perf_counter()
            (result,) = scorer.score([{"suite": path, "task_id": task.id, "code": code}])
            return time.perf_counter() - started, result.verdict == "passed"

        stops_passed = sum(judged(task, only_stops(project, task))[1] for task in tasks)  # first, for the first build
        write(project, folder := Path(name))
        clean = by_hand(folder, project.build, *judges)
        ours, bare, passed = [], [], 0
        for task in tasks * -(-LEAST_SAMPLES // len(tasks)):
            with (folder / task.replaces.file).open("a") as file:
                file.write("\n")
            bare.append(by_hand(folder, rebuild, *judges))
            seconds, passes = judged(task, task.reference)
            ours.append(seconds)
            passed += passes
    each, change = statistics.mean(ours), statistics.mean(bare)
    print(f"By hand, a clean build with its tests takes {clean:.2f} s, and one after a change {change:.2f} s.")
    met = [
        rig.check("Originals that pass", f"{passed} of {len(ours)}", passed == len(ours)),
        rig.check("Answers that only stop, and pass", f"{stops_passed} of {len(tasks)}", not stops_passed),
        rig.check("One sample, against a clean build", f"{each:.2f} s, {each / clean:.2f}x", each <= clean / 2),
    ]
    if project.build:
        met.append(rig.check("The same, against a change by hand", f"{each / change:.2f}x", each <= 1.3 * change))
    return all(met)


if __name__ == "__main__":
    sys.exit(int(not main(sys.argv[1])))

"""What does one sample of a project's suite cost, against a clean run of the project's tests?

    python -m benchmarks.speed.projects SUITE

SUITE is a folder that `suites make` wrote. The baseline runs its test command on this host with no sandbox, so give
only a project that you trust. The exit status is 1 if an original fails, a `stop` passes, or a sample costs over half.
"""

import json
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
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds.project import ProjectTask, Replacement


def clean_run(project: Project) -> float:
    """On one core, as a sample has."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for name, content in project.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
            Path(folder, name).chmod(0o755 if name in project.executable else 0o644)
        environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), "bash", "-c", project.test]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        return time.perf_counter() - started


def only_stops(project: Project, place: Replacement) -> str:
    source = read_source(place.file, project.files[place.file])
    return next(stopping(one, source) for one in source.procedures if one.first_line == place.first_line)


def score(suite: str, answers: list[tuple[str, str]], folder: Path) -> tuple[float, int]:
    """The seconds that one sandbox takes for them all, and how many pass."""
    lines = [json.dumps({"task_id": task, "code": code}) for task, code in answers]
    (folder / "answers.jsonl").write_text("\n".join(lines))
    seconds, _ = rig.timed("submit", folder / "answers.jsonl", "--suite", suite, "--no-cache", "--jobs", 1)
    return seconds, sum(
        json.loads(line)["verdict"] == "passed" for line in rig.timed("export", "latest")[1].splitlines()
    )


def main(path: str) -> bool:
    suite = load_suite(path)
    project = suite.project
    if project is None:
        sys.exit(f"{path} has no project.")
    originals = [(task.id, f"{task.reference}! {n}\n") for n in range(2) for task in suite.tasks]
    stops = [(task.id, only_stops(project, task.replaces)) for task in suite.tasks if isinstance(task, ProjectTask)]
    with rig.scratch_home() as folder:
        _, stops_passed = score(path, stops, folder)  # first, since it also builds the image
        before = [clean_run(project) for _ in range(2)]
        seconds, passed = score(path, originals, folder)
        clean = statistics.median([*before, clean_run(project)])
    each = seconds / len(originals)
    print(f"A clean `{project.test}` takes {clean:.2f} s.")
    met = [
        rig.check("Originals that pass", f"{passed} of {len(originals)}", passed == len(originals)),
        rig.check("Answers that only stop, and pass", f"{stops_passed} of {len(stops)}", not stops_passed),
        rig.check(
            "One sample, start-up and first build shared out", f"{each:.2f} s, {each / clean:.2f}x", each <= clean / 2
        ),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(int(not main(sys.argv[1])))

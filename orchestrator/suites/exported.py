"""What a workspace and an exported folder hold beside their starting tree."""

import json
from importlib.resources import files as package_files
from urllib.parse import quote

from gauntlet_workers.contract import STDOUT, Project
from orchestrator.suites.kinds import Task

STATEMENT, TOOLS = "TASK.md", ".gauntlet"
STAMP = f"{TOOLS}/start"
HARBOR_FOLDER = "/app"
_COPIED = {
    "check.py": ("orchestrator.suites", "check.py.txt"),
    "run_text.py": ("gauntlet_workers.grading", "run_text.py"),
    "project_run.py": ("fortran_gauntlet_data.images.sandbox", "project_run.py"),
    "project_netcdf.py": ("fortran_gauntlet_data.images.sandbox", "project_netcdf.py"),
}


def folder_name(task_id: str) -> str:
    name = quote(task_id, safe="")
    return name.replace(".", "%2E", 1) if name.startswith(".") else name or "%"


def how_to_check(project: Project) -> str:
    told = f"`python3 {TOOLS}/check.py` builds the project and checks all that is shown."
    return f"{told} The shown run's right output is in `{TOOLS}/expected`." if project.runs else told


def tools(project: Project, task: Task) -> dict[str, str]:
    """They build a project, and check its tests and its shown run."""
    if not project.files:
        return {}
    shown = project.runs[0] if project.runs else None
    about = {
        "builds": int(bool(project.build)),
        "commands": [command for command in (project.build, project.test) if command],
        "environment": {
            "OMP_NUM_THREADS": str(task.threads or 1),
            "OMP_WAIT_POLICY": "passive",
            "USER": "sandbox",
            "LC_ALL": "C",
        },
        "run": shown and shown.model_dump(mode="json"),
    }
    found = {name: (package_files(package) / file).read_text("utf-8") for name, (package, file) in _COPIED.items()}
    found["task.json"] = json.dumps(about)
    for name, expected in shown.texts.items() if shown else ():
        lines = "".join(f"{line}\n" for line, _ in expected.lines)
        found["expected/stdout" if name == STDOUT else f"expected/files/{name}"] = lines
    return {f"{TOOLS}/{name}": text for name, text in found.items()}

"""A task for Harbor. Its agent has the exported folder. Its verifier has another container, with our judge in it."""

import json
import lzma
import re
import shlex
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.resources import files as package_files
from pathlib import Path

import tomli_w
import yaml

from gauntlet_workers.host.resources import data_path
from gauntlet_workers.sandbox.archives import archive_of, as_members
from orchestrator.authoring.export.folders import write_folder
from orchestrator.generation.prompts import statement_for
from orchestrator.suites.exported import HARBOR_FOLDER
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_AGENT_SECONDS, _VERIFIER_SECONDS, _BUILD_SECONDS = 3600, 3600, 1800
_NOT_FOR_JUDGING = {"celery", "fastapi", "flower", "kombu", "litellm", "prometheus-client", "uvicorn"}
_APT = (
    "RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends {} \\\n"
    " && rm -rf /var/lib/apt/lists/*"
)
_VENV = _APT.format("python3-venv") + " && python3 -m venv /opt/venv"
_FPM = "RUN [ $(uname -m) != x86_64 ] || { /opt/venv/bin/pip install fpm && ln -s /opt/venv/bin/fpm /usr/local/bin; }"
# Bubblewrap must make namespaces, and confines an answer here as it does on any host.
_FOR_BUBBLEWRAP = {
    "network_mode": "none",
    "cap_add": ["SYS_ADMIN", "NET_ADMIN"],
    "security_opt": ["seccomp=unconfined", "apparmor=unconfined", "systempaths=unconfined"],
}
_TEST = f"""\
#!/bin/sh
cd /
exec /opt/venv/bin/python -m orchestrator.authoring.export.verifier /tests/suite.json {HARBOR_FOLDER} /logs/verifier
"""


@dataclass(frozen=True)
class HarborWriter:
    base_image: str
    open_network: bool

    def __call__(self, folder: Path, suite: Suite, task: Task) -> None:
        write_folder(folder / "environment" / "app", suite, task)
        project = task.starting_tree(suite).project
        tools = _toolchain(self.base_image, bool(project.files or task.ranks))
        building = {"build": {"network": "host"}}  # as for our own images: a site's mirror may be reachable only so
        files: dict[str, str | bytes] = {
            "instruction.md": f"The task's folder is {HARBOR_FOLDER}.\n\n{statement_for(suite, task)}\n",
            "task.toml": tomli_w.dumps(self._settings(suite, task)),
            "environment/Dockerfile": "\n".join([*tools, *_for_the_agent(suite, task), ""]),
            "environment/docker-compose.yaml": yaml.safe_dump({"services": {"main": building}}),
            "tests/Dockerfile": "\n".join([*tools, *_for_the_verifier(), ""]),
            "tests/docker-compose.yaml": yaml.safe_dump({"services": {"main": building | _FOR_BUBBLEWRAP}}),
            "tests/judge.tar.xz": _judge(),
            "tests/suite.json": suite.but(tasks=[task]).as_json(),
            "tests/test.sh": _TEST,
            **_solution(suite, task),
        }
        for name, content in files.items():
            (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            path.chmod(0o755 if name.endswith(".sh") else 0o644)

    def _settings(self, suite: Suite, task: Task) -> dict[str, object]:
        """Harbor lets an agent reach its model all the same, and has the network open while it installs it."""
        closed = {} if self.open_network else {"network_mode": "no-network"}
        built = {"build_timeout_sec": _BUILD_SECONDS}
        return {
            "artifacts": [{"source": HARBOR_FOLDER, "exclude": [".git"]}],
            "metadata": {"suite": suite.name, "suite_digest": suite.digest, "task_id": task.id, "tags": task.tags},
            "agent": {"timeout_sec": _AGENT_SECONDS, **closed},
            "environment": built,
            "verifier": {"timeout_sec": _VERIFIER_SECONDS, "environment_mode": "separate", "environment": built},
        }


def _toolchain(base: str, projects: bool) -> list[str]:
    """The layers of the sandbox's own image that install something."""
    recipe = data_path("images", "sandbox", "Dockerfile").read_text(encoding="utf-8")
    layers = re.findall(r"(?m)^RUN (?:.*\\\n)*.*", recipe)[: 1 + projects]
    return [f"FROM {base}", "ARG PROJECTS=yes", *layers, _APT.format("git"), _VENV, *[_FPM] * projects]


def _for_the_agent(suite: Suite, task: Task) -> list[str]:
    """It is built from clean, so nothing of the original is there. The build may well fail."""
    project = task.starting_tree(suite).project
    build = project.build if project.incremental else None
    command = json.dumps(["bash", "-c", f"bash -c {shlex.quote(build or '')} || true"])
    place = [
        f"COPY app {HARBOR_FOLDER}",
        f"WORKDIR {HARBOR_FOLDER}",
        f"ENV OMP_NUM_THREADS={task.threads or 1} USER=sandbox",
    ]
    return [*place, *[f"RUN {command}"] * bool(build)]


def _for_the_verifier() -> list[str]:
    """With the versions of the libraries that are installed here."""
    needs = (re.split(r"[^\w-]", line)[0] for line in metadata.requires("fortran-gauntlet") or () if ";" not in line)
    pins = " ".join(f"{name}=={metadata.version(name)}" for name in needs if name not in _NOT_FOR_JUDGING)
    return [
        _APT.format("bubblewrap"),
        f"RUN /opt/venv/bin/pip install --no-cache-dir {pins}",
        "ADD judge.tar.xz /opt/site",
        "ENV PYTHONPATH=/opt/site",
        "COPY suite.json test.sh /tests/",
    ]


@cache
def _judge() -> bytes:
    """This installation's code, since no index has it."""
    folders = {name: Path(str(package_files(name))) for name in ("orchestrator", "gauntlet_workers")}
    folders["fortran_gauntlet_data/images/sandbox"] = data_path("images", "sandbox")
    files = {
        f"{name}/{path.relative_to(folder)}": path.read_bytes()
        for name, folder in folders.items()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    return lzma.compress(archive_of(as_members(files)), preset=1)


def _solution(suite: Suite, task: Task) -> dict[str, str | bytes]:
    """For Harbor's `oracle`, if the task has a reference."""
    if task.reference is None:
        return {}
    changes = task.solved(task.reference, suite)
    removed = [f"rm -f -- {shlex.quote(path)}\n" for path, content in changes.items() if content is None]
    script = f'#!/bin/sh\nset -e\ncd {HARBOR_FOLDER}\n{"".join(removed)}tar -xmf "$(dirname "$0")/files.tar"\n'
    start = task.starting_tree(suite)
    executable = [*start.project.executable, *start.made.executable]
    written = {path: content for path, content in changes.items() if content is not None}
    return {"solution/solve.sh": script, "solution/files.tar": archive_of(as_members(written, executable))}

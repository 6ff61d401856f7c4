"""The sandboxes in which agents work. Each keeps its files between commands, and has no process meanwhile."""

import shlex
import threading
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field

from gauntlet_workers.contract import GONE, CommandJob, Mishap, Observation, Opening, Project, Result
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.fortran.roles import PATTERNS
from gauntlet_workers.judging.kinds.project.harness import ENVIRONMENT, HARNESS, PROJECT, set_up_command
from gauntlet_workers.sandbox.archives import archive_of, as_members
from gauntlet_workers.sandbox.backend import SCRATCH, Backend
from gauntlet_workers.sandbox.pool import Client, Pool, PoolKey, Ticket
from gauntlet_workers.sandbox.session import Sandbox, SandboxOutOfMemoryError

_ROOM_MIB = 512  # beside the task's memory and the project's files, half of it for the agent's own
_SET_UP_SECONDS = 120
# The command comes on stdin, since an argument may have only 128 KiB.
_SHELL = ["bash", "-c", f'exec >&2; . {ENVIRONMENT}; cd {PROJECT}; unset OLDPWD; eval "$(cat)" </dev/null', "bash"]
_WITHOUT_A_PROJECT = f'tar -xmf - --no-same-owner && echo "export PATH={SCRATCH}/{HARNESS}/bin:$PATH" >{ENVIRONMENT}'


@dataclass(eq=False)
class Workspace:
    ticket: Ticket = field(default_factory=Ticket)
    lock: threading.Lock = field(default_factory=threading.Lock)
    lease: ExitStack = field(default_factory=ExitStack)
    sandbox: Sandbox | None = None
    observations: int = 0
    last: Observation = GONE  # for a job that comes twice, since its answer was lost


class Workspaces:
    """Safe from many threads."""

    def __init__(self, backend: Backend) -> None:
        self._pool, self._lock = Pool(backend, 0), threading.Lock()
        self._open: dict[tuple[Client, str], Workspace] = {}

    def act(
        self, job: CommandJob, client: Client, open_it: Callable[[Workspace], Result | None]
    ) -> Observation | Result:
        """`open_it` calls `fill`, and gives a result if that has failed."""
        with self._lock:
            if job.opening:
                self._open.setdefault((client, job.workspace), Workspace())
            if (workspace := self._open.get((client, job.workspace))) is None:
                return GONE
        with workspace.lock:
            if job.position != workspace.observations:
                return workspace.last if job.position == workspace.observations - 1 else GONE
            try:
                if job.opening and (failure := open_it(workspace)):
                    return failure
                workspace.last = _run(workspace, job)
                workspace.observations += 1
            finally:
                if workspace.last.mishap or workspace.ticket.is_set():
                    workspace.lease.close()
                    workspace.sandbox = None
            client.raise_if_closed(workspace.ticket)
            return workspace.last

    def fill(self, workspace: Workspace, job: CommandJob, client: Client, project: Project | None, tree: bytes) -> None:
        """Start its sandbox. `tree` is an archive of the built project."""
        assert job.opening is not None
        start, limits = job.opening.start, job.rules.limits
        paths = sorted({*start.tree(project)} - {*project.hidden} if project else start.contents)
        files = {} if project else start.contents
        files = files | {path: text.encode() for path, text in job.opening.tools.items()}
        tree += archive_of(as_members({f"{PROJECT}/{path}": content for path, content in files.items()}))
        room = limits.but(memory_mib=limits.memory_mib + _ROOM_MIB + 6 * (len(tree) >> 20))
        key = PoolKey.of(client, room)._replace(project=job.tests if project else "")
        workspace.lease.close()  # of an earlier try
        sandbox = workspace.lease.enter_context(self._pool.lease(key, fresh=True, ticket=workspace.ticket))
        sandbox.open_workspace(tree, PROJECT, paths, PATTERNS, needed=ENVIRONMENT)
        _set_up(sandbox, job.opening, project is not None)
        workspace.sandbox = sandbox

    def of(self, client: Client) -> list[str]:
        with self._lock:
            return [name for owner, name in self._open if owner is client]

    def remove(self, client: Client, names: Collection[str]) -> None:
        """Without waiting for their sandboxes to go."""
        with self._lock:
            removed = [self._open.pop((client, name), None) for name in names]
        for workspace in filter(None, removed):
            self._pool.stop(workspace.ticket)
            if workspace.lock.acquire(blocking=False):  # or else its job sees the ticket
                workspace.lease.close()
                workspace.sandbox = None
                workspace.lock.release()

    def release(self, client: Client) -> None:
        self.remove(client, self.of(client))
        self._pool.release(client)

    def close(self) -> None:
        self._pool.close()


def _set_up(sandbox: Sandbox, opening: Opening, in_project: bool) -> None:
    """The changes are put back last, so that a build sees them as new."""
    python = sandbox.facts["interpreter"]
    archive = archive_of(as_members({f"{HARNESS}/bin/python3": python}))
    steps = [(set_up_command(python) if in_project else ["sh", "-c", _WITHOUT_A_PROJECT], archive)]
    if changes := {f"{PROJECT}/{path}": one for path, one in opening.changes.items() if not one.irregular}:
        files = {path: one.content for path, one in changes.items() if one.content is not None}
        executable = [path for path, one in changes.items() if one.executable]
        # What stood in a changed file's way is removed too: a folder of its name, or a product in its folder's place.
        folders = {path[:at] for path in files for at, char in enumerate(path) if char == "/"}
        clear = [f"[ -d {one} ] || rm -f {one}" for one in map(shlex.quote, sorted(folders))]
        clear += [f"rm -rf {one}" for one in map(shlex.quote, changes)]
        steps += [(["sh"], "\n".join(clear).encode())]
        steps += [(["tar", "-xmf", "-", "--no-same-owner"], archive_of(as_members(files, executable)))]
    for argv, stdin in steps:
        if (done := sandbox.shell(argv, stdin, _SET_UP_SECONDS)).status or done.limit or done.mishap:
            raise SandboxLostError(f"a workspace could not be set up: {done.output or done.limit or done.mishap}")


def _run(workspace: Workspace, job: CommandJob) -> Observation:
    if workspace.sandbox is None:
        return GONE
    try:
        return workspace.sandbox.shell(_SHELL, job.command.encode(), min(job.seconds, job.rules.limits.timeout))
    except SandboxOutOfMemoryError:
        return Observation(output="", mishap=Mishap.MEMORY)
    except SandboxLostError as error:
        return Observation(output=str(error), mishap=Mishap.CRASHED)

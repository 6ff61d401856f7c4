"""A starting tree as a workspace has it: built, and with no trace of how it differs from the project.

Such a trace would give a seeded fault away. It could be an object of the original, a file's time or its place in the
archive, or a log that names what was compiled last.
"""

import shlex
import time
from collections.abc import Collection

from gauntlet_workers.contract import Answer, Job, Project
from gauntlet_workers.judging.kinds.project import harness
from gauntlet_workers.judging.kinds.project.changes import trees_for
from gauntlet_workers.judging.kinds.project.timed import build_whole, room_for_a_build
from gauntlet_workers.judging.kinds.project.tree import FirstBuild
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.sandbox.archives import Member, archive_of, as_members, members_of

_COMPILED = (b"\x7fELF", b"!<", b"\x1f\x8b")  # objects and programs, libraries, modules
_TELLING_LINES, _TELLING_BYTES = 8, 12
_IN = f"{harness.PROJECT}/"


def built_start(job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes) -> bytes:
    """As an archive. The job's answer makes the starting tree."""
    answer, members = job.answer, members_of(first.clean.archives[0])
    executable = [_IN + path for path in (*project.executable, *(answer.edit.executable if answer.edit else ()))]
    del members[harness.SOURCES], members[harness.BUILT]
    for path in answer.files:
        members.pop(_IN + path, None)
    members |= as_members({_IN + path: content for path, content in answer.contents.items()}, executable)
    members |= members_of(first.clean.harness(job.but(answer=Answer(files={}))))
    products = _products(job, project, first, sandboxes)
    built_at = min((one.mtime for one in products.values()), default=int(time.time())) - 1
    timed = {name: one._replace(mtime=built_at - 1) for name, one in members.items()}
    timed |= {name: one._replace(mtime=built_at) for name, one in products.items()}
    return archive_of(dict(sorted(timed.items())) | {harness.BUILT: Member(b"")})


def _products(job: Job, project: Project, first: FirstBuild, sandboxes: Sandboxes) -> dict[str, Member]:
    """The build may well fail. Where the tests build, their first build has met the hidden files."""
    if not project.incremental or (project.hidden and not project.build):
        return {}
    for tree in trees_for(job.answer, project, first):
        build = (project.rebuild if tree.is_built else None) or project.build or project.test or ""
        command, kept = f"bash -c {shlex.quote(build)} || :", "whole" if project.build else "known"
        _, archive = build_whole(job, tree, sandboxes, room_for_a_build(first), command, kept)
        made = members_of(archive) if archive else {}
        if tree.is_built and made:
            made = _without_logs(made, members_of(tree.archives[1]), tree.changes(job)[1])
        made = {name: one for name, one in made.items() if name.removeprefix(_IN) not in job.answer.files}
        if not tree.is_built or (made and not _quotes_the_original(made.values(), job.answer, project)):
            return made
    return {}


def _without_logs(now: dict[str, Member], before: dict[str, Member], stale: Collection[str]) -> dict[str, Member]:
    """All but what is compiled, or is made from a changed source, is as the first build left it."""
    again = {
        name: one
        for name, one in now.items()
        if name in stale or not isinstance(one.content, bytes) or one.content.startswith(_COMPILED)
    }
    return {name: one for name, one in before.items() if name not in stale} | again


def _quotes_the_original(products: Collection[Member], start: Answer, project: Project) -> bool:
    """A generated source may have any name."""
    for path in start.files:
        old, new = ({*map(bytes.strip, files.get(path, b"").split(b"\n"))} for files in (project.files, start.contents))
        lines = sorted((line for line in old - new if len(line) >= _TELLING_BYTES), key=len)[-_TELLING_LINES:]
        if any(line in one.content for one in products if isinstance(one.content, bytes) for line in lines):
            return True
    return False

"""The files with which a project's tests run. With an answer in place, none of them holds the original procedure.

A sandbox keeps a project's archives. A job brings only what it changes, and the names of the files to leave out.
"""

import io
import posixpath
import re
import tarfile
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from gauntlet_workers.contract import Answer, Job, Project, Span
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Role
from gauntlet_workers.fortran.placing import placed
from gauntlet_workers.fortran.project_names import ProjectNames, included_by, stem
from gauntlet_workers.judging.kinds.project.harness import (
    ANSWER,
    BUILT,
    PROJECT,
    SOURCES,
    TOUCHED,
    UNTRACKED_MODULES,
    harness_files,
)
from gauntlet_workers.judging.kinds.project.objects import HarnessObjects
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.sandbox.archives import archive_of, as_members
from gauntlet_workers.sandbox.backend import SCRATCH

_NAMED_COMMON = re.compile(rb"common\s*/", re.IGNORECASE)
_END_OF_A_SOURCES_NAME = re.compile(rb"\.[fF]\w{0,3}\0")
_FROM_A_SOURCE = re.compile(r"\.(?:o|i\d*|s|f\d*|for|ftn|fpp|inc|h)(?:$|[.-])", re.IGNORECASE)
_SOURCES_AGE = 1800  # seconds
NO_FILES = bytes(tarfile.RECORDSIZE)
_TELLING_LINES, _TELLING_BYTES = 3, 12


class _Product(NamedTuple):
    start: int  # in the archive
    stop: int
    stems: frozenset[str]  # of the sources that it is made from, as far as its name and its symbols tell
    is_text: bool


class Tree:
    """A project's sources, and perhaps what its first build has left."""

    def __init__(
        self, project: Project, objects: HarnessObjects, archives: tuple[bytes, ...] = (), gold: bool = False
    ) -> None:
        self.project, self.gold, self.names, self._objects = project, gold, ProjectNames(project.files), objects
        self.archives = archives or (_sources(project),)
        self._products, self._links = _index(self.archives[1]) if self.archives[1:] else ({}, [])
        self._stale = lru_cache(256)(self._made_from)

    def with_products(self, archive: bytes, gold: bool) -> "Tree":
        """gold takes no BLOCK DATA from a library for a common block's sake, which the tests might not show."""
        built = Tree(self.project, self._objects, (self.archives[0], archive), gold)
        if any(archive.startswith(b"!<", one.start) for one in built._products.values()):
            built.gold &= not any(map(_NAMED_COMMON.search, self.project.files.values()))
        return built if built._products else self

    @property
    def is_built(self) -> bool:
        return bool(self._products)

    @property
    def generated(self) -> list[str]:
        return [name.removeprefix(f"{PROJECT}/") for name in (*self._products, *self._links)]

    @property
    def size(self) -> int:
        return sum(map(len, self.archives))

    @property
    def room_mib(self) -> int:
        """Its archives, and the files from them, count towards no limit."""
        hidden = sum(len(self.project.files[name]) for name in self.project.hidden)
        return 2 * ((self.size + hidden) >> 20)

    @cached_property
    def _has_untracked_modules(self) -> bool:
        """Many a Makefile does not know who uses a module, and would link callers of its old interface."""
        tracks = any(name.endswith((".o.digest", "/CMakeCache.txt", "/build.ninja")) for name in self._products)
        return not tracks and any(name.endswith((".mod", ".smod")) for name in self._products)

    def prepare(self, job: Job, sandboxes: Sandboxes) -> None:
        """Before `changes` or `harness`."""
        self._objects.prepare(job, sandboxes.for_answers, self.room_mib)

    def has_products_of(self, path: str) -> bool:
        """If not, nothing would tell the build that they are stale."""
        return bool(self._stale(frozenset(self._with_includers({path})), path, None))

    def changes(self, job: Job, allowed: Collection[str] = ()) -> tuple[bytes, list[str]]:
        """An archive to unpack over these, and the files of these to leave out."""
        answer, files = job.answer, harness_files(job, self.gold, allowed) | self._objects.of(job)
        executable = [*files, *(f"{PROJECT}/{name}" for name in self.project.executable)]
        executable += [f"{PROJECT}/{name}" for name in answer.edit.executable] if answer.edit else []
        files |= {f"{PROJECT}/{path}": content for path, content in answer.contents.items()}
        if answer.span:  # the compiler quotes lines from ANSWER
            files[f"{PROJECT}/{answer.path}"] = self._replaced(answer.path, answer.span, answer.text)
            files[ANSWER] = answer.text.encode()
        changed = self._with_includers({*answer.files, *job.coverage}) if self.is_built else set()
        files |= {UNTRACKED_MODULES: b""} if self._has_untracked_modules else {}
        files[TOUCHED] = "".join(f"{PROJECT}/{name}\0" for name in changed).encode()
        without = [
            *(f"{PROJECT}/{path}" for path in answer.files),
            *self._stale(frozenset(changed), answer.path, answer.span),
        ]
        return _archive(files, executable), without

    def harness(self, job: Job) -> bytes:
        """An archive of our own files alone."""
        files = harness_files(job, self.gold, ()) | self._objects.of(job)
        return _archive(files, files)

    def hidden(self, answer: Answer) -> bytes:
        """An archive of the files that are put in place after the build."""
        project = self.project
        files = {f"{PROJECT}/{name}": project.files[name] for name in project.hidden if name not in answer.files}
        return _archive(files, [f"{PROJECT}/{name}" for name in project.executable])

    def _replaced(self, path: str, span: Span, answer: str) -> bytes:
        """Line marks keep the compiler's line numbers right, on both sides."""
        names = {True: f"{SCRATCH}/{ANSWER}", False: "./" + path.replace("\\", "\\\\").replace('"', '\\"')}
        source = self.project.files[path].decode(errors="surrogateescape").removeprefix("\ufeff")
        lines, expected = [], (False, 1)
        for of_answer, number, text in placed(source, span, answer, self.names):
            lines += [text] if (of_answer, number) == expected else [f'# {number} "{names[of_answer]}"', text]
            expected = of_answer, number + 1
        return "\n".join(lines).encode(errors="surrogateescape")

    @cached_property
    def _includers(self) -> Mapping[str, set[str]]:
        """By the name of the included file, without its folder. A link is as good as an include."""
        found = defaultdict(set)
        for name, content in self.project.files.items():
            for included in included_by(content):
                found[included].add(name)
        for name, target in self.project.links.items():
            found[posixpath.basename(target)].add(name)
        return dict(found)

    def _with_includers(self, names: set[str]) -> set[str]:
        waiting = list(names)
        while waiting:
            more = self._includers.get(posixpath.basename(waiting.pop()), set()) - names
            names |= more
            waiting += more
        return names

    def _made_from(self, changed: frozenset[str], path: str, span: Span | None) -> list[str]:
        """A generated source may have any name, so the procedure's name and lines are looked for too."""
        copies = set[str]()
        if span and changed and (lines := _telling_lines(self.project.files[path], span)):
            archive, named = self.archives[1], re.compile(re.escape(span.procedure.encode()), re.IGNORECASE)
            copies = {
                name
                for name, (start, stop, _, is_text) in self._products.items()
                if is_text and all(archive.find(line, start, stop) >= 0 for line in lines)
                if named.search(archive, start, stop)
            }
        stems = {stem(name) for name in (*changed, *copies)}
        return [name for name, one in self._products.items() if name in copies or not stems.isdisjoint(one.stems)]


class FirstBuild(NamedTuple):
    clean: Tree
    built: Tree
    cpu_s: float


def _sources(project: Project) -> bytes:
    """They are older than anything that a build will make."""
    hidden = set(project.hidden)
    files = {f"{PROJECT}/{name}": content for name, content in project.files.items() if name not in hidden}
    links = {
        f"{PROJECT}/{name}": posixpath.relpath(f"/{target}", posixpath.dirname(f"/{name}"))
        for name, target in project.links.items()
    }
    files |= {SOURCES: "\n".join([*files, *links, *(f"{PROJECT}/{name}" for name in hidden)]).encode(), BUILT: b""}
    executable = [f"{PROJECT}/{name}" for name in project.executable]
    return archive_of(as_members({**files, **links}, executable, int(time.time()) - _SOURCES_AGE))


def _archive(files: Mapping[str, bytes], executable: Iterable[str]) -> bytes:
    return archive_of(as_members(files, executable))


def _index(archive: bytes) -> tuple[dict[str, _Product], list[str]]:
    """With the links. An object holds the name of its source, and a preprocessed copy is mostly named after it."""
    products = {}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as opened:
        for member in (one for one in opened if one.isreg() and one.name.startswith(f"{PROJECT}/")):
            start, stop = member.offset_data, member.offset_data + member.size
            is_object = archive.startswith((b"\x7fELF", b"!<"), start)
            ends = _END_OF_A_SOURCES_NAME.finditer(archive, start, stop) if is_object else ()
            names = [archive[max(start, end.start() - 200) : end.start()].decode(errors="replace") for end in ends]
            names += [member.name] if _FROM_A_SOURCE.search(posixpath.basename(member.name)) else []
            is_text = archive.find(b"\0", start, min(stop, start + 512)) < 0
            products[member.name] = _Product(start, stop, frozenset(map(stem, names)), is_text)
        return products, [one.name for one in opened if one.issym()]


def _telling_lines(source: bytes, span: Span) -> list[bytes]:
    """The longest of a procedure's statements that a preprocessor is unlikely to change."""
    lines = source.split(b"\n")[span.first_line - 1 : span.last_line]
    clauses = outline_of(b"\n".join(lines).decode("latin-1"), span.form)
    own = {lines[one.statement.line - 1].strip() for one in clauses if one.role in (Role.ASSIGNMENT, Role.ACTION)}
    plain = sorted((line for line in own if not re.search(rb"[$#]|\b_", line)), key=lambda line: (-len(line), line))
    return plain[:_TELLING_LINES] if sum(map(len, plain)) >= _TELLING_BYTES else []

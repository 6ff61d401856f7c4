"""The files with which a project's tests run. With an answer in place, none of them holds the original procedure.

A sandbox keeps a project's archives. A job brings only what it changes, and the names of the files to leave out.
"""

import io
import posixpath
import re
import tarfile
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from gauntlet_workers.contract import Answer, Job, Project, Span
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Role
from gauntlet_workers.judging.kinds.project.harness import ANSWER, BUILT, PROJECT, SOURCES, TOUCHED, harness_files
from gauntlet_workers.sandbox.backend import SCRATCH

_INCLUDED = re.compile(rb"""include[ \t]*+["'<](?:[^"'>\n]*/)?([^"'>\n/]++)""", re.IGNORECASE)
_NAMED_COMMON = re.compile(rb"common\s*/", re.IGNORECASE)
_END_OF_A_SOURCES_NAME = re.compile(rb"\.[fF]\w{0,3}\0")
_FROM_A_SOURCE = re.compile(r"\.(?:o|i\d*|s|f\d*|for|ftn|fpp|inc|h)(?:$|[.-])", re.IGNORECASE)
_SOURCES_AGE = 1800  # seconds
_TELLING_LINES, _TELLING_BYTES = 3, 12


class _Product(NamedTuple):
    start: int  # in the archive
    stop: int
    stems: frozenset[str]  # of the sources that it is made from, as far as its name and its symbols tell
    is_text: bool


class Tree:
    """A project's sources, and perhaps what its first build has left."""

    def __init__(self, project: Project, archives: tuple[bytes, ...] = (), gold: bool = False) -> None:
        self.project, self.gold = project, gold
        self.archives = archives or (_sources(project),)
        self._products = _index(self.archives[1]) if self.archives[1:] else {}

    def with_products(self, archive: bytes, gold: bool) -> "Tree":
        built = Tree(self.project, (self.archives[0], archive), gold)
        return built if built._products else self

    @property
    def is_built(self) -> bool:
        return bool(self._products)

    @property
    def size(self) -> int:
        return sum(map(len, self.archives))

    @property
    def tracks_modules(self) -> bool:
        """Many a Makefile does not know who uses a module, and would link callers of its old interface."""
        return any(name.endswith((".o.digest", "/CMakeCache.txt", "/build.ninja")) for name in self._products)

    def changes(self, job: Job) -> tuple[bytes, list[str]]:
        """An archive to unpack over these, and the files of these to leave out."""
        answer, files = job.answer, harness_files(job, self.gold)
        executable = [*files, *(f"{PROJECT}/{name}" for name in self.project.executable)]
        for path, text in answer.files.items():
            if text is not None:
                own = _replaced(self.project.files[path], path, answer.span, text) if answer.span else text.encode()
                files |= {f"{PROJECT}/{path}": own, ANSWER: text.encode()}  # from which the compiler quotes lines
        changed = self._with_includers({*answer.files, *job.coverage}) if self.is_built else set()
        files[TOUCHED] = "".join(f"{PROJECT}/{name}\0" for name in changed).encode()
        without = [*(f"{PROJECT}/{path}" for path in answer.files), *self._made_from(changed, answer)]
        return _archive(files, executable, {}, 0), without

    @cached_property
    def _includers(self) -> Mapping[str, set[str]]:
        """By the name of the included file, without its folder. A link is as good as an include."""
        found = defaultdict(set)
        for name, content in self.project.files.items():
            for included in _INCLUDED.findall(content):
                found[included.decode(errors="replace")].add(name)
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

    def _made_from(self, changed: set[str], answer: Answer) -> list[str]:
        """A generated source may have any name, so the lines that are replaced are looked for too."""
        lines = _telling_lines(self.project.files[answer.path], answer.span) if answer.span and changed else []
        copies = {
            name
            for name, one in self._products.items()
            if lines and one.is_text and all(self.archives[1].find(line, one.start, one.stop) >= 0 for line in lines)
        }
        stems = {_stem(name) for name in (*changed, *copies)}
        return [name for name, one in self._products.items() if name in copies or not stems.isdisjoint(one.stems)]


def has_common_blocks(project: Project) -> bool:
    """It errs towards yes."""
    return any(map(_NAMED_COMMON.search, project.files.values()))


def _sources(project: Project) -> bytes:
    """They are older than anything that a build will make."""
    files = {f"{PROJECT}/{name}": content for name, content in project.files.items()}
    links = {
        f"{PROJECT}/{name}": posixpath.relpath(f"/{target}", posixpath.dirname(f"/{name}"))
        for name, target in project.links.items()
    }
    files |= {SOURCES: "\n".join([*files, *links]).encode(), BUILT: b""}
    executable = [f"{PROJECT}/{name}" for name in project.executable]
    return _archive(files, executable, links, int(time.time()) - _SOURCES_AGE)


def _archive(files: Mapping[str, bytes], executable: Iterable[str], links: Mapping[str, str], mtime: int) -> bytes:
    archive, executable = io.BytesIO(), set(executable)
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as opened:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mtime, member.mode = len(content), mtime, 0o755 if name in executable else 0o644
            opened.addfile(member, io.BytesIO(content))
        for name, target in links.items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.mtime = tarfile.SYMTYPE, target, mtime
            opened.addfile(member)
    return archive.getvalue()


def _index(archive: bytes) -> dict[str, _Product]:
    """An object holds the name of its source, and a preprocessed copy is mostly named after it."""
    products = {}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as opened:
        for member in (one for one in opened if one.isreg() and one.name.startswith(f"{PROJECT}/")):
            start, stop = member.offset_data, member.offset_data + member.size
            is_object = archive.startswith((b"\x7fELF", b"!<"), start)
            ends = _END_OF_A_SOURCES_NAME.finditer(archive, start, stop) if is_object else ()
            names = [archive[max(start, end.start() - 200) : end.start()].decode(errors="replace") for end in ends]
            names += [member.name] if _FROM_A_SOURCE.search(posixpath.basename(member.name)) else []
            is_text = archive.find(b"\0", start, min(stop, start + 512)) < 0
            products[member.name] = _Product(start, stop, frozenset(map(_stem, names)), is_text)
    return products


def _stem(name: str) -> str:
    return re.split(r"[\s/\0]", name)[-1].partition(".")[0].lower()


def _telling_lines(source: bytes, span: Span) -> list[bytes]:
    """The longest of a procedure's statements that a preprocessor is unlikely to change."""
    lines = source.split(b"\n")[span.first_line - 1 : span.last_line]
    clauses = outline_of(b"\n".join(lines).decode("latin-1"), span.form)
    own = {lines[one.statement.line - 1].strip() for one in clauses if one.role in (Role.ASSIGNMENT, Role.ACTION)}
    plain = sorted((line for line in own if not re.search(rb"[$#]|\b_", line)), key=lambda line: (-len(line), line))
    return plain[:_TELLING_LINES] if sum(map(len, plain)) >= _TELLING_BYTES else []


def _replaced(source: bytes, path: str, span: Span, answer: str) -> bytes:
    """Line marks keep the compiler's line numbers right, on both sides."""
    lines = source.split(b"\n")
    file = path.replace("\\", "\\\\").replace('"', '\\"')
    marked = f'# 1 "{SCRATCH}/{ANSWER}"\n{answer}\n# {span.last_line + 1} "./{file}"'
    return b"\n".join([*lines[: span.first_line - 1], marked.encode(), *(lines[span.last_line :] or [b""])])

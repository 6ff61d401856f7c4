"""The files with which a project's tests run. With an answer in place, none of them holds the original procedure."""

import io
import re
import tarfile
import time
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from gauntlet_workers.contract import Answer, Project, Span
from gauntlet_workers.judging.kinds.project.harness import ANSWER, HARNESS, PROJECT, harness_files
from gauntlet_workers.sandbox.backend import SCRATCH

Products = Mapping[str, bytes]
"""What a build has left, by path in the scratch folder."""

_INCLUDED = re.compile(rb"""include[ \t]*+["'<](?:[^"'>\n]*/)?([^"'>\n/]++)""", re.IGNORECASE)
_NAMED_COMMON = re.compile(rb"common\s*/", re.IGNORECASE)
# By its start, since a test may well write its results to a file that is called model.mod.
_MAGIC = {".o": b"\x7fELF", ".mod": b"\x1f\x8b", ".smod": b"\x1f\x8b"}
_SOURCES_AGE, _PRODUCTS_AGE, _CHANGES_AGE = 1800, 1200, 600  # seconds


def read_products(archive: bytes, project: Project) -> Products:
    products = {}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as opened:
        for member in opened:
            file = opened.extractfile(member) if member.isreg() and not member.issparse() else None
            content = file.read() if file else b""
            is_source = member.name.removeprefix(f"{PROJECT}/") in project.files
            if file and not is_source and content.startswith(_MAGIC.get(PurePosixPath(member.name).suffix, b"")):
                products[member.name] = content
    return products


def archive_of(
    project: Project, products: Products, flags: Sequence[str], answer: Answer | None = None, build_only: bool = False
) -> bytes:
    """The files' times tell a build system what has changed since the products were made."""
    sources, harness = dict(project.files), harness_files(flags, build_only)
    for path, text in answer.files.items() if answer else ():
        if text is None:
            sources.pop(path, None)
        else:
            sources[path] = (
                _replaced(sources[path], path, answer.span, text) if answer and answer.span else text.encode()
            )
            harness[ANSWER] = text.encode()  # from which the compiler quotes lines
    changed = _with_includers(set(answer.files), project.files) if answer else set()
    stale = {PurePosixPath(name).name for name in changed}
    archive, now = io.BytesIO(), int(time.time())
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as opened:

        def add(name: str, content: bytes, age: int, executable: bool) -> None:
            member = tarfile.TarInfo(name)
            member.size, member.mtime, member.mode = len(content), now - age, 0o755 if executable else 0o644
            opened.addfile(member, io.BytesIO(content))

        for name, content in sources.items():
            age = _CHANGES_AGE if name in changed else _SOURCES_AGE
            add(f"{PROJECT}/{name}", content, age, name in project.executable)
        for name, content in products.items():
            if not _is_made_from(name, content, stale):
                add(name, content, _PRODUCTS_AGE, False)
        for name, content in harness.items():
            add(name, content, _PRODUCTS_AGE, True)
    return archive.getvalue()


def tracks_modules(products: Products) -> bool:
    """fpm and CMake know who uses a module. Many a Makefile does not, and would link callers of its old interface."""
    return any(name.endswith((".o.digest", "/CMakeCache.txt")) for name in products)


def has_common_blocks(project: Project) -> bool:
    """It errs towards yes."""
    return any(map(_NAMED_COMMON.search, project.files.values()))


def _replaced(source: bytes, path: str, span: Span, answer: str) -> bytes:
    """Line marks keep the compiler's line numbers right, on both sides."""
    lines = source.split(b"\n")
    file = path.replace("\\", "\\\\").replace('"', '\\"')
    marked = f'# 1 "{SCRATCH}/{ANSWER}"\n{answer}\n# {span.last_line + 1} "./{file}"'
    return b"\n".join([*lines[: span.first_line - 1], marked.encode(), *(lines[span.last_line :] or [b""])])


def _with_includers(names: set[str], files: Mapping[str, bytes]) -> set[str]:
    included = {name: set(_INCLUDED.findall(content)) for name, content in files.items()}
    while True:
        wanted = {PurePosixPath(name).name.encode() for name in names}
        more = {name for name in files if name not in names and not wanted.isdisjoint(included[name])}
        if not more:
            return names
        names = names | more


def _is_made_from(name: str, content: bytes, sources: set[str]) -> bool:
    """An object holds the name of its source, and CMake names its preprocessed copies after it."""
    if name.startswith(f"{HARNESS}/"):
        return False
    base = PurePosixPath(name).name
    return any(source in base or (base.endswith(".o") and source.encode() + b"\0" in content) for source in sources)

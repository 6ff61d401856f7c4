"""Packs what a project's first build has left: `project_products.py whole|all|known ARCHIVE MOST_BYTES`.

After a command that also ran the tests, only `known` kinds of product are kept, since what a test wrote could go stale.
A program or shared library with Fortran in it may hold any procedure, so only the `whole` of a build has it.
"""

from __future__ import annotations

import os
import re
import stat
import sys
import tarfile
from collections.abc import Iterator

_OF_BUILD_TOOLS = re.compile(
    r"/(?:CMakeFiles|meson-(?:private|info|logs)|[^/]+\.p)/|/(?:CMakeCache\.txt|build\.ninja|\.ninja_(?:log|deps))$"
    r"|(?i:\.(?:digest|f|f90|f95|f03|f08|for|inc|h))$"
)
# By its start too, since a test may well write its results to a file that is called model.mod.
_MAGIC = {".o": b"\x7fELF", ".mod": b"\x1f\x8b", ".smod": b"\x1f\x8b", ".a": b"!<"}
_LINKED = re.compile(rb"\x7fELF.{12}[\x02\x03]\0", re.DOTALL)
_LIBRARY = re.compile(r"\.so[.\d]*$")  # Meson makes the links to one only when it configures
_FORTRAN = re.compile(rb"\.[fF](?:\d\d|or)?\0")


def _is_kept(path: str, status: os.stat_result, everything: bool) -> bool:
    if not stat.S_ISREG(status.st_mode):
        is_link = stat.S_ISLNK(status.st_mode)
        return (everything and (is_link or stat.S_ISDIR(status.st_mode))) or (is_link and bool(_LIBRARY.search(path)))
    with open(path, "rb") as file:
        head = file.read(18)
        if _LINKED.match(head):
            return everything and not (b"gfortran" in (content := file.read()) or _FORTRAN.search(content))
    magic = _MAGIC.get(os.path.splitext(path)[1])
    return everything or (head.startswith(magic) if magic else _OF_BUILD_TOOLS.search(path) is not None)


def _products(everything: bool, programs: bool) -> Iterator[tuple[str, os.stat_result]]:
    """All sources have the time of their list."""
    with open("harness/sources", "rb") as listing:
        sources, given = set(os.fsdecode(listing.read()).split("\n")), os.fstat(listing.fileno()).st_mtime_ns
    for folder, inner, names in os.walk("project"):
        for path in (f"{folder}/{name}" for name in sorted([*inner, *names])):
            status = os.lstat(path)
            is_new = path not in sources or (everything and status.st_mtime_ns != given)
            if is_new and ((programs and stat.S_ISREG(status.st_mode)) or _is_kept(path, status, everything)):
                yield path, status


def main(which: str, archive: str, most_bytes: str) -> None:
    """It leaves an empty archive if they are too large."""
    products = list(_products(which != "known", which == "whole"))
    room = os.statvfs(".")
    fits = sum(status.st_size + 2048 for _, status in products) < min(int(most_bytes), room.f_bavail * room.f_frsize)
    with open("harness/built", "w") as built:
        built.write("now")
    with tarfile.open(archive, "w", format=tarfile.PAX_FORMAT) as packed:
        for path, status in [*products, ("harness/built", os.lstat("harness/built"))] if fits else ():
            member = tarfile.TarInfo(path)
            member.mode = stat.S_IMODE(status.st_mode)
            member.pax_headers = {"mtime": "{}.{:09}".format(*divmod(status.st_mtime_ns, 10**9))}  # Ninja compares all
            if stat.S_ISREG(status.st_mode):
                member.size = status.st_size
                with open(path, "rb") as file:
                    packed.addfile(member, file)
            elif stat.S_ISLNK(status.st_mode):
                member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
                packed.addfile(member)
            else:
                member.type, member.mode = tarfile.DIRTYPE, 0o755
                packed.addfile(member)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Runs a command, and gathers the files that it writes: `project_run.py REPORT MOST_BYTES COMMAND names|globs FILE...`.

REPORT gets the texts, the digests of binary files, and all sizes. Variables named RUN_* are for the command alone.
With an empty command, the files are gathered as they are.
"""

from __future__ import annotations

import hashlib
import json
import os
import signal
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase

_PLAIN = bytes([*b"\t\n\r\f", *range(32, 127)])
_OF_FPM = ("build/cache.toml", "build/compile_commands.json")
_NETCDF = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF\r\n")
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
_BUILT = (b"\x7fELF", b"!<arch>")


def _states(paths: Iterable[str]) -> dict[str, tuple[int, int, int]]:
    found = {}
    for path in paths:
        with suppress(OSError):
            if stat.S_ISREG((one := os.lstat(path)).st_mode):
                found[path] = one.st_ino, one.st_size, one.st_mtime_ns
    return found


def _matching(globs: tuple[str, ...]) -> list[str]:
    paths = (os.path.join(folder, name)[2:] for folder, _, names in os.walk(".") for name in names)
    return [path for path in paths if path.isprintable() and len(path.encode()) <= 200 and _is_wanted(path, globs)]


def _is_wanted(path: str, globs: tuple[str, ...]) -> bool:
    forms = (form for glob in globs for form in (glob, f"*/{glob}", f"{glob.rstrip('/')}/*"))
    return path not in _OF_FPM and any(fnmatchcase(path, form) for form in forms)


def _is_text(head: bytes) -> bool:
    """A string that was never set may put a few NULs into one."""
    odd = len(head.translate(None, _PLAIN))
    return odd * 10 <= len(head) or (b"\0" not in head and "\ufffd" not in head.decode(errors="replace")[:-1])


def _netcdf(path: str) -> str | None:
    from project_netcdf import as_text  # its imports take longer than many a run

    return as_text(path)


def _gather(paths: list[str], most_bytes: int) -> dict[str, object]:
    texts: dict[str, str] = {}
    digests: dict[str, str] = {}
    sizes: dict[str, int] = {}
    for path in paths:
        with open(path, "rb") as file:
            head = file.read(1 << 16)
            if head.startswith(_NETCDF) and (text := _netcdf(path)) is not None:
                texts[path], sizes[path] = text, len(text)
            elif _is_text(head):
                sizes[path] = os.path.getsize(path)
                texts[path] = (head + file.read()).decode(errors="replace") if sum(sizes.values()) <= most_bytes else ""
            elif not head.startswith(_BUILT):
                digest = hashlib.sha256(head)
                while piece := file.read(1 << 20):
                    digest.update(piece)
                digests[path] = digest.hexdigest()[:32]
    if sum(sizes.values()) > most_bytes:
        largest = ", ".join(sorted(sizes, key=lambda path: -sizes[path])[:3])
        return {"texts": {}, "fault": f"its files hold over {most_bytes >> 20} MiB of text, most of it in {largest}"}
    return {"texts": texts, "digests": digests, "sizes": {path: os.path.getsize(path) for path in paths}}


def main(report: str, most_bytes: str, command: str, kind: str, *files: str) -> int:
    before = _states(files if kind == "names" else _matching(files)) if command else {}
    own = {name[4:]: value for name, value in os.environ.items() if name.startswith("RUN_")}
    shell = os.posix_spawnp("bash", ["bash", "-c", command], {**os.environ, **own}, setsigdef=_IGNORED_BY_PYTHON)
    status = os.waitstatus_to_exitcode(os.waitpid(shell, 0)[1])
    after = _states(files if kind == "names" else _matching(files))
    written = sorted(path for path, state in after.items() if before.get(path) != state)
    try:
        found = _gather(written, int(most_bytes))
    except OSError as error:
        found = {"texts": {}, "fault": f"{error.filename}: not found" if error.filename == "ncdump" else str(error)}
    with open(report, "w", encoding="utf-8") as file:
        json.dump(found, file, ensure_ascii=False)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

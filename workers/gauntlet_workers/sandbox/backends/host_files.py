"""Which of the host's files a compiler and a Python need, and the links by which they reach them."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gauntlet_workers.contract import Compiler
from gauntlet_workers.errors import SetupError

_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "*-linux-gnu")
_OF_BUILD_TOOLS = ("cmake*", "pkgconfig", "git-core", "perl*", "aclocal*", "autoconf", "automake*", "libtool")
_LOADER_FILES = (Path("/etc/ld.so.cache"), Path("/etc/alternatives"))
_COMPILER_TOOLS = ("f951", "as", "collect2", "ld", "ld.gold")
_NUMBERED = re.compile(r"flang-(?:new-)?(\d+)")
_ANSWER_SECONDS = 60


@dataclass(frozen=True)
class View:
    """Part of the host's tree, in which each of some paths leads where it does on the host."""

    shown: list[Path]  # files and folders at their real paths, none inside another
    links: dict[Path, Path]  # those on the way to them, and what each says
    empty: list[Path]  # folders that are only passed through

    @classmethod
    def of(cls, paths: Iterable[Path]) -> "View":
        existing = {path for path in paths if os.path.exists(path)}
        real = {path.resolve() for path in existing}
        steps = {step for path in existing for step in _steps(path) if real.isdisjoint((step, *step.parents))}
        return cls(
            shown=sorted(path for path in real if real.isdisjoint(path.parents)),
            links={step: step.readlink() for step in sorted(steps) if step.is_symlink()},
            empty=sorted(step for step in steps if not step.is_symlink()),
        )


@dataclass(frozen=True)
class HostFiles:
    view: View
    path: str
    library_path: str


def find_compiler(name: str) -> Path | None:
    """Debian calls flang only `flang-22`, and before release 20 its own name was `flang-new`."""
    names = [name]
    if name == Compiler.FLANG:
        found = {file.name for folder in os.get_exec_path() for file in Path(folder).glob("flang-*")}
        numbered = {int(match[1]): file for file in sorted(found) if (match := _NUMBERED.fullmatch(file))}
        names += ["flang-new", *(numbered[release] for release in sorted(numbered, reverse=True))]
    return next((Path(path).absolute() for path in map(shutil.which, names) if path), None)


def find_host_files(compiler: Path, python: Path) -> HostFiles:
    path = f"{compiler.parent}:/usr/bin:/bin"
    # Environment modules put a compiler's libraries on this path.
    searched = [Path(part) for part in os.environ.get("LD_LIBRARY_PATH", "").split(":") if part.startswith("/")]
    environment = {"PATH": path, "LD_LIBRARY_PATH": _joined(searched), "LC_ALL": "C"}

    # What is on PATH may be a wrapper, so the loader is asked to log all that a compile starts and loads.
    empty_compile = [str(compiler), "-v", "-fsyntax-only", "-x", "f95", os.devnull]
    log = _run(empty_compile, {**environment, "LD_DEBUG": "libs"}).stderr
    drivers = {compiler, *_paths(r"^COLLECT_GCC=(/.*)", log)}
    started = _paths(r"\tinitialize program: (/.*)", log)
    names = [_run([str(compiler), f"-print-prog-name={tool}"], environment).stdout for tool in _COMPILER_TOOLS]
    tools = drivers | {Path(found) for name in names if (found := shutil.which(os.fsdecode(name).strip(), path=path))}

    # Spack gives each library a prefix of its own, and only a program's RPATH says where.
    modules = Path(sysconfig.get_path("platstdlib", vars={"platbase": sys.base_exec_prefix}), "lib-dynload").glob(
        "*.so"
    )
    libraries = _libraries(python, {**environment, "LD_PRELOAD": _joined(modules)})
    libraries |= {library for tool in tools for library in _libraries(tool, environment)}
    libraries |= _paths(r"\tcalling init: (/.*)", log)

    prefixes = {Path("/"), Path("/usr"), Path(sys.base_prefix), Path(sys.base_exec_prefix)}
    prefixes |= {name.parent.parent for program in (python, *drivers) for name in (program, program.resolve())}
    folders = {folder for prefix in prefixes for name in _PROGRAM_FOLDERS for folder in prefix.glob(name)}
    folders |= {folder for prefix in prefixes for name in _OF_BUILD_TOOLS for folder in prefix.glob(f"share/{name}")}
    folders |= {folder for folder in searched if folder.is_dir() and folder.name in _PROGRAM_FOLDERS}
    useful = folders | {library.parent for library in libraries}
    view = View.of([*folders, python, *tools, *started, *libraries, *_LOADER_FILES])
    return HostFiles(view, path, _joined(folder for folder in searched if folder in useful))


def _libraries(program: Path, environment: Mapping[str, str]) -> set[Path]:
    """What `ldd` would list, but by the program's own loader and with whatever is preloaded."""
    listing = _run([str(program), "--version"], {**environment, "LD_TRACE_LOADED_OBJECTS": "1"}).stdout
    return _paths(r"^\t(?:.* => )?(/.*) \(0x\w+\)$", listing)


def _paths(pattern: str, output: bytes) -> set[Path]:
    return {Path(found) for found in re.findall(pattern, os.fsdecode(output), re.MULTILINE)}


def _run(command: Sequence[str], environment: Mapping[str, str]) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SetupError(f"{command[0]} does not run: {error}. Mend it, or put another compiler on PATH.") from error


def _steps(path: Path) -> set[Path]:
    """Every folder and link that the kernel meets on its way to `path`, each in its real folder."""
    steps = set()
    for part in (*path.parents, path):
        if part.name not in ("", ".."):
            step = part.parent.resolve() / part.name
            steps.add(step)
            if step.is_symlink():
                steps |= _steps(step.parent / step.readlink())
    return steps


def _joined(paths: Iterable[Path]) -> str:
    return ":".join(map(str, paths))

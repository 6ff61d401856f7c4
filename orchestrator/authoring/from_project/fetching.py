"""A sandbox has no network. What a build would fetch, and the command that does so beforehand."""

import posixpath
import re
from collections.abc import Iterable

from gauntlet_workers.contract import CMAKE_DEPENDENCIES, Project

FPM_FETCH = "fpm update --fetch-only"
_OF_FPM = re.compile(r"Error while fetching git repository|Error downloading package|Initialized empty Git.*build/dep")
_OF_CMAKE = re.compile(r"([\w.+-]+)-(?:populate\b.*(?:Error|failed)|subbuild)|(?:Build|Download) step for (\S+) failed")
_OF_MESON = re.compile(
    r"ERROR: (?:Git command failed|could not get \w+://|Automatic wrap-based|Unable to (?:get|download))"
)
_OF_ANY = re.compile(
    r"Could not resolve (?:host|proxy)|unable to resolve host|Temporary failure (?:in name resolution|resolving)"
    r"|Name or service not known|Network is unreachable|fatal: unable to access '\w+://|curl: \([67]\)"
    r"|No matching distribution found|No module named pip\b|Each download failed|Failed to clone repository"
    r"|\b(?:curl|wget|pip3?): (?:(?:command )?not found|No such file)"
)
_DECLARED = re.compile(rb"(?i)FetchContent_Declare\s*\(\s*\"?([\w.+-]+)")
_ADDRESS = re.compile(r"\b(?:https?|git|ftp)://[^\s'\"]*[\w/]")


def needs_network(output: str, project: Project) -> str | None:
    """The remedy, if a failed build has tried the network, or lacks what git would have fetched."""
    output = "\n".join(line[:500] for line in output.splitlines())
    if _OF_FPM.search(output):
        names = re.findall(r"build/dependencies/([\w.+-]+)", output)
        return f"{fetch_first(names, FPM_FETCH)} For that, fpm.toml must be in the top folder."
    if _OF_CMAKE.search(output) and (names := _of_cmake(output, project)):
        steps = re.split(r"&&|;", f"{project.build or ''};{project.test or ''}")
        configure = next((step.strip() for step in steps if re.match(r"\s*cmake(?! --).* -B", step)), "cmake -B build")
        return fetch_first(names, configure)
    if _OF_MESON.search(output) and (names := _of_meson(project)):
        return fetch_first(names, "meson subprojects download")
    if _OF_ANY.search(output):
        wanted = ", ".join(dict.fromkeys(_ADDRESS.findall(output))) or "something"
        return (
            f"The build tried to fetch {wanted}, and a sandbox has no network. Put that in the project's folder, "
            "where git does not ignore it, and give a command that fetches nothing."
        )
    names = _empty_submodules(project)
    return fetch_first(names, "git submodule update --init --recursive") if names else None


def fetch_first(names: Iterable[str], command: str) -> str:
    wanted = ", ".join(dict.fromkeys(names)) or "a dependency"
    return (
        f"The build would fetch {wanted}, and a sandbox has no network. Run `{command}` in the project's folder once: "
        "what that fetches then travels along."
    )


def _of_cmake(output: str, project: Project) -> list[str]:
    """The log names only the first."""
    scripts = (text for name, text in project.files.items() if name.endswith(("CMakeLists.txt", ".cmake")))
    declared = [name.decode().lower() for text in scripts for name in _DECLARED.findall(text)]
    logged = [one or other for one, other in _OF_CMAKE.findall(output)]
    return [name for name in (*logged, *declared) if not _holds(project, f"{CMAKE_DEPENDENCIES}/{name}")]


def _of_meson(project: Project) -> list[str]:
    names = []
    for path, text in project.files.items():
        folder, (name, suffix) = posixpath.dirname(path), posixpath.splitext(posixpath.basename(path))
        if suffix == ".wrap" and folder == "subprojects":
            given = re.search(rb"(?m)^directory\s*=\s*(\S+)", text)
            names += (
                [] if _holds(project, f"{folder}/{given[1].decode(errors='replace') if given else name}") else [name]
            )
    return names


def _empty_submodules(project: Project) -> list[str]:
    paths = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", project.files.get(".gitmodules", b"").decode(errors="replace"))
    return [path for path in paths if not _holds(project, path)]


def _holds(project: Project, folder: str) -> bool:
    return any(name.startswith(f"{folder}/") and name != f"{folder}/.keep" for name in project.files)

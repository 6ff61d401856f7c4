"""The ids of a project's tasks."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from orchestrator.authoring.from_project.procedures import Procedure


def file_ids(paths: Sequence[str]) -> dict[str, str]:
    """Each file's stem, or its whole path where two share one."""
    stems = Counter(PurePosixPath(path).stem.lower() for path in paths)
    names = {path: own if stems[(own := PurePosixPath(path).stem).lower()] == 1 else path for path in paths}
    return {path: re.sub(r"[^\w.-]", "_", name.replace("/", ".")) for path, name in names.items()}


def task_ids(procedures: Sequence[Procedure]) -> list[str]:
    """Each procedure's shortest name that no other has. The order of `procedures` does not matter."""

    def stem(one: Procedure) -> str:
        return PurePosixPath(one.file).stem

    def path(one: Procedure) -> str:
        return ".".join(filter(None, [one.file.replace("/", "."), one.module, one.host_name]))

    def plain(prefix: str) -> str:
        return re.sub(r"[^\w.-]", "_", prefix.lower())

    names = [one.name if one.spelling == one.name else re.sub(r"_+", "_", one.name).rstrip("_") for one in procedures]
    ids = list(names)
    prefixes: list[Callable[[Procedure], str]] = [lambda one: one.host_name or one.module or stem(one), path]
    for prefix in prefixes:
        longer = [f"{plain(prefix(one))}.{name}" for one, name in zip(procedures, names, strict=True)]
        rivals = defaultdict(set)
        for short, long in zip(ids, longer, strict=True):
            rivals[short].add(long)
        ids = [long if len(rivals[short]) > 1 else short for short, long in zip(ids, longer, strict=True)]
    counts, seen = Counter(ids), Counter[str]()
    for at in sorted(range(len(ids)), key=lambda at: (procedures[at].file, procedures[at].first_line)):
        if counts[ids[at]] > 1:
            seen[ids[at]] += 1
            ids[at] = f"{ids[at]}-{seen[ids[at]]}"
    return ids

"""Which procedures the tests reach, from one run that counts the calls of all."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from gauntlet_workers.contract import Covered
from gauntlet_workers.fortran.macros import INLINE
from gauntlet_workers.fortran.project_names import stem
from orchestrator.authoring.from_project.procedures import Procedure

# Of a module's procedure, one with entries, an external one, or an internal one.
_SYMBOL = re.compile(r"(?:__.+?_MOD_|master\.\d++\.)?(.*?)_*(?:\.\d++)?")


class Coverage:
    """It goes by names, since a generated source has lines of its own. A namesake's calls count too."""

    def __init__(self, covered: Sequence[Covered]) -> None:
        self._by_name, self._by_stem = Counter[str](), defaultdict[str, list[Covered]](list)
        for one in covered:
            self._by_name[_name(one)] += one.calls
            self._by_stem[stem(one.file)].append(one)

    def in_file(self, path: str) -> Sequence[Covered]:
        return self._by_stem.get(stem(path), [])

    def calls(self, procedure: Procedure) -> int | None:
        """None if nothing like it was compiled."""
        file, near = PurePosixPath(procedure.file).name, self.in_file(procedure.file)
        counts = [
            one.calls for one in near if one.file == file and procedure.first_line <= one.line <= procedure.last_line
        ]
        if procedure.spelling != procedure.name:
            pattern = re.compile(
                r"\w*".join(part.lower().strip("_") for part in INLINE.split(procedure.spelling)) + "_*"
            )
            counts += [one.calls for one in near if pattern.fullmatch(_name(one))]
            counts += [calls for name, calls in self._by_name.items() if pattern.fullmatch(name)] if not near else []
        labels = ("".join(text).lower() for text in procedure.head[0].statement.strings)  # of bind(c)
        names = {name.rstrip("_") for name in (procedure.name, *labels)}
        counts += [self._by_name[name] for name in names if name in self._by_name]
        return sum(counts) if counts else None


def _name(covered: Covered) -> str:
    found = _SYMBOL.fullmatch(covered.symbol)
    return found[1].lower() if found else covered.symbol

"""What a project's files define, as far as a quick search tells."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.declarations import Use, specification, words_of
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Clause, Role, ScopeKind

FORTRAN = (".f90", ".f95", ".f03", ".f08", ".f18", ".f", ".for", ".ftn", ".fpp", ".f77", ".fypp")
TEST_WORD = re.compile(r"(?i)(?:^|[_.-])(?:(?:unit|reg)?test(?:s|ing|suite|er|cases?)?|regression)\d*(?:$|[_.-])")
_TEST_PROGRAM = re.compile(r"(?i)test|tst|check|verif")
_PROGRAM_LINE = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*+program[ \t]++[a-z]")
_MODULE = re.compile(
    rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*+(?:module[ \t]|submodule *+\([\w: ]++\))[ \t]*+(\w++)[ \t]*+(?:[!;\r]|$)"
)
_GLOBAL = re.compile(rb"(?i)\b(?:module[ \t]|subroutine[ \t]|function[ \t]|common[ \t]*+/)[ \t]*+(\w++)")
_INCLUDED = re.compile(rb"""include[ \t]*+["'<](?:[^"'>\n]*/)?([^"'>\n/]++)""", re.IGNORECASE)


def looks_like_a_test(path: str, content: bytes) -> bool:
    name = PurePosixPath(path)
    if any(map(TEST_WORD.search, (*name.parent.parts, name.stem))):
        return True
    return bool(_TEST_PROGRAM.search(name.stem) and _PROGRAM_LINE.search(content))


def included_by(content: bytes) -> set[str]:
    """Without their folders."""
    return {name.decode(errors="replace") for name in _INCLUDED.findall(content)}


def stem(name: str) -> str:
    """What a source has in common with its preprocessed copies and its object."""
    return re.split(r"[\s/\0]", name)[-1].partition(".")[0].lower()


def procedure_of(symbol: str) -> tuple[str, str]:
    """Its module, if any, and its name. An optimiser's copies and parallel regions count as the procedure."""
    module, _, name = symbol.removeprefix("master.").lstrip("0123456789.").partition(".")[0].rpartition("_MOD_")
    return module.removeprefix("__"), name.rstrip("_").lower()


def is_fortran(path: str) -> bool:
    return path.lower().endswith(FORTRAN)


class ProjectNames:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files

    @cached_property
    def modules(self) -> dict[str, str]:
        """The file of each."""
        return {name.decode().lower(): path for path, text in self._sources() for name in _MODULE.findall(text)}

    @cached_property
    def of_tests(self) -> set[str]:
        """The modules, procedures and common blocks that only tests define."""
        found: dict[bool, set[str]] = {True: set(), False: set()}
        for path, text in self._sources():
            found[looks_like_a_test(path, text)] |= {name.decode().lower() for name in _GLOBAL.findall(text)}
        return found[True] - found[False]

    @cached_property
    def not_to_include(self) -> set[str]:
        """The names of the files that no source includes, unless it is a test."""
        own = (text for path, text in self._sources() if not looks_like_a_test(path, text))
        return {PurePosixPath(path).name for path in self.files} - {name for one in own for name in included_by(one)}

    def visible_in(self, module: list[Clause], depth: int = 0) -> set[str]:
        """The names that a module defines or imports, from all of its clauses."""
        scope = module[0].scope
        names = {one.scope.name for one in module if one.role is Role.HEADING and one.scope.host is scope}
        for item in specification(head_of(module)[1:]):
            use = Use.of(item.first)
            names |= item.names | (use.names.keys() if use else set())
            names |= self._exported(use.module, depth) if use and not use.only else set()
        for parent in re.findall(r"(?<=[(:])\w++", module[0].code) if depth < 5 else ():
            names |= self.visible_in(clauses, depth + 1) if (clauses := self._clauses(parent)) else set()
        return names

    def _exported(self, name: str, depth: int) -> set[str]:
        if depth > 5 or not (module := self._clauses(name)):
            return set()
        names, head = (
            self.visible_in(module, depth + 1),
            [one for one in head_of(module) if one.role is not Role.COMPONENT],
        )
        if any(one.code == "private" for one in head):
            return names & words_of(one for one in head if "public" in one.code)
        return names - words_of(one for one in head if one.code.startswith("private"))

    def _clauses(self, module: str) -> list[Clause]:
        if (path := self.modules.get(module)) is None:
            return []
        text = self.files[path].decode("latin-1")
        return modules_in(outline_of(text, lexer.form_of(path, text.split("\n")))).get(module, [])

    def _sources(self) -> Iterator[tuple[str, bytes]]:
        return ((path, text) for path, text in self.files.items() if is_fortran(path))


def modules_in(clauses: list[Clause]) -> dict[str, list[Clause]]:
    found: dict[str, list[Clause]] = {}
    for clause in clauses:
        if (outermost := [*clause.scope.outwards()][-1]).kind is ScopeKind.MODULE:
            found.setdefault(outermost.name, []).append(clause)
    return found


def head_of(unit: list[Clause]) -> list[Clause]:
    """Its clauses before its own `contains` or `end`."""
    own = [(at, one) for at, one in enumerate(unit) if one.scope is unit[0].scope and one.role is not Role.COMPONENT]
    return unit[: next((at for at, one in own if one.code == "contains" or one.role is Role.END), None)]

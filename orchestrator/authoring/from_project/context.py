"""The code around a procedure that its prompt shows: the most useful first, as far as the budget goes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import PurePosixPath

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.declarations import specification, words_of
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import NAME, Clause, Role
from orchestrator.authoring.from_project.comments import above, below
from orchestrator.authoring.from_project.interface import Excerpt, end_of, interface, lines_of, whole, with_conditionals
from orchestrator.authoring.from_project.positions import margin_of
from orchestrator.authoring.from_project.procedures import Module, Procedure, Source, is_comment
from orchestrator.authoring.from_project.similar_bodies import Body
from orchestrator.authoring.from_project.sources import INCLUDE
from orchestrator.files import markdown

_KIND = re.compile(r"(?i)integer.*parameter.*(?:kind\(|real\d\d|\b\w?[sdw]p\b)")
_USE = re.compile(rf"use(?:,non_intrinsic)?(?:::)?({NAME})")
_DEFINES = re.compile(r"\s*+#:?\s*+def")
_BINDING = frozenset({"procedure", "generic", "public", "private", "pass", "nopass", "operator"})
_LAST = 1 << 30  # an order after all that a line of the file holds
_SLACK = 12  # characters between excerpts, and in a fence that must be longer
_SHORT_OF_ROOM = 40  # pieces in a row that did not fit: the search ends there


@dataclass(frozen=True)
class _Piece:
    source: Source
    module: Module | None
    line: int  # a later piece with the same line is a fuller version
    shown: Excerpt
    contained: bool = False  # it stands after its module's `contains`

    @property
    def size(self) -> int:
        return sum(len(line.rstrip()) + 1 for line in self.shown.values()) + 1


@dataclass(frozen=True)
class Context:
    text: str  # excerpts under the names of their files
    names: set[str]  # that the code around the procedure defines, and that the procedure uses
    about: list[str]  # the words of the comments on a module that holds nothing else
    needs: int  # the budget for all that the procedure uses, if that does not fit


def context(procedure: Procedure, source: Source, sources: Sequence[Source], budget: int) -> Context:
    """Of at most `budget` characters."""
    body = Body(procedure, source)
    around = _Neighbourhood(procedure, source, sources, body)
    needed = list(around.needed())
    chosen: dict[tuple[str, int], _Piece] = {}
    frames: set[tuple[str, Module | None]] = set()
    room, misses, lacks = budget, 0, 0
    for number, piece in enumerate(chain(needed, around.others())):
        key, frame = (piece.source.path, piece.line), (piece.source.path, piece.module)
        cost = piece.size - (chosen[key].size if key in chosen else 0)
        if frame not in frames:  # the file's name, the fence, and the module's first and last lines
            cost += len(_excerpt([replace(piece, shown={(piece.line, 0): "."}, contained=True)], body)) + _SLACK
        if cost <= room:
            chosen[key], room, misses = piece, room - cost, 0
            frames.add(frame)
        elif number < len(needed):
            lacks += 0 if _is_a_kind(piece) else cost
        elif (misses := misses + 1) == _SHORT_OF_ROOM:
            break
    files = defaultdict(list)
    for (path, _), piece in chosen.items():
        files[path].append(piece)
    text = "\n\n".join(_excerpt(pieces, body) for pieces in files.values())
    about = [word for line in around.about() if line.rstrip() in text for word in re.findall(NAME, line.lower())]
    return Context(text, around.names, about, -(-(budget + lacks) // 1000) * 1000 if lacks else 0)


def _is_a_kind(piece: _Piece) -> bool:
    """The procedure's own declarations show how that is used."""
    return all(_KIND.search(line) or is_comment(line, piece.source.form) for line in lines_of(piece.shown))


def fenced(lines: Iterable[str]) -> str:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip("\n")
    return markdown.fenced(text, "fortran")


def documented(clauses: Sequence[Clause], source: Source) -> Excerpt:
    """Statements of a module's specification part, with their comments and conditionals."""
    first, last = clauses[0].statement.line, clauses[-1].statement.stop
    comments = {(at, 0): source.lines[at - 1] for at in (*above(first, source), *below(last, source))}
    return with_conditionals(comments | whole(clauses, source, comments=True), source, 1, len(source.lines))


def left_out(procedure: Procedure, source: Source, remark: str) -> list[str]:
    """A comment in place of its body, and its `end`."""
    lead = "C     " if source.form is SourceForm.FIXED else f"{margin_of(procedure.head[0].statement, source)}  ! "
    return [f"{lead}{remark}", *end_of(procedure, source)]


class _Neighbourhood:
    def __init__(self, procedure: Procedure, source: Source, sources: Sequence[Source], body: Body) -> None:
        self.procedure, self.source, self.body = procedure, source, body
        self.sources = [source, *(one for one in sources if one.path != source.path)]
        self.modules = {module.name: (module, one) for one in reversed(self.sources) for module in one.modules}
        own = self.modules.get(procedure.module or "")
        self.hosts = self._known([own[0].name, *own[0].parents] if own else [])
        around = [*procedure.host, *(clause for one, _ in self.hosts for clause in one.head)]
        self.used = self._used([*procedure.head, *procedure.body, *around])
        self.further = self._used([clause for module, _ in self.used for clause in module.head])
        self.words, self.names = words_of([*procedure.head, *procedure.body]), set[str]()
        self._others = [(one, source) for source in self.sources for one in source.procedures if self._is_apart(one)]

    def about(self) -> list[str]:
        """The comments above its module, where they can only be about this procedure."""
        alone = [one for one in self.source.procedures if not one.host] == [self.procedure]
        return [
            self.source.lines[at - 1]
            for one in self.source.modules[:1] * alone
            for at in _last_comments(one, self.source)
        ]

    def needed(self) -> Iterator[_Piece]:
        """What the procedure names. The order does not show, for excerpts are in their files' order."""
        if self.about():
            yield _Piece(self.source, self.source.modules[0], 0, {(0, 0): ""})
        yield from self._host()
        yield from self._included(named=True)
        yield from self._specifications(self.hosts, named=True)
        yield from self._specifications([*self.used, *self.further], named=True)
        reach = {module.name for module, _ in (*self.hosts, *self.used, *self.further)}
        called = [pair for pair in self._others if pair[0].name in self.words and pair[0].module in (None, *reach)]
        yield from (self._interface(*pair) for pair in called)

    def others(self) -> Iterator[_Piece]:
        others = self._others
        yield from self._included(named=False)
        yield from self._specifications(self.hosts, named=False)
        yield from self._specifications(self.used, named=False)
        near = sorted(
            filter(self._is_apart, self.source.procedures),
            key=lambda one: (one.module != self.procedure.module, abs(one.first_line - self.procedure.first_line)),
        )
        yield from (self._interface(one, self.source) for one in near)
        used = {module.name for module, _ in (*self.hosts, *self.used)}
        yield from (self._interface(*pair) for pair in others if pair[0].module in used and pair[1] is not self.source)
        for one in near:
            # A namesake is another branch's version of it.
            if one.name != self.procedure.name and not self.body.shows_in(one, self.source):
                numbers = [*above(one.first_line, self.source), *range(one.first_line, one.last_line + 1)]
                yield self._contained(one, self.source, {(at, 0): self.source.lines[at - 1] for at in numbers})

    def _is_apart(self, other: Procedure) -> bool:
        """Whether it is neither internal, nor this procedure or its host."""
        own = self.procedure
        return not other.host and not (other.file == own.file and other.first_line <= own.first_line <= other.last_line)

    def _host(self) -> Iterator[_Piece]:
        """Of an internal procedure: what it takes from its host. The host's statements may be its test."""
        own, source = self.procedure, self.source
        if not own.host:
            return
        shown: Excerpt = {}
        for piece in self._specifications([(Module("", (), (own.host[0], *own.host)), source)], named=True):
            shown |= piece.shown
        for item in specification(own.host):
            if item.first.role is Role.HEADING or item.first.code.startswith(("use", "implicit", "include")):
                shown |= whole(item.clauses, source, comments=False)
        margin = margin_of(own.host[0].statement, source)
        shown[own.host[-1].statement.stop, _LAST] = f"{margin}contains"
        for one in source.procedures:
            if one.host and one.host_name == own.host_name and one.name in self.words - {own.name}:
                shown |= self._interface(one, source).shown
        shown[max(shown)[0], _LAST + 1] = f"{margin}end\n"
        module = next((one for one in source.modules if one.name == own.module), None)
        yield _Piece(source, module, own.host[0].statement.line, shown, contained=True)

    def _known(self, names: Iterable[str]) -> list[tuple[Module, Source]]:
        return [self.modules[name] for name in dict.fromkeys(names) if name in self.modules]

    def _used(self, clauses: Iterable[Clause]) -> list[tuple[Module, Source]]:
        uses = (_USE.match(clause.code) for clause in clauses if clause.role is Role.SPECIFICATION)
        return self._known(use[1] for use in uses if use)

    def _included(self, *, named: bool) -> Iterator[_Piece]:
        """Of the files that it includes: what declares its names, with the comments on those; or else all."""
        names = {PurePosixPath(name).name for name in INCLUDE.findall(self.procedure.text)}
        for source in (one for one in self.sources if PurePosixPath(one.path).name in names):
            clauses = outline_of("\n".join(source.lines), self.source.form)
            if not {one.role for one in clauses} <= {
                Role.DECLARATION,
                Role.ATTRIBUTE,
                Role.SPECIFICATION,
                Role.COMPONENT,
            }:
                continue
            if not named and not any(map(_DEFINES.match, source.lines)):  # a macro may hold statements
                yield _Piece(source, None, 1, {(1, 0): "\n".join(source.lines)})
            elif named and (items := [one for one in specification(clauses) if one.names & self.words]):
                used = {name for one in items for name in one.names & self.words}
                self.names |= used
                shown = {key: line for one in items for key, line in whole(one.clauses, source, comments=False).items()}
                for at, line in enumerate(source.lines, 1):
                    if is_comment(line, self.source.form) and used & set(re.findall(NAME, line[1:].lower())[:1]):
                        shown[at, 0] = line
                yield _Piece(source, None, 1, shown)

    def _specifications(self, modules: list[tuple[Module, Source]], *, named: bool) -> Iterator[_Piece]:
        """The items that define what the procedure names, and what those name in turn; or else all."""
        parts = [(item, module, source) for module, source in modules for item in specification(module.head[1:])]
        while chosen := [part for part in parts if not named or part[0].names & self.words]:
            for item, module, source in chosen:
                self.names |= item.names if named else set()
                yield _Piece(source, module, item.first.statement.line, documented(item.clauses, source))
            parts = [part for part in parts if named and not part[0].names & self.words]
            clauses = [clause for item, _, _ in chosen if named for clause in item.clauses]
            bindings = [clause for clause in clauses if clause.code.startswith(("procedure", "generic"))]
            called = [clause for clause in bindings if self.words & words_of([clause])]
            self.words |= words_of([*(clause for clause in clauses if clause not in bindings), *called]) - _BINDING

    def _interface(self, procedure: Procedure, source: Source) -> _Piece:
        rest = {(procedure.last_line, _LAST): "\n".join(left_out(procedure, source, "..."))}
        return self._contained(procedure, source, interface(procedure, source, comments=True) | rest)

    def _contained(self, procedure: Procedure, source: Source, shown: Excerpt) -> _Piece:
        module = next((one for one in source.modules if one.name == procedure.module), None)
        return _Piece(
            source, module, procedure.first_line, with_conditionals(shown, source, 1, len(source.lines)), True
        )


def _last_comments(module: Module, source: Source) -> list[int]:
    """Without a licence that stands apart above them."""
    numbers = above(module.head[0].statement.line, source)
    return numbers[
        max((at + 1 for at, number in enumerate(numbers) if not source.lines[number - 1].strip()), default=0) :
    ]


def _excerpt(pieces: list[_Piece], body: Body) -> str:
    source = pieces[0].source
    shown: Excerpt = {}
    for module in {piece.module for piece in pieces if piece.module}:
        heading = module.head[0]
        own = [piece for piece in pieces if piece.module == module]
        margin = margin_of(heading.statement, source)
        shown |= documented([heading], source)
        if any(piece.contained for piece in own):
            last = module.head[-1].statement.stop
            shown[max([last, *below(last, source)]), _LAST] = f"{margin}contains"
        end = f"{margin}end {'submodule' if module.parents else 'module'} {module.name}\n"
        shown[max(number for piece in own for number, _ in piece.shown), _LAST + 2] = end
    for piece in pieces:
        shown |= piece.shown
        if piece.contained:
            shown.setdefault((max(piece.shown)[0], _LAST + 1), "")
    return f"From `{source.path}`:\n{fenced(body.censored(lines_of(shown), source.form))}"

"""Whether a change has brought files out of Fortran 77."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gauntlet_workers.contract import Construct, Modernisation, Result, SourceForm, Verdict
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Clause, Role, ScopeKind
from gauntlet_workers.fortran.project_names import included_by, is_fortran
from gauntlet_workers.grading.forbidden import uses

_OF_COMMON = ("COMMON", "BLOCK DATA")
_FIXED_ONLY = re.compile(r"\*|[cC](?:[^\w\s=(%:]|\s*+$|\s++[^\s=(%:&])| {5}[^\w\s!#]")
_ONLY_HEADERS = ("the start of a unit without IMPLICIT NONE",)
_IN_C = re.compile(r"(?m)^\s*+(?:/\*|//|typedef\b|extern\b)")


class Relic(NamedTuple):
    line: int
    what: str


class _Inspected:
    def __init__(self, path: str, tree: Mapping[str, bytes]) -> None:
        self.path, self.lines = path, _lines(tree.get(path, b""))
        self.first_fixed = _first_fixed(self.lines)
        by_name = lexer.form_of(path, self.lines)
        self.form = SourceForm.FIXED if self.first_fixed or by_name is SourceForm.FIXED else SourceForm.FREE
        self.clauses = outline_of("\n".join(_with_implicit(self.lines, tree)), self.form)

    def relics(self, keep_common: bool, with_form: bool = True) -> list[Relic]:
        is_unit = any(clause.role is Role.END for clause in self.clauses)  # or it is only a part of one
        found = [
            Relic(clause.statement.line, what)
            for construct in (Construct.OBSOLESCENT, Construct.IMPLICIT_TYPING)
            for clause, what in uses(construct, self.clauses)
            if not (keep_common and what in _OF_COMMON) and (is_unit or what not in _ONLY_HEADERS)
        ]
        is_fixed = with_form and self.form is SourceForm.FIXED and self.clauses
        return [Relic(self.first_fixed or 1, "fixed form")] * bool(is_fixed) + sorted(found)

    @property
    def procedures(self) -> set[str]:
        headings = (one.scope for one in self.clauses if one.role is Role.HEADING)
        return {scope.name for scope in headings if scope.kind is ScopeKind.PROCEDURE}

    @property
    def fixed_work(self) -> int:
        return sum(map(_is_work, self.clauses)) if self.form is SourceForm.FIXED else 0


def relics(path: str, tree: Mapping[str, bytes], keep_common: bool) -> list[Relic]:
    """What stands between a file and modern Fortran."""
    return [] if _is_c(path, tree) else _Inspected(path, tree).relics(keep_common)


def of_change(wanted: Modernisation, before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Result | None:
    """None if the files, and all new ones, are modern, and nothing of them has been moved or left out instead."""
    faults = list(_faults(wanted, before, after))
    if not faults:
        return None
    more = f"\nAnd {len(faults) - 20} more." * (len(faults) > 20)
    return Result(verdict=Verdict.COMPILE_ERROR, reason="forbidden_construct", message="\n".join(faults[:20]) + more)


def _faults(wanted: Modernisation, before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Iterator[str]:
    changed = sorted(path for path in after if after[path] != before.get(path) or path in wanted.files)
    included = {name for path in changed for name in included_by(after[path])}
    paths = (one for one in changed if is_fortran(one) or one in wanted.files or one.rpartition("/")[2] in included)
    files = [_Inspected(path, after) for path in paths if not _is_c(path, after)]
    old, moved = [_Inspected(path, before) for path in wanted.files], 0
    for file in files:
        found = file.relics(wanted.keep_common)
        if file.path in before and file.path not in wanted.files:  # a caller, which may stay as old as it was
            was = _Inspected(file.path, before)
            moved += max(0, file.fixed_work - was.fixed_work)
            now, then = (one.relics(wanted.keep_common, with_form=False) for one in (file, was))
            found = now[:1] if len(now) > len(then) else []
        for line, what in found:
            yield f"{file.path}:{line}: Error: Line {line} has {what}, and this task is to do away with that."
    if 2 * moved > min(filter(None, (sum(map(_is_work, one.clauses)) for one in old)), default=2 * moved):
        yield "Error: Statements have been moved into a file that is still in fixed form."
    for name in sorted(set().union(*(one.procedures for one in old)).difference(*(one.procedures for one in files))):
        yield f"Error: The procedure `{name}` is gone. Each must stay, under its name."


def _is_work(clause: Clause) -> bool:
    return clause.role in (Role.ASSIGNMENT, Role.ACTION)


def _is_c(path: str, tree: Mapping[str, bytes]) -> bool:
    text = tree[path].decode("latin-1")
    return not is_fortran(path) and bool(_IN_C.search(text)) and not re.search(r"(?im)^\s*+common\b", text)


def _lines(content: bytes) -> list[str]:
    return [line.rstrip("\r") for line in content.removeprefix(b"\xef\xbb\xbf").decode("latin-1").split("\n")]


def _first_fixed(lines: list[str]) -> int | None:
    """The number of a line that free form cannot read, whatever the file is called."""
    continued = in_comment = False
    for number, line in enumerate(lines, 1):
        if in_comment or line.lstrip().startswith("/*"):  # of cpp's
            in_comment = "*/" not in line
        elif line.strip() and line.lstrip()[0] not in "!#":
            if not continued and _FIXED_ONLY.match(line) and line.lstrip()[:2] not in ("$:", "@:", "${"):
                return number
            continued = line.rstrip().endswith(("&", "\\")) or lexer.code_of(line).endswith("&")
    return None


def _with_implicit(lines: list[str], tree: Mapping[str, bytes]) -> Iterator[str]:
    """A line that includes an IMPLICIT statement stands for it."""
    for line in lines:
        names = included_by(line.encode("latin-1")) if re.match(r"(?i)\s*+#?\s*+include", line) else ()
        texts = (text for path, text in tree.items() if path.rpartition("/")[2] in names) if names else ()
        found = next(filter(None, (re.search(rb"(?im)^\s*+(implicit +\w+)", text) for text in texts)), None)
        yield f"      {found[1].decode()}" if found else line

"""A reply's edits to a tree, as one patch: unified diffs, search-and-replace blocks, whole files and procedures."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Role, Scope, ScopeKind
from gauntlet_workers.fortran.project_names import is_fortran, stem
from gauntlet_workers.fortran.roles import is_build_file, is_source
from orchestrator.suites.patches.applying import Files, Patched, PatchError, decoded
from orchestrator.suites.patches.reading import FilePatch, Hunk, read_patch
from orchestrator.suites.patches.writing import as_patch

_FENCE = re.compile(r"( *+)(`{3,}+|~{3,}+)([^`]*+)$")
_PATH = re.compile(r"[\w.+/-]{1,200}+")
_IS_DIFF = re.compile(r"(?m)^(?:@@|diff --git |--- .*+\n\+\+\+ |\*\*\* \w++ File: )")
_SEARCH, _DIVIDER, _REPLACE = (re.compile(rf"\s*+{mark}") for mark in ("<{5,9} ?SEARCH", "={5,9}\\s*$", ">{5,9} ?REP"))
_DELETE = re.compile(
    r"(?im)^[\s*`#-]*+(?:delete|remove|(?:git )?rm)(?: the)?(?: file)?[:*]*+ ++`?([\w.+/-]++)[`*. ]*+$"
)
_RENAME = re.compile(
    r"(?im)^[\s*`#-]*+(?:rename|(?:git )?mv)[:*]*+ ++`?([\w.+/-]++)`? (?:to |-> )?`?([\w.+/-]*\w)[`*. ]*+$"
)
_PROSE = re.compile(r"(?m)^(?![-+ @\\\n]|diff |index |(?:new|deleted) file|rename |\*\*\* ).+")
_LABEL = re.compile(r"(?i)\s*+(?:[!#]|c )?\s*+(?:file(?:name)?:)?\s*+[\w.+/-]++\s*+")
_ELISION = re.compile(r"(?im)^\s*+[!c]?\s*+[(\[]?(?:\.\.\.|…|.{0,60}\b(?:unchanged|as before)\W*+$|rest of )")
_MOST_BLOCKS = 500
_HOSTS = (ScopeKind.MODULE, ScopeKind.MAIN)


class _Stretch(NamedTuple):
    lead: str  # the fence's own line and the text before it, the nearest first
    lines: list[str]
    fenced: bool


class _Extent(NamedTuple):
    first: int  # the index of its first line
    stop: int
    is_procedure: bool


def patch_of(answer: str, tree: Files) -> str:
    """Blank if it has no edit. If one does not apply, it is that one, and fails again with the cause."""
    edited = Patched(tree)
    for stretch in list(_stretches(answer.replace("\r\n", "\n")))[-_MOST_BLOCKS:]:
        text = "\n".join(stretch.lines)
        try:
            if any(map(_SEARCH.match, stretch.lines)):
                for name, old, new in _replacements(stretch):
                    text = "\n".join([*_headers(name), "@@", *(f"-{one}" for one in old), *(f"+{one}" for one in new)])
                    _replace(edited, name, old, new)
            elif _IS_DIFF.search(text) or (stretch.fenced and stretch.lead.startswith(("diff", "patch"))):
                text = text if _IS_DIFF.search(text) else f"@@\n{text}"
                text = text if stretch.fenced else _PROSE.sub("```", text)  # which ends a hunk
                for patch in read_patch(text):
                    _apply(edited, patch, _path_in(stretch.lead, edited))
            elif not _move_files(edited, text, stretch.fenced) and stretch.fenced:
                _put_code(edited, stretch)
        except PatchError:
            return text
    return as_patch(tree, edited.changes, edited.executable)


def _stretches(answer: str) -> Iterator[_Stretch]:
    """A fence that is never closed was cut off, and half a file is no edit."""
    lines, lead, opening = list[str](), "", None
    for line in answer.split("\n"):
        fence = _FENCE.match(line)
        if fence and opening is None:
            yield _Stretch("", lines, fenced=False)
            lines, lead, opening = (
                [],
                "\n".join([fence[3].strip(), *[one for one in lines if one.strip()][:-3:-1]]),
                fence,
            )
        elif fence and opening and fence[2].startswith(opening[2]) and not fence[3].strip() and fence[1] <= opening[1]:
            yield _Stretch(lead, lines, fenced=True)
            lines, opening = [], None
        else:
            lines.append(line.removeprefix(opening[1]) if opening else line)
    yield _Stretch(lead if opening else "", lines, fenced=False)


def _path_in(text: str, edited: Patched) -> str:
    """The last word that names a file, on the first line that has one."""
    for line in text.split("\n"):
        for word in (one.rstrip(".") for one in reversed(_PATH.findall(line[-500:]))):
            is_new = (is_source(word) or is_build_file(word)) and word[0] != "." and word != "makefile"
            if edited.get(word) is not None or is_new:
                return str(word)
    return ""


def _headers(name: str) -> list[str]:
    return [f"--- {name}", f"+++ {name}"] * bool(name)


def _apply(edited: Patched, patch: FilePatch, named: str) -> None:
    """One that fits only the file as it was is a second try at that file."""
    if patch.old == "":
        patch.old = patch.new = named
    try:
        edited.apply([patch])
    except PatchError as error:
        if error.path not in edited.changes or error.path not in edited.base:
            raise
        del edited.changes[error.path]
        edited.apply([patch])


def _replacements(stretch: _Stretch) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each with the name that last stood before it."""
    name, parts = _path_in(stretch.lead, Patched({})), list[list[str]]()
    for line in stretch.lines:
        if _SEARCH.match(line):
            parts = [[]]
        elif len(parts) == 1 and _DIVIDER.match(line):
            parts.append([])
        elif len(parts) == 2 and _REPLACE.match(line):
            yield name, parts[0], parts[1]
            parts = []
        elif parts:
            parts[-1].append(line)
        else:
            name = _path_in(line, Patched({})) or name


def _replace(edited: Patched, name: str, old: list[str], new: list[str]) -> None:
    hunk = Hunk(None, [*(f"-{line}" for line in old), *(f"+{line}" for line in new)])
    try:
        edited.apply([FilePatch(name, name, [hunk])])
    except PatchError as error:  # it may be a part of a line
        text, encoding = decoded(edited.get(error.path or "") or b"")
        if error.path is None or text.count("\n".join(old)) != 1:
            raise
        edited.put(error.path, text.replace("\n".join(old), "\n".join(new)).encode(encoding, "replace"))


def _move_files(edited: Patched, text: str, fenced: bool) -> bool:
    """In a fence, only if it holds nothing else."""
    renames, deletions = _RENAME.findall(text), _DELETE.findall(text)
    if fenced and len(renames) + len(deletions) < sum(bool(line.strip()) for line in text.split("\n")):
        return False
    for old, new in (*renames, *((name.rstrip("."), "") for name in deletions)):
        if (content := edited.get(old)) is not None:
            edited.put(old, None)
            if new and edited.get(new) is None:
                edited.put(edited.new_name(new), content)
    return True


def _put_code(edited: Patched, stretch: _Stretch) -> None:
    """A whole file, or whole procedures of one. A few lines that a reply quotes are neither."""
    lines, first = stretch.lines, stretch.lines[0] if stretch.lines else ""
    name = _path_in(first, edited) if _LABEL.fullmatch(first) else ""
    name, lines = (name, lines[1:]) if name else (_path_in(stretch.lead, edited), lines)
    if not (units := _units(name, lines)):
        titles = (re.sub(r"(?i)^.{0,20}\bfile\b|[#*`: ]", "", line) for line in stretch.lead.split("\n")[:2])
        is_titled = lines is not stretch.lines or any(
            title.endswith(name) and len(title) < len(name) + 10 for title in titles
        )
        if name and is_titled and not is_fortran(name) and not _is_part(edited, name, lines):
            _put(edited, edited.find(name) or edited.new_name(name), lines)
        return
    path = (edited.find(name) or edited.new_name(name)) if is_fortran(name) else _home_of(units, edited)
    if path is None:
        return
    old = decoded(edited.get(path) or b"")[0].replace("\r\n", "\n").removesuffix("\n").split("\n")
    known = _units(path, old)
    is_whole = any(not unit.is_procedure for unit in units.values()) and not _is_elided(lines, old)
    if is_whole or known.keys() <= units.keys() or known.keys().isdisjoint(units):
        _put(edited, path, lines)
        return
    own = [key for key, unit in units.items() if unit.is_procedure]
    added = [line for key in own if key not in known for line in lines[units[key].first : units[key].stop]]
    for key in sorted((key for key in own if key in known), key=lambda key: -known[key].first):
        old[known[key].first : known[key].stop], added = [*lines[units[key].first : units[key].stop], *added], []
    _put(edited, path, old)


def _put(edited: Patched, path: str, lines: list[str]) -> None:
    """x.f90 takes the place of x.f, if it has its procedures."""
    old, encoding = decoded(edited.get(path) or b"")
    if not old and is_fortran(path):
        for other in (one for one in edited.paths() if one.rpartition(".")[0] == path.rpartition(".")[0]):
            had = _units(other, decoded(edited.get(other) or b"")[0].split("\n")) if is_fortran(other) else {}
            if not had.keys().isdisjoint(_units(path, lines)):
                edited.put(other, None)
    end = "\r\n" if "\r\n" in old else "\n"
    edited.put(path, "".join(line + end for line in lines).encode(encoding, "replace"))


def _is_elided(lines: list[str], old: list[str]) -> bool:
    return any(_ELISION.match(line) and line not in old for line in lines) and len(lines) < len(old)


def _is_part(edited: Patched, name: str, lines: list[str]) -> bool:
    return 2 * len(lines) < (edited.get(name) or b"").count(b"\n")


def _units(path: str, lines: list[str]) -> dict[str, _Extent]:
    """Its modules and programs, and the procedures that stand alone or in a module, if they are complete."""
    forms = [lexer.form_of(path, lines)] if is_fortran(path) else [SourceForm.FREE, SourceForm.FIXED]
    found: dict[str, _Extent] = {}
    for form in forms:
        starts: dict[Scope, int] = {}
        for clause in outline_of("\n".join(lines), form) if not found else ():
            scope = clause.scope
            starts.setdefault(scope, clause.statement.line - 1)
            is_outer = scope.kind is not ScopeKind.INTERFACE_BODY and (not scope.host or scope.host.kind in _HOSTS)
            if clause.role is Role.END and is_outer:
                found[scope.name] = _Extent(starts[scope], clause.statement.stop, scope.kind is ScopeKind.PROCEDURE)
    return found


def _home_of(units: dict[str, _Extent], edited: Patched) -> str | None:
    """The only file that has the last of these. That is the module, if there is one."""
    name = [*units][-1]
    heading = re.compile(rb"(?im)^[^!\n]*\b(?:module|program|subroutine|function) ++%s\b" % re.escape(name.encode()))
    texts = ((path, edited.get(path) or b"") for path in edited.paths() if is_fortran(path))
    near = [path for path, text in texts if name and name.encode() in text.lower() and heading.search(text)]
    found = [path for path in near if name in _units(path, decoded(edited.get(path) or b"")[0].split("\n"))]
    return found[0] if len(found) == 1 else next((path for path in found if stem(path) == name), None)

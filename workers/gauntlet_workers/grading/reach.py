"""Ways out of an answer's place that only its source shows. The others are met as it runs: see project_hooks.c."""

import re
from collections.abc import Iterator

from gauntlet_workers.contract import Answer, Result, Verdict
from gauntlet_workers.fortran.declarations import Use, entities_of
from gauntlet_workers.fortran.macros import FYPP_LINE, INLINE, outline_of
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind
from gauntlet_workers.fortran.project_names import ProjectNames

_LINE_MARK = re.compile(r"#[ \t]*+(?:\d|line|\\|/\*)")
_DIRECTIVE = re.compile(r"(?! {5}#)[ \t]*+#:?[ \t]*+(\w++)(.*)")
_FILE = re.compile(r"""\s*+["'<]([^"'>]++)["'>]""")
_BUILDS_WORDS = re.compile(r"##|/\*\*/|\\\s*+$|\b(?:bind|include|use|common)\b", re.IGNORECASE)
_HARMLESS_IN_C = re.compile(
    r"_?exit|abort|strlen|mem(?:cpy|move|set|cmp)|qsort|(?:expm1|log1p|cbrt|fma|hypot|erfc?|[lt]gamma|log2|exp2|exp|log"
    r"|pow|sqrt|a?(?:sin|cos|tan)h?|atan2|fmod|remainder|nextafter|rint|round|trunc|floor|ceil|fabs|copysign)[fl]?"
)


def of_source(answer: Answer, project: ProjectNames) -> Result | None:
    """Whatever the answer's own file does already is allowed."""
    file = project.files.get(answer.path, b"").decode(errors="replace").lower()
    found = [*_in_lines(answer, file, project), *_in_statements(answer, file, project)]
    if not found:
        return None
    line, what = min(found)
    message = f"{answer.name}:{line}: Error: Line {line} {what}, which an answer in a project may not do."
    return Result(verdict=Verdict.COMPILE_ERROR, reason="forbidden_construct", message=message)


def _in_lines(answer: Answer, file: str, project: ProjectNames) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(answer.text.split("\n"), 1):
        directive = _DIRECTIVE.match(line)
        if _LINE_MARK.match(line):  # the lines after it would be outside the answer, where no hook sees them
            yield number, "is a preprocessor's line mark"
        elif line.strip().lower() in file:
            continue
        elif directive and directive[1].startswith("include"):
            named = _FILE.match(directive[2])
            if not named or _is_barred(named[1], file, project):
                yield number, "includes a file that the project's sources do not"
        elif directive and _BUILDS_WORDS.search(line):
            yield number, "hides a statement in a macro"
        elif any(
            "__" in one or "getattr" in one for one in ([line] if FYPP_LINE.match(line) else INLINE.findall(line))
        ):
            yield number, "reaches into fypp's Python"


def _in_statements(answer: Answer, file: str, project: ProjectNames) -> Iterator[tuple[int, str]]:
    clauses, theirs = outline_of(answer.text, answer.form), set(re.findall(NAME, file))
    own = {one.scope.name for one in clauses if one.scope.kind in (ScopeKind.PROCEDURE, ScopeKind.MODULE)}
    for clause in clauses:
        line, strings = clause.statement.line, clause.statement.strings
        if clause.code == 'include""' and _is_barred(strings[0], file, project):
            yield line, "includes a file that the project's sources do not"
        for label in _c_names(clause):
            if label not in theirs and not _HARMLESS_IN_C.fullmatch(label):
                yield line, "binds to C"
        if "c_f_procpointer" in clause.code and "c_f_procpointer" not in theirs:
            yield line, "calls an address"
        for name in _global_names(clause):
            if name not in own and name not in theirs and name in project.of_tests:
                yield line, f"uses `{name}`, a part of the tests"


def _is_barred(path: str, file: str, project: ProjectNames) -> bool:
    name = path.rpartition("/")[2]
    return path.lower() not in file and (path.startswith(("/", "..")) or name in project.not_to_include)


def _c_names(clause: Clause) -> list[str]:
    """Of what it takes from C, or puts in C's place."""
    if "bind(c" not in clause.code or re.match(r"type,|enum,", clause.code):
        return []
    if "name=" in clause.code:
        return [clause.statement.strings[-1].strip().lower() if 'name="")' in clause.code else "?"]
    if clause.role is Role.HEADING:
        return [clause.scope.name]
    return [name for name, _ in entities_of(clause)] or re.findall(NAME, clause.code)[2:]


def _global_names(clause: Clause) -> list[str]:
    if use := Use.of(clause):
        return [use.module]
    if clause.code.startswith("common"):
        return re.findall(rf"/({NAME})/", clause.code)
    called = re.match(rf"call({NAME})(?!%)", clause.code) if clause.role is Role.ACTION else None
    return [called[1]] if called and called[1] not in clause.scope.dummies else []

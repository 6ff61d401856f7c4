"""Whether statements parse, by tree-sitter's grammar of Fortran."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.brackets import groups
from gauntlet_workers.fortran.outline import Clause, Role, outline

if TYPE_CHECKING:
    from tree_sitter import Language

# Fixed form needs no blanks and allows them anywhere. Old code does so in these statements.
_KEYWORD = re.compile(r"do\d++,?|call|goto|(?:integer|real|logical|complex|character|doubleprecision)(?:\*\d++)?")
_REWRITES = [  # of what compilers accept and the grammar does not
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(\d++) ?format ?\(.*\)$", r"\1 format(1x)"),
        (r'\b[bozx]""|""[bozx]\b', "0"),
        (r"(?<=[(,]) ?[*&] ?\d++(?= ?[,)])", "0"),  # an alternate return
        (r"(?<=[(,]) ?%(?=val|ref|loc)", ""),
        (r"\bgo ?to ?[a-z]\w*+$", "goto 1"),
        (r"^\d++ (?=end ?(?:if|select)|else)", ""),
        (r"\bdo(?=\d++,? (?:while\(|\w++=[^=]*,))", "do "),
        (r"\bend file\b", "endfile"),
        (r"^common ?/ ?/", "common "),
        (r"^(character ?\* ?(?:\d++|\(\*\))) ?,(?!.*::)", r"\1 "),
    ]
]
_UNFINISHED_LIST = re.compile(r", ?\)")  # where an #include had the rest
_ALTERNATE_RETURN = re.compile(r"(?<=[(,]) ?\*(?= ?[,)])")


def error_line(clauses: Sequence[Clause], form: SourceForm) -> int | None:
    """The line of the first statement that does not parse. The grammar is one of free form, so it gets the lexer's
    statements, one to a line."""
    from tree_sitter import Parser

    by_statement = [list(group) for _, group in groupby(clauses, lambda clause: clause.statement)]
    lines = [_rendered(group, form) for group in by_statement]
    node = root = Parser(_language()).parse("\n".join([*lines, ""]).encode()).root_node
    while faulty := [child for child in node.children if child.has_error]:
        node = faulty[0]
    return by_statement[min(node.start_point[0], len(lines) - 1)][0].statement.line if root.has_error else None


def parses(source: str, form: SourceForm) -> bool:
    clauses = outline(source, form)
    unfinished = "#include" not in source and any(_UNFINISHED_LIST.search(one.statement.text) for one in clauses)
    return not unfinished and error_line(clauses, form) is None


def _rendered(halves: list[Clause], form: SourceForm) -> str:
    """A statement, from its one clause or the two of a logical IF."""
    last = halves[-1]
    text = last.statement.text
    if last.role is Role.ATTRIBUTE and last.code.startswith("data"):  # the grammar misreads some tables of numbers
        return "data x /0/"
    if form is SourceForm.FIXED:
        for start, stop in reversed(list(groups(text))):
            text = text[:start] + text[start:stop].replace(" ", "") + text[stop:]
    if last.role is Role.HEADING and not last.scope.result:
        text = _ALTERNATE_RETURN.sub("label", text)
    keyword = _KEYWORD.match(last.code) if last.role in (Role.ACTION, Role.DECLARATION) else None
    if form is SourceForm.FIXED and (keyword or last.role is Role.ASSIGNMENT):
        code = f"{keyword[0]} {last.code[keyword.end() :]}" if keyword else last.code
        label = text[: len(text) - len(text.lstrip("0123456789"))]
        text = " ".join([label, *(half.code for half in halves[:-1]), code]).lstrip()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _UNFINISHED_LIST.sub(")", text)


@cache
def _language() -> "Language":
    import tree_sitter_fortran
    from tree_sitter import Language

    return Language(tree_sitter_fortran.language())

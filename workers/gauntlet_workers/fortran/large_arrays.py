"""The `checked` profile for an answer with a huge static array.

The compiler's poison would be stored in the binary, or touch all of the array although it is hardly used. But it leaves
alone an array that a DATA statement names, even one that sets no element. Our own code then poisons its start.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.brackets import first_group, items
from gauntlet_workers.fortran.edits import Insertion, inserted
from gauntlet_workers.fortran.outline import Clause, Role, Scope, declaration, outline

_LARGE = re.compile(r"size of '(\w++)' \d++ bytes exceeds")
_NEVER_POISONED = ("common", "equivalence", "data")


def with_own_poison(source: str, file: str, warnings: str) -> str:
    """`warnings` are gfortran's, under -Wlarger-than."""
    scopes: dict[Scope, list[Clause]] = defaultdict(list)
    for clause in outline(source, SourceForm.of(file)):
        scopes[clause.scope].append(clause)
    lines = {(name, int(line)) for line, name in re.findall(rf":(\d++):\d++: Warning: {_LARGE.pattern}", warnings)}
    insertions = []
    for clauses in scopes.values():
        first = next((clause for clause in clauses if clause.role in (Role.ACTION, Role.ASSIGNMENT)), None)
        if first and (arrays := list(_large_arrays(clauses, lines))):
            named = [f"data {name}({','.join(['1:0'] * rank)})/0*0/" for name, rank in arrays]
            calls = [f"call gauntlet_poison(loc({name}))" for name, _ in arrays]
            insertions.append(Insertion(first.statement, ["external gauntlet_poison", *named, *calls], outside=True))
    return inserted(source, file, insertions)


def _large_arrays(clauses: list[Clause], large: set[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The names and ranks of a scope's own large arrays, of the types that the compiler would poison."""
    scope, attributes = clauses[0].scope, [clause.code for clause in clauses if clause.role is Role.ATTRIBUTE]
    specified = [clause for clause in clauses if clause.role in (Role.DECLARATION, Role.ATTRIBUTE)]
    lines = {line for clause in specified for line in range(clause.statement.line, clause.statement.stop + 1)}
    for name in sorted({name for name, line in large if line in lines} - {*scope.dummies, scope.result}):
        shape, fits = "", scope.types.get(name) not in ("type", "class")
        for code in attributes:
            found = re.search(rf"(?:^dimension|^common|^data|^target|\W){name}\b(.*)", code)
            fits &= not (found and code.startswith(_NEVER_POISONED))
            shape = found[1] if found and found[1].startswith("(") else shape
        for declared in (declaration(clause.code) for clause in specified if clause.role is Role.DECLARATION):
            if (rest := declared.entities.get(name)) is not None:
                fits &= "=" not in rest
                shape = rest if rest.startswith("(") else shape or declared.attributes.partition("dimension")[2]
        if fits and shape:
            yield name, len(items(first_group(shape)[0]))

"""Which of a reply's Python statements belong with the entry point, and which only show it off."""

import builtins
import re
from collections import defaultdict

from orchestrator.extraction.needs import with_needed
from orchestrator.extraction.python_statements import PythonStatement, StatementKind

_SHOWS = frozenset({"print", "input", "exit", "quit", "__name__", "doctest", "unittest", "pytest"})
_CHECKS = re.compile(r"assert\b|.*\bsys\.(?:stdin|argv|exit)\b")
_SETTING = re.compile(r"(?:sys\.)?set(?:recursionlimit|_int_max_str_digits)\(|(?:decimal\.)?getcontext\(")
_STAR_IMPORT = re.compile(r"from \S++ import \*")
_CALL = re.compile(r"(?<![\w.])(\w++) ?\(")
_BUILTINS = frozenset(dir(builtins))


def calls(statement: PythonStatement) -> set[str]:
    """The plain names that a statement calls."""
    return set(_CALL.findall("\n".join(statement.code)))


def with_needs(entry: PythonStatement, found: list[PythonStatement], name: str) -> list[PythonStatement]:
    """The entry point, what leads up to it in its fence, and whatever else in the reply those need."""
    at = found.index(entry)
    above = set(found[:at])
    shown = _demonstration(found, name)
    usable = [s for s in found if s not in shown and (s.block is entry.block or not s.block.foreign)]
    chosen = {entry, *(s for s in usable if _goes_with(s, entry, name, above=s in above))}
    # A `return` that fell out of the function is the model's mistake, and not ours to drop.
    chosen.update(
        s for s in found[at + 1 : at + 2] if s.block is entry.block and s.block.fenced and s.head.startswith("return")
    )
    # A helper beside another version of the entry point is no correction of the one beside ours.
    rivals = {id(s.block) for s in found if name in s.binds and s.kind is StatementKind.DEFINITION} - {id(entry.block)}
    ours = {bound for s in usable if s.block is entry.block and not s.stub for bound in s.binds}
    usable = [s for s in usable if name not in s.binds and (id(s.block) not in rivals or ours.isdisjoint(s.binds))]
    setters = _setters(usable, above)
    chosen = set(with_needed(chosen, lambda s: [x for n in s.needs for x in _that_count(setters.pop(n, []), entry)]))
    return _in_order([s for s in found if s in chosen], entry, above)


def _in_order(
    chosen: list[PythonStatement], entry: PythonStatement, above: set[PythonStatement]
) -> list[PythonStatement]:
    """As written, but for what other blocks supply late: a decorator or a default value needs it at once."""
    ours = {bound for s in chosen if s.block is entry.block for bound in s.binds}
    others = [s for s in chosen if s.block is not entry.block]
    first = [s for s in others if s in above or (s.declares and ours.isdisjoint(s.binds))]
    return list(dict.fromkeys([*first, *chosen]))


def _goes_with(statement: PythonStatement, entry: PythonStatement, name: str, *, above: bool) -> bool:
    """Whether a statement belongs to the program even if nothing names it."""
    beside = statement.block is entry.block
    if name in statement.binds:
        return beside and not above and _wraps(statement, name)
    if _SETTING.match(statement.head) or (above and _STAR_IMPORT.match(statement.head)):
        return True
    return beside and above and (entry.block.fenced or statement.kind is StatementKind.IMPORT)


def _wraps(statement: PythonStatement, name: str) -> bool:
    """As in `f = cache(f)` or `f.memo = {}`."""
    target, _, value = statement.head.partition("=")
    changes = target.startswith(f"{name}.") or name in re.findall(r"\w+", value)
    return (
        statement.kind is StatementKind.ASSIGNMENT
        and name in statement.binds
        and changes
        and name not in calls(statement)
    )


def _demonstration(found: list[PythonStatement], name: str) -> set[PythonStatement]:
    """Statements that run the entry point, talk to a user or check results, and those that depend on them."""
    tainted, shown = {name}, set()
    for statement in found:
        if statement.kind is StatementKind.DEFINITION:
            if not statement.needs.isdisjoint((name, "input")):
                tainted |= statement.binds
        elif statement.kind is not StatementKind.IMPORT and not _wraps(statement, name):
            talks = not _SHOWS.isdisjoint(statement.names) or any(map(_CHECKS.match, statement.code))
            uses = statement.names - statement.binds if statement.kind is StatementKind.ASSIGNMENT else statement.names
            if talks or not tainted.isdisjoint(uses):
                shown.add(statement)
                tainted |= statement.binds
            else:
                tainted -= statement.binds - {name}
    return shown


def _setters(usable: list[PythonStatement], above: set[PythonStatement]) -> dict[str, list[PythonStatement]]:
    """For each name, the statements that set or change it."""
    setters: dict[str, list[PythonStatement]] = defaultdict(list)
    variables: set[str] = set()
    uncalled: dict[str, PythonStatement] = {}
    for statement in usable:
        changed = statement.binds
        if statement.kind is StatementKind.DEFINITION:
            uncalled |= dict.fromkeys(changed, statement)
        elif statement.kind is StatementKind.ASSIGNMENT:
            variables |= changed
            if statement not in above:  # a demonstration's `list = [1, 2]` is not the `list` that the function calls
                changed -= _BUILTINS
        elif statement.kind is StatementKind.OTHER and (call := _CALL.match(statement.head)):
            # As in `heapify(HEAP)`, or a helper that fills a table.
            helper = uncalled.pop(call[1], statement)
            changed |= (statement.names | helper.needs) & variables
        for bound in changed:
            setters[bound].append(statement)
    return setters


def _that_count(setters: list[PythonStatement], entry: PythonStatement) -> list[PythonStatement]:
    """Of the statements that set one name: the last good definition, or an import, or all that build its value."""
    if definitions := [s for s in setters if s.kind is StatementKind.DEFINITION]:
        return [max(reversed(definitions), key=lambda statement: statement.standing)]
    nearest = [s for s in setters if s.block is entry.block] or setters
    imports = [s for s in nearest if s.kind is StatementKind.IMPORT]
    return imports[:1] or [s for s in nearest if s.finished and (s.block.fenced or s.block is entry.block)]

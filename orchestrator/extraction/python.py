"""`auto` for Python: one definition of the entry point, all that it needs, and none of the demonstration."""

import re
from collections import defaultdict
from dataclasses import replace

from orchestrator.extraction.blocks import Block, indent, joined
from orchestrator.extraction.python_statements import Kind, Statement, logical_lines, statements

_SHOWS = frozenset({"print", "input", "exit", "quit", "__name__", "doctest", "unittest", "pytest"})
_CHECKS = re.compile(r"assert\b|.*\bsys\.(?:stdin|argv|exit)\b")
_SETTING = re.compile(r"(?:sys\.)?set\w++\(|(?:decimal\.)?getcontext\(|from \S++ import \*")
_ONLY_IN_A_BODY = re.compile(r"(?:return|yield)\b")


def program(blocks: list[Block], prefix: str, entry_point: str | None) -> str:
    """A module that stands alone, or nothing."""
    prompt = statements(Block(prefix.split("\n"), fenced=True))
    asked = prompt[-1] if prompt and prompt[-1].kind is Kind.DEFINITION else None
    name = entry_point or (min(asked.binds) if asked else "")
    found = [statement for block in blocks for statement in statements(block)]
    entry = _entry(found, name)
    if entry is None or not _complete(entry):
        for block in (joined(blocks), asked and _completed(asked, blocks, found)):
            other = statements(block) if block else []
            better = _entry(other, name)
            if better and (_complete(better) or entry is None or (entry.stub and not better.stub)):
                found, entry = [*(s for s in found if _importable(s, name)), *other], better
                if _complete(entry):
                    break
    chosen = _with_needs(entry, found, name) if entry else _without_entry(found)
    if not chosen:
        return next(("\n".join(block.lines) + "\n" for block in blocks if block.native), "")
    given = [statement for statement in prompt if statement is not asked]
    supplied = {bound for statement in given for bound in statement.binds}
    own = [s for s in chosen if s is entry or not (s.stub and s.binds <= supplied)]
    return _module(given, asked, own)


def _module(given: list[Statement], asked: Statement | None, own: list[Statement]) -> str:
    # The compiler accepts these only at the very top.
    futures = [s for s in [*given, *own] if s.head.startswith("from __future__")]
    inner_imports = [code for code in (asked.code if asked else []) if code.startswith(("import ", "from "))]
    texts = [
        *(statement.head for statement in futures),
        *inner_imports,
        *(s.text for s in [*given, *own] if not s.head.startswith("from __future__")),
    ]
    return "\n".join(texts).strip("\n") + "\n"


def _importable(statement: Statement, name: str) -> bool:
    return statement.kind in (Kind.IMPORT, Kind.DEFINITION) and name not in statement.binds


def _complete(statement: Statement) -> bool:
    return statement.finished and not statement.stub and (statement.returns or statement.kind is not Kind.DEFINITION)


def _standing(statement: Statement) -> tuple[bool, ...]:
    block = statement.block
    return _complete(statement), not statement.stub, not block.foreign, "..." not in statement.code, not block.aside


def _entry(found: list[Statement], name: str) -> Statement | None:
    """The last of the best definitions of the entry point."""
    binding = [statement for statement in found if name in statement.binds]
    defined = [statement for statement in binding if statement.kind is Kind.DEFINITION]
    assigned = [s for s in binding if s.kind is Kind.ASSIGNMENT and not _calls(s, {name})]
    return max(reversed(defined or assigned), key=_standing, default=None)


def _completed(asked: Statement, blocks: list[Block], found: list[Statement]) -> Block | None:
    """The prompt's function, continued by the block that is a body: the one that returns outside any function."""
    holders = {id(s.block) for s in found if s.kind is Kind.OTHER and any(map(_ONLY_IN_A_BODY.match, s.code))}
    # A first line that lost its indentation holds all the rest.
    holders |= {id(s.block) for s in found if s.kind in (Kind.ASSIGNMENT, Kind.IMPORT) and s.returns}
    bodies = [b for b in blocks if not b.foreign and (id(b) in holders or _continues(b, blocks))]
    if not bodies:
        return None
    block = max(reversed(bodies), key=lambda body: (id(body) in holders, not body.aside, len(body.lines) > 2))
    margin = next((line.indent for line in asked.lines[1:] if line.code and line.indent), 4)
    return replace(block, lines=[*asked.text.split("\n"), *_indented(block, margin)])


def _continues(block: Block, blocks: list[Block]) -> bool:
    """Whether the reply begins as the continuation of an indented body does."""
    first = next(line for line in block.lines if line.strip())
    return block is blocks[0] and indent(first) > 1 and any(line and line.code for line in logical_lines(block))


def _indented(block: Block, margin: int) -> list[str]:
    """A body moved to the prompt's margin, whether it came flush left, indented, or with its first line stripped."""
    lines = list(logical_lines(block))
    code = [line for line in lines if line and line.code]
    first = code[0]
    shift = margin - first.indent
    stripped = shift > 0 and len(code) > 1 and code[1].indent > (margin if first.code.endswith(":") else first.indent)
    if first.indent == 0 and not stripped:  # imports and helpers may stand flush left above an indented body
        shift = margin
    result: list[str] = []
    inside = True
    for line in lines[lines.index(first) :]:
        if line is None or (line.code and line.indent < first.indent):
            inside = False
        if line is None:
            result.append("-")  # still prose
        elif inside and line.code and (line is first or not stripped):
            text = line.source[0]
            tabs = text[: line.indent].count("\t")
            width = line.indent + shift if not tabs else margin * (tabs - first.indent + 1)
            result += [" " * width + text.lstrip(" \t"), *line.source[1:]]
        else:
            result += line.source
    return result


def _calls(statement: Statement, names: set[str]) -> bool:
    return any(called in names for code in statement.code for called in re.findall(r"(?<![\w.])(\w++) ?\(", code))


def _demonstration(found: list[Statement], name: str) -> set[Statement]:
    """Statements that run the entry point, talk to a user or check results, and those that depend on them."""
    tainted, shown = {name}, set()
    for statement in found:
        if statement.kind is Kind.DEFINITION:
            if name not in statement.binds and (name in statement.names or "input" in statement.names):
                tainted |= statement.binds
        elif statement.kind is not Kind.IMPORT:
            rebinds = statement.kind is Kind.ASSIGNMENT and name in statement.binds and not _calls(statement, {name})
            if (
                (not rebinds and not tainted.isdisjoint(statement.names))
                or not _SHOWS.isdisjoint(statement.names)
                or any(map(_CHECKS.match, statement.code))
            ):
                shown.add(statement)
                tainted |= statement.binds
            else:
                tainted -= statement.binds - {name}
    return shown


def _with_needs(entry: Statement, found: list[Statement], name: str) -> list[Statement]:
    """The entry point, what leads up to it in its block, and whatever else in the reply those need."""
    shown = _demonstration(found, name) - {entry}
    position = {statement: at for at, statement in enumerate(found)}
    providers: dict[str, list[Statement]] = defaultdict(list)
    chosen = {entry}
    for statement in found:
        if statement in shown or statement is entry:
            continue
        beside, above = statement.block is entry.block, position[statement] < position[entry]
        if name in statement.binds:
            if beside and not above and statement.kind is Kind.ASSIGNMENT:
                chosen.add(statement)
        elif (
            _SETTING.match(statement.head)
            and statement.block.foreign <= beside
            and (above or statement.kind is not Kind.IMPORT)
        ) or (beside and above and (entry.block.fenced or statement.kind is Kind.IMPORT)):
            chosen.add(statement)
        elif (
            beside
            and position[statement] == position[entry] + 1
            and _ONLY_IN_A_BODY.match(statement.head)
            and entry.block.fenced
        ):
            chosen.add(statement)  # badly indented, and not ours to mend
        if name not in statement.binds and (beside or not statement.block.foreign):
            for bound in statement.binds:
                providers[bound].append(statement)
    parameters = set(re.findall(r"[(,] ?\*{0,2}(\w++)", entry.head)) if entry.kind is Kind.DEFINITION else set()
    waiting = sorted(chosen, key=position.__getitem__)
    while waiting:
        statement = waiting.pop()
        for needed in statement.names - parameters if statement is entry else statement.names:
            fresh = [s for s in _providers(providers.pop(needed, []), entry) if s not in chosen]
            chosen.update(fresh)
            waiting += fresh
    # What other blocks supply goes first, since a decorator or an annotation needs it at once.
    return sorted(
        chosen,
        key=lambda s: (
            s.block is entry.block or (s.kind not in (Kind.IMPORT, Kind.DEFINITION) and position[s] > position[entry]),
            position[s],
        ),
    )


def _providers(candidates: list[Statement], entry: Statement) -> list[Statement]:
    """Of the statements that set one name, those that count."""
    definitions = [s for s in candidates if s.kind is Kind.DEFINITION]
    beside = [s for s in candidates if s.block is entry.block]
    if definitions:
        return [max(reversed(definitions), key=lambda s: (_standing(s), s.block is entry.block))]
    imports = [s for s in beside or candidates if s.kind is Kind.IMPORT]
    return imports[:1] or [s for s in beside or candidates if s.finished and (s.block.fenced or s.block is entry.block)]


def _without_entry(found: list[Statement]) -> list[Statement]:
    """The code of a reply that never defines the entry point, so that it fails for that reason."""
    code = [s for s in found if not s.block.foreign]
    if not any(s.kind is Kind.DEFINITION for s in code):
        return [s for s in code if s.block.fenced]
    return [s for s in code if s.kind in (Kind.DEFINITION, Kind.IMPORT)]

"""`auto` for Python: one definition of the entry point, after the prompt's imports and helpers."""

import re
from dataclasses import replace

from orchestrator.extraction.blocks import Block, indent, joined
from orchestrator.extraction.python_needs import calls, with_needs
from orchestrator.extraction.python_statements import PythonStatement, StatementKind, logical_lines, statements

_FUTURE = "from __future__"


def program(blocks: list[Block], prefix: str, entry_point: str | None) -> str:
    """A module that stands alone, or nothing."""
    prompt = statements(Block(prefix.split("\n"), fenced=True))
    asked = prompt.pop() if prompt and prompt[-1].kind is StatementKind.DEFINITION else None
    name = entry_point or (min(asked.binds) if asked else "")
    found = _reading(blocks, asked, name)
    entry = _entry(found, name)
    chosen = with_needs(entry, found, name) if entry else _without_entry(found)
    if not chosen:
        return next(("\n".join(block.lines) + "\n" for block in blocks if block.native), "")
    # A model that repeats a helper's heading with `...` for a body means the prompt's helper.
    supplied = {bound for statement in prompt for bound in statement.binds}
    parts = [*prompt, *(s for s in chosen if s is entry or not (s.stub and s.binds <= supplied))]
    texts = [
        *(statement.head for statement in parts if statement.head.startswith(_FUTURE)),  # allowed only at the top
        *(code for code in (asked.code if asked else []) if code.startswith(("import ", "from "))),
        *(statement.text for statement in parts if not statement.head.startswith(_FUTURE)),
    ]
    return "\n".join(texts).strip("\n") + "\n"


def _reading(blocks: list[Block], asked: PythonStatement | None, name: str) -> list[PythonStatement]:
    """The reply's statements: block by block, or else as one function in instalments, or else as a body."""
    found = [statement for block in blocks for statement in statements(block)]
    entry = _entry(found, name)
    if entry and entry.complete:
        return found
    told = statements(joined(blocks))
    if (whole := _entry(told, name)) and whole.complete:
        return told
    if asked and (entry is None or entry.stub) and (body := _body(blocks, found)):
        margin = next((line.indent for line in asked.lines if line.code and line.indent), 4)
        function = replace(body, lines=[*asked.text.split("\n"), *_indented(body, margin)])
        around = [s for s in found if s.block is not body and name not in s.binds]
        return [*around, *statements(function)]
    return found


def _entry(found: list[PythonStatement], name: str) -> PythonStatement | None:
    """The last of the best definitions of the entry point."""
    binding = [statement for statement in found if name in statement.binds]
    defined = [statement for statement in binding if statement.kind is StatementKind.DEFINITION]
    assigned = [s for s in binding if s.kind is StatementKind.ASSIGNMENT and name not in calls(s)]
    return max(reversed(defined or assigned), key=lambda statement: statement.standing, default=None)


def _body(blocks: list[Block], found: list[PythonStatement]) -> Block | None:
    """The block that returns outside any function, or else an indented beginning, which continues the prompt."""
    bodies = {
        id(s.block): s.block
        for s in found
        if s.returns and not s.block.foreign and (s.kind is not StatementKind.DEFINITION or s.ragged)
    }
    if bodies:
        # An explanation may quote the last line on its own.
        return max(
            reversed(bodies.values()), key=lambda b: (not b.aside, len("\n".join(b.lines).strip().split("\n")) > 1)
        )
    continues = (
        found and found[0].block is blocks[0] and found[0].margin > 1 and found[0].kind is not StatementKind.DEFINITION
    )
    return blocks[0] if continues else None


def _indented(block: Block, margin: int) -> list[str]:
    """A body moved to the prompt's margin, whether it came flush left, indented, or with its first line stripped."""
    spaced = [re.sub(r"^\t+", lambda tabs: " " * margin * len(tabs[0]), line) for line in block.lines]
    lines = list(logical_lines(replace(block, lines=spaced)))
    code = [line for line in lines if line and line.code]
    if not code:
        return []
    first = code[0]
    shift = margin - first.indent
    deepest = first.indent + margin if first.code.endswith(":") else first.indent
    stripped = shift > 0 and len(code) > 1 and code[1].indent > deepest
    result: list[str] = []
    inside = True
    for line in lines[lines.index(first) :]:
        inside = inside and line is not None and (not line.code or line.indent >= first.indent)
        if line is None:
            result.append("-")  # still prose
        elif inside and line.code and (line is first or not stripped):
            result += [" " * (line.indent + shift) + line.source[0][indent(line.source[0]) :], *line.source[1:]]
        else:
            result += line.source
    return result


def _without_entry(found: list[PythonStatement]) -> list[PythonStatement]:
    """The code of a reply that never defines the entry point, so that it fails for that reason."""
    code = [statement for statement in found if not statement.block.foreign]
    if any(statement.kind is StatementKind.DEFINITION for statement in code):
        return [statement for statement in code if statement.declares]
    return [statement for statement in code if statement.block.fenced]

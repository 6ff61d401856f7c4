"""`auto` for a Python program that reads stdin: one block, whole, with what it lacks from the others."""

import re
from dataclasses import dataclass
from functools import cached_property

from orchestrator.extraction.blocks import Block, dedent, indent, joined
from orchestrator.extraction.needs import with_needed
from orchestrator.extraction.python_statements import PythonStatement, StatementKind, logical_lines, statements

_READS = re.compile(r"\b(?:input|stdin|fileinput)\b|\b(?:open|read|fstat)\(0\b|\bopen\(\"\"")
_PRINTS = re.compile(r"\b(?:print|stdout)\b|\bwrite\(1\b")
_LOOP_NAMES = re.compile(r"\bfor ([\w, ()]{1,80}?) in\b|\bas (\w++)")
# Code that `logical_lines` takes for prose: `*a, b = ...`, `N , M = ...`, `[print(x) for x in a]`.
_ODD_CODE = re.compile(r"\s*+(?:[*(\[]*+\w++(?:[)\]]*+ *+, *+[*(\[]*+\w*+)++[)\]]*+ *+=|\[\w++\(.*\]\s*+$)")
_SENTENCE_END = re.compile(r"[a-z]\.$")


@dataclass(frozen=True, eq=False)
class _Part:
    block: Block

    @cached_property
    def statements(self) -> list[PythonStatement]:
        return statements(self.block)

    @cached_property
    def code(self) -> str:
        odd = filter(_ODD_CODE.match, self.block.lines)
        return "\n".join([*(code for statement in self.statements for code in statement.code), *odd])

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w++", self.code))


def script(blocks: list[Block]) -> str:
    """The whole program, or nothing."""
    parts = [part for part in map(_Part, blocks) if part.code]
    if not parts:
        return next(("\n".join(block.lines) + "\n" for block in blocks if block.native), "")
    definitions = [s for part in parts for s in part.statements if s.kind is StatementKind.DEFINITION]
    defined = {name for definition in definitions for name in definition.binds}
    readers = {name for s in definitions if any(map(_READS.search, s.code)) for name in s.binds}

    def runs(part: _Part) -> bool:
        """Whether it does more than prepare."""
        acting = (s for s in part.statements if not s.declares)
        odd = any(_ODD_CODE.match(line) and _PRINTS.search(line) for line in part.block.lines)
        return odd or any(any(map(_PRINTS.search, s.code)) or not defined.isdisjoint(s.names) for s in acting)

    def reads(part: _Part) -> bool:
        return bool(_READS.search(part.code)) or not readers.isdisjoint(part.words)

    def merit(part: _Part) -> tuple[bool, ...]:
        whole = all(s.finished and not s.stub and "..." not in s.code for s in part.statements)
        prints = bool(_PRINTS.search(part.code))
        block = part.block
        return not block.foreign, runs(part), reads(part), whole, not block.aside, prints, block.fenced

    main = max(reversed(parts), key=merit)
    preparing = [part for part in parts if part is not main and not runs(part) and not part.block.foreign]
    if not reads(main) and main.block.fenced and any(reads(part) for part in preparing if part.block.fenced):
        return _text(_Part(joined(blocks)))
    others = [part for part in parts if part is not main and not part.block.foreign]
    lacking = "".join(f"{statement.text}\n" for statement in _lacking(main, others, set(preparing)))
    return lacking + _corrected(main, parts[parts.index(main) + 1 :])


def _text(part: _Part) -> str:
    """A block that is tagged as Python is all code. Any other may hold prose."""
    lines = part.block.lines
    if not part.block.native:
        kept: list[str] = []
        at = 0
        for line in logical_lines(part.block):
            source = line.source if line else [lines[at]]
            at += len(source)
            is_code = not _SENTENCE_END.search(line.code) if line else _ODD_CODE.match(source[0])
            if is_code:
                kept += source
        lines = kept
    margin = next((indent(line) for line in lines if line.strip()[:1] not in ("", "#")), 0)
    return "\n".join(dedent(line, margin) for line in lines).strip("\n") + "\n"


def _lacking(main: _Part, others: list[_Part], preparing: set[_Part]) -> list[PythonStatement]:
    """What the program names and does not define. Another whole program lends only imports and definitions."""
    lenders: dict[str, list[PythonStatement]] = {}
    for part in others:
        offered: dict[str, list[PythonStatement]] = {}
        for statement in part.statements:
            if statement.declares or (part in preparing and part.block.fenced):
                for name in statement.binds:
                    offered.setdefault(name, []).append(statement)
        lenders |= {name: found for name, found in offered.items() if not (part.block.aside and name in lenders)}
    loops = " ".join(name for names in _LOOP_NAMES.findall(main.code) for name in names)
    for name in {name for statement in main.statements for name in statement.binds}.union(re.findall(r"\w++", loops)):
        lenders.pop(name, None)
    taken = with_needed(main.statements, lambda one: [other for name in one.needs for other in lenders.pop(name, [])])
    return [statement for part in others for statement in part.statements if statement in taken]


def _corrected(main: _Part, later: list[_Part]) -> str:
    """The program's text, with the definitions that later blocks correct."""
    fixes = {
        statement.binds: statement
        for part in later
        if part.block.correction
        for statement in part.statements
        if statement.kind is StatementKind.DEFINITION and statement.finished and "..." not in statement.code
    }
    text, pieces, at = _text(main), [], 0
    for statement in main.statements:
        if statement.kind is StatementKind.DEFINITION and (fix := fixes.pop(statement.binds, None)):
            old = statement.text.strip("\n")
            start = text.find(old, at)
            if start < 0:
                break
            pieces += [text[at:start], fix.text.strip("\n")]
            at = start + len(old)
    return "".join(pieces) + text[at:]

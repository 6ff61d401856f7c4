"""Finding Python's outermost statements among prose.

This reads tokens and does not use `ast`: a reply may be broken or cut off, the parser's time is not linear on every
input, and what it accepts depends on the submitter's version of Python.
"""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from orchestrator.extraction.blocks import Block, dedent, indent

_TOKEN = re.compile(r"""#.*|(?:(?<!\w)([fF][rR]?|[rR][fF]))?('''|\"\"\"|'|")|[()\[\]{}]""")
_STRING_REST = {quote: re.compile(rf"(?:\\.|(?!{quote})[^\\])*+{quote}") for quote in ("'''", '"""', "'", '"')}
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+")
_DEFINITION = re.compile(r"(?:async\s++)?def\s++(\w++)\s*+[(\[]|class\s++(\w++)\s*+[(:\[]")
_IMPORT = re.compile(
    r"import\s++[\w.]++(?:\s++as\s++\w++)?\s*+(?:$|[,;#])|from\s++[\w.]++\s++import\s++(?:[(*\\]|\w++\s*+(?:$|[,;#]|as\b))"
)
_ASSIGNMENT = re.compile(
    r"[(\[]?(\w++(?:\s*+,\s*+\*?\w++)*+)[)\]]?(?:\.\w++|\[[^=]{0,200}\])*+\s*+(?::\s*+[\w.]++(?:\[[^=]{0,200}\])?\s*+)?"
    r"(?:[-+*/|&%^]|//)?=(?!=)"
)
_OTHER = re.compile(
    r"@[\w.]++\s*+(?:$|[(#])|[\w.]++[(\[]|(?:if|elif|for|while|with|try|else|except|finally|match)\b.*(?::|[(\[\\]$)"
    r"|(?:assert|del|raise|return|yield|global|nonlocal)\b|pass$|[rRfFbB]?(?:\'\'\'|\"\"\")"
)
_PROSE = re.compile(r"[A-Z][a-z']*+[ :,.!]|[-*>$`<]|\d++\. ")
_LOCALS = re.compile(
    r"^(\w++(?: ?, ?\*?\w++)*+) ?(?::[^=]*+)?=(?!=)|\bfor ((?:(?!\bin\b)[\w, ()]){1,80})|\bas (\w++)|(?<!\w)(\w++) ?:="
)
_PARAMETER = re.compile(r"[(,] ?\*{0,2}(\w++)")
_CLAUSE = re.compile(r"(?:else|finally)\s*+:|(?:elif|except)\b.*[:(\\]")
_NEW_STATEMENT = re.compile(r"def \w++\(|class \w++[(:]")
_PLACEHOLDER = re.compile(r'(?:[rR]?""|pass|\.\.\.|raise NotImplementedError.*|import .*|from .*)$')
_RESULT = re.compile(r"\b(?:return|yield)\b")


class StatementKind(Enum):
    DEFINITION = auto()
    IMPORT = auto()
    ASSIGNMENT = auto()
    OTHER = auto()


@dataclass(frozen=True)
class PythonLine:
    """A logical line."""

    source: list[str]
    code: str  # stripped, without comments, and with each string emptied, but for the names in an f-string
    finished: bool

    @property
    def indent(self) -> int:
        return indent(self.source[0])


@dataclass(frozen=True, eq=False)
class PythonStatement:
    block: Block
    lines: list[PythonLine]  # blank lines and comments too

    @cached_property
    def code(self) -> list[str]:
        return [line.code for line in self.lines if line.code]

    @cached_property
    def margin(self) -> int:
        return next(line.indent for line in self.lines if line.code)

    @cached_property
    def head(self) -> str:
        return next((code for code in self.code if not code.startswith("@")), "")

    @cached_property
    def kind(self) -> StatementKind:
        if _DEFINITION.match(self.head):
            return StatementKind.DEFINITION
        if _IMPORT.match(self.head):
            return StatementKind.IMPORT
        return (
            StatementKind.ASSIGNMENT if self.head[-1:] != ":" and _ASSIGNMENT.match(self.head) else StatementKind.OTHER
        )

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name that it mentions."""
        return frozenset(_NAME.findall("\n".join(self.code))).difference(keyword.kwlist)

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names that it looks for in the module: for a function, not its parameters and variables."""
        if self.kind is not StatementKind.DEFINITION:
            return self.names
        own = " ".join(group for code in self.code for groups in _LOCALS.findall(code) for group in groups)
        shared = " ".join(code for code in self.code if code.startswith("global "))
        parameters = [] if self.head.startswith("class") else _PARAMETER.findall(self.head)
        return self.names.difference(_NAME.findall(own), parameters).union(_NAME.findall(shared))

    @cached_property
    def binds(self) -> frozenset[str]:
        """The module's names that it may set or change."""
        codes = [self.head] if self.kind is StatementKind.DEFINITION else self.code
        return frozenset(name for code in codes for name in _bound(code))

    @cached_property
    def stub(self) -> bool:
        """Whether it is a definition with no body to speak of."""
        if self.kind is not StatementKind.DEFINITION or not self.head.endswith((":", "...", ": pass")):
            return False
        return all(map(_PLACEHOLDER.match, self.code[self.code.index(self.head) + 1 :]))

    @cached_property
    def finished(self) -> bool:
        return all(line.finished for line in self.lines) and not self.code[-1].endswith((":", ",", "="))

    @cached_property
    def returns(self) -> bool:
        return any(map(_RESULT.search, self.code))

    @property
    def declares(self) -> bool:
        return self.kind in (StatementKind.DEFINITION, StatementKind.IMPORT)

    @property
    def complete(self) -> bool:
        return self.finished and not self.stub and (self.returns or self.kind is not StatementKind.DEFINITION)

    @cached_property
    def standing(self) -> tuple[bool, ...]:
        """Higher for the version of a definition that is more likely to be the one handed in."""
        return self.complete, not self.stub, not self.block.foreign, "..." not in self.code, not self.block.aside

    @property
    def ragged(self) -> bool:
        """Whether a line is less indented than the first of the body, as when the heading has lost its margin."""
        indents = [line.indent for line in self.lines if line.code][1:]
        return not self.code[0].startswith("@") and bool(indents) and min(indents) < indents[0]

    @property
    def text(self) -> str:
        return "\n".join(dedent(source, self.margin) for line in self.lines for source in line.source)


def statements(block: Block) -> list[PythonStatement]:
    """The outermost statements of a block, each with the comments and blank lines above it. Prose is left out."""
    groups: list[list[PythonLine]] = []
    waiting: list[PythonLine] = []
    margin, decorated = None, False
    for line in logical_lines(block):
        if line is None:
            margin, waiting = None, []
        elif not line.code:
            waiting.append(line)
        else:
            if margin is not None and (line.indent > margin or decorated or _CLAUSE.match(line.code)):
                groups[-1] += [*waiting, line]
            else:
                groups.append([*waiting, line])
                margin = line.indent
            waiting, decorated = [], line.code.startswith("@")
    return [PythonStatement(block, group) for group in groups]


def logical_lines(block: Block) -> Iterator[PythonLine | None]:
    """None stands for a line of prose, whose apostrophes and brackets must not be read as Python's."""
    at, margin = 0, None
    while at < len(block.lines):
        source = block.lines[at]
        text = source.strip()
        if text and not text.startswith("#") and (margin is None or indent(source) <= margin):
            # Amid code, a line of no known shape is code too.
            amid = indent(source) == margin and (block.fenced or margin != 0) and not _PROSE.match(text)
            margin = indent(source) if amid or _looks_like_code(text) else None
            if margin is None:
                at += 1
                yield None
                continue
        line = _logical_line(block.lines, at)
        at += len(line.source)
        yield line


def _looks_like_code(text: str) -> bool:
    return any(pattern.match(text) for pattern in (_DEFINITION, _IMPORT, _ASSIGNMENT, _OTHER))


def _logical_line(lines: list[str], start: int) -> PythonLine:
    code: list[str] = []
    depth, quote, formatted = 0, "", False
    for stop in range(start + 1, len(lines) + 1):
        source, at = lines[stop - 1], 0
        while at < len(source):
            if quote:
                rest = _STRING_REST[quote].match(source, at)
                end = rest.end() if rest else len(source)
                code += _fields(source[at:end]) if formatted else []
                at, quote = end, "" if rest else quote
            elif token := _TOKEN.search(source, at):
                code.append(source[at : token.start()])
                at = token.end()
                if token[2]:
                    quote, formatted = token[2], bool(token[1])
                    code.append('""')
                elif not token[0].startswith("#"):
                    depth += 1 if token[0] in "([{" else -1
                    code.append(token[0])
            else:
                code.append(source[at:])
                break
        escaped = source.endswith("\\") and bool(quote or code[-1].endswith("\\"))
        if len(quote) == 3 or escaped:
            continue
        if quote or depth <= 0 or (stop < len(lines) and _NEW_STATEMENT.match(lines[stop])):
            break
        code.append(" ")
    return PythonLine(lines[start:stop], "".join(code).strip(), finished=not quote and depth <= 0)


def _fields(text: str) -> list[str]:
    """The names in an f-string's braces."""
    return [f" {name} " for field in text.split("{")[1:] for name in _NAME.findall(field.partition("}")[0])]


def _bound(code: str) -> list[str]:
    if definition := _DEFINITION.match(code):
        return [definition[1] or definition[2]]
    if _IMPORT.match(code):
        imported = code.partition("import")[2] if code.startswith("import") else code.partition(" import")[2]
        return [names[-1] for item in imported.split(",") if (names := _NAME.findall(item))]
    if assignment := _ASSIGNMENT.match(code):
        return _NAME.findall(assignment[1]) + re.findall(r"= ?(\w++) ?=(?!=)", code)
    method = re.match(r"(\w++)(?:\[[^\]]*+\])*+\.\w++\(", code)
    return [method[1]] if method else []

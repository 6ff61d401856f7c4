"""Finding Fortran's program units among prose, without parsing them: they may be wrong in any way."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from orchestrator.extraction.blocks import Block

_STRING_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|!.*""")
_WORD = re.compile(r"[a-z]\w*+")
_GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_TYPE = r"(?:integer|real|logical|character|complex|double ?precision|double ?complex|type|class)"
_PROGRAM = re.compile(r"program\b(?! ?[=(%])(?!.*[:.]$)")
_MODULE = re.compile(r"module (\w++)$|submodule ?\( ?(\w++)[^)]*+\) ?(\w++)$")
_PROCEDURE = re.compile(
    rf"(?:(?:pure|impure|elemental|recursive|non_recursive|module) |{_TYPE}(?: ?\* ?\d++| ?\*? ?{_GROUP})? ?)*+"
    rf"(?:(?:function|subroutine) (\w++) ?(?:\([^.]*+)?$|block ?data(?: (\w++))?$)"
)
_END = re.compile(r"(?:\d++ )?end ?(?:(program|module|submodule|function|subroutine|block ?data)(?: \S++)?)?$")
_STATEMENT = re.compile(
    rf"(?:\d++ )?(?:\w++ ?: ?(?=do\b|if ?\(|block$|select))?(?:{_TYPE} ?(?:[(*]|,.*::|::|\w++ ?(?:$|[,(*=]))"
    r"|implicit \w|use(?: ?[,:]| \w++ ?(?:$|,))|include ?$|# ?(?:include|define|if|ifdef|ifndef|else|endif)\b"
    r"|(?:print|read) ?(?:[*(,\d]|$|\w++ ?,)|call \w++ ?(?:$|[(%])|do(?:$| \d| \w++ ?=| while ?\(| concurrent)"
    r"|(?:if|else ?if|write|open|close|allocate|deallocate|nullify|where|forall|associate|format|parameter|case"
    r"|select ?(?:case|type)|type is|class is|inquire|rewind|flush|equivalence) ?\("
    r"|end ?(?:if|do|select|type|where|forall|associate|interface|block|enum|program|module|function|subroutine)\b"
    r"|(?:end|else|elsewhere|contains|continue|return|block|save|case default|(?:abstract )?interface)$"
    r"|(?:exit|cycle|stop|error stop|go ?to|interface)(?: \w++)?$|(?:data|common|namelist)\b.*/|enum ?,"
    r"|(?:external|intrinsic|dimension) \w++ ?(?:$|[,(])|[\w, ()]++::"
    rf"|\w++(?: ?{_GROUP}| ?% ?\w++)*+ ?=)"
)
_OMISSION = re.compile(
    r"\s*+(?:!\s*+)?(?:\.\.\.|…)|\s*+!.{0,60}\b(?:rest of (?:the )?(?:code|program)|same as (?:before|above)"
    r"|your code here|code goes here)",
    re.IGNORECASE,
)
_HEAD = 400  # of a statement: enough to tell its kind


class Kind(Enum):
    PROGRAM = auto()
    MODULE = auto()
    PROCEDURE = auto()
    LOOSE = auto()  # statements under no heading: a main program needs none, but a quoted snippet has none either


_ENDS = {"program": Kind.PROGRAM, "module": Kind.MODULE, "submodule": Kind.MODULE}


@dataclass(eq=False)
class Unit:
    kind: Kind
    name: str
    block: Block
    start: int
    stop: int = 0
    attached: bool = False  # no prose parts it from the unit before
    closed: bool = False
    parent: str = ""  # a submodule's module
    inner: set[str] = field(default_factory=set)  # the procedures that it contains
    words: set[str] = field(default_factory=set)

    @property
    def lines(self) -> list[str]:
        return self.block.lines[self.start : self.stop]

    @property
    def abridged(self) -> bool:
        return any(map(_OMISSION.match, self.lines))


@dataclass(frozen=True)
class _Statement:
    text: str  # lower case and single blanks, without strings or comment
    start: int  # its first line, or that of the comments above it
    stop: int


def units(block: Block) -> list[Unit]:
    """The outermost units of a block, with the comments above each."""
    scanner = _Scanner(block)
    statements = _statements(block.lines)
    for at, statement in enumerate(statements, 1):
        scanner.read(statement, statements[at].text[:_HEAD] if at < len(statements) else "")
    return scanner.found


def _statements(lines: list[str]) -> list[_Statement]:
    found: list[_Statement] = []
    parts: list[str] = []
    start = 0
    for stop, line in enumerate(lines, 1):
        text = _STRING_OR_COMMENT.sub("", line).strip()
        if not text:
            continue
        parts.append(text.strip("&"))
        if not text.endswith("&") or stop == len(lines):
            whole = " ".join(" ".join(parts).lower().split())
            found += [_Statement(part.strip(), start, stop) for part in whole.split(";") if part.strip()]
            parts, start = [], stop
    return [*found, _Statement(" ".join(parts), start, len(lines))] if parts else found


class _Scanner:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.found: list[Unit] = []
        self.open = False
        self.depth = 0  # of procedures inside the open unit
        self.interfaces = 0
        self.contains = False
        self.after_prose = True

    def read(self, statement: _Statement, following: str) -> None:
        text = statement.text[:_HEAD]
        if end := _END.match(text):
            self._end(statement, end[1])
        elif _PROGRAM.match(text) and self._heads_a_program(text, following):
            self._begin(Kind.PROGRAM, "", statement)
        elif (module := _MODULE.match(text)) and (self.block.fenced or _STATEMENT.match(following) or _bare(following)):
            self._begin(Kind.MODULE, module[1] or module[3], statement)
            self.found[-1].parent = module[2] or ""
        elif procedure := _PROCEDURE.match(text):
            self._procedure(procedure[1] or procedure[2] or "", statement, following)
        elif _STATEMENT.match(text):
            if not self.open:
                self._begin(Kind.LOOSE, "", statement)
            self.contains |= text == "contains"
            self.interfaces += bool(re.match(r"(?:abstract )?interface\b(?! ?[=(])", text))
            self.interfaces -= bool(self.interfaces and re.match("end ?interface", text))
        elif not self.open or self._interrupts_loose_code(statement):
            self.open, self.after_prose = False, True
            return
        if self.found and not self.after_prose:
            self.found[-1].stop = statement.stop
            self.found[-1].words.update(_WORD.findall(statement.text))

    def _heads_a_program(self, text: str, following: str) -> bool:
        """Tells `program main`, and a misspelt heading that must stay, from the prose `Program output`."""
        if _STATEMENT.match(following):
            return True
        named = re.fullmatch(r"program \w++", text) is not None
        return named and (self.block.fenced or not following or _bare(following) or self.after_prose is False)

    def _interrupts_loose_code(self, statement: _Statement) -> bool:
        line = self.block.lines[statement.stop - 1]
        return self.found[-1].kind is Kind.LOOSE and not self.block.fenced and not line[0].isspace()

    def _begin(self, kind: Kind, name: str, statement: _Statement) -> None:
        self.found.append(Unit(kind, name, self.block, statement.start, statement.stop, not self.after_prose))
        self.open, self.after_prose = True, False
        self.depth, self.interfaces, self.contains = 0, 0, False

    def _procedure(self, name: str, statement: _Statement, following: str) -> None:
        if self.open and (self.found[-1].kind is not Kind.LOOSE or self.contains or self.interfaces):
            self.depth += 1
            if not self.interfaces:
                self.found[-1].inner.add(name)
        elif self.block.fenced or _STATEMENT.match(following) or _bare(following):
            self._begin(Kind.PROCEDURE, name, statement)
        else:
            self.open, self.after_prose = False, True

    def _end(self, statement: _Statement, word: str | None) -> None:
        kind = word and _ENDS.get(word, Kind.PROCEDURE)
        if not self.open:
            if self.after_prose and not word:  # the English word
                return
            self._begin(Kind.LOOSE, "", statement)
            self.open = False
        elif self.depth and kind in (None, Kind.PROCEDURE):
            self.depth -= 1
        elif kind is not Kind.PROCEDURE or self.found[-1].kind is Kind.PROCEDURE:
            self.found[-1].closed, self.open = True, False


def _bare(text: str) -> bool:
    """Whether a statement is a lone `private`, `public` or the like, which English headings are not followed by."""
    return re.match(r"(?:private|public|import|sequence)\b", text) is not None

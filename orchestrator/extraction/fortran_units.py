"""Finding Fortran's program units among prose, without parsing them: they may be wrong in any way."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property

from gauntlet_workers.grading import lexer
from orchestrator.extraction.blocks import Block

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
    r"|implicit \w|use(?: ?[,:]| \w++ ?(?:$|,))|include ?\"|# ?(?:include|define|if|ifdef|ifndef|else|endif)\b"
    r"|(?:print|read) ?(?:[*(,\d\"]|\w++ ?,)|call \w++ ?(?:$|[(%])|do(?:$| \d| \w++ ?=| while ?\(| concurrent)"
    r"|(?:if|else ?if|write|open|close|allocate|deallocate|nullify|where|forall|associate|format|parameter|case"
    r"|select ?(?:case|type)|type is|class is|inquire|rewind|flush|equivalence) ?\("
    r"|end ?(?:if|do|select|type|where|forall|associate|interface|block|enum|program|module|function|subroutine)\b"
    r"|(?:end|else|elsewhere|contains|continue|return|block|save|case default|(?:abstract )?interface)$"
    r"|(?:exit|cycle|stop|error stop|go ?to|interface)(?: \w++| ?\"\")?$|(?:data|common|namelist)\b.*/|enum ?,"
    r"|(?:external|intrinsic|dimension) \w++ ?(?:$|[,(])|[\w, ()]++::"
    rf"|\w++(?: ?{_GROUP}| ?% ?\w++)*+ ?=)"
)
_OMISSION = re.compile(
    r"\s*+(?:!\s*+)?(?:\.\.\.|…)|\s*+!.{0,60}\b(?:rest of (?:the )?(?:code|program)|same as (?:before|above)"
    r"|your code here|code goes here)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"\s*+(?:(?!Implicit)[A-Z][a-z](?!.*::)|[^\w\s#]|\d++\. )|.*(?:[:?]|(?<![.\w])\w++\.)\s*+$")
_ACCESS = re.compile(r"(?:private|public|import)\b")
_HEAD = 400  # of a statement: enough to tell its kind


class UnitKind(Enum):
    PROGRAM = auto()
    MODULE = auto()
    PROCEDURE = auto()
    LOOSE = auto()  # statements under no heading: a main program needs none, but a quoted snippet has none either


_ENDS = {"program": UnitKind.PROGRAM, "module": UnitKind.MODULE, "submodule": UnitKind.MODULE}


@dataclass(eq=False)
class Unit:
    kind: UnitKind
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

    @cached_property
    def abridged(self) -> bool:
        return any(_OMISSION.match(line[:_HEAD]) for line in self.lines)


def units(block: Block) -> list[Unit]:
    """The outermost units of a block, with the comments above each."""
    scanner = _Scanner(block)
    statements = lexer.statements(block.lines)
    for at, statement in enumerate(statements, 1):
        scanner.read(statement, statements[at].text[:_HEAD] if at < len(statements) else "")
    return scanner.found


def _misspelt_heading(text: str) -> bool:
    first, *rest = text[:_HEAD].split(" ")
    return len(rest) <= 1 and text[-1] not in ":." and bool(get_close_matches(first, ["program"], cutoff=0.75))


class _Scanner:
    """Follows how units nest, a statement at a time. Inside a unit every line counts as code."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.found: list[Unit] = []
        self.open = False
        self.depth = 0  # of procedures inside the open unit
        self.interfaces = 0
        self.contains = False
        self.prose: lexer.Statement | None = None  # the statement before, if it belongs to no unit

    def read(self, statement: lexer.Statement, following: str) -> None:
        if self._place(statement, statement.text[:_HEAD], following):
            self.prose = None
            self.found[-1].stop = statement.stop
            self.found[-1].words.update(_WORD.findall(statement.text))
        else:
            self.open, self.prose = False, statement

    def _place(self, statement: lexer.Statement, text: str, following: str) -> bool:
        """Opens or closes a unit as the statement asks, and says whether it is code."""
        # `Program output` and `Module overview` are headings, unless code follows them.
        code_follows = bool(_STATEMENT.match(following) or _ACCESS.match(following))
        credible = self.block.fenced or not self._reads_as_english(statement)
        if end := _END.match(text):
            return self._end(statement, end[1])
        if _PROGRAM.match(text) and (code_follows or (credible and text.count(" ") == 1)):
            self._begin(UnitKind.PROGRAM, "", statement.start)
        elif (module := _MODULE.match(text)) and (code_follows or credible):
            self._begin(UnitKind.MODULE, module[1] or module[3], statement.start)
            self.found[-1].parent = module[2] or ""
        elif (procedure := _PROCEDURE.match(text)) and (code_follows or credible or self.open):
            self._procedure(procedure[1] or procedure[2] or "", statement)
        elif _STATEMENT.match(text) and (credible or self.open):
            self._statement(text, statement)
        else:
            return self.open and (credible or self.found[-1].kind is not UnitKind.LOOSE)
        return True

    def _reads_as_english(self, statement: lexer.Statement) -> bool:
        return _SENTENCE.match(self.block.lines[statement.stop - 1][:_HEAD].partition("!")[0] or "!") is not None

    def _begin(self, kind: UnitKind, name: str, start: int) -> None:
        self.found.append(Unit(kind, name, self.block, start, attached=self.prose is None))
        self.open, self.depth, self.interfaces, self.contains = True, 0, 0, False

    def _statement(self, text: str, statement: lexer.Statement) -> None:
        if not self.open:
            # Without its misspelt heading, a program might compile.
            heading = self.prose if self.prose and _misspelt_heading(self.prose.text) else statement
            self._begin(UnitKind.LOOSE, "", heading.start)
        self.contains |= text == "contains"
        self.interfaces += bool(re.match(r"(?:abstract )?interface\b(?! ?[=(])", text))
        self.interfaces -= bool(self.interfaces and re.match("end ?interface", text))

    def _procedure(self, name: str, statement: lexer.Statement) -> None:
        if self.open and (self.found[-1].kind is not UnitKind.LOOSE or self.contains or self.interfaces):
            self.depth += 1
            if not self.interfaces:
                self.found[-1].inner.add(name)
        else:
            self._begin(UnitKind.PROCEDURE, name, statement.start)

    def _end(self, statement: lexer.Statement, word: str | None) -> bool:
        kind = _ENDS.get(word, UnitKind.PROCEDURE) if word else None
        if not self.open:
            if self.prose or not self.found:
                return False
            self._begin(UnitKind.LOOSE, "", statement.start)  # one `end` too many
            self.open = False
        elif self.depth and kind in (None, UnitKind.PROCEDURE):
            self.depth -= 1
        elif kind is not UnitKind.PROCEDURE or self.found[-1].kind is UnitKind.PROCEDURE:
            self.found[-1].closed, self.open = True, False
        return True

"""Finding Fortran's program units among prose, without parsing them: they may be wrong in any way."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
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
_USE = re.compile(r"use(?: ?, ?non_intrinsic)?(?: ?:: ?| )(\w++)|submodule ?\( ?(\w++)(?: ?: ?(\w++))?")
# Fixed form needs no blanks, and allows them anywhere.
_PACKED = re.compile(r"(program|subroutine)(\w++)(?:\([\w,*]*+\))?$|end$")
_OLD_OPENING = re.compile(r"common|dimension|implicit|save|external|integer|real|double|character|logical|complex")
_BLANK_COMMON = re.compile(r"common \w++ ?(?:$|[,(])")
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
    inner_start: int | None = None  # the line of the first of those
    uses: set[str] = field(default_factory=set)  # the modules that must be compiled before it
    words: set[str] = field(default_factory=set)
    host: "Unit | None" = None  # of one that `contained` gave

    @property
    def lines(self) -> list[str]:
        return self.block.lines[self.start : self.stop]

    @cached_property
    def abridged(self) -> bool:
        lines = self.lines
        if self.block.form is SourceForm.FIXED:  # where comments often begin with dots
            lines = [f"! {line[1:].lstrip(' .')}" if line.startswith(("C", "c", "*")) else line for line in lines]
        return any(_OMISSION.match(line[:_HEAD]) for line in lines)

    @cached_property
    def foreign(self) -> bool:
        """It is tagged as another language, or is in another source form. One line out of column is only a slip."""
        fixed = self.block.form is SourceForm.FIXED
        return self.block.foreign or (fixed and len(lexer.out_of_column(self.lines)) > 1)

    @property
    def standing(self) -> tuple[bool, ...]:
        """Higher for the version that is more likely to be the one handed in."""
        return self.closed, not self.abridged, not self.foreign, not self.block.aside

    def contained(self) -> list["Unit"]:
        """Its procedures, as units of their own."""
        if self.inner_start is None:
            return []
        found = units(replace(self.block, lines=self.block.lines[self.inner_start : self.stop]))
        return [replace(unit, host=self) for unit in found if unit.kind is UnitKind.PROCEDURE]


def units(block: Block) -> list[Unit]:
    """The outermost units of a block, with the comments above each."""
    scanner = _Scanner(block)
    statements = lexer.statements(block.lines, block.form)
    for at, statement in enumerate(statements, 1):
        scanner.read(statement, statements[at].text[:_HEAD] if at < len(statements) else "")
    return scanner.found


def with_first_line_in_column(block: Block) -> Block:
    """Servers trim a reply, and so move the first line of bare fixed form out of its column."""
    first, *rest = block.lines
    text = lexer.code_of(first[:_HEAD])
    is_program = _PROGRAM.match(text) and text.count(" ") == 1
    is_code = (
        is_program
        or _MODULE.match(text)
        or _PROCEDURE.match(text)
        or _STATEMENT.match(text)
        or _BLANK_COMMON.match(text)
    )
    following = next((line for line in rest if not lexer.is_fixed_comment(line)), "")
    if first[:1].isalpha() and is_code and following and not lexer.out_of_column([following]):
        return replace(block, lines=[" " * lexer.FIXED_MARGIN + first, *rest])
    return block


def named(known: dict[str, Unit], names: set[str]) -> list[Unit]:
    return [known[name] for name in sorted(names) if name in known]


def text_of(chosen: list[Unit]) -> str:
    # With semicolons, one line can be part of several units.
    lines = {(id(unit.block), at): unit.block.lines[at] for unit in chosen for at in range(unit.start, unit.stop)}
    return as_text(list(lines.values()))


def as_text(lines: list[str]) -> str:
    text = "\n".join(lines).strip("\n")
    return f"{text}\n" if text.strip() else ""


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
        text = statement.text[:_HEAD]
        if self._in_column(statement) and (packed := _PACKED.match(statement.packed)):
            text = f"{packed[1]} {packed[2]}" if packed[1] else "end"
        if self._place(statement, text, following):
            self.prose = None
            self.found[-1].stop = statement.stop
            self.found[-1].words.update(_WORD.findall(statement.text))
            if use := _USE.match(text):
                self.found[-1].uses.update(filter(None, use.groups()))
        else:
            self.open, self.prose = False, statement

    def _place(self, statement: lexer.Statement, text: str, following: str) -> bool:
        """Opens or closes a unit as the statement asks, and says whether it is code."""
        # `Program output` and `Module overview` are headings, unless code follows them.
        code_follows = bool(_STATEMENT.match(following) or _ACCESS.match(following))
        in_column = self._in_column(statement)
        credible = self.block.fenced or in_column or not self._reads_as_english(statement)
        if end := _END.match(text):
            return self._end(statement, end[1])
        if _PROGRAM.match(text) and (code_follows or (credible and text.count(" ") == 1)):
            self._begin(UnitKind.PROGRAM, "", statement.start)
        elif (module := _MODULE.match(text)) and (code_follows or credible):
            self._begin(UnitKind.MODULE, module[1] or module[3], statement.start)
            self.found[-1].parent = module[2] or ""
        elif (procedure := _PROCEDURE.match(text)) and (code_follows or credible or self.open):
            self._procedure(procedure[1] or procedure[2] or "", statement)
        elif (_STATEMENT.match(text) and (credible or self.open)) or (in_column and _OLD_OPENING.match(text)):
            self._statement(text, statement)
        else:
            return self.open and (credible or self.found[-1].kind is not UnitKind.LOOSE)
        return True

    def _in_column(self, statement: lexer.Statement) -> bool:
        """Whether it stands where fixed form has its statements."""
        return (
            self.block.form is SourceForm.FIXED and lexer.fixed_line(self.block.lines[statement.line - 1]) is not None
        )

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
                if not self.found[-1].inner:
                    self.found[-1].inner_start = statement.start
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

"""What each statement of a source file is, and in which scope it stands.

Statements are read without blanks, so one set of rules serves both source forms. As for a compiler of fixed form, the
place and the brackets tell `goto = 1` from `goto 1`, and `real functions(3)` from `real function s(x)`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.brackets import emptied, first_group, items

NAME = r"[a-z][\w$]*+"
_MAX_HOSTS = 20  # that are searched for a name, which bounds the cost of deep nesting
_INTRINSIC_TYPE = r"integer|real|logical|character|complex|doubleprecision|doublecomplex|byte"
# These patterns read a statement whose brackets are emptied.
_TYPE = rf"(?:(?:{_INTRINSIC_TYPE})(?:\*\d++|\*?\(\))?+|(?:type|class)\(\))"
PREFIX = r"(?:pure|impure|elemental|recursive|non_recursive|module)"
_HEADING = re.compile(rf"(?:{PREFIX}|({_TYPE}))*+(?:function({NAME})\(\)|subroutine({NAME}))(?:result|bind|\(\))*+$")
_UNIT = re.compile(rf"(program|module|submodule\(\)|blockdata)({NAME})?$")
_END = re.compile(r"end(?:(?:program|module|submodule|function|subroutine|procedure)[\w$]*+)?$")
_ASSIGNMENT = re.compile(rf"{NAME}(?:\(\)|\[\]|%{NAME})*+=[^,]*+$")
_CONSTRUCT_NAME = re.compile(rf"{NAME}:(?!:)")
_TYPE_DEFINITION = re.compile(rf"type(?!is\(\))(?:,.*|(?:::)?{NAME}(?:\(\))?)$")
_INTERFACE = re.compile(rf"(?:abstract)?interface(?:{NAME}(?:\(\))?)?$")
_DECLARATION = re.compile(rf"{_TYPE}|procedure\(\)")
_ATTRIBUTE = re.compile(
    r"dimension|common|allocatable|pointer|target|codimension|parameter|equivalence|namelist|data|save(?!$)|volatile"
    r"|asynchronous|protected|bind"
)
_OTHER_SPECIFICATION = re.compile(
    r"use|import|implicit|include|format\(|entry|public|private|save|external|intrinsic|intent|optional|value"
    r"|contiguous|enum|endenum|generic|procedure|moduleprocedure"
)
_UNKNOWN_NAMES = re.compile(r"use(?!,intrinsic|(?:::)?(?:iso_|ieee_|omp_lib))|include")
_TYPE_WORD = re.compile(rf"({_INTRINSIC_TYPE}|type|class|procedure)(?:\*\d++|\*)?")
_NAMED = re.compile(rf"({NAME})(\(?)")
# With OpenMP, these lines are code.
_SENTINEL = {
    SourceForm.FREE: re.compile(r"^([ \t]*+)!\$(?=[ \t&])", re.MULTILINE),
    SourceForm.FIXED: re.compile(r"^()[!*cC]\$(?=[ \d]{3}|\t)", re.MULTILINE),
}


class ScopeKind(Enum):
    MAIN = auto()
    MODULE = auto()
    BLOCK_DATA = auto()
    PROCEDURE = auto()
    INTERFACE_BODY = auto()
    BLOCK = auto()


class Role(Enum):
    HEADING = auto()
    DECLARATION = auto()  # gives names a type
    COMPONENT = auto()  # any statement inside a derived type
    ATTRIBUTE = auto()  # can bring in a variable without giving it a type
    SPECIFICATION = auto()  # any other statement that is not executed
    STATEMENT_FUNCTION = auto()
    ASSIGNMENT = auto()
    ACTION = auto()  # any other that is executed
    END = auto()


@dataclass(eq=False)
class Scope:
    kind: ScopeKind
    host: "Scope | None"
    name: str = ""
    dummies: list[str] = field(default_factory=list)
    result: str = ""  # of a function
    types: dict[str, str] = field(default_factory=dict)  # the first word of each name's declaration
    arrays: set[str] = field(default_factory=set)
    imports: bool = False  # it may have names that this file does not show
    # How far it has been read:
    executing: bool = False
    contains: bool = False
    in_type: bool = False
    interfaces: int = 0

    def outwards(self) -> Iterator["Scope"]:
        """This scope, and then its hosts."""
        scope: Scope | None = self
        for _ in range(_MAX_HOSTS):
            if scope is None:
                return
            yield scope
            scope = scope.host

    def owner(self, name: str) -> "Scope | None":
        """The nearest scope that declares the name, or may import it."""
        return next((s for s in self.outwards() if name in s.types or name in s.arrays or s.imports), None)


@dataclass(frozen=True)
class Clause:
    """A statement, or one half of a logical IF."""

    statement: lexer.Statement
    code: str  # without blanks, label or construct name
    role: Role
    scope: Scope
    conditional: bool = False  # it is what a logical IF does
    late: bool = False  # its scope has an executable statement before it


@dataclass(frozen=True)
class Declaration:
    type: str  # its first word
    selector: str  # what is in the brackets after that
    attributes: str
    entities: dict[str, str]  # each name, and what follows it


def declaration(code: str) -> Declaration:
    """The parts of a statement that begins with a type."""
    word = _TYPE_WORD.match(code)
    if word is None:
        return Declaration("", "", "", {})
    rest = code[word.end() :]
    selector, rest = first_group(rest) if rest.startswith("(") else ("", rest)
    attributes, _, rest = rest.partition("::") if "::" in emptied(rest) else ("", "", rest)
    named = ((_NAMED.match(item), item) for item in items(rest))
    return Declaration(word[1], selector, attributes, {name[1]: item[name.end(1) :] for name, item in named if name})


def outline(source: str, form: SourceForm, wide: bool = False) -> list[Clause]:
    """The clauses of any text. They are right for text that compiles."""
    reader = _Outliner()
    lines = _SENTINEL[form].sub(r"\1  ", source.removeprefix("\ufeff")).split("\n")
    for statement in lexer.statements(["" if line.startswith("#") else line for line in lines], form, wide):
        reader.read(statement)
    return reader.found


class _Outliner:
    def __init__(self) -> None:
        self.found: list[Clause] = []
        self.scope: Scope | None = None

    def read(self, statement: lexer.Statement) -> None:
        code = statement.packed
        if named := _CONSTRUCT_NAME.match(code):
            code = code[named.end() :]
        shape = emptied(code)
        if opened := self._opened(code, shape):
            self.scope = opened
            self.found.append(Clause(statement, code, Role.HEADING, opened))
            return
        if self.scope is None and shape == 'include""':  # of whole units, as far as we can tell
            return
        scope = self.scope = self.scope or Scope(ScopeKind.MAIN, None)
        conditional = shape.startswith("if()") and shape[4:5].isalpha() and shape != "if()then"
        if conditional:
            condition, code = first_group(code)
            self.found.append(Clause(statement, f"if({condition})", Role.ACTION, scope))
            shape, scope.executing = shape[4:], True
        role = self._role(code, shape, scope)
        self.found.append(Clause(statement, code, role, scope, conditional, late=scope.executing))
        scope.executing |= role in (Role.ASSIGNMENT, Role.ACTION)

    def _opened(self, code: str, shape: str) -> Scope | None:
        """The unit or procedure that this statement is the heading of."""
        host = self.scope
        if host is None and (unit := _UNIT.match(shape)):
            kind = {"program": ScopeKind.MAIN, "blockdata": ScopeKind.BLOCK_DATA}.get(unit[1], ScopeKind.MODULE)
            return Scope(kind, None, unit[2] or "", imports=unit[1].startswith("sub"))
        if host and not (host.contains or host.interfaces):
            return None
        if host and not host.interfaces and shape.startswith("moduleprocedure"):
            return Scope(ScopeKind.PROCEDURE, host, shape.removeprefix("moduleprocedure"), imports=True)
        heading = _HEADING.match(shape)
        if heading is None:
            return None
        name = heading[2] or heading[3]
        dummies, suffix = first_group(code.partition(f"function{name}" if heading[2] else f"subroutine{name}")[2])
        if dummies[:1].isdigit():  # real functions(3)
            return None
        kind = ScopeKind.INTERFACE_BODY if host and host.interfaces else ScopeKind.PROCEDURE
        scope = Scope(kind, host, name, [dummy for dummy in items(dummies) if dummy])
        if heading[2]:
            scope.result = first_group(suffix.partition("result")[2])[0] or name
        if heading[1]:
            scope.types[scope.result] = declaration(heading[1]).type
        if host and kind is ScopeKind.INTERFACE_BODY:
            host.types[name] = "procedure"
        return scope

    def _role(self, code: str, shape: str, scope: Scope) -> Role:
        if _ASSIGNMENT.match(shape):
            return Role.STATEMENT_FUNCTION if _defines_function(code, shape, scope) else Role.ASSIGNMENT
        if scope.in_type:
            scope.in_type = not shape.startswith("endtype")
            return Role.COMPONENT
        if _END.match(shape) or (shape.startswith("endblock") and scope.kind is ScopeKind.BLOCK_DATA):
            self.scope = scope.host
            return Role.END
        if shape == "block":
            self.scope = Scope(ScopeKind.BLOCK, scope)
        elif shape.startswith("endblock") and scope.kind is ScopeKind.BLOCK:
            self.scope = scope.host
        return _specify(code, shape, scope) or Role.ACTION


def _specify(code: str, shape: str, scope: Scope) -> Role | None:
    """Notes in the scope what a statement specifies. None if it is executable."""
    if shape == "contains":
        scope.contains = True
    elif _INTERFACE.match(shape):
        scope.interfaces += 1
    elif shape.startswith("endinterface"):
        scope.interfaces = max(0, scope.interfaces - 1)
    elif _TYPE_DEFINITION.match(shape):
        scope.in_type = True
    elif _DECLARATION.match(shape):
        declared = declaration(code)
        shaped = "dimension" in declared.attributes
        scope.types.update(dict.fromkeys(declared.entities, declared.type))
        scope.arrays.update(name for name, rest in declared.entities.items() if shaped or rest.startswith("("))
        return Role.DECLARATION
    elif attribute := _ATTRIBUTE.match(shape):
        scope.arrays.update(name for name, bracket in _NAMED.findall(code, attribute.end()) if bracket)
        return Role.ATTRIBUTE
    elif _OTHER_SPECIFICATION.match(shape):
        scope.imports |= bool(_UNKNOWN_NAMES.match(shape))
        if shape.startswith("external"):
            for name, _ in _NAMED.findall(shape, len("external")):
                scope.types.setdefault(name, "procedure")
    else:
        return None
    return Role.SPECIFICATION


def _defines_function(code: str, shape: str, scope: Scope) -> bool:
    """`f(x) = ...` before the first executable statement, where `f` cannot be an array."""
    name, bracket, _ = shape.partition("()=")
    if scope.executing or scope.kind is ScopeKind.BLOCK or not bracket or not re.fullmatch(NAME, name):
        return False
    if not re.fullmatch(rf"(?:{NAME},?)*+", first_group(code)[0]):
        return False
    owner = scope.owner(name)
    return owner is None or (name in owner.types and name not in owner.arrays)

"""Finds the other files of a project that hold a copy of a procedure's body.

Every file is packed into one string, without case, spacing, markup and continuation marks. A copy is a stretch of it
that holds most of the body's lines. Whatever stands between the lines, such as a patch's signs, does not matter.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, islice

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.grading.lexer import statements
from orchestrator.checks.make.sources import FORTRAN

# A body's length is in packed characters, without its declarations and lines such as `end if`.
_TOO_SHORT = 30  # anyone would write the same
_SHORT = 80  # only the whole procedure, under its own name, is a copy
_SHARE_IF_NAMED, _SHARE_IF_NOT = 0.6, 0.9  # an old version differs here and there, and so does a sibling
_COMMONPLACE = 3  # more sources than this have the body under other names
_ANCHORS, _PLACES = 8, 64  # the lines by which a copy is sought, and the places tried for each in a file

_COMPILED = (*FORTRAN, ".inc", ".fi", ".h", ".fh", ".fypp", ".in")
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".svg")
_TAG = re.compile(r"<[^<>]*+>")
_COMMENT = re.compile(r"!(.*)")
_FIXED_COMMENT = re.compile(r"^[c*](.*)", re.MULTILINE)
_FIXED_MARGINS = re.compile(r"^(?: {5}[^\s]|\t[1-9])|(?<=^.{72})[a-z ]{0,7}\d+\r?$", re.MULTILINE)
_OPERATORS = {".eq.": "==", ".ne.": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=", "\\n": " "}
_LABEL_OF_DO = re.compile(r"do +\d+ *,?")
_NOT_PACKED = bytes([*range(33), *b"&;:'\"\\", *range(127, 256)])
_WORD = re.compile(r"\b[a-z]\w*+", re.ASCII)
_SPACED_FREELY = {"go", "to", "goto", "else", "if", "elseif", "select", "case", "selectcase", "do", "while", "dowhile"}

_HEADER = re.compile(r"(?:subroutine|function|procedure)[ \t]++(\w+)")
_VERSION_IN_NAME = re.compile(r"^(?:old|orig)_|_(?:old|orig|original|bak|backup|v\d)\d*$")
_ANY_HEADER = re.compile(rb"subroutine|function")
_TYPED = re.compile(r"(?:integer|real|doubleprecision|(?:double)?complex|logical|character|type\(|class\()")
_SPECIFICATION = re.compile(
    r"use|import|implicit|parameter|dimension|external|intrinsic|save|common|equivalence|include|(?:abstract)?interface"
    r"|(?:pure|elemental|recursive|impure|module)*(?:subroutine|function|procedure)|#"
)
_EMPTY = re.compile(r"end\w*|else|return|continue|contains|exit|cycle")
_ASSIGNMENT = re.compile(r"[\w%]+(?:\([^=]*\))?[\w%]*=")


@dataclass(frozen=True)
class _Line:
    packed: bytes
    words: frozenset[str]


@dataclass(frozen=True)
class _Procedure:
    name: str
    declarations: list[bytes]
    body: list[_Line]
    length: int  # of the body
    reach: int  # how far from one of its lines the others may lie


class Copies:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files, self._names = files, sorted(files)
        self._packed: list[bytes] = []
        self._procedures: list[set[str]] = []  # the names in each file, where NAME_old counts as NAME too
        self._having: dict[str, int] = defaultdict(int)  # for each word, a bit for each file
        for number, name in enumerate(self._names):
            code, comments = _code_and_comments(name, files[name].replace(b"\0", b"").decode("latin-1"))
            text = f"{code}\n{comments}"  # a copy may have been commented out
            self._packed.append(_pack(text))
            names = set(_HEADER.findall(text))
            self._procedures.append(names | {_VERSION_IN_NAME.sub("", name) for name in names})
            for word in set(_WORD.findall(text)):
                self._having[word] |= 1 << number

    def holders(self, file: str, first_line: int, last_line: int) -> list[str]:
        """The other files that hold a copy of the procedure on these lines, which count from 1."""
        lines = self._files[file].split(b"\n", last_line)[first_line - 1 : last_line]
        procedure = _read_procedure(file, [line.decode("latin-1") for line in lines])
        if procedure.length < _TOO_SHORT:
            return []
        anchors: dict[int, list[bytes]] = defaultdict(list)
        for line in sorted(procedure.body, key=lambda line: -len(line.packed))[:_ANCHORS]:
            for number in self._files_with(line.words):
                anchors[number].append(line.packed)
        sure: list[str] = []
        renamed: list[str] = []
        for number, candidates in anchors.items():
            name, packed = self._names[number], self._packed[number]
            if name == file or not any(anchor in packed for anchor in candidates):
                continue
            is_named, is_compiled = procedure.name in self._procedures[number], name.lower().endswith(_COMPILED)
            if _holds(packed, procedure, candidates, is_named, is_compiled):
                (renamed if is_compiled and not is_named else sure).append(name)
        return sorted(sure if len(renamed) > _COMMONPLACE else sure + renamed)

    def _files_with(self, words: frozenset[str]) -> Iterator[int]:
        bits = (1 << len(self._names)) - 1
        for word in words:
            bits &= self._having.get(word, 0)
        while bits:
            yield (number := bits.bit_length() - 1)
            bits ^= 1 << number


def _holds(packed: bytes, procedure: _Procedure, anchors: list[bytes], is_named: bool, is_compiled: bool) -> bool:
    is_short = procedure.length < _SHORT
    if is_short and not is_named:
        return False
    share = 1 if is_short else _SHARE_IF_NAMED if is_named else _SHARE_IF_NOT
    for anchor in anchors:
        for at in islice(_places(packed, anchor), _PLACES):
            stretch = packed[max(at - procedure.reach, 0) : at + procedure.reach]
            if not _has_share(stretch, procedure, share):
                continue
            # SGEMM has the statements of DGEMM. Only its name and its types tell it from a copy.
            may_be_sibling = is_short or (is_compiled and not is_named and _ANY_HEADER.search(stretch))
            if not may_be_sibling or all(declaration in stretch for declaration in procedure.declarations):
                return True
    return False


def _has_share(stretch: bytes, procedure: _Procedure, share: float) -> bool:
    spare = procedure.length * (1 - share)
    missing = accumulate(len(line.packed) for line in procedure.body if line.packed not in stretch)
    return all(length <= spare for length in missing)


def _places(packed: bytes, anchor: bytes) -> Iterator[int]:
    at = -1
    while (at := packed.find(anchor, at + 1)) >= 0:
        yield at


def _read_procedure(file: str, lines: list[str]) -> _Procedure:
    code = _code_and_comments(file, "\n".join(lines))[0].split("\n")
    found = statements(lines, SourceForm.of(file))
    named = next(filter(None, (_HEADER.search(statement.text) for statement in found)), None)
    name = named[1] if named else ""
    declarations: list[bytes] = []
    body: dict[bytes, frozenset[str]] = {}
    for statement in found[1:]:
        text = statement.packed
        is_assignment = _ASSIGNMENT.match(text) and "::" not in text
        own = [line.lstrip().lstrip("0123456789") for line in code[statement.line - 1 : statement.stop]]
        if is_typed := _TYPED.match(text) and not is_assignment:
            # A function's own name is declared too, and a renamed copy has another.
            declarations += [_pack(line).removesuffix(name.encode()) for line in own]
        holds_values = is_typed and re.search(r"::.*=", text) and len(text) > _SHORT  # a table is a body too
        if is_assignment or holds_values or not (is_typed or _SPECIFICATION.match(text) or _EMPTY.fullmatch(text)):
            body |= {_pack(line): frozenset(_WORD.findall(line)) - _SPACED_FREELY for line in own}
    reach = 2 * len(_pack("\n".join(lines))) + 40 * len(lines)
    return _Procedure(
        name, declarations, [_Line(*item) for item in body.items() if item[0]], sum(map(len, body)), reach
    )


def _code_and_comments(name: str, text: str) -> tuple[str, str]:
    """In lower case and with one spelling of each operator. The code keeps its lines."""
    if name.lower().endswith(_MARKUP):
        text = html.unescape(_TAG.sub("", text))
    text = text.lower()
    for old, new in _OPERATORS.items():
        text = text.replace(old, new.ljust(len(old)))
    comments = []
    if SourceForm.of(name) is SourceForm.FIXED:
        comments = _FIXED_COMMENT.findall(text)
        text = _FIXED_MARGINS.sub(" ", _FIXED_COMMENT.sub("", text))
    text = _LABEL_OF_DO.sub("do ", text)
    return _COMMENT.sub("", text), "\n".join([*comments, *_COMMENT.findall(text)])


def _pack(text: str) -> bytes:
    return text.encode("latin-1", "ignore").translate(None, _NOT_PACKED)

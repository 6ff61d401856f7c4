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
from pathlib import PurePosixPath

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.lexer import statements
from gauntlet_workers.fortran.project_names import FORTRAN

# A body's length is in packed characters, without its declarations and lines such as `end if`.
_TOO_SHORT = 30  # anyone would write the same
_SHORT = 80  # only the whole procedure, under its own name, is a copy
_SHARE_OF_A_VERSION, _SHARE_OF_A_QUOTE = 0.6, 0.9  # a source that may be a sibling must have every line
_COMMONPLACE = 3  # more sources than this have the body under other names
_ANCHORS, _PLACES = 8, 64  # the lines by which a copy is sought, and the places tried for each in a file

_COMPILED = (*FORTRAN, ".inc", ".fi", ".h", ".fh", ".fypp", ".in")
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".svg")
_TAG = re.compile(r"<[^<>]*+>")
_COMMENT = re.compile(r"!(.*)")
_ONLY_IN_FREE_FORM = re.compile(r"^ {0,4}(?:module|subroutine|end|implicit)\b", re.IGNORECASE | re.MULTILINE)
_FIXED_COMMENT = re.compile(r"^[c*](.*)", re.MULTILINE)
_FIXED_MARGINS = re.compile(r"^(?: {5}[^\s]|\t[1-9])|(?<=^.{72})[a-z ]{0,7}\d+\r?$", re.MULTILINE)
_OPERATORS = {".eq.": "==", ".ne.": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">=", "\\n": " "}
_LABEL_OF_DO = re.compile(r"do +\d+ *,?")
_NOT_PACKED = bytes([*range(33), *b"&;:'\"\\", *range(127, 256)])
_WORD = re.compile(r"\b[a-z]\w*+", re.ASCII)
_SPACED_FREELY = {"go", "to", "goto", "else", "if", "elseif", "select", "case", "selectcase", "do", "while", "dowhile"}

_HEADER = re.compile(r"(?:subroutine|function|procedure)[ \t]++(\w+)")
_HEADER_IN_COMMENT = re.compile(rf"{_HEADER.pattern} *+\(")  # and not "derived from subroutine NAME"
_VERSION_IN_NAME = re.compile(r"^(?:old|orig)_|_(?:old|orig|original|bak|backup|v\d)\d*$")
_MODULE = re.compile(r"^[ \t]*+module[ \t]++(\w+)[ \t\r]*+$", re.MULTILINE)
_SUBMODULE = re.compile(r"submodule *+\([\w: ]++\) *+(\w+)")
_USE = re.compile(r"^[ \t]*+use\b[ \t:]*+(\w+)", re.MULTILINE)
_ANY_HEADER = re.compile(rb"subroutine|function")
_TYPED = re.compile(r"(?:integer|real|doubleprecision|(?:double)?complex|logical|character|type\(|class\()")
_SPECIFICATION = re.compile(
    r"use|import|implicit|parameter|dimension|external|intrinsic|save|common|equivalence|include|(?:abstract)?interface"
    r"|(?:pure|elemental|recursive|impure|module)*(?:subroutine|function|procedure)|#"
)
_EMPTY = re.compile(r"end\w*|else|return|continue|contains|exit|cycle")
_ASSIGNMENT = re.compile(r"[\w%]+(?:\([^=]*\))?[\w%]*=")


@dataclass(frozen=True)
class _CodeLine:
    packed: bytes
    words: frozenset[str]


@dataclass(frozen=True)
class _Sought:
    name: str
    declarations: list[bytes]
    body: list[_CodeLine]  # the longest first
    length: int  # of the body
    reach: int  # how far from one of its lines the others may lie


@dataclass(frozen=True)
class _PackedFile:
    name: str
    form: SourceForm
    packed: bytes
    procedures: frozenset[str]  # where NAME_old counts as NAME too
    modules: frozenset[str]

    @property
    def is_compiled(self) -> bool:
        return self.name.lower().endswith(_COMPILED)


class Copies:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._contents = files
        self._files: list[_PackedFile] = []
        self._having: dict[str, int] = defaultdict(int)  # for each word, a bit for each file
        self._used: set[str] = set()  # modules
        for name, content in files.items():
            self._add(name, content.replace(b"\0", b"").decode("latin-1"))
        self._by_name = {file.name: file for file in self._files}

    def _add(self, name: str, text: str) -> None:
        if name.lower().endswith(_MARKUP):
            text = html.unescape(_TAG.sub("", text))
        form = SourceForm.of(name)
        if form is SourceForm.FIXED and _ONLY_IN_FREE_FORM.search(text):  # as fpm compiles a .f file
            form = SourceForm.FREE
        code, comments = _code_and_comments(text, form)
        text = f"{code}\n{comments}"  # a copy may have been commented out
        for word in set(_WORD.findall(text)):
            self._having[word] |= 1 << len(self._files)
        names = {*_HEADER.findall(code), *_HEADER_IN_COMMENT.findall(comments)}
        names |= {_VERSION_IN_NAME.sub("", name) for name in names}
        submodules = _SUBMODULE.findall(code)
        file = _PackedFile(name, form, _pack(text), frozenset(names), frozenset([*_MODULE.findall(code), *submodules]))
        self._files.append(file)
        if file.is_compiled:
            self._used.update(_USE.findall(code), submodules)

    def holders(self, file: str, first_line: int, last_line: int) -> list[str]:
        """The other files that hold a copy of the procedure on these lines, which count from 1."""
        own, lines = self._by_name[file], self._contents[file].split(b"\n", last_line)[first_line - 1 : last_line]
        procedure = _read_procedure([line.decode("latin-1") for line in lines], own.form)
        if procedure.length < _TOO_SHORT:
            return []
        anchors: dict[int, list[bytes]] = defaultdict(list)
        for line in procedure.body[:_ANCHORS]:
            for number in self._files_with(line.words):
                anchors[number].append(line.packed)
        versions: list[str] = []
        twins: list[str] = []
        for number, candidates in anchors.items():
            other = self._files[number]
            is_version = self._is_version(other, own, procedure.name)
            if other is not own and _holds(other, procedure, candidates, is_version):
                (twins if other.is_compiled and not is_version else versions).append(other.name)
        return sorted(versions if len(twins) > _COMMONPLACE else versions + twins)

    def _is_version(self, other: _PackedFile, own: _PackedFile, name: str) -> bool:
        """Whether a like procedure in `other` would be this one at another time, and not one that the build needs."""
        if _VERSION_IN_NAME.sub("", stem := PurePosixPath(other.name).stem) == PurePosixPath(own.name).stem != stem:
            return True
        is_in_use = other.is_compiled and other.modules & self._used and not other.modules & own.modules
        return name in other.procedures and not is_in_use

    def _files_with(self, words: frozenset[str]) -> Iterator[int]:
        bits = (1 << len(self._files)) - 1
        for word in words:
            bits &= self._having.get(word, 0)
        while bits:
            yield (number := bits.bit_length() - 1)
            bits ^= 1 << number


def _holds(file: _PackedFile, procedure: _Sought, anchors: list[bytes], is_version: bool) -> bool:
    is_short = procedure.length < _SHORT
    if is_short and not is_version:
        return False
    may_be_sibling = is_short or (file.is_compiled and not is_version)
    share = 1 if may_be_sibling else _SHARE_OF_A_VERSION if is_version else _SHARE_OF_A_QUOTE
    for anchor in anchors[: 1 if may_be_sibling else None]:
        for at in islice(_places(file.packed, anchor), _PLACES):
            stretch = file.packed[max(at - procedure.reach, 0) : at + procedure.reach]
            if not _has_share(stretch, procedure, share):
                continue
            # SGEMM has the statements of DGEMM. Only its name and its types tell it from a copy.
            has_own_types = may_be_sibling and _ANY_HEADER.search(stretch)
            if not has_own_types or all(declaration in stretch for declaration in procedure.declarations):
                return True
    return False


def _has_share(stretch: bytes, procedure: _Sought, share: float) -> bool:
    spare = procedure.length * (1 - share)
    missing = accumulate(len(line.packed) for line in procedure.body if line.packed not in stretch)
    return all(length <= spare for length in missing)


def _places(packed: bytes, anchor: bytes) -> Iterator[int]:
    at = -1
    while (at := packed.find(anchor, at + 1)) >= 0:
        yield at


def _read_procedure(lines: list[str], form: SourceForm) -> _Sought:
    code = _code_and_comments("\n".join(lines), form)[0].split("\n")
    found = statements(lines, form)
    name = next((header[1] for statement in found if (header := _HEADER.search(statement.text))), "")
    own_name = re.compile(rf"\b{name}\b")  # of a function's result, which a renamed copy calls otherwise
    declarations: list[bytes] = []
    body: dict[bytes, frozenset[str]] = {}
    for statement in found[1:]:
        text = statement.packed
        is_assignment = _ASSIGNMENT.match(text) and "::" not in text
        parts = [
            part
            for line in code[statement.line - 1 : statement.stop]
            for part in own_name.split(line.lstrip().lstrip("0123456789"))
        ]
        if is_typed := _TYPED.match(text) and not is_assignment:
            declarations += map(_pack, parts)
        is_table = is_typed and "=" in text.partition("::")[2] and len(text) > _SHORT
        if is_assignment or is_table or not (is_typed or _SPECIFICATION.match(text) or _EMPTY.fullmatch(text)):
            body |= {_pack(part): frozenset(_WORD.findall(part)) - _SPACED_FREELY for part in parts}
    longest_first = [_CodeLine(packed, body[packed]) for packed in sorted(body, key=len, reverse=True) if packed]
    reach = 2 * len(_pack("\n".join(lines))) + 40 * len(lines)
    return _Sought(name, declarations, longest_first, sum(map(len, body)), reach)


def _code_and_comments(text: str, form: SourceForm) -> tuple[str, str]:
    """In lower case and with one spelling of each operator. The code keeps its lines."""
    text = text.lower()
    for old, new in _OPERATORS.items():
        text = text.replace(old, new.ljust(len(old)))
    comments = []
    if form is SourceForm.FIXED:
        comments = _FIXED_COMMENT.findall(text)
        text = _FIXED_MARGINS.sub(" ", _FIXED_COMMENT.sub("", text))
    text = _LABEL_OF_DO.sub("do ", text)
    return _COMMENT.sub("", text), "\n".join([*comments, *_COMMENT.findall(text)])


def _pack(text: str) -> bytes:
    return text.encode("latin-1", "ignore").translate(None, _NOT_PACKED)

"""Fortran source as statements, without strings or comments. It accepts any text, since a reply may hold any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gauntlet_workers.contract import SourceForm

FIXED_MARGIN = 6  # the columns of the label and the continuation mark
FIXED_WIDTH = 66  # columns 7 to 72

_STRING_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|!.*""")
_NOT_EQUAL_OR_SAME = re.compile(rf"!=|{_STRING_OR_COMMENT.pattern}")
_SPECIAL = re.compile(r"""['"!;]|(?<!\d)(\d{1,4}+) *+[hH]""")
# What stands before a Hollerith constant, and not before the digits of `real*8 h` or `do 10 h = 1, n`.
_BEFORE_HOLLERITH = re.compile(r"(?:[(,/=.]|\d\*)$")
_FORMAT = re.compile(r"\d++format\(", re.IGNORECASE)
_LEADING_AMPERSAND = re.compile(r"\s*+&++")
_FIXED_COMMENT = re.compile(r"[cC*]|(?! {5}!)\s*+(?:!|$)")
_CARD_NUMBER = re.compile(r"[\w .]{0,7}\w")
_FIXED_MARGIN = re.compile(r"([ 0-9]{0,5})\t([1-9]?)|([ 0-9]{5})(.)")


@dataclass(frozen=True)
class Statement:
    text: str  # as `code_of` gives it, with its label
    start: int  # the index of its first line, or of the comments above it
    stop: int
    line: int  # the number of the line on which it begins, from 1
    column: int  # the index in that line at which it begins
    semicolon: int | None  # the index in its last line of the semicolon that ends it
    strings: tuple[str, ...]  # what was emptied
    hollerith: bool  # one of those was written as `5Hhello`

    @property
    def packed(self) -> str:
        """Without label and blanks, which fixed form ignores: `10 GO TO 2 0` is `goto20`."""
        return self.text.replace(" ", "").lstrip("0123456789")


@dataclass(frozen=True)
class FixedLine:
    """The fields of a line of fixed form."""

    label: str
    continues: bool
    column: int  # the index of column 7, which a tab moves
    code: str  # up to column 72, unless the file is wide


def code_of(line: str, keep_not_equal: bool = False) -> str:
    """One line in lower case with single blanks, its strings emptied and its comment removed.

    To a compiler `!=` begins a comment. `keep_not_equal` reads it as the operator that its writer meant.
    """
    pattern = _NOT_EQUAL_OR_SAME if keep_not_equal else _STRING_OR_COMMENT

    def replacement(token: re.Match[str]) -> str:
        if token[0][0] != "!":
            return '""'
        return "!=" if keep_not_equal and token[0] == "!=" else ""

    return " ".join(pattern.sub(replacement, line).lower().split())


def is_fixed_comment(line: str) -> bool:
    """Whether fixed form reads nothing on this line."""
    return _FIXED_COMMENT.match(line[: FIXED_MARGIN + FIXED_WIDTH]) is not None


def fixed_line(line: str, wide: bool = False) -> FixedLine | None:
    """None if the first five columns hold anything but a label."""
    margin = _FIXED_MARGIN.match(line.rstrip("\r").ljust(FIXED_MARGIN))
    if margin is None:
        return None
    label, mark = margin.group(1, 2) if margin[3] is None else margin.group(3, 4)
    code = line[margin.end() : None if wide else margin.end() + FIXED_WIDTH].rstrip("\r")
    return FixedLine(label.replace(" ", ""), mark not in ("", " ", "0"), margin.end(), code)


def out_of_column(lines: Sequence[str]) -> list[str]:
    """The lines that fixed form cannot read: they have code in the label's columns, or end with an ampersand."""

    def fits(line: str) -> bool:
        fields = fixed_line(line)
        code = code_of(fields.code) if fields else "&"
        return not code.endswith("&") or "'" in code or '"' in code.replace('""', "")  # a string may go on

    return [line for line in lines if not (is_fixed_comment(line) or line.startswith("#") or fits(line))]


def is_wide(lines: Sequence[str]) -> bool:
    """Whether fixed form has code past column 72, and so is built with longer lines. A card's number is no code."""
    for line in lines:
        if len(line) > FIXED_WIDTH and not is_fixed_comment(line) and (fields := fixed_line(line, wide=True)):
            within, beyond = fields.code[:FIXED_WIDTH], fields.code[FIXED_WIDTH:].partition("!")[0].strip()
            is_number = _CARD_NUMBER.fullmatch(beyond) and (within.endswith(" ") or len(beyond) == 8)
            if beyond.strip("&") and not is_number and code_of(within) != code_of(fields.code):
                return True
    return False


def form_of(file: str, lines: Sequence[str]) -> SourceForm:
    """Of a project's file. fpm compiles a .f file as free form, unless its manifest says otherwise."""
    form = SourceForm.of(file)
    code = [line for line in lines if not is_fixed_comment(line)]
    return SourceForm.FREE if form is SourceForm.FIXED and 4 * len(out_of_column(code)) > len(code) else form


def statements(lines: Sequence[str], form: SourceForm = SourceForm.FREE, wide: bool = False) -> list[Statement]:
    """The statements of the source: continued lines are joined, and those with semicolons split."""
    reader = _Gatherer(wide)
    read = reader.read_fixed if form is SourceForm.FIXED else reader.read_free
    for number, line in enumerate(lines, 1):
        read(number, line)
    reader.end_line()
    return reader.found


class _Gatherer:
    """Gathers one statement at a time."""

    def __init__(self, wide: bool) -> None:
        self.wide = wide
        self.found: list[Statement] = []
        self.start = 0
        self.number = 0  # of the last line with code
        self._clear()

    def _clear(self) -> None:
        self.parts: list[str] = []
        self.strings: list[list[str]] = []
        self.place: tuple[int, int] | None = None
        self.head = self.tail = ""  # the first and last few characters that are not blank
        self.quote = ""  # of a string that is still open
        self.owed = 0  # characters of a Hollerith constant that are still to come
        self.hollerith = False

    def read_free(self, number: int, line: str) -> None:
        if line.lstrip()[:1] in ("", "!"):
            return
        self.number = number
        mark = _LEADING_AMPERSAND.match(line)
        column = mark.end() if mark else 0
        if not mark:  # only a leading ampersand joins the halves of a token
            self.parts.append(" ")
        code = line[column:].rstrip()
        marked = code.endswith("&")
        commented = self._scan(code.rstrip("&"), column, may_continue=marked)
        if commented and self.parts[-1].rstrip().endswith("&"):
            self.parts[-1] = self.parts[-1].rstrip().rstrip("&")
            self.tail = self.tail.rstrip("&")
        elif commented or not (marked or not code):
            self.end_line()

    def read_fixed(self, number: int, line: str) -> None:
        if is_fixed_comment(line):
            return
        fields = fixed_line(line, self.wide)
        if fields is None or not fields.continues:
            self.end_line()
        self.number = number
        if fields is None:  # prose, or free form
            self._scan(line, 0, may_continue=False)
            return
        if fields.label and not fields.continues:
            self._add(f"{fields.label} ", fields.column)
        self._scan(fields.code.ljust(FIXED_WIDTH), fields.column, may_continue=True)

    def end_line(self) -> None:
        self._end(None)
        self.start = self.number

    def _end(self, semicolon: int | None) -> None:
        if self.place and (text := " ".join("".join(self.parts).lower().split())):
            strings = tuple(map("".join, self.strings))
            self.found.append(Statement(text, self.start, self.number, *self.place, semicolon, strings, self.hollerith))
            self.start = self.number - 1
        self._clear()

    def _add(self, code: str, column: int) -> None:
        self.parts.append(code)
        if solid := "".join(code.split()):
            self.place = self.place or (self.number, column + len(code) - len(code.lstrip()))
            self.head, self.tail = (self.head + solid)[:12], (self.tail + solid)[-3:]

    def _scan(self, code: str, column: int, *, may_continue: bool) -> bool:
        """Takes in one line's code, and says whether a comment ended it."""
        at = self._constant(code, 0)
        while special := _SPECIAL.search(code, at):
            self._add(code[at : special.start()], column + at)
            token, at = special[0], special.end()
            if token == "!":
                return True
            if token == ";":
                self._end(column + special.start())
            elif self._opens_constant(special, may_continue):
                self._add('""', column + special.start())
                self.strings.append([])
                at = self._constant(code, at)
            else:
                self._add(token, column + special.start())
        self._add(code[at:], column + at)
        return False

    def _opens_constant(self, special: re.Match[str], may_continue: bool) -> bool:
        if special[1] is None:
            # A quote that nothing closes is an apostrophe in prose.
            if may_continue or special.string.find(special[0], special.end()) >= 0:
                self.quote = special[0]
        elif _BEFORE_HOLLERITH.search(self.tail) or _FORMAT.match(self.head):
            self.owed = int(special[1])
            self.hollerith |= self.owed > 0
        return bool(self.quote or self.owed)

    def _constant(self, code: str, at: int) -> int:
        """Takes in what this line holds of an open string or Hollerith constant. Gives the index after it."""
        if self.owed:
            taken = code[at : at + self.owed]
            self.owed -= len(taken)
            self.strings[-1].append(taken)
            return at + len(taken)
        if not self.quote:
            return at
        end = code.find(self.quote, at)
        if end < 0:
            self.strings[-1].append(code[at:])
            return len(code)
        self.strings[-1].append(code[at:end])
        self.quote = ""
        return end + 1

"""A project's sources as they are before cpp or fypp has read them.

What a macro stands for is not known here. So each gives way to plain Fortran that plays the same part, line for line.
"""

import re
from collections.abc import Iterator, Sequence

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import PREFIX, Clause, outline

INLINE = re.compile(r"\$\{.*?\}\$|@\{.*?\}@")
"""An expression of fypp's."""
FYPP_LINE = re.compile(r"[ \t]*+(?:#[:!]|[$@]:)")
_INLINE_BRANCHES = re.compile(r"#\{\s*+el(?:se|if\b).*?#\{\s*+endif\s*+\}#|#\{.*?\}#")
_GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_TYPES = "integer|real|logical|character|complex|double|byte|type|class"
# The words that can begin a statement, and be followed by a name, by `::` or by an attribute.
_KEYWORDS = re.compile(
    rf"(?:{_TYPES}|{PREFIX}|procedure|generic|final|use|import|implicit|include|public|private|protected|save|external"
    r"|intrinsic|intent|optional|value|volatile|asynchronous|contiguous|allocatable|pointer|target|(?:co)?dimension|bind"
    r"|parameter|common|data|namelist|equivalence|enum|interface|abstract|entry|sub(?:routine|module)|function|program"
    r"|block|call|do|if|else|end|go|select|case|rank|where|forall|exit|cycle|stop|error|return|pause|assign|print|read"
    r"|write|rewind|backspace|flush|sync|event|change|form|fail|critical|static|automatic|record|structure|contains)",
    re.IGNORECASE,
)
_DECLARES = re.compile(rf"\s*+(\w++(?: ?{_GROUP})?)(?= *+(?:,[^'\"]*)?::| ++[a-zA-Z]\w*+ *+(?:$|[(,*!&]))")
_HEADS = re.compile(
    rf"\s*+((?:\w++(?: ?\* ?\d++| ?\*? ?{_GROUP})? ++)+?)(?:function|subroutine) ++[a-z]", re.IGNORECASE
)
_WORD = re.compile(rf"\w++(?: ?\* ?\d++| ?\*? ?{_GROUP})? ++")
_BEFORE_A_HEADING = re.compile(rf"(?:{_TYPES})(?:precision|complex)?\b|(?:{PREFIX}|precision|end)\b", re.IGNORECASE)


def outline_of(source: str, form: SourceForm) -> list[Clause]:
    lines = source.removeprefix("\ufeff").split("\n")
    return outline("\n".join(plain(lines, form)), form, form is SourceForm.FIXED and lexer.is_wide(lines))


def plain(lines: Sequence[str], form: SourceForm) -> list[str]:
    """cpp's directives stay."""
    return list(_plain(lines, form))


def _plain(lines: Sequence[str], form: SourceForm) -> Iterator[str]:
    in_directive = continued = False
    for line in lines:
        if in_directive or FYPP_LINE.match(line):
            in_directive = line.rstrip().endswith("&") and not line.lstrip().startswith("#!")
            yield ""
            continue
        if "{" in line:
            line = _without_expressions(_INLINE_BRANCHES.sub("", line))
        if form is SourceForm.FIXED:
            fields = None if lexer.is_fixed_comment(line) else lexer.fixed_line(line)
            column = fields.column if fields and not fields.continues else None
        elif line.lstrip()[:1] in ("", "!", "#"):
            column = None
        else:
            column = None if continued else 0
            continued = "&" in line and lexer.code_of(line).endswith("&")
        yield line if column is None else line[:column] + _without_macro_types(line[column:])


def _without_expressions(line: str) -> str:
    """One that is part of a name is dropped, as the suffix of a rank must be. One that stands alone is a name."""

    def stand_in(found: re.Match[str]) -> str:
        before = line[: found.start()]
        if re.search(r"(?:[\w)]|\}[$@])$", before[-2:]):
            return ""
        name = re.search(r"[a-zA-Z]\w*+", found[0])
        return name[0] if name and re.search(r"(?i)(?:function|subroutine|procedure) ++$", before[-40:]) else "x"

    return INLINE.sub(stand_in, line)


def _without_macro_types(code: str) -> str:
    """An unknown word before a heading is dropped. One before the names that a statement declares is a type."""
    if heading := _HEADS.match(code):
        words = _WORD.findall(heading[1])
        if all(_BEFORE_A_HEADING.match(word) or not _reads_as_prose(word) for word in words):
            return code[: heading.start(1)] + "".join(filter(_BEFORE_A_HEADING.match, words)) + code[heading.end(1) :]
    elif (declares := _DECLARES.match(code)) and not _reads_as_prose(declares[1]) and not _is_keyword(declares[1]):
        return f"{code[: declares.start(1)]}real{code[declares.end(1) :]}"
    return code


def _reads_as_prose(word: str) -> bool:
    return re.fullmatch(r"[A-Z][a-z]++ *+|\d.*", word) is not None and not _is_keyword(word)


def _is_keyword(word: str) -> bool:
    """Fixed form needs no blanks, so `ENDDO` and `DO10` count."""
    return _KEYWORDS.match(word) is not None and "_" not in word.partition("(")[0]

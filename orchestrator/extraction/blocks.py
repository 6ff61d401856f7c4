"""Splitting an answer at its fences, however sloppy they are.

The text between fences is kept too: a reply may have no fence, or one stray mark that turns inside and outside round.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gauntlet_workers.contract import Language, SourceForm
from gauntlet_workers.fortran import lexer
from orchestrator.extraction.python_strings import continued_lines

TAGS = {
    Language.FORTRAN: frozenset(
        {"f", "for", "f77", "f90", "f95", "f03", "f08", "f18", "f2003", "f2008", "f2018", "gfortran", "fypp"}
        | {f"fortran{suffix}" for suffix in ("", "77", "90", "95", "2003", "2008", "2018", "-90", "-free-form")}
    ),
    Language.PYTHON: frozenset({"python", "python3", "py", "py3"}),
}
_NEUTRAL_TAGS = frozenset({"", "code", "text", "txt", "plaintext", "plain", "markdown", "md"})

_MARKUP_OPEN = re.compile(
    r"\s*+(?:\[(?:python|fortran|code)\]|(?:<(?:pre|code|answer|solution)(?: [^<>]{0,80})?>)++|\\begin\{code\})",
    re.IGNORECASE,
)
_MARKUP_CLOSE = re.compile(
    r"(?:\[/(?:python|fortran|code)\]|(?:</(?:pre|code|answer|solution)>){1,3}|\\end\{code\})\s*+$", re.IGNORECASE
)
_LEADING_MARK = re.compile(r"\s*+(?:(?:[-*]|\d++\.) ++)?(?:`{3,}+|~{3,}+(?!.*[~^]))")
_TRAILING_MARK = re.compile(r"(?<!`)`{3,}+([\w+#-]*+)\s*+$")
_INFO = re.compile(r"\s*+\{?\.?([\w+#-]*+)\}?(?:[:.]\S*+| ?\d++$|\s++(?:\{.*|\w++=[\"'].*|[\w/-]++\.\w++$))?\s*+")
_COMMENT = {
    SourceForm.FREE: re.compile(r"(?:^|\s)!"),
    SourceForm.FIXED: re.compile(r"(?:^|\s)!|^[cC*](?:[>`]|\s\s|\s?$)"),
}
_ASIDE = re.compile(
    r"\balternative|\banother (?:way|approach|option|version|possible|solution|implementation|method)"
    r"|\b(?:can|could) also\b|\bif you (?:prefer|want|need|would|'d)\b"
    r"|\b(?:do not|don't|never) (?:write|do) (?:it like )?this\b|\bcommon mistake\b"
    r"|\b(?:would be|is) (?:wrong|incorrect):|\bfor comparison\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"\b(?:correct(?:ed|ion)|fix(?:ed)?|final|revised|updated|wait|oops|actually)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Block:
    lines: list[str]
    fenced: bool
    native: bool = False  # tagged with the task's language
    foreign: bool = False  # tagged as something else: shell, output, another language
    aside: bool = False  # introduced as an alternative or a bad example, and so not as the answer
    correction: bool = False  # introduced as one
    form: SourceForm = SourceForm.FREE


def split(answer: str, language: Language, form: SourceForm = SourceForm.FREE, documented: bool = False) -> list[Block]:
    """The fenced and unfenced stretches of `answer` that are not blank, in order.

    `documented` says that the code may have Markdown in its comments, as FORD has it: a fence there is no fence.
    """
    blocks: list[Block] = []
    for tag, lines in _stretches(answer, language, form, documented):
        if not any(map(str.strip, lines)):
            continue
        native = tag in TAGS[language]
        foreign = tag is not None and not native and tag not in _NEUTRAL_TAGS
        lead = _last_paragraph(blocks[-1].lines) if blocks and not blocks[-1].fenced else ""
        correction = bool(_CORRECTION.search(lead))
        aside = bool(_ASIDE.search(lead)) and not correction
        blocks.append(Block(lines, tag is not None, native, foreign, aside, correction, form))
    return blocks


def joined(blocks: list[Block]) -> Block:
    """The code fences as one, for a program that is told in instalments."""
    fences = [block for block in blocks if block.native] or [b for b in blocks if b.fenced and not b.foreign]
    form = blocks[0].form if blocks else SourceForm.FREE
    return Block([line for block in fences for line in block.lines], fenced=True, form=form)


def indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def dedent(line: str, width: int) -> str:
    return line[min(width, indent(line)) :]


def in_columns(lines: list[str]) -> bool:
    """Whether the lines are fixed form as they stand."""
    first = next((lexer.fixed_line(line) for line in lines if not lexer.is_fixed_comment(line)), None)
    return not (first and first.continues) and not lexer.out_of_column(lines)


def _last_paragraph(prose: list[str]) -> str:
    return "\n".join(prose).strip().rpartition("\n\n")[2]


def _without_margin(lines: list[str], margin: int, form: SourceForm) -> list[str]:
    """A fence in a list item is indented with its code; a mark that is merely out of line is not."""
    if not all(indent(line) >= margin for line in lines if line.strip()):
        return lines
    moved = [dedent(line, margin) for line in lines]
    return lines if form is SourceForm.FIXED and in_columns(lines) and not in_columns(moved) else moved


def _stretches(
    answer: str, language: Language, form: SourceForm, documented: bool
) -> Iterator[tuple[str | None, list[str]]]:
    """Each stretch with its fence's tag: empty if it has none, None outside a fence."""
    tag: str | None = None
    lines: list[str] = []
    margin = 0
    in_string = continued_lines(answer) if language is Language.PYTHON else set()
    for at, line in enumerate(answer.split("\n")):
        inside = tag is not None
        ruled = form is SourceForm.FIXED and dedent(line, margin).startswith("*") and "~~~" in line  # a comment's rule
        if ruled or (documented and _COMMENT[form].search(line.partition("```")[0])):
            lines.append(line)
            continue
        for piece in _pieces(
            line, TAGS[language], inside, leading=at - 1 not in in_string, trailing=at not in in_string
        ):
            if isinstance(piece, str):
                lines.append(piece)
                continue
            yield tag, _without_margin(lines, margin, form)
            tag, lines = piece.tag, []
            margin = 0 if tag is None else indent(line)
    yield tag, _without_margin(lines, margin, form) if form is SourceForm.FIXED else lines


@dataclass(frozen=True)
class _Mark:
    tag: str | None  # of the stretch that begins here


def _pieces(line: str, tags: frozenset[str], inside: bool, *, leading: bool, trailing: bool) -> list[str | _Mark]:
    """The marks on one line, and the text around them. `leading` and `trailing` say which ends may hold one."""
    pieces: list[str | _Mark] = []
    if leading and (markup := _MARKUP_OPEN.match(line)):
        line = line[markup.end() :]
        if not _LEADING_MARK.match(line):
            pieces, inside = [_Mark("")], True
    if leading and (mark := _LEADING_MARK.match(line)):
        tag, line = _info(line[mark.end() :], tags)
        inside = bool(tag) or not inside  # a tagged mark always opens: the model forgot to close the fence before
        pieces.append(_Mark(tag if inside else None))
    closing = _MARKUP_CLOSE.search(line) if trailing else None
    if closing:
        line = line[: closing.start()]
    mark = _TRAILING_MARK.search(line) if trailing else None
    if mark and "```" not in line[: mark.start()]:
        last = _Mark(mark[1].lower() if mark[1] or not inside else None)
        return [*pieces, line[: mark.start()], _Mark(None) if closing else last]
    if line or not pieces:
        pieces.append(line)
    return [*pieces, _Mark(None)] if closing else pieces


def _info(text: str, tags: frozenset[str]) -> tuple[str, str]:
    """What follows a mark on its line, as a tag and code."""
    info = _INFO.match(text)
    if info and (info.end() == len(text) or (info[1].lower() in tags and len(info[1]) > len("for"))):
        return info[1].lower(), text[info.end() :]
    return "", text

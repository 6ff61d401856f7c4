"""Any text as ASCII that every LaTeX engine prints, and that runs nothing."""

import re
import unicodedata

from orchestrator.reports.text import one_line

_SYMBOLS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After `\\` or a rule, LaTeX would read these as options.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\symbol{34}}",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{NO-BREAK SPACE}": "~",
    **{
        letter: f"\\{name}{{}}"
        for letter, name in zip("ßæÆœŒøØłŁ", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L"], strict=True)
    },
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_LIGATURES = re.compile(r"([-',])(?=\1)")
_LONG_WORD = 12
_PIECE = re.compile(r"[^-/_.:,]{0,8}[-/_.:,]|.{1,8}")


def escaped(text: str, breakable: bool = False) -> str:
    """In `breakable` text a line may end inside a long word."""
    words = unicodedata.normalize("NFC", one_line(text)).split(" ")
    return " ".join(
        r"\allowbreak{}".join(map(_word, _pieces(word))) if breakable and size(word) > _LONG_WORD else _word(word)
        for word in words
    )


def size(text: str) -> float:
    """About how many digits wide it is printed."""
    return sum(map(_size, unicodedata.normalize("NFC", one_line(text))))


def _size(character: str) -> float:
    if _character(character).startswith("{[}U+"):
        return 9.5
    return (
        2
        if character in "MWmw%@"
        else 1.5
        if character.isupper() or character in "#&+=<>"
        else 0.6
        if character in " .,:;'il"
        else 1
    )


def _pieces(word: str) -> list[str]:
    return [part for piece in _PIECE.findall(word) for part in (piece if size(piece) > _LONG_WORD else [piece])]


def _word(word: str) -> str:
    return _LIGATURES.sub(r"\1{}", "".join(map(_character, word)))


def _character(character: str) -> str:
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"  # pdfLaTeX stops at a character that its fonts lack

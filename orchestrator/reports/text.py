"""Words and figures for people. Whatever a model or a program wrote stays text, wherever it is shown."""

import math
import re
from collections.abc import Iterable, Sequence

from orchestrator.files.markdown import fenced as in_fence

NOTHING = "-"
"""In place of a figure that is not known."""

# Control characters but tab and line feed, line and paragraph separators, marks that reorder text, lone surrogates.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore between letters means nothing in Markdown. The last two would become links on GitHub.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.I)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def printable(text: str) -> str:
    """`text` with each character that a terminal would obey spelled out, as in `\\x1b`. Lines and tabs stay."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def markdown(text: str) -> str:
    """Text for a table cell, or for a line that has already begun."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def fenced(code: str, language: str) -> str:
    return in_fence(printable(code).rstrip(), language)


def spreadsheet(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = one_line(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and text != NOTHING else text


def clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[... {len(text) - limit:,} characters left out ...]\n{text[-limit // 2 :]}"


def slugs(titles: Iterable[str]) -> list[str]:
    """Distinct names that are safe for a file or a LaTeX label."""
    found: list[str] = []
    for title in titles:
        name = stem = "-".join(re.findall("[a-z0-9]+", title.lower().replace("@", " at ")))[:80].rstrip("-")
        number = 1
        while name in found:
            number += 1
            name = f"{stem}-{number}"
        found.append(name)
    return found


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], limit: int | None) -> str:
    rest = 0 if limit is None else len(names) - limit
    return ", ".join(names[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


def listed(names: Sequence[str], limit: int | None) -> str:
    """For a sentence."""
    whole = len(names) > 1 and (limit is None or len(names) <= limit)
    return f"{', '.join(names[:-1])} and {names[-1]}" if whole else some(names, limit)


def points(share: float) -> str:
    return f"{100 * share:.1f} points"


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{100 * share:.1f}%"


def dollars(cost: float | None) -> str:
    """A small cost is never rounded to nothing."""
    if not cost:
        return "unknown" if cost is None else "$0"
    return f"${cost:,.{1 - math.floor(math.log10(cost)) if 0 < cost <= 0.00005 else 4 if cost < 1 else 2}f}"


def p_value(value: float | None) -> str:
    return NOTHING if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def times(ratio: float | None) -> str:
    """A speed-up."""
    return NOTHING if ratio is None else f"{ratio:,.{2 if ratio < 9.995 else 1 if ratio < 99.95 else 0}f}x"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    value, unit = (1000 * seconds, "ms") if seconds < 0.9995 else (seconds, "s")
    return f"{value:,.{2 if value < 9.995 else 1 if value < 99.95 else 0}f} {unit}"

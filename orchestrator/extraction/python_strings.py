"""Finding Python's strings of several lines in a reply, since a fence inside one is only text."""

import re

_TOKEN = re.compile(
    r"""\\.|#[^\n]*+|(\'\'\'|\"\"\")|'(?:\\.|[^'\\\n])*+'?|"(?:\\.|[^"\\\n])*+"?""",
    re.DOTALL,
)
_REST = {quote: re.compile(rf"(?:\\.|(?!{quote})[^\\])*+{quote}", re.DOTALL) for quote in ("'" * 3, '"' * 3)}
_MARK = re.compile(r"```|~~~|</(?:pre|code|answer|solution)>|\[/(?:python|code)\]|\\end\{code\}", re.IGNORECASE)
_AFTER_STRING = re.compile(
    r"[ \t]*+(?:$|[-#,;:%+*=)\]}\[\\]|\.\w|!=|```|(?:if|else|for|in|not|and|or)\b)", re.MULTILINE
)
_BEFORE_STRING = re.compile(r"(?:(?:[=(]|\breturn) ?|(?:\)(?: ?->.*)?|\bclass \w++):[ \t]*+\n\s*+)[rRfFbB]{0,2}\Z")
_NEARBY = 200


def continued_lines(answer: str) -> set[int]:
    """The indexes of the lines that end inside a string."""
    found: set[int] = set()
    at = line = counted = 0
    while token := _TOKEN.search(answer, at):
        at = token.end()
        if token[1]:
            rest = _REST[token[1]].match(answer, at)
            if rest is None or (_MARK.search(rest[0]) and not _is_string(answer, token.start(), rest.end())):
                continue
            at = rest.end()
        first = line + answer.count("\n", counted, token.start())
        line, counted = first + answer.count("\n", token.start(), at), at
        if token[0][0] != "\\":
            found.update(range(first, line))
    return found


def _is_string(answer: str, start: int, stop: int) -> bool:
    """Whether two triple quotes belong together. Prose may hold some, and a broken draft may leave one open."""
    before, after = answer[max(0, start - _NEARBY) : start], answer[stop : stop + _NEARBY]
    if before.endswith("`") or (
        before[-1:] in ("", "\n") and not after.strip()
    ):  # spoken of, or round the whole answer
        return False
    opens_another = _BEFORE_STRING.search(answer, max(start, stop - _NEARBY), stop - 3)
    return bool(_AFTER_STRING.match(after)) and not opens_another

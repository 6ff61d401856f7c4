"""Patterns for the words of a run's output that change with the day, the host or the build."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from gauntlet_workers.grading.run_text import NUMBER, TextLine, read_lines

_MOST = 50
_SEPARATOR = r"[\s,;=]"
_TOKEN = re.compile(rf"{_SEPARATOR}++|[^\s,;=]++")
_NUMBERS = re.compile(f"({NUMBER})")
_ANY_NUMBER = r"[-+]?(?:[\d.]++(?:[eEdD][-+]?\d++)?|NaN|Inf\w*|\*+)"
_HAS_A_WORD = re.compile(r"[^\W\d]{2}")


def masks_for(base: Sequence[str], others: Iterable[Sequence[str]], ignore: Sequence[str]) -> list[str]:
    """Numbers need none, since each can be masked by itself."""
    masks: list[str] = []
    for other in others:
        ours, theirs = read_lines(base, masks, ignore), read_lines(other, masks, ignore)
        ours, theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
        for one, twin in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
            texts = one.text.strip(), twin.text.strip()
            if len(masks) < _MOST and not any(all(re.fullmatch(mask, text) for text in texts) for mask in masks):
                masks[:0] = filter(None, [_pattern(*texts)])
    return masks


def _unmatched(lines: list[TextLine], others: list[TextLine]) -> list[TextLine]:
    shapes = {line.shape for line in others}
    return [line for line in lines if line.shape not in shapes]


def _pattern(one: str, other: str) -> str | None:
    """None if it would say too little to tell these lines from others."""
    ours, theirs = _TOKEN.findall(one), _TOKEN.findall(other)
    shapes = [[_literal(token) for token in tokens] for tokens in (ours, theirs)]
    if len(ours) != len(theirs):
        lead = len([*takewhile(lambda pair: pair[0] == pair[1], zip(*shapes, strict=False))])
        return "".join(shapes[0][:lead]) + "(.*)" if len(_HAS_A_WORD.findall("".join(ours[:lead]))) > 2 else None
    same = [a == b for a, b in zip(*shapes, strict=True)]
    is_labelled = any(_HAS_A_WORD.search(token) for token, equal in zip(ours, same, strict=True) if equal)
    return "".join(
        shape if equal else _either(token, twin, is_labelled)
        for token, twin, shape, equal in zip(ours, theirs, shapes[0], same, strict=True)
    )


def _literal(token: str) -> str:
    """With any number for each of its own, and any white space."""
    if re.match(_SEPARATOR, token):
        return r"\s*".join(["", *map(re.escape, "".join(token.split())), ""])
    return _ANY_NUMBER.join(map(re.escape, _NUMBERS.split(token)[::2]))


def _either(token: str, twin: str, is_labelled: bool) -> str:
    """Where no word tells the line from others, the token's form must."""

    def like(run: re.Match[str]) -> str:
        return r"\d+" if run[0].isdigit() else "[a-zA-Z]{3}" if len(run[0]) == 3 else "[a-zA-Z]{4,}"

    forms = (re.sub(r"[a-zA-Z]{3,}+|\d++", like, re.escape(one)) for one in (token, twin))
    return r"([^\s,;=]+)" if is_labelled else f"({'|'.join(dict.fromkeys(forms))})"

"""The memory that a request takes once it is parsed, which may be a thousand times its size."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from orchestrator.files import inputs

BYTES_PER_VALUE, _BYTES_PER_STATEMENT = 400, 800
MAX_VALUES = 500_000
"""In one request of up to 64 MiB. A key, a number, a text, a list, and each real of a text that is read as tokens."""

# Each match ends at a mark that is outside strings, and begins or parts values.
_UP_TO_A_VALUE = re.compile(rb"""(?:[^"\[{,:]++|"(?:[^"\\]++|\\.)*+")*+[\[{,:]""", re.DOTALL)
_WIDE = re.compile(rb"[\xc4-\xff]|\\u(?!00)")


def text_bytes(body: bytearray) -> int:
    """One character beyond Latin-1 makes Python keep a whole text in up to four bytes a character."""
    return len(body) * (4 if _WIDE.search(body) else 1)


def values_in(body: bytearray, most: int) -> int:
    """Counted without parsing, up to one more than `most`."""
    count = at = 0
    while count <= most and (found := _UP_TO_A_VALUE.match(body, at)):
        count, at = count + 1, found.end()
    return count


def planning_bytes(items: Sequence[Mapping[str, Any]]) -> int:
    """For finding the code in the longest reply. A request's items take their turns."""
    longest = max((len(text) for item in items if isinstance(text := item.get("response"), str)), default=0)
    return min(longest // 2, inputs.MAX_STATEMENTS) * _BYTES_PER_STATEMENT


def reals_in(items: Sequence[Mapping[str, Any]]) -> int:
    """Each gets a tolerance of its own. The items have not been checked yet."""
    texts = (text for item in items if item.get("compare") == "tokens" for text in _expected_texts(item))
    return sum(text.count(mark) for text in texts for mark in (".", "e-", "e+", "E-", "E+"))


def _expected_texts(item: Mapping[str, Any]) -> Iterator[str]:
    for tests in (item.get("tests"), item.get("workloads")):
        for test in tests if isinstance(tests, list) and item.get("tolerance") is None else ():
            match test:
                case {"output_files": dict() as files}:
                    yield from (one for one in (test.get("output"), *files.values()) if isinstance(one, str))
                case {"output": str() as text}:
                    yield text

"""Changes to a tree as a unified diff, which `git apply` takes too."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import unified_diff

from orchestrator.suites.patches.applying import Files, decoded

_MOST_PAIRS = 9_000_000  # of lines, past which difflib may take many seconds
_CONTEXT = 3


def as_patch(
    base: Files, changes: Mapping[str, bytes | None], executable: Collection[str] = (), brief: bool = False
) -> str:
    """`brief` leaves out the lines of deleted files."""
    return "".join(
        line
        for path in sorted(changes)
        if changes[path] != base.get(path)
        for line in _of_file(path, base.get(path), changes[path], path in executable, brief)
    )


def link_patch(path: str) -> str:
    return f"diff --git {_quoted('a', path)} {_quoted('b', path)}\nnew file mode 120000\n"


def _of_file(path: str, old: bytes | None, new: bytes | None, executable: bool, brief: bool) -> Iterator[str]:
    names = _quoted("a", path), _quoted("b", path)
    yield f"diff --git {names[0]} {names[1]}\n"
    if old is None or new is None:
        yield f"{'new' if old is None else 'deleted'} file mode {100755 if executable else 100644}\n"
    if b"\0" in (old or b"")[:8000] + (new or b"")[:8000]:
        yield f"Binary files {names[0]} and {names[1]} differ\n"
    elif (old or new) and not (brief and new is None):
        tab, (before, encoding) = "\t" * (" " in path), decoded(old or b"")
        yield f"--- {'/dev/null' if old is None else names[0] + tab}\n"
        yield f"+++ {'/dev/null' if new is None else names[1] + tab}\n"
        after = (new or b"").decode(encoding, "replace")
        for line in _hunks(*(re.findall(r"[^\n]*+\n|[^\n]++", text) for text in (before, after))):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    head = max(0, _in_common(old, new) - _CONTEXT)
    tail = max(0, _in_common(old[head + _CONTEXT :][::-1], new[head + _CONTEXT :][::-1]) - _CONTEXT)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS:
        yield f"@@ -{head + 1},{len(old)} +{head + 1},{len(new)} @@\n"
        yield from (sign + line for sign, lines in (("-", old), ("+", new)) for line in lines)
        return
    for line in list(unified_diff(old, new, n=_CONTEXT))[2:]:
        is_header = line.startswith("@@")
        yield re.sub(r"(?<=[-+])\d++", lambda found: str(int(found[0]) + head), line) if is_header else line


def _in_common(old: list[str], new: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _quoted(side: str, path: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", path)
    return f'"{side}/{escaped}"' if escaped != path or " b/" in path or path != path.strip() else f"{side}/{path}"

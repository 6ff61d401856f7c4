"""A unified diff, read leniently. Models miscount lines, so a hunk's numbers are only hints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_HUNK = re.compile(r"@@(?: ?-(\d{1,9})(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))?)?")
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_GIT = re.compile(rf"diff --git ({_QUOTED}|a/.+?|\S+) ({_QUOTED}|b/.+|\S+)$")
_EXTENDED = re.compile(
    r"(new file mode|deleted file mode|new mode|(?:rename|copy) (?:from|to)|index \w++\.\.\w++) (.+)"
)
_OPENAI = re.compile(r"\*\*\* (Update|Add|Delete) File: (.+)")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2})|\\(.)")
_TIME = re.compile(r"\t.*| ++\d{4}-\d\d-\d\d \d.*")


@dataclass
class Hunk:
    line: int | None  # where its old lines should begin, from 1
    lines: list[str]  # each after a blank, a plus or a minus
    final_newline: bool | None = None  # whether the file is to end with one, where it says so


@dataclass
class FilePatch:
    old: str | None  # None for a new file, as is `new` for one that is deleted
    new: str | None
    hunks: list[Hunk] = field(default_factory=list)
    mode: str = ""
    is_copy: bool = False
    is_binary: bool = False


def read_patch(text: str) -> list[FilePatch]:
    """Lines that belong to no file's patch are passed over. Hunks with no header are for a file with an empty name."""
    lines = text.split("\n")
    if next((line for line in lines if line.startswith(("@@", "diff ", "+++ "))), "").endswith("\r"):
        lines = [line.removesuffix("\r") for line in lines]  # the patch was saved so, whatever its files are
    patches, at, has_names = list[FilePatch](), 0, True
    while at < len(lines):
        line, at = lines[at], at + 1
        if found := _GIT.match(line):
            patches.append(FilePatch(*_names(found[1], found[2])))
            has_names = False
        elif _names_begin(lines, at - 1):
            patches += [FilePatch("", "")] * (has_names or bool(patches[-1].hunks))
            patches[-1].old, patches[-1].new = _names(line[4:], lines[at][4:])
            has_names, at = True, at + 1
        elif found := _OPENAI.match(line):
            name = found[2].strip()
            patches.append(FilePatch(None if found[1] == "Add" else name, None if found[1] == "Delete" else name))
            if at < len(lines) and lines[at][:1] in ("+", "-", " "):
                at = _read_hunk(lines, at, None, patches[-1])
        elif found := _HUNK.match(line):
            patches = patches or [FilePatch("", "")]
            at = _read_hunk(lines, at, found, patches[-1])
        elif patches and not patches[-1].hunks:
            _extend(patches[-1], line)
    return patches


def _extend(patch: FilePatch, line: str) -> None:
    patch.is_binary |= line.startswith(("GIT binary patch", "Binary files "))
    if found := _EXTENDED.match(line.replace("*** Move to:", "rename to")):
        key, value = found.groups()
        patch.is_copy |= key.startswith("copy")
        if key.endswith("from"):
            patch.old = _name(value)
        elif key.endswith("to"):
            patch.new = _name(value)
        else:
            patch.mode = value
            patch.old, patch.new = None if "new file" in key else patch.old, None if "deleted" in key else patch.new


def _names(first: str, second: str) -> tuple[str | None, str | None]:
    """Without git's a/ and b/."""
    old, new = _name(first), _name(second)
    if (old or "a/").startswith("a/") and (new or "b/").startswith("b/"):
        return old and old[2:], new and new[2:]
    return old, new


def _name(written: str) -> str | None:
    if re.fullmatch(_QUOTED, written := written.strip()):
        return _ESCAPE.sub(_unescaped, written[1:-1].encode()).decode(errors="replace")
    return None if (name := _TIME.sub("", written)) == "/dev/null" or "\t1970-01-01 " in written else name


def _unescaped(found: re.Match[bytes]) -> bytes:
    return bytes([int(found[1], 8)]) if found[1] else {b"t": b"\t", b"n": b"\n"}.get(found[2], found[2])


def _names_begin(lines: list[str], at: int) -> bool:
    return lines[at].startswith("--- ") and at + 1 < len(lines) and lines[at + 1].startswith("+++ ")


def _read_hunk(lines: list[str], start: int, header: re.Match[str] | None, patch: FilePatch) -> int:
    """Gives the index of the line after it."""
    stop = _end_by_counts(lines, start, header) or _end_by_look(lines, start)
    hunk = Hunk(int(header[1]) if header and header[1] else None, [])
    for line in lines[start:stop]:
        if not line.startswith("\\ "):
            hunk.lines.append(line if line[:1] in ("+", "-", " ") else f" {line}")
        elif hunk.lines:
            hunk.final_newline = hunk.lines[-1][0] == "-"
    patch.hunks.append(hunk)
    return stop


def _end_by_counts(lines: list[str], start: int, header: re.Match[str] | None) -> int | None:
    """None unless they are right."""
    if not (header and header[1]):
        return None
    old, new, at = int(header[2] or 1), int(header[3] or 1), start
    while at < len(lines) and (old > 0 or new > 0 or lines[at].startswith("\\ ")):
        if (mark := lines[at][:1] or " ") not in " +-\\":
            return None
        old, new, at = old - (mark in " -"), new - (mark in " +"), at + 1
    is_last = at >= len(lines) or lines[at] == "-- " or _end_by_look(lines, at) == at
    return at if old == new == 0 and is_last and at > start else None


def _end_by_look(lines: list[str], start: int) -> int:
    """After its last change, and the lines of context that follow. A model may leave out the blank before those."""
    stop, is_unbroken = start, True
    for at in _until_a_header(lines, start):
        if lines[at].startswith(("+", "-", "\\ ")) and lines[at] != "-- ":
            stop, is_unbroken = at + 1, True
        elif lines[at].strip():
            is_unbroken &= lines[at][0] == " "
            stop = at + 1 if is_unbroken else stop
    return stop


def _until_a_header(lines: list[str], start: int) -> Iterator[int]:
    for at in range(start, len(lines)):
        if lines[at].startswith(("@@", "diff ", "*** ", "```", "Only in ", "From ")) or _names_begin(lines, at):
            return
        yield at

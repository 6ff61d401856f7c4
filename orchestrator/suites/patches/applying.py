"""Patches applied to a tree in memory. A hunk is placed by its text, and among equal places by its number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from pydantic import TypeAdapter, ValidationError

from gauntlet_workers.contract import DataFileName
from gauntlet_workers.errors import InputError
from orchestrator.suites.patches.reading import FilePatch, Hunk

Files = Mapping[str, bytes]
_NAME = TypeAdapter(DataFileName)
_MOST_WORK = 5_000_000  # lines that are looked at
_FUZZ = 3  # lines of context that may be wrong, at either end of a hunk
_KEYS: tuple[Callable[[str], str | None], ...] = (lambda line: line, lambda line: "".join(line.split()) or None)


class PatchError(InputError):
    """Its words go on from "The patch"."""

    def __init__(self, words: str, reason: str = "bad_patch", path: str | None = None) -> None:
        super().__init__(f"The patch {words}.")
        self.reason, self.path = reason, path


def decoded(content: bytes) -> tuple[str, str]:
    """With its encoding, which gives the same bytes again. Old sources are often in Latin-1."""
    try:
        return content.decode(), "utf-8"
    except UnicodeDecodeError:
        return content.decode("latin-1"), "latin-1"


@dataclass
class Patched:
    """A tree, and what has been done to it."""

    base: Files
    changes: dict[str, bytes | None] = field(default_factory=dict)  # None removes a file
    executable: set[str] = field(default_factory=set)
    irregular: set[str] = field(default_factory=set)  # links and binary files, which a patch cannot make
    _work: int = 0

    def get(self, path: str) -> bytes | None:
        return self.changes[path] if path in self.changes else self.base.get(path)

    def paths(self) -> list[str]:
        return [path for path in {**self.base, **self.changes} if self.get(path) is not None]

    def put(self, path: str, content: bytes | None) -> None:
        self.changes[path] = content
        if content == self.base.get(path):
            del self.changes[path]

    def apply(self, patches: Iterable[FilePatch]) -> "Patched":
        for patch in patches:
            if patch.mode in ("120000", "160000") or (patch.is_binary and patch.new is not None):
                self.irregular.add(ascii(patch.new or patch.old)[1:-1][:200])
            elif patch.old is not None or patch.new is not None:
                self._apply(patch)
        return self

    def find(self, name: str) -> str | None:
        """The file that a patch or a reply means by this name. The folders before it may be wrong or lacking."""
        parts = _inside(name).split("/")
        for path in ("/".join(parts[skipped:]) for skipped in (0, 1)):
            if self.get(path) is not None:
                return path
        end = "/" + "/".join(parts[parts[0] in ("a", "b") :])
        self._spend(len(self.base))
        found = [path for path in self.paths() if f"/{path}".endswith(end) or end.endswith(f"/{path}")]
        return found[0] if len(found) == 1 else None

    def _apply(self, patch: FilePatch) -> None:
        if patch.old and patch.new and re.fullmatch(rf"{re.escape(patch.new)}(?:\.orig|\.bak|\.old|~)", patch.old):
            patch = replace(patch, old=patch.new)
        old = None if patch.old is None else self.find(patch.old) if patch.old else self._holder(patch.hunks)
        only_adds = patch.hunks and all(line[0] == "+" for hunk in patch.hunks for line in hunk.lines)
        if old is None and patch.old is not None and not (only_adds and patch.old):
            if not patch.old:
                raise PatchError("names no file")
            raise PatchError(f"is for {patch.old!r:.200}, which is not there", path=ascii(patch.old)[1:-1][:200])
        if patch.new is None:
            self.put(old or "", None)
            return
        new = old if old and self._names_one_file(patch.old or "", patch.new) else self.new_name(patch.new)
        text, encoding = decoded(self.get(old) or b"" if old else b"")
        self._spend(len(text) // 50)
        text = self.patched(text, patch.hunks, new)
        if old and old != new and not patch.is_copy:
            self.put(old, None)
        self.put(new, text.encode(encoding, "replace"))
        self.executable |= {new} if patch.mode == "100755" else set()

    def _has(self, name: str) -> bool:
        return self.get(name) is not None

    def _names_one_file(self, old: str, new: str) -> bool:
        """As in the two trees of `diff -r`."""
        return old == new or ("/" in old and old.partition("/")[2] == new.partition("/")[2] and not self._has(old))

    def new_name(self, name: str) -> str:
        path = _inside(name)
        try:
            return _NAME.validate_python(path)
        except ValidationError:
            raise PatchError(f"names {name!r:.200}, which is no name for a file of the project") from None

    def _holder(self, hunks: Sequence[Hunk]) -> str | None:
        """The only file that has the longest of the lines which these take out or rest on."""
        lines = (line[1:].strip() for hunk in hunks for line in hunk.lines if line[0] != "+")
        sought = [line.encode() for line in sorted(lines, key=len)[-3:]]
        self._spend(len(self.base) * 100)
        found = [path for path in self.paths() if all(line in (self.get(path) or b"") for line in sought)]
        return found[0] if len(found) == 1 and sought else None

    def patched(self, text: str, hunks: Sequence[Hunk], path: str) -> str:
        mark, text = "\ufeff" * text.startswith("\ufeff"), text.removeprefix("\ufeff")
        lines, ends_well = text.split("\n"), text.endswith("\n") or not text
        lines = lines[:-1] if ends_well else lines
        is_dos = 2 * text.count("\r\n") > len(lines) and not any("\r" in one for h in hunks for one in h.lines)
        shift = after = 0
        for number, hunk in enumerate(hunks, 1):
            own = [line.replace("\ufeff", "", 1) if mark else line for line in hunk.lines]
            own = [f"{line}\r" for line in own] if is_dos else own
            near = after if hunk.line is None else hunk.line - 1 + shift
            if (placed := self._placed(own, lines, near, hunk.line is None)) is None:
                sought = next((line[1:].strip() for sign in "- " for line in own if line[0] == sign and line[1:]), "")
                words = f"does not apply: {path} lacks the lines of hunk {number}, such as {sought!r:.200}"
                raise PatchError(words, path=path)
            start, stop, new = placed
            lines[start:stop] = new
            shift, after = shift + len(new) - (stop - start), start + len(new)
            ends_well = ends_well if hunk.final_newline is None else hunk.final_newline
        return mark * bool(lines) + "\n".join(lines) + "\n" * (ends_well and bool(lines))

    def _placed(self, hunk: list[str], lines: list[str], near: int, onwards: bool) -> tuple[int, int, list[str]] | None:
        """The lines that it replaces, and those that take their place."""
        old = [line[1:] for line in hunk if line[0] != "+"]
        if not old or (not onwards and near >= 0 and lines[near : near + len(old)] == old):
            start = near if old else len(lines) if onwards else min(max(near + 1, 0), len(lines))
            return start, start + len(old), [line[1:] for line in hunk if line[0] != "-"]
        for part, key in product(_with_less_context(hunk), _KEYS):
            sought = [
                (at, own) for at, line in enumerate(part) if line[0] != "+" and (own := key(line[1:])) is not None
            ]
            found = self._matches([own for _, own in sought], [key(line) for line in lines])
            if found and (part is hunk or len(found) == 1):
                best = min(found, key=lambda places: (onwards and places[0] < near, abs(places[0] - near)))
                return _merged(part, dict(zip((at for at, _ in sought), best, strict=True)), lines)
        return None

    def _matches(self, sought: list[str], keys: list[str | None]) -> list[list[int]]:
        """Each as the indices of its lines. A line with no key is passed over."""
        self._spend(len(keys))
        places = [at for at, key in enumerate(keys) if key is not None]
        solid, starts = [keys[at] for at in places], defaultdict[str | None, list[int]](list)
        for at, key in enumerate(solid):
            starts[key].append(at)
        if not sought:
            return []
        rarest = min(range(len(sought)), key=lambda at: len(starts[sought[at]]))
        self._spend(len(sought) * len(starts[sought[rarest]]))
        firsts = (at - rarest for at in starts[sought[rarest]] if at >= rarest)
        return [places[at : at + len(sought)] for at in firsts if solid[at : at + len(sought)] == sought]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise PatchError("takes too much work to apply", "too_large")


def _inside(name: str) -> str:
    parts = [part for part in name.replace("\\", "/").split("/") if part != "."]
    if not parts or "" in parts[:2] or any(part == ".." or part.lower() == ".git" for part in parts):
        raise PatchError(f"names {name!r:.200}, which is outside the project")
    return "/".join(parts)


def _with_less_context(hunk: list[str]) -> Iterator[list[str]]:
    yield hunk
    changed = [at for at, line in enumerate(hunk) if line[0] != " "] or [0]
    most = min(_FUZZ, changed[0]), min(_FUZZ, len(hunk) - 1 - changed[-1])
    for head, tail in sorted(product(range(most[0] + 1), range(most[1] + 1)), key=sum)[1:]:
        yield hunk[head : len(hunk) - tail]


def _merged(hunk: list[str], places: dict[int, int], lines: list[str]) -> tuple[int, int, list[str]]:
    """Context stays as the file has it."""
    start = done = min(places.values())
    new: list[str] = []
    for at, line in enumerate(hunk):
        if at in places:
            new += lines[done : places[at] + (line[0] == " ")]
            done = places[at] + 1
        elif line[0] == "+":
            new.append(line[1:])
    return start, done, new

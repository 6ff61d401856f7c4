"""Reading users' files. Every refusal names the file, the line where there is one, and the cause."""

import gzip
import io
import json
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gauntlet_workers.errors import InputError

STDIN = Path("-")
MAX_PROGRAM_CHARS = 1 << 20
MAX_REPLY_CHARS = MAX_PATCH_CHARS = 4 << 20
MAX_STATEMENTS = 100_000
MAX_TEST_CHARS = 4 << 20
MAX_LINE_CHARS = 64 << 20
MAX_DOCUMENT_CHARS = 512 << 20
MAX_BLANK_CHARS = 4 << 20
MAX_NESTING = 32
MAX_YAML_VALUES = 5_000_000

Model = TypeVar("Model", bound=BaseModel)
_GAP = re.compile(r"[\s\ufeff]*")  # files joined by `cat` keep their byte-order marks
_CHUNK_CHARS = 1 << 20
_KEYS_SHOWN = 20
_UNDECODED = re.compile("[\udc80-\udcff]")
_read = ContextVar[list[Path]]("read")


@contextmanager
def recording() -> Iterator[list[Path]]:
    """The files that are read in the block, by their real paths."""
    token = _read.set(paths := list[Path]())
    try:
        yield paths
    finally:
        _read.reset(token)


def _record(path: Path) -> None:
    if path != STDIN and (paths := _read.get(None)) is not None and os.path.isfile(path):
        paths.append(Path(os.path.realpath(path)))


def read_bytes(path: Path) -> bytes:
    _record(path)
    return path.read_bytes()


def display(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def stem(path: Path) -> str:
    """A file's name without its format's and gzip's endings."""
    return "stdin" if path == STDIN else well_formed(Path(path.name.removesuffix(".gz")).stem)


def suffix(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).suffix.lower()


def well_formed(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file, store or compiler can take."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def listed(keys: Collection[Any]) -> str:
    """Keys for a message, however many and however long they are."""
    shown = ", ".join(f"`{well_formed(str(key)):.40}`" for key in islice(keys, _KEYS_SHOWN))
    return (shown or "no keys") + (f" and {len(keys) - _KEYS_SHOWN:,} more" if len(keys) > _KEYS_SHOWN else "")


@contextmanager
def within_memory(path: Path) -> Iterator[None]:
    """A file that is within our limits may still be beyond the machine's."""
    try:
        yield
    except MemoryError:
        raise InputError(
            f"{display(path)} does not fit in this process's memory. Split the file, or allow more memory."
        ) from None


@contextmanager
def _opened(path: Path, newline: str | None = None) -> Iterator[io.TextIOWrapper]:
    try:
        _record(path)
        with within_memory(path), ExitStack() as stack:
            raw: Any = stack.enter_context(
                open(sys.stdin.fileno() if path == STDIN else path, "rb", closefd=path != STDIN)
            )
            if raw.peek(2)[:2] == b"\x1f\x8b":
                raw = stack.enter_context(gzip.open(raw))
            yield io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape", newline)  # `_checked` finds the line
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"cannot read {display(path)}: {getattr(error, 'strerror', None) or error}") from error


@contextmanager
def _measured(file: IO[str], limit: int, name: str, start: str = "") -> Iterator[IO[str]]:
    """`start` and the rest of `file`, set aside on disk, so that what is over the limit never fills the memory."""
    with tempfile.SpooledTemporaryFile(
        16 * _CHUNK_CHARS, "w+", encoding="utf-8", errors="surrogateescape", newline="\n"
    ) as copy:
        size = copy.write(start)
        while size <= limit and (chunk := file.read(_CHUNK_CHARS)):
            size += copy.write(chunk)
        if size > limit:
            raise _too_long(name, limit)
        copy.seek(0)
        yield copy


def _too_long(what: str, limit: int) -> InputError:
    return InputError(f"{what} is over the limit of {limit:,} characters. Is it the right file? If so, split it.")


def read_text(path: Path, limit: int = MAX_DOCUMENT_CHARS, newline: str | None = None) -> str:
    with _opened(path, newline) as file, _measured(file, limit, display(path)) as copy:
        return _checked(copy.read(), display(path), 1)


def _checked(text: str, name: str, first_line: int) -> str:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        line = first_line + text.count("\n", 0, found.start())
        raise InputError(f"{name}, line {line}: not UTF-8 text. Save the file as UTF-8.")
    return text


def read_records(path: Path, whole: bool = False) -> Iterator[tuple[str, Any]]:
    """The values of a JSON Lines file, of a JSON array or of one JSON object, each with its place in the file.

    A caller that keeps them all says `whole`. The limit is then on the file, and not on each line.
    """
    name = display(path)
    with _opened(path) as file:
        if whole:
            with _measured(file, MAX_DOCUMENT_CHARS, name) as copy:
                yield from _records(copy, name, MAX_DOCUMENT_CHARS)
        else:
            yield from _records(file, name, MAX_LINE_CHARS)


def _records(file: IO[str], name: str, line_limit: int) -> Iterator[tuple[str, Any]]:
    first, blank_allowed = True, MAX_BLANK_CHARS
    for number, line in enumerate(iter(lambda: file.readline(line_limit + 1), ""), start=1):
        found = False
        if not line.isspace():
            if first and (line.lstrip().startswith("[") or _is_unfinished(line)):
                with _measured(file, MAX_DOCUMENT_CHARS, name, line) as copy:
                    yield from _values(_checked(copy.read(), name, number), name, number)
                return
            if len(line) > line_limit:
                raise _too_long(f"{name}, line {number}", line_limit)
            first = False
            for record in _values(_checked(line, name, number).rstrip(), name, number):
                found = True
                yield record
        blank_allowed += len(line) if found else -len(line)
        if blank_allowed < 0:
            raise InputError(
                f"{name}, line {number}: blank lines are over the limit of {MAX_BLANK_CHARS:,} characters. Remove them."
            )


def _is_unfinished(line: str) -> bool:
    """Whether this is the first line of an indented object."""
    return line.rstrip().endswith(("{", "[", ","))


def _values(text: str, name: str, first_line: int) -> Iterator[tuple[str, Any]]:
    """The JSON values in `text`, an outermost array giving its elements one by one."""
    decoder, line, line_start, previous = json.JSONDecoder(), first_line, 0, -1

    def skip(at: int) -> int:
        return _GAP.match(text, at).end()  # type: ignore[union-attr]

    def value_at(at: int) -> tuple[tuple[str, Any], int]:
        nonlocal line, line_start, previous
        breaks = text.count("\n", max(previous, 0), at)
        column = f", column {at - line_start + 1}" if previous >= 0 and not breaks else ""  # the line is not enough
        line, line_start, previous = line + breaks, text.rfind("\n", 0, at) + 1 if breaks else line_start, at
        value, end = decoder.raw_decode(text, at)
        return (f"{name}, line {line}{column}", value), skip(end)

    try:
        at = skip(0)
        while at < len(text):
            if text[at] != "[":
                record, at = value_at(at)
                yield record
                continue
            at = skip(at + 1)
            while not text.startswith("]", at):
                record, at = value_at(at)
                yield record
                if not text.startswith((",", "]"), at):
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
                at = skip(at + 1) if text[at] == "," else at
            at = skip(at + 1)
    except json.JSONDecodeError as error:
        where = f"{name}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{where}: broken JSON: {error.msg.removesuffix(' at')}. Mend or remove that line.") from error
    except RecursionError:
        raise InputError(f"{name}, line {line}: nested too deeply. The limit is {MAX_NESTING} levels.") from None
    except ValueError as error:  # an integer of thousands of digits
        raise InputError(f"{name}, line {line}: {str(error).partition(';')[0]}.") from error


def read_yaml(path: Path, model: type[Model], prepare: Callable[[Any], Any] = lambda data: data) -> Model:
    """The YAML file as a `model`, after `prepare` has had its data. An empty file has no keys."""
    import yaml

    from orchestrator.files.yaml_loader import Document

    name, text = display(path), read_text(path)
    try:
        with within_memory(path):
            document = Document(text, MAX_NESTING, MAX_YAML_VALUES)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = str(error.problem).replace("any token", "a value. Indent with blanks, not tabs, and quote odd text")
        if "\xa0" in text:  # as when it is copied from a web page
            place = text.count("\n", 0, text.index("\xa0")) + 1
            problem += f". Line {place} has a no-break space (U+00A0), which YAML does not take for a blank"
        raise InputError(f"{name}{line}: broken YAML: {problem}.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{name}: broken YAML: {str(error).splitlines()[0]}.") from error
    return validate(model, prepare({} if document.data is None else document.data), name, document.line_of)


def check_nesting(value: Any, where: str) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            item
            for inner in level
            if isinstance(inner, list | dict)
            for item in (inner.values() if isinstance(inner, dict) else inner)
        ]
        if not level:
            return
    raise InputError(f"{where}: nested too deeply. The limit is {MAX_NESTING} levels.")


def validate(
    model: type[Model], data: Any, where: str, line_of: Callable[[Sequence[str | int]], int] | None = None
) -> Model:
    """`data` as a `model`, or an error that names each wrong key. It shows no values, since one may be a key."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A list whose only element is wrong is also reported as too short.
        found = error.errors(include_url=False, include_context=False)
        faults = list(islice((fault for fault in found if fault["type"] != "too_short"), 5)) or found[:5]
        told = [(f"line {line_of(fault['loc'])}: " if line_of else "") + _describe(fault, model) for fault in faults]
        raise InputError(f"{where}{',' if line_of else ':'} {'; '.join(told)}.") from None


def _describe(fault: ErrorDetails, model: type[BaseModel]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        known = _keys_at(model, fault["loc"][:-1])
        close = get_close_matches(str(fault["loc"][-1]), known, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"the keys here are {listed(known)}"
        return f"unknown key `{key}` ({hint})"
    if fault["type"] == "missing":
        return f"`{key}` is missing"
    message = fault["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
    if fault["type"] == "model_type":
        message = "expected keys with values"
    if fault["type"] == "string_type" and isinstance(fault["input"], int | float):
        message = "must be text. Put it in quotes"
    return f"`{key}`: {message}" if key else message


def _keys_at(model: type[BaseModel], place: Sequence[str | int]) -> list[str]:
    """The keys that `model` takes at that place in its data."""
    schema = model.model_json_schema()

    def choices(part: dict[str, Any]) -> list[dict[str, Any]]:
        if "$ref" in part:
            return choices(schema["$defs"][part["$ref"].rpartition("/")[2]])
        if "entry" in part.get("properties", ()):  # a wrapper, whose entry's keys are written beside its own
            own = dict(part["properties"])
            return [*choices(own.pop("entry")), {"properties": own}]
        return [choice for inner in part.get("anyOf", ()) for choice in choices(inner)] or [part]

    parts = choices(schema)
    for step in place:
        inner = (
            part.get("properties", {}).get(step) or part.get("items") or part.get("additionalProperties")
            for part in parts
        )
        parts = [choice for part in inner if isinstance(part, dict) for choice in choices(part)]
    return [key for part in parts for key in part.get("properties", ())]

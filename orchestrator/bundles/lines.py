"""A bundle as a file: gzipped lines of JSON, between a header with the version and a last line with a checksum."""

import codecs
import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from gauntlet_workers import __version__
from gauntlet_workers.errors import InputError
from orchestrator.records.bundle import Record, RunRecord, SuiteRecord

FORMAT = "fortran-gauntlet-bundle"
VERSION = 2
MAX_LINE_BYTES = 256 << 20  # the largest project, in Base64, and its tasks
MAX_RATIO = 100  # of the unpacked size to the file's, once that is over FREE_BYTES
FREE_BYTES = 16 << 20
_SHORT_LINE_BYTES = 1000  # the first and the last
_BLOCK_BYTES = 1 << 20
_GZIP = b"\x1f\x8b"
_END = b'{"kind":"end"'
_RECORD: TypeAdapter[Record] = TypeAdapter(
    Annotated[Record, Field(discriminator="kind")], config=ConfigDict(defer_build=True)
)


def line_of(record: Record) -> bytes:
    line = record.model_dump_json(exclude_defaults=not isinstance(record, RunRecord | SuiteRecord)).encode()
    if len(line) >= MAX_LINE_BYTES:
        raise InputError(f"a {record.kind} of this run is over a bundle's limit of {MAX_LINE_BYTES >> 20} MiB.")
    return line


def checksum(lines: Iterable[bytes]) -> str:
    content = hashlib.sha256()
    for line in lines:
        content.update(line + b"\n")
    return content.hexdigest()


def write(file: IO[bytes], lines: Iterable[bytes]) -> None:
    block = bytearray(_json(format=FORMAT, version=VERSION, release=__version__) + b"\n")

    def written() -> Iterator[bytes]:
        for line in lines:
            block.extend(line + b"\n")
            if len(block) >= _BLOCK_BYTES:
                file.write(_packed(block))
                block.clear()
            yield line

    end = _json(kind="end", sha256=checksum(written()))
    file.write(_packed(block + end + b"\n"))


def _json(**fields: object) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def _packed(block: bytearray) -> bytes:
    """A model that loops writes text which packs too well for `MAX_RATIO`. Such a block is packed less."""
    packed = gzip.compress(block, 6, mtime=0)
    if len(packed) * MAX_RATIO < len(block):
        packer = zlib.compressobj(wbits=31, strategy=zlib.Z_HUFFMAN_ONLY)
        packed = packer.compress(block) + packer.flush()
    return packed


class BundleFile:
    """An untrusted file. Once it is open, its version, its size and its checksum are good."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self.name, self._release = file, name, __version__
        self.checksum = self._verified()

    def records(self) -> Iterator[tuple[int, Record]]:
        """Each with its line's number."""
        for number, line in self._lines():
            if not line.startswith(_END):
                try:
                    record = _RECORD.validate_json(line)
                except ValidationError as error:
                    raise self._unreadable(number, error) from None
                yield number, record

    def refusal(self, what: str) -> InputError:
        return InputError(f"{self.name} {what} Nothing was imported.")

    def _verified(self) -> str:
        content, stated = hashlib.sha256(), None
        for number, line in self._lines():
            if stated is not None:
                raise self.refusal(f"goes on after its end, at line {number}. Import each bundle from its own file.")
            if line.startswith(_END):
                stated = _short_object(line).get("sha256", "")
            else:
                content.update(line + b"\n")
        if stated is None:
            raise self.refusal("is cut short, or was edited: it lacks its last line. Copy or download it again.")
        if stated != content.hexdigest():
            raise self.refusal("is damaged, or was edited: its checksum is wrong. Copy or export it again.")
        return content.hexdigest()

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Those after the header. A browser may have unpacked the file, and Git may have changed its line ends."""
        room = FREE_BYTES + MAX_RATIO * self._file.seek(0, os.SEEK_END)
        self._file.seek(0)
        packed = self._file.read(2) == _GZIP
        self._file.seek(0)
        file = gzip.GzipFile(mode="rb", fileobj=self._file) if packed else self._file
        try:
            self._check_header(file.readline(_SHORT_LINE_BYTES).removeprefix(codecs.BOM_UTF8))
            number = 1
            while line := file.readline(min(room, MAX_LINE_BYTES) + 1):
                number, room = number + 1, room - len(line)
                if room < 0:
                    raise self.refusal(f"unpacks to over {MAX_RATIO} times its size, which no exported bundle does.")
                if len(line) > MAX_LINE_BYTES:
                    raise self.refusal(f"has a line of over {MAX_LINE_BYTES >> 20} MiB, which no exported bundle has.")
                if line := line.strip():
                    yield number, line
                else:
                    room -= _SHORT_LINE_BYTES  # or millions of blank lines would take minutes
        except EOFError:
            raise self.refusal("is cut short. Copy or download it again.") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise self.refusal(f"is damaged ({error}). Copy or download it again.") from None

    def _check_header(self, line: bytes) -> None:
        header = _short_object(line)
        version, release = header.get("version"), header.get("release")
        if header.get("format") != FORMAT or type(version) is not int or version < 1:
            raise self.refusal(
                "is not a bundle, or its start is damaged. `export RUN --bundle FILE` writes one; a file of responses "
                "is for `submit`."
            )
        if version > VERSION:
            raise self.refusal(
                f"is a bundle of version {version}, and this release reads up to {VERSION}. Upgrade fortran-gauntlet."
            )
        self._release = str(release)

    def _unreadable(self, number: int, error: ValidationError) -> InputError:
        fault = error.errors(include_url=False, include_input=False)[0]
        where = f"line {number}" + (f", `{'.'.join(map(str, fault['loc'])):.100}`" if fault["loc"] else "")
        advice = "Export it again."
        if self._release != __version__:
            advice = f"Release {self._release:.20} wrote it. If that is newer than {__version__}, upgrade."
        return self.refusal(f"cannot be read: {where}: {fault['msg']:.200}. {advice}")


def _short_object(line: bytes) -> dict[str, Any]:
    try:
        found = json.loads(line[:_SHORT_LINE_BYTES])
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}

"""Messages between the host and the supervisor: a JSON header, then any number of raw blobs.

On the wire: the number of parts, the size of each (all 32-bit, big-endian), then the parts. The first is the header.
A program's output travels only in blobs, so nothing that it prints can be taken for a message.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Sequence
from typing import Any

Header = dict[str, Any]
Message = tuple[Header, list[bytes]]

MAX_PARTS = 4096
MAX_BYTES = 1 << 29


class FramingError(Exception):
    """The stream does not hold a message."""


def encode(header: Header, blobs: Sequence[bytes] = ()) -> bytes:
    parts = [json.dumps(header).encode(), *blobs]
    return b"".join([struct.pack(f">{len(parts) + 1}I", len(parts), *map(len, parts)), *parts])


def read_exactly(read: Callable[[int], bytes], size: int) -> bytes:
    """`size` bytes from a `read` that may give fewer at a time. Raises EOFError if the stream ends first."""
    chunks = []
    while size:
        chunk = read(size)
        if not chunk:
            raise EOFError("the stream ended")
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def decode(read: Callable[[int], bytes]) -> Message:
    (count,) = struct.unpack(">I", read_exactly(read, 4))
    if not 1 <= count <= MAX_PARTS:
        raise FramingError(f"a message of {count} parts")
    sizes = struct.unpack(f">{count}I", read_exactly(read, 4 * count))
    if sum(sizes) > MAX_BYTES:
        raise FramingError(f"a message of {sum(sizes)} bytes")
    first, *blobs = [read_exactly(read, size) for size in sizes]
    try:
        header = json.loads(first)
    except ValueError as error:
        raise FramingError("a header that is not JSON") from error
    if not isinstance(header, dict):
        raise FramingError("a header that is not an object")
    return header, blobs

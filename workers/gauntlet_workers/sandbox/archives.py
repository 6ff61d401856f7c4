"""Files for a sandbox, as a tar archive."""

import io
import tarfile
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Member(NamedTuple):
    content: bytes | str | None  # a link's target as text, or None for a folder
    mode: int = 0o644
    mtime: int = 0


def archive_of(members: Mapping[str, Member]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as opened:
        for name, (content, mode, mtime) in members.items():
            info = tarfile.TarInfo(name)
            info.mode, info.mtime = mode, mtime
            if isinstance(content, bytes):
                info.size = len(content)
            else:
                info.type, info.linkname = (tarfile.SYMTYPE, content) if content else (tarfile.DIRTYPE, "")
            opened.addfile(info, io.BytesIO(content) if isinstance(content, bytes) else None)
    return archive.getvalue()


def members_of(archive: bytes) -> dict[str, Member]:
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as opened:
        return {
            one.name: Member(
                archive[one.offset_data : one.offset_data + one.size] if one.isreg() else one.linkname or None,
                one.mode,
                int(one.mtime),
            )
            for one in opened
        }


def as_members(files: Mapping[str, bytes | str], executable: Iterable[str] = (), mtime: int = 0) -> dict[str, Member]:
    marked = set(executable)
    return {name: Member(content, 0o755 if name in marked else 0o644, mtime) for name, content in files.items()}

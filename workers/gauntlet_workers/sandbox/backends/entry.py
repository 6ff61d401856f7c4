"""The first thing to run in a container whose engine has no options for the mounts that a sandbox needs.

Apptainer's scratch folders share one size, which the site sets. Its /dev is writable, and so is Podman's where the
container has only one user. This file is passed to the image's Python as text, so it uses the standard library only.
"""

import ctypes
import os
import struct
import sys

_NEW_MOUNTS, _NEW_USER = 0x20000, 0x10000000
_READ_ONLY, _NO_SUID, _NO_DEV, _NO_EXEC, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 2, 4, 8, 32, 4096, 16384, 1 << 18
_CAP_SETGID, _CAP_SETUID, _CAPABILITIES_V3, _PR_CAPBSET_DROP = 6, 7, 0x20080522, 24


def _call(function: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments) != 0:
        sys.exit(f"{function}{arguments[:2]}: {os.strerror(ctypes.get_errno())}")


def _mount(kind: str, path: str, flags: int, options: str = "") -> None:
    _call("mount", kind.encode(), os.fsencode(path), kind.encode(), ctypes.c_ulong(flags), options.encode())


def _own_the_mounts(user: int) -> None:
    """Any user but root needs a user namespace for that, in which it has the id `user`."""
    maps = {"setgroups": "deny", "uid_map": f"{user} {os.geteuid()} 1", "gid_map": f"{user} {os.getegid()} 1"}
    _call("unshare", _NEW_MOUNTS | (_NEW_USER if user else 0))
    for name, text in maps.items() if user else ():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)
    _mount("none", "/", _RECURSIVE | _PRIVATE)


def _make_read_only() -> None:
    with open("/proc/self/mounts") as mounts:
        paths = {line.split()[1] for line in mounts}
    for path in filter(os.path.exists, paths - {"/proc"}):  # a later mount may cover one
        kept = os.statvfs(path).f_flag & (_NO_SUID | _NO_DEV | _NO_EXEC)  # a user namespace may not lift these
        _mount("none", path, _REMOUNT | _BIND | _READ_ONLY | kept)


def _drop_capabilities() -> None:
    """Root keeps the two that the supervisor needs. Any other user loses all at `exec`."""
    with open("/proc/sys/kernel/cap_last_cap") as last:
        for capability in set(range(int(last.read()) + 1)) - {_CAP_SETGID, _CAP_SETUID}:
            _call("prctl", _PR_CAPBSET_DROP, ctypes.c_ulong(capability))
    kept = 1 << _CAP_SETGID | 1 << _CAP_SETUID
    _call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), struct.pack("6I", kept, kept, 0, 0, 0, 0))


def main(user: str, folders: str, options: str, *command: str) -> None:
    _own_the_mounts(int(user))
    _make_read_only()
    for folder in folders.split(":"):
        _mount("tmpfs", folder, _NO_SUID | _NO_DEV, options)
    _drop_capabilities()
    os.execve(command[0], command, {})


if __name__ == "__main__":
    main(*sys.argv[1:])

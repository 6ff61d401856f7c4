"""What lies in a working copy and is no part of the project. Each function gives the reason, or None."""

import os
import re
import zipfile
from pathlib import Path

VERSION_CONTROL = {".git", ".hg", ".svn", ".bzr", ".jj", ".pijul", ".sl", "_darcs", "CVS", "RCS", "SCCS", ".fslckout"}
BUILT, COMPILED, ARCHIVE = "left by a build", "compiled", "an archive"

_TOOLS_FOLDERS = {"CMakeFiles", "autom4te.cache", ".deps", ".libs", "__pycache__", "node_modules", ".pixi", ".tox"}
_EDITORS_FOLDERS = {".idea", ".vs", ".history", ".ipynb_checkpoints", ".pc", "__MACOSX"}
_KEYS_FOLDERS = {".ssh", ".gnupg", ".aws"}
_MARKS_OF_A_BUILD = {"CMakeCache.txt", "meson-private", ".ninja_log", "config.status", "pyvenv.cfg", "conda-meta"}
_MARKS_OF_SOURCES = {"CMakeLists.txt", "meson.build", "configure", "configure.ac", "fpm.toml"}
_OF_FPM = re.compile(r"cache\.toml|dependencies|compile_commands\.json|[\w.+-]+_[0-9A-F]{16}")
_BY_NAME = {
    BUILT: re.compile(r"CMakeCache\.txt|config\.status|\.ninja_(log|deps)|.*\.(gcda|gcno|gcov|o\.digest)"),
    "a backup": re.compile(r"(?i).*(~|\.(bak|backup|orig|rej|sw[nop])|,v)|#.*#|\.#.*|\._.*|\.DS_Store"),
    "may hold a secret": re.compile(
        r"(?i)\.env(rc|\..*)?|[._]netrc|\.(pypirc|npmrc|pgpass|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)(_sk)?"
        r"|.*\.(pem|p12|pfx|jks|ppk|kdbx)"
    ),
}
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")  # `.key` alone is also the name of many an input deck
# ELF, ar, Mach-O, LLVM bitcode, and a Windows program.
_COMPILED = re.compile(rb"\x7fELF|!<(arch|thin)>\n|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|BC\xc0\xde|MZ.\0", re.DOTALL)
_MODULE = re.compile(rb"\x1f\x8b|GFORTRAN module|(\xef\xbb\xbf)?!mod\$|V\d+ :0x|.*\0", re.DOTALL)
# tar, 7-Zip, RAR, and git's bundles and packs.
_ARCHIVE = re.compile(rb".{257}ustar|7z\xbc\xaf|Rar!\x1a|# v\d git bundle|PACK\0\0\0", re.DOTALL)
_COMPRESSED = re.compile(rb"\x1f[\x8b\x9d]|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18")
_MAY_HOLD_SOURCES = re.compile(
    r"(?i)\.(f\d*|for|ftn|fpp|fypp|inc|patch|diff|html|shar|cpio|zip|tar|t[gbx]z2?|tzst)(\.(gz|z|bz2|xz|zst|lz4))?$"
)
_HEAD_BYTES = 512


def is_history(path: Path, is_folder: bool) -> bool:
    is_bare = is_folder and all(os.path.exists(path / name) for name in ("HEAD", "objects", "refs"))
    return path.name in VERSION_CONTROL or is_bare


def why_not_folder(path: Path, built_by_fpm: bool) -> str | None:
    if path.name in _EDITORS_FOLDERS:
        return "a backup"
    if path.name in _KEYS_FOLDERS:
        return "may hold a secret"
    names = set(os.listdir(path))
    is_built = names & _MARKS_OF_A_BUILD and not names & _MARKS_OF_SOURCES  # both, after a build among the sources
    is_fpms = _is_build_of_fpm(path) and (built_by_fpm or all(map(_OF_FPM.fullmatch, names - {".gitignore"})))
    return BUILT if path.name in _TOOLS_FOLDERS or is_built or is_fpms or _is_made_by_fpm(path) else None


def why_not_file(path: Path) -> str | None:
    if reason := next((reason for reason, names in _BY_NAME.items() if names.fullmatch(path.name)), None):
        return reason
    if _is_made_by_fpm(path):
        return BUILT
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    suffix = path.suffix.lower()
    # By content, since a test's data may well be called model.mod or mesh.obj.
    if _COMPILED.match(head) or (suffix in (".mod", ".smod") and _MODULE.match(head)):
        return COMPILED
    if suffix in (".o", ".obj", ".pdb", ".pyc") and b"\0" in head:
        return COMPILED
    if _PRIVATE_KEY.search(head):
        return "may hold a secret"
    if _ARCHIVE.match(head) or (_COMPRESSED.match(head) and _MAY_HOLD_SOURCES.search(path.name)):
        return ARCHIVE
    return ARCHIVE if head.startswith(b"PK\x03\x04") and _zip_may_hold_sources(path) else None


def _is_build_of_fpm(path: Path) -> bool:
    return path.name == "build" and os.path.exists(path.parent / "fpm.toml")


def _is_made_by_fpm(path: Path) -> bool:
    return _is_build_of_fpm(path.parent) and _OF_FPM.fullmatch(path.name) is not None


def _zip_may_hold_sources(path: Path) -> bool:
    """NumPy's arrays and spreadsheets are zip files too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return any(_MAY_HOLD_SOURCES.search(name) or ".git/" in name for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True

"""fpm.toml: reading it, and writing it again."""

import posixpath
import tomllib
from typing import Any

from gauntlet_workers.errors import InputError
from orchestrator.files import inputs

MANIFEST = "fpm.toml"
Table = dict[str, Any]


def read_manifest(content: bytes, where: str) -> Table:
    try:
        manifest = tomllib.loads(content.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: broken TOML: {error}. Mend that line.") from error
    inputs.check_nesting(manifest, where)
    return manifest


def tables(manifest: Table, key: str) -> list[Table]:
    """The table or the tables under a key. A value of another type is left for fpm to refuse."""
    value = manifest.get(key)
    return [table for table in (value if isinstance(value, list) else [value]) if isinstance(table, dict)]


def folders(table: Table, key: str, default: str) -> list[str]:
    value = table.get(key, default)
    return [joined("", name) for name in (value if isinstance(value, list) else [value]) if isinstance(name, str)]


def joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))


def dependency_tables(manifest: Table, is_root: bool) -> list[Table]:
    """Of a dependency, fpm builds only the library."""
    if not is_root:
        return tables(manifest, "dependencies")
    owners = [manifest, *(table for key in ("executable", "test", "example") for table in tables(manifest, key))]
    return [*tables(manifest, "dev-dependencies"), *(t for owner in owners for t in tables(owner, "dependencies"))]

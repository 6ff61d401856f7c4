"""Which code judged a result. Results are reused, and workers accepted, only under the same version."""

import hashlib
from functools import cache
from pathlib import Path

import gauntlet_workers
from gauntlet_workers.sandbox.backend import sandbox_files


def judging_files() -> list[Path]:
    """All code that can decide a job's verdict: this package but for `cluster/`, and what runs inside a sandbox."""
    package = Path(gauntlet_workers.__file__).parent
    own = (file for file in package.rglob("*") if not file.is_relative_to(package / "cluster"))
    return [*sorted(file for file in own if file.suffix in (".py", ".c", ".ld")), *sandbox_files()]


@cache
def judge_version() -> str:
    """The release, and a digest of that code: an edited checkout is another judge under the same number."""
    code = hashlib.sha256()
    for file in judging_files():
        code.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{gauntlet_workers.__version__}+{code.hexdigest()[:12]}"

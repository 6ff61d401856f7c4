"""Running an engine's own command, to ask it something or to have it make an image."""

import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from gauntlet_workers.errors import SetupError


def find_tool(name: str, remedy: str) -> str:
    if found := shutil.which(name):
        return str(Path(found).absolute())
    raise SetupError(f"{name} is not on PATH, and `--sandbox {name}` needs it. {remedy}")


def run_tool(
    command: Sequence[str | Path], stdin: Iterable[bytes] = (), environment: Mapping[str, str] | None = None
) -> str:
    """What the command prints. If it fails, a SetupError has its last words."""
    with TemporaryFile() as printed, TemporaryFile() as complaints:
        with (
            suppress(BrokenPipeError),  # it has failed, and says why
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=printed, stderr=complaints, env=environment, umask=0o022
            ) as process,
        ):
            assert process.stdin
            process.stdin.writelines(stdin)
        status = process.wait()
        output = complaints if status else printed
        output.seek(0)
        text = output.read().decode(errors="replace")
    if status:
        last_words = " ".join(text.strip().splitlines()[-3:]) or f"status {status}"
        raise SetupError(f"{Path(command[0]).name} failed: {last_words}")
    return text

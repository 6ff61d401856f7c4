"""A process that outlives ours if that is killed, to remove one client's containers.

A running container ends with its stream. One that had been created and not yet started would stay.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from gauntlet_workers.errors import SetupError
from gauntlet_workers.host.forks import keep_from_children
from gauntlet_workers.sandbox.backends.engine import ENGINE_ERRORS, connect

_PAUSES = (0, 1, 4)  # the engine may still be creating one


@contextmanager
def sweeper(label: str) -> Iterator[None]:
    """Until it is needed, it is only a shell that waits on a pipe."""
    command = ["/bin/sh", "-c", 'read -r line || exec "$@"', "sweeper", sys.executable, "-P", "-m", __name__, label]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    assert process.stdin
    keep_from_children(process.stdin)
    try:
        yield
    finally:
        process.communicate(b"\n")


def main(label: str) -> None:
    for pause in _PAUSES:
        time.sleep(pause)
        with suppress(SetupError, *ENGINE_ERRORS), closing(connect()) as client:
            for found in client.api.containers(all=True, filters={"label": label}):
                with suppress(*ENGINE_ERRORS):  # it may be removing itself already
                    client.api.remove_container(found["Id"], force=True)


if __name__ == "__main__":
    main(sys.argv[1])

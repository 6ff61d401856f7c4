"""Telling apart two base images of one name, and knowing two builds of one as the same."""

from gauntlet_workers.contract import digest
from gauntlet_workers.errors import SetupError
from gauntlet_workers.sandbox.session import Sandbox, Stage

_SECONDS = 3600
# What no build reads, or what differs from one machine or build to the next.
_LEFT_OUT = (
    "/proc /sys /dev /run /var /tmp /sandbox /etc /usr/share/doc /.[a-z]* /environment /singularity */__pycache__"
)
_COMMAND = f"""set -f
pruned=$(for path in {_LEFT_OUT}; do echo "-path $path -prune -o"; done)
find / /etc/alternatives/. $pruned -type l -printf '%p %l\\n' -o -type f -readable -exec cksum {{}} + 2>/dev/null |
    sort | sha256sum"""


def digest_of_files(sandbox: Sandbox) -> str:
    (outcome,) = sandbox.build([Stage({}, [["sh", "-c", _COMMAND]])], _SECONDS)
    if not outcome.ok:
        raise SetupError(
            f"the image's files cannot be read: {outcome.stderr.decode(errors='replace') or outcome.limit}"
        )
    return digest(outcome.stdout.decode())

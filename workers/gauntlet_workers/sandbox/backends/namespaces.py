"""The limits by which a site forbids namespaces."""

from contextlib import suppress
from pathlib import Path

_NETWORK = (
    " A sandbox with the host's network is not safe. Only the sandbox's launcher makes a namespace: "
    "programs may not, and cannot open sockets."
)


def forbidden_namespaces() -> str | None:
    """What to ask of the site, if a kind of namespace that every sandbox needs is switched off."""
    off = []
    for kind in ("user", "net", "mnt", "pid", "ipc", "uts"):
        with suppress(OSError):
            off += [kind] if Path(f"/proc/sys/user/max_{kind}_namespaces").read_text().strip() == "0" else []
    if not off:
        return None
    settings = " ".join(f"user.max_{kind}_namespaces=4096" for kind in off)
    return (
        f"This host has {' and '.join(f'`user.max_{kind}_namespaces`' for kind in off)} at 0. Ask its administrators "
        f"for `sysctl -w {settings}` on the nodes that judge, or send the jobs to workers elsewhere with `--broker`."
    ) + (_NETWORK if "net" in off else "")

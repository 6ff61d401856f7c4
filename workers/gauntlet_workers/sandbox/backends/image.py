"""What a sandbox image is made from, whichever engine builds it."""

import hashlib
import io
import tarfile
from dataclasses import dataclass

from gauntlet_workers.sandbox.backend import DEFAULT_COMPILER, sandbox_files, sandbox_tools

OFFICIAL_BASE = "debian:bookworm-slim"
LOCAL_BASE = "fortran-gauntlet-base:bookworm"
"""Debian 12 made from its packages, by `scripts/setup`, where no registry is reachable."""


def stands_on(layers: list[str], of_base: list[str]) -> bool:
    """A base that is not at hand has no layers, and any image will do for it."""
    return layers[: len(of_base)] == of_base


@dataclass(frozen=True)
class Recipe:
    base: str
    compiler: str = DEFAULT_COMPILER
    projects: bool = False  # with their build tools and libraries, and MPI

    @property
    def arguments(self) -> dict[str, str]:
        """The values of the Dockerfile's ARGs."""
        compiler = {} if self.compiler == DEFAULT_COMPILER else {"COMPILER": self.compiler}
        return {"BASE": self.base} | compiler | ({"PROJECTS": "yes"} if self.projects else {})

    @property
    def tag(self) -> str:
        """The image is named by its content, so a changed Dockerfile or supervisor is built again."""
        content = hashlib.sha256("\0".join(self.arguments.values()).encode())
        for file in sandbox_files():
            content.update(file.name.encode() + b"\0" + file.read_bytes())
        content.update(repr([(name, file.stat().st_size) for name, file in sandbox_tools().items()]).encode())
        return f"fortran-gauntlet-sandbox:{content.hexdigest()[:16]}"

    @property
    def notice(self) -> str:
        kind = "projects" if self.projects else "sandbox"
        return f"Building the {kind} image {self.tag} from {self.base}. This happens once, and takes about a minute."

    def context(self) -> io.BytesIO:
        """The Dockerfile and what it copies, as a tar archive."""
        context = io.BytesIO()
        with tarfile.open(fileobj=context, mode="w", dereference=True) as archive:
            for file in sandbox_files():
                archive.add(file, file.name)
            archive.addfile(tarfile.TarInfo("tools/.keep"))
            for name, file in sandbox_tools().items():
                archive.add(file, f"tools/{name}")
        context.seek(0)
        return context

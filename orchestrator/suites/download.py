"""Other people's benchmarks: fetched once from a pinned commit, and trusted only by their checksums."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from gauntlet_workers.errors import InputError, SetupError
from orchestrator.files import atomic
from orchestrator.files.home import home

_MAX_BYTES = 16 << 20


@dataclass(frozen=True)
class Download:
    name: str
    path: str  # below the host
    checksums: dict[str, str]

    @property
    def folder(self) -> Path:
        return home() / "suites" / self.name

    def url(self, file: str) -> str:
        host = os.environ.get("ORCHESTRATOR_SUITE_MIRROR", "https://raw.githubusercontent.com")
        return f"{host.rstrip('/')}/{self.path}/{file}"

    def missing(self) -> list[str]:
        return [
            file
            for file, checksum in self.checksums.items()
            if not (self.folder / file).is_file() or _sha256((self.folder / file).read_bytes()) != checksum
        ]

    def fetch(self, origin: Path | None = None) -> Path:
        """The folder that holds the files, taken from `origin` or else downloaded if they are not there yet."""
        contents = {}
        for file in self.checksums if origin else self.missing():
            contents[file] = content = self._copy(origin / file) if origin else self._download(file)
            if _sha256(content) != self.checksums[file]:
                fault = InputError if origin else SetupError
                raise fault(
                    f"{origin / file if origin else self.url(file)} is not the pinned file: its SHA-256 is "
                    f"{_sha256(content)}, not {self.checksums[file]}. Nothing was kept. Get it unchanged from "
                    f"{self.url(file)}; to use an edited copy, give its path to --suite."
                )
        for file, content in contents.items():
            self.folder.mkdir(parents=True, exist_ok=True)
            with atomic.replacing(self.folder / file) as draft:
                draft.write(content)
        return self.folder

    def _copy(self, path: Path) -> bytes:
        try:
            return path.read_bytes()
        except OSError as error:
            needed = " and ".join(self.checksums)
            raise InputError(f"cannot read {path}: {error.strerror}. The folder must hold {needed}.") from error

    def _download(self, file: str) -> bytes:
        import requests

        try:
            with requests.get(self.url(file), timeout=30, stream=True) as response:
                response.raise_for_status()
                content = b""
                for chunk in response.iter_content(1 << 20):
                    content += chunk
                    if len(content) > _MAX_BYTES:
                        break
                return content
        except requests.RequestException as error:
            cause = f"HTTP {error.response.status_code}" if error.response is not None else type(error).__name__
            raise SetupError(
                f"cannot download {self.url(file)} ({cause}). Offline, put {' and '.join(self.checksums)} in a "
                f"folder and run `orchestrator suites fetch {self.name} --from FOLDER`."
            ) from error


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


FORTRAN_HUMANEVAL = Download(
    "fortran-humaneval",
    "GiuLeo01/Fortran-HumanEval/22d581a581c77b19a76a74a71673529c6db2f536",
    {
        "benchmark.json": "bdfb8b7de7155bca04800a7d42ff26cba866856b48d137f54e8b164390eddc02",
        "system_prompt.txt": "1da1aef0ddb796017b22b047b1a092be2b55c8fed15a05e929b62597a67cdcba",
    },
)
HUMANEVAL = Download(
    "humaneval",
    "openai/human-eval/6d43fb980f9fee3c892a914eda09951f772ad10d/data",
    {"HumanEval.jsonl.gz": "b796127e635a67f93fb35c04f4cb03cf06f38c8072ee7cee8833d7bee06979ef"},
)
MCEVAL = Download(
    "mceval",
    "MCEVAL/McEval/09dec129dd5756447227239b3e5b47e543c2e0fd/data",
    {"Fortran.jsonl": "c5e8068df9b24f410e95bb218ce2969407e0fa39148e8948c10ae5e5cb73a4c1"},
)

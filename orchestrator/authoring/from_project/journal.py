"""The results of a `suites make` so far, so that one which is killed goes on where it stopped."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from pydantic import ValidationError

from gauntlet_workers.contract import Result, digest
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.dispatch.dispatcher import Life, Value
from orchestrator.dispatch.session import JobRequest
from orchestrator.files.home import home


class Journal:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.results = file, dict[str, Result]()
        file.seek(0)
        for key, _, body in (line.partition(b" ") for line in file.read().split(b"\n")):
            with suppress(ValidationError):  # a line that was cut short
                self.results[key.decode(errors="replace")] = Result.model_validate_json(body)

    def recording(self, life: Life[Value]) -> Life[Value]:
        """The same life, but for the jobs that have been done. Its labels must tell equal jobs apart."""
        result: Any = None
        while True:
            try:
                request = life.send(result)
            except StopIteration as end:
                value: Value = end.value
                return value
            assert isinstance(request, JobRequest)
            key = digest(f"{request.job.id} {request.label}")
            if (result := self.results.get(key)) is None:
                result = self.results[key] = yield request
                self._file.write(f"\n{key} {result.model_dump_json(exclude_defaults=True)}".encode())


@contextmanager
def journal(name: str) -> Iterator[Journal]:
    """It is removed at the end. So too after a refusal, whose cause the user may have mended by the next try."""
    path = home() / "making" / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b", buffering=0)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}. Point ORCHESTRATOR_HOME elsewhere.") from error
    with file:
        try:
            yield Journal(file)
        except InputError:
            path.unlink(missing_ok=True)
            raise
    path.unlink(missing_ok=True)

"""Writing a run as a bundle, and adding a bundle's run to a store."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from gauntlet_workers.errors import GauntletError, InputError
from orchestrator.bundles import lines
from orchestrator.bundles.consistency import CheckedRun
from orchestrator.bundles.lines import BundleFile
from orchestrator.bundles.redaction import Redactor
from orchestrator.files import inputs
from orchestrator.records.bundle import Record, RunRecord, SuiteRecord, TaskRecord
from orchestrator.records.runs import Run
from orchestrator.reports.render.export import export_records
from orchestrator.reports.render.run import RunPage
from orchestrator.store.transfer import Transfer
from orchestrator.suites.kinds import ChangeTask
from orchestrator.suites.model import Suite
from orchestrator.suites.secret_scan import secrets_in, without_secrets

MAX_FILE_BYTES = 4 << 30


class Exported(NamedTuple):
    run: Run
    redacted: bool
    lacks_project: bool


class Imported(NamedTuple):
    run: Run
    head: RunRecord  # with the id and the name that it came with
    new: bool


def export_bundle(store: Transfer, which: str, file: IO[bytes], with_project: bool = False) -> Exported:
    """The same run always gives the same bytes. One that is running is taken as it stands."""
    with store.snapshot():
        run = store.run(which)
        suites, redactor = _published(store, run, with_project)
        lines.write(file, _lines(store, run, suites, redactor))
    return Exported(run, redactor.changed, any(suite.project and not suite.project.files for suite in suites))


def import_bundle(store: Transfer, path: Path) -> Imported:
    """All of it or nothing."""
    with inputs.within_memory(path), _copy(path) as file:
        bundle = BundleFile(file, inputs.display(path))
        checked = CheckedRun(bundle)
        if known := store.imported_from(bundle.checksum) or _original(store, checked.head.id, bundle.checksum):
            return Imported(known, checked.head, False)
        _rehearse(bundle)
        checked = CheckedRun(bundle)
        return Imported(store.add_run(checked.head, checked.contents(), bundle.checksum), checked.head, True)


def _published(store: Transfer, run: Run, with_project: bool) -> tuple[list[Suite], Redactor]:
    suites, secrets, left_out = [], [], {}
    for whole in store.suites(run).values():
        suite = without_secrets(whole)
        secrets += secrets_in(whole.project) if whole.project and suite is not whole else []
        if suite.project and suite.project.files and not with_project:
            left_out[suite.name] = suite.project
            runs = [run.but(texts={}, digests={}, sizes={}) for run in suite.project.runs]
            bare = suite.project.but(files={}, executable=(), links={}, hidden=(), runs=runs)
            tasks = [task.but(start="") if isinstance(task, ChangeTask) else task for task in suite.tasks]
            suite = suite.but(project=bare, tasks=tasks)
        suites.append(suite.standing_for(whole))
    uses = [
        use.but(stored_as=one.key if one.original else None) for use, one in zip(run.spec.suites, suites, strict=True)
    ]
    return suites, Redactor(run.spec.but(suites=uses), [secret.value for secret in secrets], left_out)


def _lines(store: Transfer, run: Run, suites: Sequence[Suite], redactor: Redactor) -> Iterator[bytes]:
    head = RunRecord(
        kind="run",
        id=run.id,
        name=run.name,
        created=run.created,
        state=run.state,
        settings=run.spec,
        toolchains=run.toolchains,
        on_workers=run.placement.broker is not None,
    )
    for record in chain([head], _suites(suites), store.contents(run)):
        yield lines.line_of(redactor.record(record))


def _suites(suites: Sequence[Suite]) -> Iterator[Record]:
    for suite in suites:
        yield SuiteRecord(kind="suite", suite=suite.but(tasks=()))
        yield from (TaskRecord(kind="task", task=task) for task in suite.tasks)


def _original(store: Transfer, run_id: str, checksum: str) -> Run | None:
    """The store's own run of that id, if it is the very run that the bundle holds."""
    with store.snapshot():
        run = next((run for run in store.runs() if run.id == run_id), None)
        if run is None:
            return None
        forms = (_published(store, run, with_project) for with_project in (False, True))
        return run if any(lines.checksum(_lines(store, run, *form)) == checksum for form in forms) else None


def _rehearse(bundle: BundleFile) -> None:
    """Import it into a store of its own, and report it there. The real store gets only what passes, and waits less."""
    with tempfile.TemporaryDirectory(prefix="gauntlet-import-") as folder, Transfer(Path(folder)) as scratch:
        checked = CheckedRun(bundle)
        run = scratch.add_run(checked.head, checked.contents(), bundle.checksum)
        try:
            page = RunPage(scratch, run)
            for form in ("json", "html"):
                page.render(form)
            for _ in export_records(scratch, run):
                pass
        except (GauntletError, MemoryError, OSError):
            raise
        except Exception as error:  # reports take for granted much that only a made-up run can lack
            raise bundle.refusal(
                f"is inconsistent: no report can be made of it ({type(error).__name__}: {error!s:.100}). "
                "Export it again."
            ) from error


@contextmanager
def _copy(path: Path) -> Iterator[IO[bytes]]:
    """It is read several times, and must be the same each time, even if it is a pipe."""
    name, size = inputs.display(path), 0
    try:
        source = sys.stdin.buffer if path == inputs.STDIN else path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error
    with source, tempfile.TemporaryFile() as copy:
        while chunk := source.read(1 << 20):
            size += copy.write(chunk)
            if size > MAX_FILE_BYTES:
                raise InputError(
                    f"{name} is over a bundle's limit of {MAX_FILE_BYTES >> 30} GiB. Is it the right file?"
                )
        yield copy

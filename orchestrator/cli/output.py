"""`--output`: which names it may take, the format that a name asks for, and writing there."""

import gzip
import io
import os
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from rich.console import Console

from gauntlet_workers.errors import InputError
from orchestrator.cli.display import console, notify
from orchestrator.files import atomic, inputs
from orchestrator.files.home import home
from orchestrator.reports.render.page import Page

_ENDINGS = {
    "table": (".txt",),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "markdown": (".md", ".markdown"),
    "csv": (".csv",),
    "html": (".html", ".htm"),
    "latex": (".tex",),
}
# Endings that promise a format. Any other, as in run.log or llama-3.1, is only part of a name.
_PROMISING = {
    *(ending for form, endings in _ENDINGS.items() if form != "table" for ending in endings),
    *(".pdf", ".ps", ".eps", ".doc", ".docx", ".odt", ".rtf", ".rst", ".epub", ".ppt", ".pptx", ".odp"),
    *(".xls", ".xlsx", ".xlsm", ".ods", ".tsv", ".xml", ".xhtml", ".yaml", ".yml", ".toml", ".ipynb"),
    *(".parquet", ".arrow", ".feather", ".pkl", ".pickle", ".npy", ".npz", ".h5", ".hdf5", ".nc", ".mat"),
    *(".db", ".sqlite", ".sqlite3", ".sql", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".tif", ".tiff"),
}


def format_for(path: str | None, forms: Sequence[str]) -> str:
    """The one of `forms` that the file's ending asks for, or the first if it asks for none."""
    ending = inputs.suffix(Path(path or ""))
    for form in forms:
        if ending in _ENDINGS[form]:
            return form
    if ending in _PROMISING:
        known = ", ".join(_ENDINGS[form][0] for form in forms)
        raise InputError(f"--output {path}: this command cannot write a {ending} file. Use one of the endings {known}.")
    return forms[0]


def check_output(path: str | None, sources: Iterable[Path] = (), option: str = "--output") -> None:
    """Refuses, before any work is done, a file that cannot be written or must not be."""
    if path is None or path == "-":
        return
    target = Path(path)
    if _is_in_store(target):
        raise InputError(f"{option} {path} would overwrite a part of the store in {home()}. Choose another name.")
    if any(source != inputs.STDIN and _same(source, target) for source in sources):
        raise InputError(f"{option} {path} would overwrite an input of this run. Choose another name.")
    if os.path.basename(path) in ("", ".", ".."):
        raise InputError(f"cannot write {path!r}: {option} needs the name of a file.")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: you may not change that file. Choose another name.")
    try:
        if not _is_stdout(path) and not _is_stream(target):
            atomic.rehearse(target)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}. Choose a name in a folder that exists and is yours to write in."
        ) from error


def write_page(page: Page, form: str, path: str | None = None) -> None:
    if form != "table":
        write_output(path, [page.render(form)])
    elif path is None:
        page.print_to(console())
    else:
        page.print_to(Console(file=(text := io.StringIO()), width=200, highlight=False))
        write_output(path, [text.getvalue()])


def write_figures(folder: str, figures: Mapping[str, str]) -> None:
    if not figures:
        notify("This report has no charts, so --figures writes nothing.")
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"--figures {folder}: cannot make that folder: {error.strerror}.") from error
    paths = {str(Path(folder, name)): text for name, text in figures.items()}
    for path in paths:
        check_output(path)
    for path, text in paths.items():
        write_output(path, [text])


def write_output(path: str | None, parts: Iterable[str]) -> None:
    """To stdout, or to a file that `check_output` has passed. That is replaced only once the new one is whole."""
    write_bytes(path, (part.encode() for part in parts), gzipped=Path(path or "").suffix == ".gz")


def write_bytes(path: str | None, chunks: Iterable[bytes], gzipped: bool = False) -> None:
    if path is None or _is_stdout(path):
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    target = Path(path)
    try:
        with ExitStack() as stack:
            file: BinaryIO | gzip.GzipFile
            file = stack.enter_context(target.open("wb") if _is_stream(target) else atomic.replacing(target))
            if gzipped:
                file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
            file.writelines(chunks)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error  # the user's name for it, and not the draft's
    if target.is_file():
        notify(f"Wrote {path}.")


def _is_stdout(path: str) -> bool:
    """Replacing the file behind /dev/stdout would lose what else is written there."""
    return path in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which is written in place."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def _is_in_store(path: Path) -> bool:
    """The database, the files that SQLite keeps beside it, the claims on runs, and the fetched suites."""
    database = os.path.realpath(home() / "store.sqlite")
    folders = Path(os.path.realpath(path)).parents[:2]
    return any(_same(path, Path(database + ending)) for ending in ("", "-journal", "-wal", "-shm")) or any(
        _same(folder, home() / name) for folder, name in zip(folders, ("claims", "suites"), strict=False)
    )


def _same(one: Path, other: Path) -> bool:
    """By any link or mount, and whether or not the file exists yet."""
    one, other = Path(os.path.realpath(one)), Path(os.path.realpath(other))
    with suppress(OSError):
        return one.samefile(other)
    with suppress(OSError):
        return one.name == other.name and one.parent.samefile(other.parent)
    return one == other

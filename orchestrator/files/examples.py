"""The shipped example files, copied to where a user can run and edit them."""

from pathlib import Path

from gauntlet_workers.errors import InputError
from gauntlet_workers.host.resources import data_path


def copy_examples(folder: Path) -> tuple[int, list[Path]]:
    """Gives the number of files written, and those that were kept since they differ from ours."""
    source, written, kept = data_path("benchmarks", "examples"), 0, []
    try:
        for file in sorted(path for path in source.rglob("*") if path.is_file()):
            target = folder / file.relative_to(source)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.read_bytes())
                written += 1
            elif target.read_bytes() != file.read_bytes():
                kept.append(target)
    except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        raise InputError(f"{error.filename} is in the way of the examples. Name another folder.") from error
    return written, kept

"""A NetCDF file as text that can be compared by value: its header, and then each row of each variable by name."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator

MOST_VALUES = 20_000  # of one variable
_ROW = 10
_REAL = re.compile(r"\s+(float|double) ([^\s(]+)")
_DATA = re.compile(r"\s+(\S+) =(.*)")
_FORMATS = {"float": "{:.8e}", "double": "{:.16e}"}


def as_text(path: str) -> str | None:
    """None if ncdump cannot read it, as with some HDF5 files."""
    command = ["ncdump", "-n", "file", "-p", "9,17", f"./{path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, errors="replace") as dump:
        assert dump.stdout is not None
        text = "\n".join(_lines(iter(dump.stdout)))
    return None if dump.returncode else text


def _lines(dump: Iterator[str]) -> Iterator[str]:
    """ncdump leaves out trailing zeros, which would make 1.5 a number of two digits."""
    types, in_data = {}, False
    for line in dump:
        if (word := line.strip()) == "data:" or word.startswith("group:"):
            in_data = word == "data:"
        elif not in_data and (declared := _REAL.match(line)):
            types[declared[2]] = declared[1]
        if not in_data or not (data := _DATA.match(line)):
            yield line.rstrip()
            continue
        parts = [data[2]]
        while not parts[-1].rstrip().endswith(";"):
            parts.append(next(dump, ";"))
        values = [value for part in parts for value in part.replace(",", " ").split()][:-1]
        if form := _FORMATS.get(types.get(data[1], "")):
            values = _reals(values, form)
        for at in range(0, len(values), _ROW):
            yield f"{data[1]} from value {at + 1}: {' '.join(values[at : at + _ROW])}"


def _reals(values: list[str], form: str) -> list[str]:
    """A large variable is given by blocks: the first value of each, and a sum in which each has its own weight."""
    numbers = [None if value == "_" else float(value.rstrip("f")) for value in values]
    size = -(-2 * len(values) // MOST_VALUES) if len(values) > MOST_VALUES else 1
    found = []
    for at in range(0, len(numbers), size):
        block = numbers[at : at + size]
        found.append("_" if block[0] is None else form.format(block[0]))
        if size > 1:
            found.append(form.format(sum((one or 0) * (1 + place / size) for place, one in enumerate(block))))
    return found

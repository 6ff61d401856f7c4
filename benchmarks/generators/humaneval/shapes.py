"""How a task's arguments are laid out on stdin, and how its answer is read back from stdout."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import JsonValue

from gauntlet_workers.grading.compare import words


class Shape(NamedTuple):
    """One argument. `write` gives its lines, and `read` takes them and gives what HumanEval's Python expects."""

    write: Callable[[Any], list[str]]
    read: Callable[[Iterator[str]], Any]


def value(word: str) -> JsonValue:
    """The number, logical or None that `word` spells, else the word."""
    if re.fullmatch(r"-?\d+", word):
        return int(word)
    if "." in word:
        with suppress(ValueError):
            return round(float(word), 9) + 0.0  # the sum turns -0.0 into 0.0
    return {"true": True, "false": False, "none": None}.get(word.lower(), word)


def _line(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def _array(element: Callable[[str], object]) -> Shape:
    def read(lines: Iterator[str]) -> list[object]:
        size, items = int(next(lines)), next(lines).split()
        if len(items) != size:
            raise ValueError(f"{size} elements announced, but {items} given")
        return [element(item) for item in items]

    return Shape(lambda items: [str(len(items)), _line(items)], read)


def _read_grid(lines: Iterator[str], *, square: bool) -> list[list[int]]:
    rows = int(next(lines))
    columns = rows if square else int(next(lines))
    cells = [int(cell) for cell in next(lines).split()]
    return [cells[row * columns : (row + 1) * columns] for row in range(rows)]


def _read_ragged(lines: Iterator[str]) -> list[list[int]]:
    size = int(next(lines))
    return [[int(cell) for cell in row.split()] for row in next(lines).split(";")][:size]


def _write_dictionary(items: dict[str, str]) -> list[str]:
    return ["{" + ", ".join(f"'{key}':'{item}'" for key, item in items.items()) + "}"]


INPUTS = {
    "number": Shape(lambda number: [str(number)], lambda lines: value(next(lines))),
    "string": Shape(lambda text: [text], next),
    "lines": Shape(lambda text: text.split("\n"), "\n".join),
    "json": Shape(lambda item: [json.dumps(item)], lambda lines: json.loads(next(lines))),
    "pair": Shape(lambda pair: [_line(pair)], lambda lines: tuple(map(int, next(lines).split()))),
    "array": _array(value),
    "strings": _array(str),
    "grid": Shape(
        lambda rows: [str(len(rows)), str(len(rows[0])), _line(map(_line, rows))],
        lambda lines: _read_grid(lines, square=False),
    ),
    "square": Shape(
        lambda rows: [str(len(rows)), _line(map(_line, rows))], lambda lines: _read_grid(lines, square=True)
    ),
    "ragged": Shape(lambda rows: [str(len(rows)), _line(" ; ".join(map(_line, rows)).split())], _read_ragged),
    "dictionary": Shape(_write_dictionary, lambda lines: ast.literal_eval(next(lines))),
}

OUTPUTS: dict[str, Callable[[str], JsonValue]] = {
    "value": value,
    "values": lambda output: [value(word) for word in output.split()],
    "string": lambda output: None if output == "None" else output,
    "strings": lambda output: list(words(output)),
    # Several lines are a list, so that list-directed output may indent each.
    "lines": lambda output: list(words(output)) if "\n" in output else output,
    "dictionary": ast.literal_eval,
}


def write_input(shapes: Sequence[str], arguments: Sequence[object]) -> str:
    parts = zip(shapes, arguments, strict=True)
    return "".join(f"{line}\n" for shape, argument in parts for line in INPUTS[shape].write(argument))


def read_input(shapes: Sequence[str], text: str) -> list[object]:
    """The arguments in `text`, which must have a terminated line for each and no other."""
    lines = iter(text.split("\n")[:-1])
    arguments = [INPUTS[shape].read(lines) for shape in shapes]
    if surplus := list(lines):
        raise ValueError(f"lines left over: {surplus}")
    return arguments

"""Fortran that calls C, and that C calls."""

from random import Random

import numpy as np

from benchmarks.generators.library.cases import Cases, case, integers, reals, text

_NAMES = ("t", "temp", "Temp", "wind speed", "x" * 300)


def c_wrapper(random: Random) -> Cases:
    for length in (12, 30, 60, 80, 100):
        books: dict[int, dict[str, list[float]]] = {}
        lines: list[object] = [length]
        printed: list[object] = []
        for _ in range(length):
            k, name, values = random.randint(1, 2), random.choice(_NAMES), reals(random, random.randint(0, 4), 1, 9)
            weights = (1, 1, 18, 10, 20, 5) if k in books else (2, 1, 0, 0, 0, 0)
            [command] = random.choices(("create", "destroy", "put", "put-in-c", "get", "names"), weights)
            lines.append((command, k, f"'{name}'", len(values), values))
            match command:
                case "create":
                    books[k] = {}
                    printed.append(("live", len(books)))
                case "destroy":
                    books.pop(k, None)
                    printed.append(("live", len(books), False))
                case "put" | "put-in-c":
                    books[k][name] = values
                    printed += [("stored", True)] if command == "put" else []
                case "get":
                    printed.append(("found", len(books[k][name]), books[k][name]) if name in books[k] else "absent")
                case "names":
                    printed.append([f"<{stored}>" for stored in ["", *books[k], *[""] * 6][:7]])
        yield {"input": text(lines), "output": text(printed)}


def called_from_c(random: Random) -> Cases:
    # The mask lets a `share` of the cells count; None is no mask. Cells are quarters, from `low` to `high` of them.
    for rows, columns, stride, share, capacity, low, high in [
        (2, 3, 3, None, 10, 1, 99),
        (4, 3, 5, None, 5, -99, -1),
        (5, 7, 9, 0.5, 4, 1, 999),
        (6, 4, 6, 0.3, 8, 1, 3),
        (7, 7, 7, None, 9, -4, -1),
        (3, 3, 4, 0.0, 6, 1, 9),
        (0, 2, 2, None, 6, 1, 9),
        (1, 1, 1, 1.0, 1, 1, 9),
        (3, 2, 2, None, 0, 1, 99),
        (2, 150, 160, 0.1, 10, 1, 9999),
        (130, 2, 3, 0.7, 10, -9999, 9999),
    ]:
        cells = [[q / 4 for q in integers(random, columns, low, high)] for _ in range(rows)]
        mask = [[int(share is None or random.random() < share) for _ in range(columns)] for _ in range(rows)]
        ranked = sorted((-cells[i][j], i, j) for i in range(rows) for j in range(columns) if mask[i][j])
        best, label = (-1, -1, 99.5, 0), "#" * capacity
        if ranked:
            depth, i, j = ranked[0]
            best = (i, j, -depth, int([other for other, _, _ in ranked].count(depth) == 1))
            label = f"r{i}c{j}"[: capacity - 1] + "$" if capacity else ""
        padded = [row + [1e6] * (stride - columns) for row in cells]
        lines = [(rows, columns, stride, int(share is not None), capacity), *padded, *([] if share is None else mask)]
        yield {"input": text(lines), "output": text([(len(ranked), best, f"<{label}> <{'#' * (12 - capacity)}>")])}


def _nested(rate: float, depth: int, panels: int, a: float, b: float) -> tuple[float, int]:
    """The integral, and how many integrals it took."""
    nodes, _ = np.polynomial.legendre.leggauss(2)
    h, total, uses = (b - a) / panels, 0.0, 1
    for x in (a + (i + (1 + node) / 2) * h for i in range(panels) for node in nodes):
        inner, more = _nested(rate + x, depth - 1, panels + 1, 0, x) if depth > 1 else (1, 0)
        total += (2 + np.cos(rate * x)) * inner * h / 2
        uses += more
    return total, uses


def c_callback(random: Random) -> Cases:
    for depth, panels in ((1, 1), (1, 25), (2, 1), (2, 7), (3, 2), (3, 5)):
        rate, a, b = reals(random, 3, 0.1, 4)
        area, uses = _nested(rate, depth, panels, a, b)
        yield case([(rate, depth, panels, a, b)], area, 2 * panels, uses)


GENERATORS = [c_wrapper, called_from_c, c_callback]

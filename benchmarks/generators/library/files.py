"""Unformatted, binary, namelist and comma-separated files."""

from fractions import Fraction
from random import Random
from statistics import mean
from typing import Any

import numpy as np

from benchmarks.generators.library.cases import Cases, case, expected, integers, reals, text


def unformatted_snapshot(random: Random) -> Cases:
    # The driver writes `records` records (-1 for no file), and leaves `short` values out of the last.
    for tag, records, short, lower, upper, status in [
        ("SNAP", 4, 0, (1, 1), (3, 2), 0),
        ("SNAP", 7, 0, (0, -2), (3, 2), 0),
        ("SNAP", 3, 0, (-5, 7), (-5, 7), 0),
        ("SNAP", -1, 0, (1, 0), (2, 2), 1),
        ("SNIP", 4, 0, (1, 1), (2, 2), 2),
        ("SNAP", 0, 0, (2, 1), (4, 1), 2),
        ("SNAP", 1, 0, (1, 1), (1, 4), 2),
        ("SNAP", 4, 0, (0, 0), (2, 2), 2),
        ("SNAP", 5, 1, (-1, 1), (2, 3), 2),
    ]:
        rows, columns = upper[0] - lower[0] + 1, upper[1] - lower[1] + 1
        header = (random.randint(1, 10**9), reals(random, 1, 1, 999), lower, upper)
        field = reals(random, rows * columns, -99, 99, random.choice([0, -20]))
        stored = np.array(field, dtype=np.float32)
        size = (16 + 8) * 2 + (4 * rows + 8) * columns  # a record has a 4-byte marker at each end
        loaded = (status, records >= 0, False, status == 0, (header, stored) if status == 0 else ())
        yield case([(tag, records, short, header), field], loaded, size, False, "SNAP", header, stored)


def _sample(code: int, word: bytes) -> Fraction:
    if code != 1:
        return Fraction(int.from_bytes(word, signed=True))
    sign, exponent = divmod(word[0], 128)
    return Fraction(-1) ** sign * Fraction(int.from_bytes(word[1:]), 2**24) * Fraction(16) ** (exponent - 64)


def seismic_traces(random: Random) -> Cases:
    edges = bytes.fromhex("00000000 7fffffff 80000000 ffffffff 00000001 c276a000 41100000")
    # A trace has a code, some samples and how often they repeat. `cut` bytes are missing from the file's end.
    files: list[tuple[list[tuple[int, bytes, int]], int]] = [
        ([(3, random.randbytes(8), 1)], 0),
        ([(1, edges, 1), (2, edges, 1), (3, edges, 1)], 0),
        ([], 0),
        ([(2, b"", 1), (3, random.randbytes(6), 1), (1, random.randbytes(72), 1)], 0),
        ([(3, random.randbytes(14), 9000), (1, random.randbytes(12), 67), (2, random.randbytes(20), 1)], 0),
        ([(2, random.randbytes(16), 1), (1, random.randbytes(16), 1)], 1),
        ([(1, random.randbytes(40), 1), (3, random.randbytes(4), 1)], 5),
    ]
    for traces, cut in files:
        pieces: list[tuple[int, bytes]] = []
        found: list[object] = []
        for code, data, repeats in traces:
            width = 2 if code == 3 else 4
            samples = [_sample(code, data[at : at + width]) for at in range(0, len(data), width)] * repeats
            pieces += [(1, len(samples).to_bytes(2) + code.to_bytes(2)), (repeats, data)]
            found.append((True, False, len(samples), samples[:: len(samples) // 20 + 1]))
        if cut:
            pieces[-2:] = [(1, (pieces[-2][1] + pieces[-1][1])[:-cut])]
            found[-1] = (False, False)
        lines = [(len(pieces), len(traces) + 2), *((repeats, len(data), data) for repeats, data in pieces)]
        yield case(lines, [(False, False)] * 2, found[::-1])


# Each file, and what it sets. A number stands for that element of `levels`.
_LAYERS: dict[str, tuple[str, dict[str | int, Any]]] = {
    "base.nml": (
        "&run title = 'Base case', steps = 240, dt = 0.3 /\n&grid nx = 64, ny = 48 /\n",
        {"title": "Base case", "steps": 240, "dt": 0.3, "nx": 64, "ny": 48},
    ),
    "reversed.nml": (
        "&GRID\n  NY = 7\n  LEVELS(2:3) = 700.1, 300.7\n/\n&Run\n  Restart = T\n/\n",
        {"ny": 7, 2: 700.1, 3: 300.7, "restart": True},
    ),
    "grid-only.nml": ("! coarse\n&grid levels = 2*925.3, , 10, nx = 5 /\n", {1: 925.3, 2: 925.3, 4: 10.0, "nx": 5}),
    "atoms.nml": (
        '&output steps = 3, nx = 9 /\n&run\n  dt = 2.7d-18  ! seconds, not steps = 1\n  title = "it\'s 1/2 done!"\n/\n',
        {"dt": 2.7e-18, "title": "it's 1/2 done!"},
    ),
    "cold.nml": (
        "&run restart = .false., steps = , dt = 1.1 /\n\n&grid levels(4) = 0.7 /\n",
        {"restart": False, "dt": 1.1, 4: 0.7},
    ),
    "notes.nml": ("! nothing is set here\n", {}),
}


def namelist_layers(_: Random) -> Cases:
    for report, *names in [
        ("report.txt", "base.nml"),
        ("defaults.txt",),
        ("out", "base.nml", "reversed.nml"),
        ("report.txt", "reversed.nml", "grid-only.nml", "base.nml"),
        ("report.txt", "absent.nml", "base.nml", "atoms.nml", "absent.nml"),
        ("stale.txt", "reversed.nml", "notes.nml", "cold.nml"),
        ("report.txt", "cold.nml", "atoms.nml", "grid-only.nml", "reversed.nml", "cold.nml"),
    ]:
        s: dict[str | int, Any] = {"title": "untitled", "steps": 100, "dt": 0.1, "restart": False, "nx": 16, "ny": 16}
        s |= {1: 1000.0, 2: 850.0, 3: 500.0, 4: 250.0}
        files = {report: "an old report\n" * 20} if report == "stale.txt" else {}
        for name in names:
            if name in _LAYERS:
                files[name], settings = _LAYERS[name]
                s |= settings
        lines = [("title", s["title"]), ("duration", s["steps"] * s["dt"]), ("restart", s["restart"])]
        lines += [("cells", s["nx"] * s["ny"]), ("levels", [s[level] for level in (1, 2, 3, 4)])]
        printed = text(("read" if name in files else "missing", name) for name in names)
        written = {report: text(map(expected, lines))}
        yield {"args": [report, *names], "files": files, "output": printed, "output_files": written}


def station_summary(random: Random) -> Cases:
    names = ["Oban", "Wick", "oban", "Oslo/Blindern", "St.John's", "2*Alpha", "Llanfairpwllgwyngyll-upper-field-north"]
    names += [f"site-{number}" for number in range(43)]
    for header, wanted, stations, rows, gaps, sign, exponent in [
        (["day", "station", "rain"], "rain", 2, 6, 0.0, 1, 0),
        (["station", "rainfall", "rain", "wind"], "rain", 7, 30, 0.3, 1, 0),
        (["low", "day", "station"], "low", 7, 25, 0.3, -1, 0),
        (["station", "flux"], "flux", 5, 12, 0.6, 1, -14),
        (["station", "snow"], "snow", 3, 5, 1.0, 1, 0),
        (["station", *(f"channel{number}" for number in range(70))], "channel68", 4, 8, 0.1, 1, 0),
        (["load", "station"], "load", 50, 200, 0.1, 1, 13),
    ]:
        groups: dict[str, list[float]] = {}
        lines = [",".join(header)]
        for number in integers(random, rows, 0, stations - 1):
            row = {column: random.choice(["", "n/a", "17.25"]) for column in header} | {"station": names[number]}
            values = groups.setdefault(names[number], [])
            if random.random() < gaps:
                row[wanted] = random.choice(["", "NA"])
            else:
                values += reals(random, 1, sign, 9 * sign, exponent)
                row[wanted] = str(values[-1])
            lines.append(",".join(random.choice(["{}", "{}", " {} "]).format(field) for field in row.values()))
            lines += random.choice([[]] * 8 + [[""], ["# checked,Oban,5"]])
        summary = [(name, len(found), (min(found), mean(found)) if found else ()) for name, found in groups.items()]
        yield {
            "args": [f"{wanted}.csv", wanted],
            "files": {f"{wanted}.csv": text(lines)},
            "output": text([(len(groups), rows - sum(map(len, groups.values())))]),
            "output_files": {"summary.txt": text(map(expected, summary))},
        }


GENERATORS = [unformatted_snapshot, seismic_traces, namelist_layers, station_summary]

"""Modules with bugs to find. The values follow the modules' comments."""

from bisect import bisect_right
from calendar import monthrange
from datetime import date
from random import Random

import numpy as np
from scipy.special import softmax  # type: ignore[import-untyped]

from benchmarks.generators.library.cases import Cases, case, integers, reals

_BOLTZMANN = 1.380649e-23


def repair_tables(random: Random) -> Cases:
    for n, low, high in ((4, 1, 9), (2, 1, 9), (7, -9, -1), (12, -9, 9), (30, -9, 9)):
        x, y = [k / 4 for k in sorted(random.sample(range(-40, 40), n))], reals(random, n, low, high)
        queries = [(x[0], x[-1]), (x[-1], x[0]), (x[n // 2], x[n // 2]), (-15.0, 14.0), (13.0, 11.5), (-12.0, -11.0)]
        queries += list(zip(reals(random, 5, -11, 11), reals(random, 5, -11, 11), strict=True))
        values = []
        for a, b in queries:
            grid = sorted({a, b, *(point for point in x if min(a, b) < point < max(a, b))}, reverse=b < a)
            area = np.trapezoid(np.interp(grid, x, y), grid)
            values.append((max(1, bisect_right(x[:-1], a)), np.interp(a, x, y), area))
        yield case([(n, x, y, len(queries)), *queries], values)


def repair_calendar(random: Random) -> Cases:
    def some_day(first: int, last: int) -> date:
        return date.fromordinal(random.randint(date(first, 1, 1).toordinal(), date(last, 12, 31).toordinal()))

    edges = [
        [(date(2021, 3, 15), date(2021, 4, 1), 2), (date(1970, 1, 1), date(1969, 12, 31), -1)],
        [(date(year, 3, 31), date(year, 2, 1), -1) for year in (1600, 1900, 2000, 2100, 2400, 3000)],
        [(date(2023, 12, 31), date(2024, 3, 1), 2), (date(2024, 2, 29), date(2025, 2, 28), 12)],
        [(date(1, 1, 1), date(9999, 12, 31), 119_987), (date(9999, 12, 31), date(1, 1, 1), -119_987)],
    ]
    spans = ((1900, 1969), (1970, 2100), (100, 9900))
    drawn = [[(some_day(*span), some_day(*span), random.randint(-500, 500)) for _ in range(12)] for span in spans]
    for queries in edges + drawn:
        values = []
        for a, b, months in queries:
            first = (np.datetime64(a, "M") + months).item()
            later = (first.year, first.month, min(a.day, monthrange(first.year, first.month)[1]))
            values.append(((a - date(1970, 1, 1)).days, a.isoweekday(), int((b - a).total_seconds()), later))
        yield case([len(queries), *((a.timetuple()[:3], b.timetuple()[:3], n) for a, b, n in queries)], values)


def repair_gas(random: Random) -> Cases:
    # `origin` and `span` are in units of k t.
    for f, t, n, origin, span in [
        (6, 300.0, 3, 0, 3),
        (3, 77.4, 1, 0, 3),
        (5, 1.5, 6, 0, 190),
        (7, 9500.0, 10, 2500, 20),
        (3, 293.15, 5, -2500, 100),
        (2, 1200.0, 4, -5, 10),
    ]:
        kt, [mass], [p] = _BOLTZMANN * t, reals(random, 1, 1, 200), reals(random, 1, 1, 9, random.randint(-6, 6))
        e, g = [float(f"{kt * x:.6e}") for x in reals(random, n, origin, origin + span)], integers(random, n, 1, 7)
        speed = np.sqrt(8 * kt / (np.pi * mass * 1.66053906660e-27))
        shares = softmax(np.log(g) - np.array(e) / kt)
        yield case([(f, t, mass, p, n), e, g], f * kt / 2, speed, np.cbrt(kt / p), shares)


GENERATORS = [repair_tables, repair_calendar, repair_gas]

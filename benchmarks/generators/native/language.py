"""Inputs for the tasks on arrays, derived types, input and output, and FORTRAN 77."""

from math import prod
from random import Random

from benchmarks.generators.native.text import Generator, Inputs, integers, lines, matrix, real, reals, shuffled

_SPECIES = ("H", "He", "he", "H2", "H2O", "CO2", "Co", "CO", "Zn", "argon", "Buckminster6", "Buckminster7")
_TITLES = ("'x'", '"wind tunnel"', "'a/b, c'", "'padded   '", "' lead'", "''", "'" + "long " * 7 + "title'")
_NAMES = ("u", "flux", "Density", "pressure", "viscosity", "electronvelocity")


def column_major_index(rng: Random) -> Inputs:
    small = ((1,), (9,), (3, 4), (1, 5, 1), (4, 3, 2), (2, 3, 4, 5), (2,) * 7, (7, 1, 30, 2, 11))
    for extents in (*small, (70000, 70000), (999999, 999998, 999997), (370,) * 7):
        bounds = [(low, low + extent - 1) for extent in extents for low in [rng.randint(-extent - 5, 2)]]
        queries: list[list[object]] = [["S", 1], ["S", prod(extents)], ["P", *(high for _, high in bounds)]]
        for _ in range(rng.randint(2, 9)):
            subscripts = [rng.randint(low, high) for low, high in bounds]
            queries += [["P", *subscripts], ["S", rng.randint(1, prod(extents))]]
            axis = rng.randrange(len(bounds))
            subscripts[axis] = rng.choice((bounds[axis][0] - 1, bounds[axis][1] + 1))
            queries.append(["P", *subscripts])
        yield lines([len(bounds), len(queries)], *bounds, *queries)


def masked_reductions(rng: Random) -> Inputs:
    yield lines([2, 3], *[[-999] * 3] * 2)
    yield lines([2, 2], [-999, -1000], [-1000, -5000])
    yield lines([2, 2], [-999, 5000], [5000, 0])
    for m, n in ((1, 1), (1, 7), (6, 1), (3, 4), (5, 3), (8, 8), (12, 2), (9, 17), (30, 30)):
        values = [-999, -999, 0, *integers(rng, 2 + m // 3, -5000, 5000)]  # few, so that there are ties
        yield lines([m, n], *(rng.choices(values, k=n) for _ in range(m)))


def permute_section(rng: Random) -> Inputs:
    yield lines([1], [1], [42], [1, 1, -3], [1])
    yield lines([1], [5], [5, 6, 7, 8, 9], [3, 2, 2], [1])  # empty, though (last - first) / step + 1 is 1
    yield lines([2], [2, 3], range(6), [1, 2, 1], [1, 3, -1], [2, 1])
    small = ((9,), (4, 5), (7, 3), (3, 4, 5), (6, 2, 7), (5, 5, 5), (3, 1, 4, 6), (4, 5, 3, 4))
    for extents in (*small, (3, 4, 2, 5, 3), (2, 4, 5, 2, 5, 2)):
        sections = []
        for extent in extents:
            first, last = rng.randint(1, 1 + extent // 4), rng.randint(extent - extent // 4, extent)
            step = rng.randint(1, 1 + extent // 4)
            sections.append(rng.choice(([first, last, step], [last, first, -step])))
        rank = len(extents)
        order = shuffled(rng, rank)
        while rank > 2 and all(order[k - 1] == i for i, k in enumerate(order, 1)):  # would hide the inverse's use
            order = shuffled(rng, rank)
        yield lines([rank], extents, integers(rng, prod(extents), -99, 999), *sections, order)


def particle_groups(rng: Random) -> Inputs:
    yield lines([len(_SPECIES)], *([name, 5, *reals(rng, 3)] for name in _SPECIES))
    yield lines([3], *(["Zn", mass, 9.7, -9.9, 8.3] for mass in (3, 7, 11)))
    for n, kinds, heaviest in ((1, 1, 9), (2, 1, 9), (4, 3, 2), (7, 4, 2), (12, 6, 3), (20, 12, 2), (35, 5, 1000)):
        names = rng.sample(_SPECIES, kinds)
        yield lines([n], *([rng.choice(names), rng.randint(1, heaviest), *reals(rng, 3)] for _ in range(n)))
    yield lines([100], *([rng.choice(_SPECIES), rng.randint(1, 1000), *reals(rng, 3)] for _ in range(100)))
    yield lines([100], *([f"s{k}", rng.randint(1, 9), *integers(rng, 3, -9, 9)] for k in shuffled(rng, 100)))


def automatic_derivatives(rng: Random) -> Inputs:
    simple = ("x", "-2.3", "1 x /", "3 x - neg", "x sqrt x log *", "x sin x cos /", "x x * neg exp", "x -0.1 -")
    for expression in (*simple, " ".join(["x"] * 100 + ["+"] * 98 + ["*"])):
        yield lines([expression], [2], reals(rng, 2, 0.2, 1.3))
    for depth, n in ((2, 1), (2, 3), (3, 4), (3, 5), (3, 2), (4, 6), (4, 3), (4, 10)):
        yield lines([_expression(rng, depth)], [n], reals(rng, n, -2, 2))


def _expression(rng: Random, depth: int) -> str:
    """Postfix text that is defined for every x."""
    if depth == 0:
        return rng.choice(("x", "x", "x", str(real(rng, -2, 2))))
    forms = (
        "{} {} +",
        "{} {} -",
        "{} {} *",
        "{} {} cos 1.5 + /",
        "{} sin exp {} -",
        "{} {} sin 2 + log *",
        "{} cos 1.25 + sqrt {} neg +",
    )
    return rng.choice(forms).format(_expression(rng, depth - 1), _expression(rng, depth - 1))


def namelist_runs(rng: Random) -> Inputs:
    yield "1\n&run /\n"
    yield "2\n&run title='first', steps=7, dt=0.3, restart=T, weights=4*2.2, grid%nx=3, grid%length=9 /\n&run\n/\n"
    for runs in (1, 1, 2, 2, 3, 4, 5, 6, 8, 10):
        yield f"{runs}\n" + "".join(_group(rng) for _ in range(runs))


def _group(rng: Random) -> str:
    a, b, c, d = reals(rng, 4)
    weights = (
        ("weights", f"{a}, {b}, {c}, {d}"),
        ("weights", f"{a} {b}"),
        ("weights", f"3*{a}, {b}"),
        ("weights", f"{a},,{b}"),
        ("weights(3)", f"{a}"),
        ("weights(2:4)", f"{a}, 2*{b}"),
    )
    settings = [
        ("title", rng.choice(_TITLES)),
        ("steps", str(rng.randint(0, 5000))),
        ("dt", rng.choice((f"{abs(c)}", f"{abs(c)}d-2", f"{abs(c)}E1"))),
        ("restart", rng.choice((".true.", ".FALSE.", "T", "F"))),
        rng.choice(weights),
        ("grid%nx", str(rng.randint(1, 99))),
        ("grid%length", str(real(rng, 1, 99))),
    ]
    text = "&run "
    for name, value in rng.sample(settings, rng.randint(2, 7)):
        text += rng.choice((name, name.upper())) + rng.choice(("=", " = ")) + value
        text += rng.choice((", ", " ", ",\n  ", "\n  ", " ! was steps=1\n  "))
    return text + "/\n"


def fixed_width_cards(rng: Random) -> Inputs:
    yield "  12\n"
    yield "* first\n9999999999999999123456789099999999912345\n* last\n"
    yield "    remark     5        -5 -1\n1 2 ******1 2 3   12345E2 1  2  3\n"
    for count in (1, 2, 3, 5, 8, 12, 20, 35, 60):
        yield "".join(_card(rng) if k == 0 or rng.random() < 0.85 else "* 12 recalibrated\n" for k in range(count))


def _card(rng: Random) -> str:
    mantissa = real(rng, 1, 9)
    pressures = (rng.randint(1, 1100000), real(rng, 900, 1100), f"{mantissa}E3", f"{mantissa}D-2", f"{mantissa}+2", "")
    fields: list[tuple[object, int]] = [
        (rng.randint(1, 9999), 4),
        (rng.choice(("OSLO", "a, b/c", "123456", "", "*")), 6),
        (rng.choice((rng.randint(-9999, 9999), real(rng, -60, 60), rng.randint(-9, 9), "")), 6),
        (rng.choice(pressures), 10),
        *((rng.choice((rng.randint(-99, 999), rng.randint(0, 9), "")), 3) for _ in range(3)),
    ]
    card = "".join(rng.choice((str.rjust, str.rjust, str.ljust))(str(value), width) for value, width in fields)
    return rng.choice((card, card[:16], card[:26], card + "00000170", card.ljust(72) + "DECK0010")).rstrip() + "\n"


def formatted_table(rng: Random) -> Inputs:
    yield lines([1], ["zero", 0, 0])
    yield lines(
        [4], ["a", 99999, 99999.9991], ["b", 100000, 99999.9997], ["c", -9999, -9999.9991], ["d", -10000, -9999.9997]
    )
    yield lines([4], ["carry", -1, 9.99971], ["small", 1, -0.001], ["large", -999999, "1e7"], ["half", 10, 0.99996])
    for n in (1, 2, 3, 5, 8, 12, 20, 30):
        records = []
        for _ in range(n):
            # A last digit that is neither 0 nor 5 rules out a tie.
            digits = rng.choice((-1, 1)) * (10 * rng.randint(10, 10 ** rng.randint(2, 10)) + rng.choice((1, 3, 7, 9)))
            most = 10 ** rng.randint(1, 5)
            records.append([rng.choice(_NAMES), rng.randint(-most, 2 * most), digits / 10**5])
        yield lines([n], *records)


def legacy_branches(rng: Random) -> Inputs:
    for values in ([0], [7], [-1, 0, 5], [-4, 0, 9, -7], [-3, 5, 0, 5, 0, 5, 0, 5], [-1, 0], [-2, -1000, 1000]):
        yield lines([len(values)], values)
    for n, zeros in ((5, 0.2), (10, 0.2), (20, 0.1), (30, 0.3), (50, 0.05), (90, 0.05), (140, 0.02), (200, 0)):
        yield lines([n], [0 if rng.random() < zeros else rng.randint(-1000, 1000) for _ in range(n)])


def legacy_common(rng: Random) -> Inputs:
    yield lines([0] * 12, [9], [1, 2, 3] * 3)
    for choice in (1, 2, 3):
        yield lines(integers(rng, 12, 0, 1000), [7], [choice] * 7)
    for n in (1, 2, 4, 9, 15, 30, 60, 100):
        yield lines(integers(rng, 12, -1000, 1000), [n], integers(rng, n, 1, 3))


def legacy_strides(rng: Random) -> Inputs:
    for m, n in ((1, 1), (1, 4), (5, 1), (2, 2), (3, 3), (3, 6), (7, 4), (8, 8), (5, 15), (15, 6), (15, 15)):
        yield lines([m, n], *matrix(rng, m, n))


GENERATORS: tuple[Generator, ...] = (
    column_major_index,
    masked_reductions,
    permute_section,
    particle_groups,
    automatic_derivatives,
    namelist_runs,
    fixed_width_cards,
    formatted_table,
    legacy_branches,
    legacy_common,
    legacy_strides,
)

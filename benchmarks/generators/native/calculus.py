"""Inputs for the tasks on quadrature, interpolation, roots, ODEs and sums."""

from itertools import accumulate
from random import Random

from benchmarks.generators.native.text import Generator, Inputs, integers, lines, real, reals


def simpson_rule(rng: Random) -> Inputs:
    yield lines([4, 3.3, -1.2], reals(rng, 5))
    yield lines([3, 2, 2], reals(rng, 4))
    for n in (2, 3, 4, 5, 6, 7, 10, 33, 100, 499, 500):
        yield lines([n, real(rng, -9, 0), real(rng, 1, 9)], reals(rng, n + 1))


def gauss_legendre(rng: Random) -> Inputs:
    yield lines([2, -1, 1])
    yield lines([7, -100, 100])
    for n in (1, 2, 3, 4, 5, 8, 15, 32, 63, 100):
        yield lines([n, *sorted(reals(rng, 2, -20, 20))])


def singular_integral(rng: Random) -> Inputs:
    edges = ((0, 0, 1.3), (-0.95, 0, 5), (-0.95, 200, 5), (2, 200, 5), (-0.5, 1, 0.01), (0, 77.7, 3), (0.1, 0.01, 4))
    yield from (lines(edge) for edge in edges)
    for high in (-0.8, -0.6, -0.3, 0.5, 2):
        for fastest in (10, 200):
            yield lines([real(rng, high - 0.15, high), real(rng, 0, fastest), real(rng, 0.5, 5)])


def cubic_spline(rng: Random) -> Inputs:
    yield lines([4, 1], [0, 1, 2.5, 4], [1, 3, 6, 9], [3.1])
    for n, m in ((2, 3), (3, 4), (3, 8), (4, 5), (5, 9), (7, 10), (12, 12), (25, 20), (60, 30), (100, 50)):
        x = [knot / 100 for knot in accumulate(integers(rng, n - 1, 11, 200), initial=rng.randint(-900, 0))]
        yield lines([n, m], x, reals(rng, n), [x[-1], x[0], *reals(rng, m - 3, x[0], x[-1]), rng.choice(x)])


def kepler_equation(rng: Random) -> Inputs:
    yield lines([4], [0, 2.7], [0.6, 0], [0.999, 0], [0, -100])
    yield lines([4], [0.999, 0.0001], [0.999, -0.001], [0.999, 6.2832], [0.999, 100])
    yield lines([100], *([0.999, k / 250] for k in range(1, 101)))  # Newton's method from E = M wanders here
    for n in (1, 2, 5, 10, 30):
        yield lines([n], *([real(rng, 0, 0.99), real(rng, -100, 100)] for _ in range(n)))
        yield lines([n], *([rng.randint(970, 999) / 1000, real(rng, -0.5, 0.5)] for _ in range(n)))


def rk4_lorenz(rng: Random) -> Inputs:
    yield lines([10, 28, 2.67], [0, 0, 5.1], [0.05, 20])
    runs = ((0.01, 0), (0.05, 1), (0.05, 2), (0.04, 25), (0.02, 50), (0.03, 7), (0.01, 100), (0.01, 200), (0.005, 333))
    for run in (*runs, (0.002, 500), (0.001, 2000)):
        yield lines([real(rng, 5, 12), real(rng, 0.5, 35), real(rng, 1, 4)], reals(rng, 3), run)


def verlet_bodies(rng: Random) -> Inputs:
    yield lines([2, 10, 0.01, 0.3], [1, 1, 1, 1, 0.3, 0, 0], [2, 1, 1, 1, 0, 0, -0.2])  # in one place
    yield lines([2, 40, 0.02, 0.2], [3, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 1.7, 0])  # one has no mass
    for n, steps in ((1, 5), (2, 1), (3, 0), (3, 2), (2, 100), (4, 30), (5, 77), (8, 50), (13, 20), (20, 100)):
        bodies = [[real(rng, 0.1, 2), *reals(rng, 3, -2, 2), *reals(rng, 3, -1, 1)] for _ in range(n)]
        yield lines([n, steps, rng.choice((0.005, 0.01, 0.02)), real(rng, 0.2, 0.6)], *bodies)


def stiff_kinetics(rng: Random) -> Inputs:
    for run in ((1e-6, 1, 1), (1, 1, 1), (1e4, 1, 1), (0.1, 1, 100), (1e-6, 2, 34), (1e-3, 1.15, 100)):
        yield lines([0.04, "3e7", "1e4"], [1, 0, 0], run)
    for start in ((0, 1, 0), (0, 0, 1), (0.5, 0.25, 0.25), (0.9, 0, 0.1), (1, 0, 0), (0.3, 0.7, 0), (1, 0, 0)):
        rates = [real(rng, 0.01, 1), *(f"{rng.randint(1, 9)}e{rng.randint(0, most)}" for most in (7, 4))]
        yield lines(rates, start, [real(rng, 0.01, 0.5), real(rng, 1, 1.4), rng.randint(2, 25)])


def oscillator_crossings(rng: Random) -> Inputs:
    edges = ((0, 1, 0, 4), (0, -0.1, 3, 1), (10, 2, 0, 4), (10, -3, -3, 2), (10, 0.1, 0, 2), (0.01, 0.1, -3, 3))
    yield from (lines(edge) for edge in edges)
    for most in (1, 2, 3, 4, 5, 7, 9):
        yield lines(
            [real(rng, most - 1, most), rng.choice((-1, 1)) * real(rng, 0.1, 3), real(rng, -3, 3), rng.randint(1, 4)]
        )


def compensated_sum(rng: Random) -> Inputs:
    edges = (["-2.625"], ["1", "1e18", "1", "-1e18"], ["4e17", "-4e17"], ["1e16", *["0.5"] * 40, "-1e16"])
    for terms in edges:
        yield lines([len(terms)], *([term] for term in terms))
    for triples, rest in ((0, 9), (1, 1), (1, 6), (2, 5), (4, 12), (10, 10), (20, 50), (45, 30), (50, 150)):
        values: list[float] = [rng.randint(-9999, 9999) / 1024 for _ in range(rest)]
        for _ in range(triples):  # three terms cancel, so that dropping opposite numbers is no way round
            shift = rng.randint(15, 31)
            a, b = integers(rng, 2, -(2**30), 2**30)
            values += [a << shift, b << shift, -(a + b) << shift]
        rng.shuffle(values)
        yield lines([len(values)], *([value] for value in values))


def stable_variance(rng: Random) -> Inputs:
    yield lines(*[[99999999.5]] * 7)
    yield lines([-3], [3])
    for n, offset in ((2, 0), (5, 0), (40, 100), (2, 10**8), (3, -(10**8)), (10, 10**8), (25, 10**7), (77, 10**8)):
        yield lines(*([offset + rng.randint(-400, 400) / 64] for _ in range(n)))
    yield lines(*([-(10**8) + rng.randint(-64, 64) / 64] for _ in range(300)))
    yield lines(*([value] for value in integers(rng, 30, -(10**8), 10**8)))


GENERATORS: tuple[Generator, ...] = (
    simpson_rule,
    gauss_legendre,
    singular_integral,
    cubic_spline,
    kepler_equation,
    rk4_lorenz,
    verlet_bodies,
    stiff_kinetics,
    oscillator_crossings,
    compensated_sum,
    stable_variance,
)

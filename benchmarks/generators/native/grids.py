"""Inputs for the stencil and Fourier tasks."""

from random import Random

from benchmarks.generators.native.text import Generator, Inputs, lines, matrix, real, reals


def heat_rod(rng: Random) -> Inputs:
    yield lines([3, 0, 0.5, "fixed"], reals(rng, 3))
    yield lines([200, 500, 0.5, "periodic"], reals(rng, 200, 0, 99))
    for ends in ("fixed", "insulated", "periodic"):
        for n, steps in ((1, 2), (2, 1), (7, 5), (40, 120)):
            yield lines([n, steps, real(rng, 0.05, 0.49), ends], reals(rng, n, -20, 99))


def red_black_sor(rng: Random) -> Inputs:
    small = ((3, 3, 1), (4, 4, 0), (3, 8, 2), (7, 3, 2), (4, 4, 1), (4, 5, 3), (5, 4, 3), (6, 9, 5), (10, 7, 8))
    for m, n, sweeps in (*small, (11, 13, 20), (24, 24, 50)):
        yield lines([m, n, sweeps, real(rng, 0.5, 1.95)], *matrix(rng, m, n), *matrix(rng, m, n, -2, 2))


def adi_diffusion(rng: Random) -> Inputs:
    for a, b in ((0, 1.3), (2.1, 0), (10, 10)):
        yield lines([3, 4, 2], [a, b, 5, -1], *matrix(rng, 3, 4))
    small = ((1, 1, 1), (1, 5, 2), (6, 1, 2), (2, 2, 1), (3, 5, 1), (7, 4, 4))
    for m, n, steps in (*small, (9, 9, 7), (12, 17, 10), (24, 24, 20)):
        yield lines([m, n, steps], [*reals(rng, 2, 0.05, 3), *reals(rng, 2)], *matrix(rng, m, n))


def shock_tube(rng: Random) -> Inputs:
    tubes = (
        (100, 60, 0.3, (1, 0, 1), (0.125, 0, 0.1)),
        (20, 60, 0.25, (0.125, 0, 0.1), (1, 0, 1)),  # long enough to reflect
        (30, 20, 0.08, (1, 3, 1), (0.5, 2.5, 0.4)),  # supersonic, each way
        (30, 20, 0.08, (0.5, -2.5, 0.4), (1, -3, 1)),
        (24, 15, 0.1, (1, -1, 0.4), (1, 1, 0.4)),
        (10, 8, 0.2, (2, 0, 1), (0.5, 0, 1)),
    )
    for n, steps, ratio, left, right in tubes:
        yield lines([n, steps, 1.4, ratio], *[left] * (n // 2), *[right] * (n // 2))
    for n, steps in ((2, 1), (3, 2), (5, 1), (8, 6), (17, 12), (40, 25)):
        cells = [[real(rng, 0.5, 2), real(rng, -1, 1), real(rng, 0.5, 2)] for _ in range(n)]
        yield lines([n, steps, real(rng, 1.2, 1.67), real(rng, 0.03, 0.1)], *cells)


def complex_fft(rng: Random) -> Inputs:
    yield lines([8, "forward"], *([f"({int(j == 1)},0)"] for j in range(8)))
    for direction, sizes in (("forward", (1, 2, 4, 8, 32, 512)), ("inverse", (1, 2, 4, 16, 64, 128))):
        for n in sizes:
            yield lines([n, direction], *([f"({real(rng)},{real(rng)})"] for _ in range(n)))


def spectral_derivative(rng: Random) -> Inputs:
    yield lines([1, 1, 7], [0.4])
    for order in (1, 2, 3):
        yield lines([6, order, 6.5], [1, -1] * 3)  # the highest mode alone
        for n in (order + 1, 4 * order + 3, 6 * order + 4, 61 + order):
            yield lines([n, order, real(rng, 6, 20)], reals(rng, n, -1, 1))
    yield lines([16, 1, 100], reals(rng, 16, -1, 1))


def any_length_fft(rng: Random) -> Inputs:
    yield lines([8, 2147483646, 8])
    for n in (1, 2, 3, 6, 17, 64, 129, 360, 1009, 4096, 10403, 131071):
        yield lines([n, rng.randint(1, 2147483646), rng.randint(min(n, 3), min(n, 8))])


GENERATORS: tuple[Generator, ...] = (
    heat_rod,
    red_black_sor,
    adi_diffusion,
    shock_tube,
    complex_fft,
    spectral_derivative,
    any_length_fft,
)

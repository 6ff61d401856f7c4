"""Inputs for the dense and banded linear algebra tasks."""

from random import Random

from benchmarks.generators.native.text import Generator, Inputs, Matrix, dominant, integers, lines, matrix, real, reals


def tridiagonal_solve(rng: Random) -> Inputs:
    yield lines([3], [0, 2, 0, 1], [0, -4, 0, 0], [0, 0.3, 0, 7])
    for n in (1, 2, 3, 4, 5, 8, 13, 30, 64, 101, 500):
        rows = []
        for i in range(n):
            below, above = real(rng) if i else 0, real(rng) if i < n - 1 else 0
            rows.append([below, rng.choice((-1, 1)) * dominant(rng, (below, above)), above, real(rng, -99, 99)])
        yield lines([n], *rows)


def dense_solve(rng: Random) -> Inputs:
    yield lines([2, 1], [1e-18, 1], [1, 1], [1], [2])
    yield lines([3, 1], [1, 2, 3], [2, 4, 1], [-3, 1, 1], [1], [2], [3])  # the second pivot vanishes
    yield lines([3, 2], [1e-17, 1, 2], [-4, 1, 0.3], [-1, 2, 7], [1, 0], [2, 1], [3, 0])  # the best pivot is negative
    for n, m in ((1, 1), (1, 3), (2, 5), (3, 1), (4, 4), (6, 2), (9, 1), (14, 3), (21, 2), (40, 5)):
        a = matrix(rng, n, n)
        for i in range(n if n > 2 else 0):
            a[i][i] = rng.choice((0, 1e-15, a[i][i]))
        yield lines([n, m], *a, *matrix(rng, n, m))


def packed_cholesky(rng: Random) -> Inputs:
    yield lines([3], [1, 0.9, 0.9, 1, -0.9, 1])  # every 2 by 2 block is positive definite
    sound = [(n, 0) for n in (1, 2, 3, 4, 5, 8, 12, 19, 30)]
    for n, failing in (*sound, (1, 1), (4, 1), (6, 4), (9, 9)):
        a = _symmetric(matrix(rng, n, n))
        for i in range(n):
            a[i][i] = dominant(rng, a[i][:i] + a[i][i + 1 :])
        if failing:
            a[failing - 1][failing - 1] = 0.05 if failing > 1 else -2.5
        yield lines([n], [a[i][j] for j in range(n) for i in range(j, n)])


def banded_solve(rng: Random) -> Inputs:
    small = ((1, 0, 0), (2, 1, 1), (5, 0, 0), (6, 0, 3), (6, 2, 0), (6, 5, 5), (7, 1, 1), (9, 2, 1), (10, 1, 4))
    for n, kl, ku in (*small, (20, 3, 2), (33, 5, 5), (60, 4, 2), (300, 2, 3)):
        # Each column's dominant entry sits in a partner's row, which keeps the matrix well conditioned.
        partner = list(range(n))
        for j in range(n):
            i = min(n - 1, j + rng.randint(min(1, kl, ku), min(kl, ku)))
            if partner[j] == j and partner[i] == i:
                partner[i], partner[j] = j, i
        band = matrix(rng, n, kl + ku + 1)
        for j, column in enumerate(band):
            column[ku] = rng.choice((0, 1e-16))
            column[ku + partner[j] - j] = rng.choice((-1, 1)) * dominant(rng, column)
        yield lines([n, kl, ku], *band, reals(rng, n, -99, 99))


def least_squares(rng: Random) -> Inputs:
    yield lines([3, 2], [0, 2, 1], [0, -1, 5], [-3, 0, 4])
    yield lines([3, 2], [5, 1, 1], [0, 2, 5], [0, 0, 4])  # already triangular
    for m, n in ((1, 1), (5, 1), (3, 3), (8, 3), (20, 6), (60, 10)):
        yield lines([m, n], *(integers(rng, n + 1, -50, 50) for _ in range(m)))
    for m, n in ((6, 2), (10, 3), (15, 4), (30, 5), (45, 7), (60, 10)):
        x = integers(rng, n, -3, 3)
        rows = [integers(rng, n, base - 9, base + 9) for base in integers(rng, m, -(10**7), 10**7)]
        sides = [sum(a * b for a, b in zip(row, x, strict=True)) + rng.randint(-2, 2) for row in rows]
        yield lines([m, n], *([*row, side] for row, side in zip(rows, sides, strict=True)))


def symmetric_eigenvalues(rng: Random) -> Inputs:
    special: list[Matrix] = [
        [[0, 1], [1, 0]],
        [[0] * 3] * 3,
        [[1.1] * 6] * 6,
        [[3, 0, 0], [0, -7.1, 0], [0, 0, 3]],
        [[int(abs(i - j) == 1) for j in range(8)] for i in range(8)],
        # Wilkinson's matrix, whose largest eigenvalues agree to 14 digits.
        [[abs(i - 10) if i == j else int(abs(i - j) == 1) for j in range(21)] for i in range(21)],
    ]
    for a in special + [_symmetric(matrix(rng, n, n, -100, 100)) for n in (1, 2, 3, 5, 8, 15, 30)]:
        yield lines([len(a)], *a)


def matrix_exponential(rng: Random) -> Inputs:
    special: list[Matrix] = [
        [[0, 0], [0, 0]],
        [[2.3]],
        [[-40]],
        [[-49, 24], [-64, 31]],
        [[0, 6, 0, 0], [0, 0, 6, 0], [0, 0, 0, 6], [0, 0, 0, 0]],
        [[-1.1, 30, 0], [0, -1.1, 30], [0, 0, -1.1]],
        [[0, 150.1], [-150.1, 0]],
        [[-60, 35.5], [60, -35.5]],  # a large norm, though each column sums to zero
    ]
    for a in special + [matrix(rng, n, n, -1.5, 1.5) for n in (3, 6, 10)]:
        yield lines([len(a)], *a)
    for n in (3, 5, 10):
        a = matrix(rng, n, n, 0, 18)
        yield lines([n], *([a[i][j] if i < j else -a[j][i] if i > j else -0.1 for j in range(n)] for i in range(n)))
    for n in (4, 7):  # the rates of a Markov chain
        rates = [integers(rng, n, 0, 14) for _ in range(n)]
        yield lines([n], *([rate - sum(row) * (i == j) for j, rate in enumerate(row)] for i, row in enumerate(rates)))


def _symmetric(a: Matrix) -> Matrix:
    return [[a[max(i, j)][min(i, j)] for j in range(len(a))] for i in range(len(a))]


GENERATORS: tuple[Generator, ...] = (
    tridiagonal_solve,
    dense_solve,
    packed_cholesky,
    banded_solve,
    least_squares,
    symmetric_eigenvalues,
    matrix_exponential,
)

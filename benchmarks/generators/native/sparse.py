"""Inputs for the sparse matrix tasks."""

from itertools import accumulate, combinations, pairwise
from random import Random

from benchmarks.generators.native.text import Generator, Inputs, dominant, integers, lines, real, reals, shuffled


def csr_products(rng: Random) -> Inputs:
    small = ((1, 1, 1), (1, 6, 4), (6, 1, 3), (5, 5, 1), (3, 3, 9), (4, 7, 10), (9, 4, 12), (12, 12, 15))
    for m, n, count in (*small, (30, 50, 100), (70, 20, 200), (200, 200, 600)):
        places = sorted(rng.sample(range(m * n), count), key=lambda place: place // n)
        pointers = accumulate((sum(place // n == i for place in places) for i in range(m)), initial=1)
        most = 10000 if count > 9 else 9
        columns = [place % n + 1 for place in places]
        yield lines([m, n, count], pointers, columns, integers(rng, count, -most, most), integers(rng, n, -most, most))


def assemble_csc(rng: Random) -> Inputs:
    yield lines([4, 3, 0])
    yield lines([2, 2, 3], [1, 2, 5], [2, 1, 0], [1, 2, -5])
    yield lines([1, 1, 3], [1, 1, 5], [1, 1, -5], [1, 1, 2])
    yield lines([10**9, 3, 4], [10**9, 3, 1], [1, 3, -1000], [10**9, 1, 1000], [10**9 - 1, 3, 2])
    small = ((1, 5, 6), (6, 1, 8), (3, 3, 20), (5, 9, 7), (8, 6, 40))
    for m, n, count in (*small, (20, 15, 120), (1000, 40, 90), (10**9, 200, 500)):
        rows = integers(rng, 8, 1, m)
        yield lines([m, n, count], *([rng.choice(rows), rng.randint(1, n), rng.randint(-3, 3)] for _ in range(count)))


def conjugate_gradient(rng: Random) -> Inputs:
    yield lines([3, 3, 1], [2, 2, 0.3], [3, 3, 7], [1, 1, 2], [1, -2, 0])
    small = ((1, 0, 1), (2, 1, 1), (2, 1, 2), (4, 5, 2), (6, 9, 3), (10, 20, 1))
    for n, count, iterations in (*small, (15, 30, 4), (25, 60, 5), (40, 80, 6), (70, 160, 7), (150, 450, 8)):
        entries = [(i, j, real(rng, -9, 2)) for j, i in rng.sample(list(combinations(range(1, n + 1), 2)), count)]
        entries += [(k, k, dominant(rng, [v for i, j, v in entries if k in (i, j)])) for k in range(1, n + 1)]
        rng.shuffle(entries)
        yield lines([n, len(entries), iterations], *entries, reals(rng, n, -99, 99))


def cuthill_mckee(rng: Random) -> Inputs:
    yield lines([1, 0])
    yield lines([4, 1], [3, 3])
    yield lines([5, 10], *combinations(range(1, 6), 2))
    yield lines([9, 8], *pairwise(shuffled(rng, 9)))
    cliques = [*combinations(range(2, 6), 2), *combinations(range(6, 10), 2)]
    yield lines([9, 14], [1, 2], [1, 6], *cliques)  # the node of least degree is the centre
    name = shuffled(rng, 30)
    mesh = [(name[k], name[k + 1]) for k in range(30) if k % 6 < 5] + [(name[k], name[k + 6]) for k in range(24)]
    yield lines([30, len(mesh)], *mesh)
    for n in (12, 25, 60):  # in a tree, the first leaf is seldom at the end of a longest path
        name = shuffled(rng, n)
        yield lines([n, n - 1], *((name[k], name[rng.randrange(k)]) for k in range(1, n)))
    for n, count in ((6, 14), (10, 8), (15, 25), (30, 28), (40, 55), (60, 75), (90, 130), (150, 170), (150, 500)):
        yield lines([n, count], *(integers(rng, 2, 1, n) for _ in range(count)))


GENERATORS: tuple[Generator, ...] = (csr_products, assemble_csc, conjugate_gradient, cuthill_mckee)

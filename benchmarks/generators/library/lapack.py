"""Linear algebra that links LAPACK or BLAS."""

from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy import sparse  # type: ignore[import-untyped]
from scipy.sparse.linalg import spsolve  # type: ignore[import-untyped]

from benchmarks.generators.library.cases import Cases, case, integers, reals, text


def _whole(random: Random, rows: int, columns: int, bound: int = 4) -> NDArray[np.int64]:
    return np.array(integers(random, rows * columns, -bound, bound), dtype=np.int64).reshape(rows, columns)


def dense_solver(random: Random) -> Cases:
    # Each matrix has a size, a number of right-hand sides, a power of ten, and what is zero in it.
    for matrices in [
        [(3, 1, 0, "")],
        [(1, 2, 0, ""), (1, 1, 0, "column"), (2, 2, 0, "diagonal")],
        [(6, 3, 0, "diagonal"), (4, 2, 0, ""), (9, 1, 0, "diagonal")],
        [(5, 1, 0, "column"), (5, 2, 0, "")],
        [(20, 2, 38, "")],
        [(14, 3, -38, ""), (3, 3, -20, "diagonal")],
    ]:
        lines: list[object] = [len(matrices)]
        values: list[object] = []
        for n, m, exponent, zero in matrices:
            a, b = (np.reshape(reals(random, n * columns, -9, 9, exponent), (n, columns)) for columns in (n, m))
            if zero == "diagonal":
                np.fill_diagonal(a, 0)
            if zero == "column":
                a[:, n // 2] = 0
                values.append(False)
            else:
                assert np.linalg.cond(a) < 1e4
                x, (sign, logarithm) = np.linalg.solve(a, b), np.linalg.slogdet(a)
                values.append((True, x, np.linalg.solve(a.T, b), x[:, 0], int(sign), logarithm))
            lines += [(n, m), *a, *b]
        yield case(lines, values)


def vibration_modes(random: Random) -> Cases:
    for n, repeated in ((3, False), (1, False), (2, True), (6, True), (8, False), (12, True), (20, False)):
        root, other = _whole(random, n, n), _whole(random, n, 1 if repeated else n)
        mass = root @ root.T + n * np.eye(n, dtype=np.int64)
        stiffness = 3 * mass + other @ other.T
        assert np.linalg.cond(mass) < 1e3
        stored = [np.tril(matrix) + np.triu(_whole(random, n, n, 999), 1) for matrix in (stiffness, mass)]
        yield case([n, *stored[0], *stored[1]], np.sort(np.linalg.eigvals(np.linalg.solve(mass, stiffness)).real))


def null_space(random: Random) -> Cases:
    for m, n, rank, exponent in [
        (2, 3, 2, 0),
        (1, 1, 0, 0),
        (3, 4, 0, 0),
        (5, 5, 5, 0),
        (6, 6, 4, 0),
        (12, 5, 3, 0),
        (1, 9, 1, 0),
        (4, 15, 3, -19),
        (7, 3, 3, -19),
        (15, 15, 9, 17),
    ]:
        a = _whole(random, m, rank) @ _whole(random, rank, n)
        sizes = np.linalg.svd(a, compute_uv=False)
        assert np.count_nonzero(sizes > 1e-4 * sizes[0]) == rank
        rows = [[f"{entry}e{exponent}" if exponent else entry for entry in row] for row in a]
        yield {"input": text([(m, n), *rows]), "output": n - rank}


def band_solve(random: Random) -> Cases:
    # The driver builds the same system from these numbers. `empty` is a row of zeros, or 0 for none.
    for n, kl, ku, empty in [
        (6, 1, 1, 0),
        (1, 0, 0, 0),
        (4, 5, 4, 0),
        (15, 0, 3, 0),
        (13, 2, 0, 0),
        (30, 2, 3, 11),
        (200, 4, 1, 0),
        (100_000, 2, 3, 0),
    ]:
        seed, i = random.choice([3, 7, 11, 29, 41]), np.arange(1, n + 1)
        bands = {k: ((i * seed + 5 * k) % 17 - 8) / 8 for k in range(-kl, ku + 1)}
        bands[0][:] = 0 if min(kl, ku) else 12
        if min(kl, ku):
            bands[1][::2] = bands[-1][1::2] = 12
        inside = {k: band[max(0, -k) : n - max(0, k)] for k, band in bands.items() if abs(k) < n}
        line = (n, kl, ku, seed, empty)
        if empty:
            yield case([line], False)
        else:
            x = spsolve(sparse.diags(list(inside.values()), list(inside), format="csc"), 1.0 + i * seed % 23)
            yield case([line], True, x[:: n // 16 + 1], x[-1], np.abs(x).sum())


def congruence_77(random: Random) -> Cases:
    for uplo, n, m, lda, ldb, ldc, alpha, beta, info in [
        ("U", 3, 2, 3, 3, 2, 1.0, 1.0, 0),
        ("L", 3, 4, 5, 4, 6, -0.5, 2.0, 0),
        ("u", 8, 5, 9, 11, 7, 1.5, 0.0, 0),
        ("l", 2, 8, 4, 3, 8, 2.0, 0.0, 0),
        ("U", 4, 4, 6, 5, 7, 0.0, -0.25, 0),
        ("L", 0, 3, 1, 1, 4, 1.0, 0.5, 0),
        ("U", 0, 2, 1, 1, 2, 1.0, 0.0, 0),
        ("U", 3, 0, 3, 3, 1, 1.0, 1.0, 0),
        ("X", 2, 2, 1, 2, 2, 1.0, 2.0, -1),
        ("U", -1, 2, 1, 1, 2, 1.0, 2.0, -2),
        ("L", 2, -1, 2, 2, 1, 1.0, 2.0, -3),
        ("L", 3, 2, 2, 2, 2, 1.0, 2.0, -6),
        ("U", 0, 2, 1, 0, 2, 1.0, 2.0, -8),
        ("U", 2, 3, 2, 2, 2, 1.0, 2.0, -11),
    ]:
        a, b, c = (_whole(random, rows, max(0, columns), 9) / 1 for rows, columns in ((lda, m), (ldb, n), (ldc, m)))
        result = c.copy()
        if info == 0:
            half = np.triu(b[:n]) if uplo in "Uu" else np.tril(b[:n])
            full = alpha * a[:n].T @ (half + half.T - np.diag(half.diagonal())) @ a[:n] + beta * c[:m]
            stored = np.triu_indices(m) if uplo in "Uu" else np.tril_indices(m)
            result[stored] = full[stored]
            if beta == 0:
                c[stored] = np.nan
        yield case([(uplo, n, m, lda, ldb, ldc, alpha, beta), a.T, b.T, c.T], info, result.T)


GENERATORS = [dense_solver, vibration_modes, null_space, band_solve, congruence_77]

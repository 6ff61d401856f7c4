"""Recomputes the real-valued tasks of fortran-native, by other methods than the references' where there are any.

The assertions inside the solutions hold the tests to what the statements promise.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate, interpolate, linalg, optimize, sparse
from scipy.sparse.linalg import cg
from scipy.spatial.distance import cdist

from tests.orchestrator.suites.test_native import check


def tridiagonal_solve(given):
    a, b, c, d = given.reals(*given.ints(1), 4).T
    assert all(abs(b) > abs(a) + abs(c))
    return linalg.solve(np.diag(a[1:], -1) + np.diag(b) + np.diag(c[:-1], 1), d)


def dense_solve(given):
    n, m = given.ints(2)
    a = given.reals(n, n)
    assert np.linalg.cond(a) <= 1e4
    return linalg.solve(a, given.reals(n, m))


def packed_cholesky(given):
    (n,) = given.ints(1)
    upper = np.zeros((n, n))
    upper[np.triu_indices(n)] = given.reals(n * (n + 1) // 2)
    factor, failing = linalg.lapack.dpotrf(upper)
    minors = [np.linalg.det((upper + np.triu(upper, 1).T)[:k, :k]) for k in range((failing or n) + 1)]
    assert all(abs(larger / smaller) >= 0.01 for smaller, larger in pairwise(minors))
    return [failing] if failing else [0, factor[np.triu_indices(n)]]


def banded_solve(given):
    n, kl, ku = given.ints(3)
    band = given.reals(n, kl + ku + 1).T
    assert np.linalg.cond(sparse.dia_array((band, range(ku, -kl - 1, -1)), shape=(n, n)).toarray()) <= 1e4
    return linalg.solve_banded((kl, ku), band, given.reals(n))


def least_squares(given):
    """The normal equations, in exact arithmetic."""
    m, n = given.ints(2)
    both = np.array([Fraction(value) for value in given.ints(m * (n + 1))]).reshape(m, n + 1)
    a, b = both[:, :n], both[:, n]
    assert np.linalg.cond(a.astype(float)) <= 1e8
    assert abs(both).max() < 1e9
    system = a.T @ both
    for k in range(n):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return [system[:, n].astype(float), linalg.norm((a @ system[:, n] - b).astype(float))]


def symmetric_eigenvalues(given):
    return linalg.eigvalsh(given.reals(*given.ints(1) * 2))


def matrix_exponential(given):
    a = given.reals(*given.ints(1) * 2)
    assert linalg.norm(a, 1) <= 200
    assert abs(linalg.expm(a)).max() <= 1000
    return linalg.expm(a)


def simpson_rule(given):
    (n,), (a, b) = given.ints(1), given.reals(2)
    y = given.reals(n + 1)
    tail = integrate.newton_cotes(3, 1)[0] @ y[-4:] if n % 2 else 0
    return [(b - a) / n * (integrate.simpson(y[:-3] if n % 2 else y) + tail)]


def gauss_legendre(given):
    (n,), (a, b) = given.ints(1), given.reals(2)
    assert a < b
    x, w = np.polynomial.legendre.leggauss(n)
    return np.column_stack([a + (x + 1) * (b - a) / 2, w * (b - a) / 2])


def singular_integral(given):
    p, w, b = given.reals(3)
    assert -0.95 <= p <= 2
    near = integrate.quad(lambda x: np.cos(w * x), 0, b / 100, weight="alg", wvar=(p, 0), epsabs=1e-11, epsrel=1e-11)
    far = integrate.quad(lambda x: x**p, b / 100, b, weight="cos", wvar=w, epsabs=1e-11, epsrel=1e-11)
    return [near[0] + far[0]]


def cubic_spline(given):
    n, m = given.ints(2)
    x, y, t = given.reals(n), given.reals(n), given.reals(m)
    assert min(np.diff(x)) >= 0.1
    spline = interpolate.CubicSpline(x, y, bc_type="natural")
    assert x[0] <= min(t) <= max(t) <= x[-1]
    return np.column_stack([spline(t), spline(t, 1)])


def kepler_equation(given):
    cases = given.reals(*given.ints(1), 2)
    return [optimize.brentq(lambda x, e, m: x - e * np.sin(x) - m, -102, 102, tuple(case), 1e-14) for case in cases]


def rk4_lorenz(given):
    (sigma, rho, beta), u, (h,), (n,) = given.reals(3), given.reals(3), given.reals(1), given.ints(1)
    assert n * h <= 2
    for _ in range(n):
        stages = [np.zeros(3)]
        for share in (0, 0.5, 0.5, 1):
            x, y, z = u + share * h * stages[-1]
            stages.append(np.array([sigma * (y - x), x * (rho - z) - y, x * y - beta * z]))
        u = u + h * np.average(stages, axis=0, weights=[0, 1, 2, 2, 1])
    return u


def verlet_bodies(given):
    (n, steps), (h, eps) = given.ints(2), given.reals(2)
    bodies = given.reals(n, 7)
    m, r, v = bodies[:, 0], bodies[:, 1:4], bodies[:, 4:]

    def acceleration(r):
        return np.einsum("ij,ijk->ik", m / np.hypot(cdist(r, r), eps) ** 3, r - r[:, None])

    for _ in range(steps):
        before = acceleration(r)
        r = r + h * v + h * h / 2 * before
        v = v + h / 2 * (before + acceleration(r))
    potential = np.triu(np.outer(m, m) / np.hypot(cdist(r, r), eps), 1).sum()
    return [np.hstack([r, v]), (m @ v**2).sum() / 2 - potential]


def stiff_kinetics(given):
    """Each step is a cubic in y2, with one root that is not negative."""
    (k1, k2, k3), y, (h, growth), (n,) = given.reals(3), given.reals(3), given.reals(2), given.ints(1)
    y2 = np.polynomial.Polynomial([0, 1])
    for _ in range(n):
        assert 1e-6 <= h <= 1e4
        y3 = y[2] + h * k2 * y2**2
        y1 = 1 - y2 - y3
        equation = y2 - y[1] - h * (k1 * y1 - k3 * y2 * y3 - k2 * y2**2)
        (root,) = [root.real for root in equation.roots() if root.real > -1e-13]
        root -= equation(root) / equation.deriv()(root)
        y, h = [y1(root), root, y3(root)], h * growth
    return [y[0], 1e4 * y[1], y[2]]


def oscillator_crossings(given):
    (mu, *start), (count,) = given.reals(3), given.ints(1)

    def position(_, u):
        return u[0]

    def rate(_, u):
        return [u[1], mu * (1 - u[0] ** 2) * u[1] - u[0]]

    position.direction, position.terminal = 1, count
    solution = integrate.solve_ivp(rate, (0, 120), start, "DOP853", events=position, rtol=1e-12, atol=1e-13)
    return np.column_stack([solution.t_events[0], solution.y_events[0][:, 1]])


def second_difference(n, ends):
    """The matrix of u(i-1) - 2 u(i) + u(i+1)."""
    padded = np.pad(np.eye(n), ((1, 1), (0, 0)), {"fixed": "constant", "insulated": "edge", "periodic": "wrap"}[ends])
    return np.diff(padded, 2, axis=0)


def heat_rod(given):
    (n, steps), (r,), ends = given.ints(2), given.reals(1), given.word()
    return np.linalg.matrix_power(np.eye(n) + r * second_difference(n, ends), steps) @ given.reals(n)


def red_black_sor(given):
    (m, n, sweeps), (omega,) = given.ints(3), given.reals(1)
    u, f = given.reals(2, m, n)

    def residual():
        return (second_difference(m, "fixed") @ u + u @ second_difference(n, "fixed") - f)[1:-1, 1:-1]

    for colour in (0, 1) * sweeps:
        u[1:-1, 1:-1] += omega / 4 * residual() * (np.indices((m - 2, n - 2)).sum(0) % 2 == colour)
    return [u[1:-1, 1:-1], abs(residual()).max()]


def adi_diffusion(given):
    (m, n, steps), (a, b, top, bottom) = given.ints(3), given.reals(4)
    u = given.reals(m, n)
    down, across = a * second_difference(m, "fixed"), b * second_difference(n, "insulated")
    edges = a * (top * np.eye(m)[:, :1] + bottom * np.eye(m)[:, -1:])
    for _ in range(steps):
        w = linalg.solve(np.eye(m) - down, u + u @ across + edges)
        u = (w + down @ w + edges) @ linalg.inv(np.eye(n) - across)
    return u


def shock_tube(given):
    (n, steps), (gamma, ratio) = given.ints(2), given.reals(2)

    def describe(w):
        rho, v, p = w
        assert min(rho.min(), p.min()) > 0
        energy = p / (gamma - 1) + rho * v * v / 2
        flux = np.array([rho * v, rho * v * v + p, (energy + p) * v])
        return np.array([rho, rho * v, energy]), flux, v + np.outer([-1, 1], np.sqrt(gamma * p / rho))

    def primitive(u):
        return np.array([u[0], u[1] / u[0], (gamma - 1) * (u[2] - u[1] ** 2 / u[0] / 2)])

    def euler_step(u):
        w = np.pad(primitive(u), ((0, 0), (2, 2)), "symmetric")
        w[1, [0, 1, -2, -1]] *= -1
        jumps = np.diff(w)
        half = np.median([jumps[:, 1:], jumps[:, :-1], 0 * jumps[:, 1:]], axis=0) / 2
        (ul, fl, left), (ur, fr, right) = describe((w[:, 1:-1] + half)[:, :-1]), describe((w[:, 1:-1] - half)[:, 1:])
        slow, fast = np.minimum(left[0], right[0]), np.maximum(left[1], right[1])
        between = (fast * fl - slow * fr + slow * fast * (ur - ul)) / (fast - slow)
        return u - ratio * np.diff(np.where(slow >= 0, fl, np.where(fast <= 0, fr, between)))

    u = describe(given.reals(n, 3).T)[0]
    for _ in range(steps):
        u = (u + euler_step(euler_step(u))) / 2
    return primitive(u).T


def complex_fft(given):
    (n,), direction = given.ints(1), given.word()
    x = [complex(*map(float, given.word().strip("()").split(","))) for _ in range(n)]
    return {"forward": np.fft.fft, "inverse": np.fft.ifft}[direction](x).view(float)


def spectral_derivative(given):
    (n, order), (period,) = given.ints(2), given.reals(1)
    return np.fft.ifft(np.fft.fft(given.reals(n)) * (2j * np.pi * np.fft.fftfreq(n, period / n)) ** order).real


def any_length_fft(given):
    n, seed, m = given.ints(3)
    spectrum = np.fft.fft([(seed := 48271 * seed % 2147483647) % 201 - 100 for _ in range(n)])
    return np.bincount(np.arange(n) % m, abs(spectrum.real + 2 * spectrum.imag))


def conjugate_gradient(given):
    n, count, iterations = given.ints(3)
    i, j, values = given.reals(count, 3).T
    a = np.zeros((n, n))
    a[i.astype(int) - 1, j.astype(int) - 1] = values
    a, b = a + np.tril(a, -1).T, given.reals(n)
    assert linalg.eigvalsh(a)[0] > 0
    x, unfinished = cg(a, b, rtol=1e-8, maxiter=iterations, M=np.diag(1 / np.diag(a)))
    assert unfinished == iterations
    return [x, linalg.norm(b - a @ x)]


def automatic_derivatives(given):
    """A function of a 3 by 3 Jordan block holds f, f' and f''/2 in its first row."""
    assert len(given.lines[0]) <= 400
    unary = {"neg": np.negative, "sin": linalg.sinm, "cos": linalg.cosm, "exp": linalg.expm}
    unary |= {"log": linalg.logm, "sqrt": linalg.sqrtm}
    binary = {"+": np.add, "-": np.subtract, "*": np.matmul, "/": lambda a, b: a @ linalg.inv(b)}
    rows = []
    for x in given.lines[2].split():
        stack = []
        for token in given.lines[0].split():
            if token in binary:
                stack[-2:] = [binary[token](*stack[-2:])]
            elif token in unary:
                stack[-1] = unary[token](stack[-1])
            else:
                stack.append(float(x) * np.eye(3) + np.eye(3, k=1) if token == "x" else float(token) * np.eye(3))
        (result,) = stack
        rows.append(result[0] * [1, 1, 2])
    return rows


SOLVERS = (
    tridiagonal_solve, dense_solve, packed_cholesky, banded_solve, least_squares, symmetric_eigenvalues,
    matrix_exponential, simpson_rule, gauss_legendre, singular_integral, cubic_spline, kepler_equation, rk4_lorenz,
    verlet_bodies, stiff_kinetics, oscillator_crossings, heat_rod, red_black_sor, adi_diffusion, shock_tube,
    complex_fft, spectral_derivative, any_length_fft, conjugate_gradient, automatic_derivatives,
)  # fmt: skip


@pytest.mark.parametrize("solve", SOLVERS)
def test_expected_values(solve):
    check(solve)

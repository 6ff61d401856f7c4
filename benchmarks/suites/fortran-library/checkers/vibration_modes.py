"""Accepts any mass-orthonormal eigenvectors. `expected` holds the eigenvalues."""

TOLERANCE = 1e-8


def symmetric(values: list[float], n: int) -> list[list[float]]:
    return [[values[max(i, j) * n + min(i, j)] for j in range(n)] for i in range(n)]


def dot(u: list[float], v: list[float]) -> float:
    return sum(a * b for a, b in zip(u, v))  # noqa: B905 (the sandbox's Python may be 3.9)


def check(input: str, output: str, expected: list[float]) -> bool:
    n = len(expected)
    given = [float(word) for word in input.split()[1:]]
    printed = [float(word) for word in output.split()]
    if len(printed) != n + n * n:
        return False
    stiffness, mass = symmetric(given, n), symmetric(given[n * n :], n)
    shapes = [printed[n * j : n * (j + 1)] for j in range(1, n + 1)]
    errors = [(printed[j] - expected[j]) / expected[-1] for j in range(n)]
    for j, shape in enumerate(shapes):
        forces, momenta = [dot(row, shape) for row in stiffness], [dot(row, shape) for row in mass]
        for i, other in enumerate(shapes):
            errors.append(dot(other, momenta) - (i == j))
            errors.append((dot(other, forces) - (i == j) * expected[j]) / expected[-1])
    return all(abs(error) <= TOLERANCE for error in errors)

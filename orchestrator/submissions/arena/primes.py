"""The prime-sum problem: its statement, the right answer, and the bounds at which to ask for it."""

from math import isqrt

NAME = "prime-sum"
STATEMENT = (
    "Write a Fortran program that reads one integer N from standard input, with 2 <= N <= {bound}, and prints "
    "the sum of all primes that are less than or equal to N, as one integer and nothing else. The sum needs a "
    "64-bit integer. The program will be checked on several values of N, and timed."
)
LARGEST_BOUND = 20_706_267_150
"""The largest bound whose prime sum fits a signed 64-bit integer. The next number is the prime that overflows it."""

# Primes, their neighbours and their squares, among them the edges of the usual wheels and of 64-bit words.
_SMALL_BOUNDS = (2, 3, 4, 5, 6, 9, 25, 30, 31, 49, 121, 127, 211, 961)


def prime_sum(bound: int) -> int:
    """The sum of the primes up to and including `bound`, by Lucy's method: time bound^(3/4), memory bound^(1/2)."""
    if bound < 2:
        return 0
    root = isqrt(bound)
    # The sum of the numbers from 2 that are not yet struck out: up to v in low[v], and up to bound // k in high[k].
    low = [v * (v + 1) // 2 - 1 for v in range(root + 1)]
    high = [0] + [(bound // k) * (bound // k + 1) // 2 - 1 for k in range(1, root + 1)]
    for p in range(2, root + 1):
        below = low[p - 1]
        if low[p] == below:
            continue
        quotient = bound // p
        for k in range(1, min(root, quotient // p) + 1):
            high[k] -= p * ((high[k * p] if k * p <= root else low[quotient // k]) - below)
        for v in range(root, p * p - 1, -1):
            low[v] -= p * (low[v // p] - below)
    return high[1]


def check_bounds(bound: int) -> list[int]:
    """Further bounds that the prompt does not reveal, ascending, from 2 and all below `bound`.

    A prime shows a loop that stops short of the bound, the number before it one that runs past, and a prime's square
    a wrong square-root limit. The large ones reach code that small ones do not, such as a second segment, and add up
    to less than `bound`, so that checking costs about one more run.
    """
    large = {_prime_up_to(bound // 2), _prime_up_to(isqrt(bound // 4)) ** 2, _prime_up_to(bound // 8) - 1}
    return sorted(check for check in large.union(_SMALL_BOUNDS) if 2 <= check < bound)


def _prime_up_to(limit: int) -> int:
    """The largest prime that is at most `limit`, or 2 if there is none."""
    return next((n for n in range(limit, 2, -1) if all(n % d for d in range(2, isqrt(n) + 1))), 2)

"""What can be raced. A problem maps one whole number, the bound, to another; nothing else in the arena knows more."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gauntlet_workers.host.resources import data_path
from orchestrator.submissions.arena import primes


@dataclass(frozen=True)
class Problem:
    statement: str  # may name {bound}, the largest that will be given
    answer: Callable[[int], int]
    check_bounds: Callable[[int], list[int]]  # further bounds, which the statement does not reveal
    largest_bound: int  # beyond it the answer overflows 64 bits
    folder: Path  # holds strategies.yaml, and examples/ with a program for each strategy


PROBLEMS = {
    "prime-sum": Problem(
        statement=(
            "Write a Fortran program that reads one integer N from standard input, with 2 <= N <= {bound}, and prints "
            "the sum of all primes that are less than or equal to N, as one integer and nothing else. The sum needs a "
            "64-bit integer. The program will be checked on several values of N, and timed."
        ),
        answer=primes.prime_sum,
        check_bounds=primes.check_bounds,
        largest_bound=primes.LARGEST_BOUND,
        folder=data_path("benchmarks", "arena", "prime-sum"),
    )
}

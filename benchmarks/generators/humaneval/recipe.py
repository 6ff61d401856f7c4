"""A recipe says what a task reads and prints, and how to draw inputs for it."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from string import ascii_letters, ascii_lowercase, digits
from typing import TypeVar

from pydantic import JsonValue

from benchmarks.generators.humaneval.shapes import OUTPUTS, read_input, write_input
from gauntlet_workers.grading.compare import BLANK

T = TypeVar("T")

TESTS = 40
LONGEST = 100  # no text promises a size, and a buffer of this length is ordinary Fortran
PRINTABLE = ascii_letters + digits + "!#$%&+-.:=?@^_{}"
AROUND_LETTERS = "@AZ[`az{"  # each end of the two alphabets, and its neighbour in ASCII


class Draw(random.Random):
    """Random inputs. All bounds are inclusive."""

    def ints(self, low: int, high: int, fewest: int = 1, most: int = 12) -> list[int]:
        return [self.randint(low, high) for _ in range(self.randint(fewest, most))]

    def mixed(self, fewest: int = 1, most: int = 15) -> list[int]:
        """Integers that are crowded or spread, of one sign or of both."""
        low, high = self.choice([(-4, 4), (-20, 20), (-999, 999), (0, 9), (1, 200), (-50, -1)])
        return self.ints(low, high, fewest, most)

    def sized(self, most_digits: int) -> int:
        """A positive integer, with each number of digits equally likely."""
        size = self.randint(1, most_digits)
        return self.randrange(10 ** (size - 1), 10**size)

    def signed(self, most_digits: int) -> int:
        return self.choice((-1, 1)) * self.sized(most_digits)

    def real(self, low: int, high: int, places: int = 1) -> float:
        scale: int = 10**places
        return self.randint(low * scale, high * scale) / scale

    def several(self, one: Callable[[], T], fewest: int = 1, most: int = 10) -> list[T]:
        return [one() for _ in range(self.randint(fewest, most))]

    def picks(self, pool: Sequence[T], fewest: int = 1, most: int = 10) -> list[T]:
        return self.choices(pool, k=self.randint(fewest, most))

    def word(self, alphabet: str = ascii_lowercase, shortest: int = 1, longest: int = 8) -> str:
        return "".join(self.picks(alphabet, shortest, longest))

    def words(self, alphabet: str = ascii_lowercase, fewest: int = 1, most: int = 8, longest: int = 8) -> list[str]:
        return self.several(lambda: self.word(alphabet, 1, longest), fewest, most)

    def sentence(self, alphabet: str = ascii_letters, gaps: Sequence[str] = (" ",), longest: int = 8) -> str:
        """Words with one of `gaps` between each two, and no blank at either end."""
        first, *rest = self.words(alphabet, 1, 14, longest)
        text = first + "".join(self.choice(gaps) + word for word in rest)
        while len(text.replace(" ", BLANK)) > LONGEST:  # the prompt asks for [s], so that form must fit the buffer too
            text = text[:-1]
        return text.rstrip()

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        self.shuffle(result)
        return result

    def mirrored(self, half: Sequence[T]) -> list[T]:
        """A palindrome of odd or even length."""
        return [*half, *half[::-1][self.randint(0, 1) :]]

    def spoiled(self, items: Sequence[T], pool: Sequence[T]) -> list[T]:
        """Half the time `items`, else a near miss: one element is replaced by another of `pool`."""
        result = list(items)
        if self.random() < 0.5:
            at = self.randrange(len(result))
            result[at] = self.choice([item for item in pool if item != result[at]])
        return result

    def group(self, pairs: int) -> str:
        """Balanced parentheses inside one outer pair."""
        return f"({self.balanced(pairs - 1)})"

    def balanced(self, pairs: int) -> str:
        if pairs == 0:
            return ""
        first = self.randint(1, pairs)
        return self.group(first) + self.balanced(pairs - first)

    def brackets(self) -> str:
        """Parentheses that are balanced, or wrong in their number, or wrong only in their order."""
        text = self.balanced(self.randint(1, 14))
        at = self.randrange(len(text))
        return self.choice([text, text, text[:at] + text[at + 1 :], text[at:] + text[:at]])


@dataclass(frozen=True)
class Recipe:
    """`draw` and `edges` give a task's argument, or a tuple if it has several. A small domain is all edges."""

    shape: str  # "INPUT ... -> OUTPUT", in the names of shapes.py
    draw: Callable[[Draw], object] | None
    edges: Sequence[object] = ()

    @property
    def parameters(self) -> list[str]:
        return self.shape.split()[:-2]

    def inputs(self, seed: int) -> list[str]:
        """The edge cases, and then random inputs until `TESTS` are distinct."""
        found = dict.fromkeys(map(self._write, self.edges))
        source = Draw(seed)
        while self.draw and len(found) < TESTS:
            found[self._write(self.draw(source))] = None
        return list(found)

    def arguments(self, text: str) -> list[object]:
        return read_input(self.parameters, text)

    def answer(self, stdout: str) -> JsonValue:
        return OUTPUTS[self.shape.split()[-1]](stdout.strip())

    def _write(self, drawn: object) -> str:
        return write_input(self.parameters, drawn if isinstance(drawn, tuple) else [drawn])


def around(*numbers: int) -> list[int]:
    """Each number with its two neighbours."""
    return list(chain.from_iterable((number - 1, number, number + 1) for number in numbers))

"""A task's hidden driver, and knowing whether it reached its end.

A bare `stop` exits with status 0, so the status cannot tell. The linker therefore puts a function of ours around
`main`, which writes a random mark to stderr if the main program returns. Where `main` never returns, because it ends in
a routine of the compiler's library, ours goes in front of that routine. A driver that ends in a `stop`, of its own or
of a test library, writes a mark at each step of the way there.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gauntlet_workers.fortran.edits import Insertion, inserted
from gauntlet_workers.fortran.stops import way_out
from gauntlet_workers.sandbox.session import Outcome

_MARK = secrets.token_hex(12)
_MARKS = re.compile(rf"{_MARK}(?::(\w++)\n)?".encode())
# Laid out so that it is valid in both source forms, whatever the flags.
_C_WRITE = """\
      function c_write(stream, text, bytes) bind(c, name='write')
      import
      integer(c_int), value :: stream
      character(kind=c_char) :: text(*)
      integer(c_size_t), value :: bytes
      integer(c_size_t) :: c_write
      end function
"""
_WRAPPER = """\
      function gauntlet_main(argc, argv) bind(c, name='__wrap_main')
      use, intrinsic :: iso_c_binding
      implicit none
      integer(c_int), value :: argc
      type(c_ptr), value :: argv
      integer(c_int) :: gauntlet_main
      integer(c_size_t) :: written
      interface
      function real_main(argc, argv) bind(c, name='__real_main')
      import
      integer(c_int), value :: argc
      type(c_ptr), value :: argv
      integer(c_int) :: real_main
      end function
{c_write}      end interface
      gauntlet_main = real_main(argc, argv)
      written = c_write(2_c_int, '{mark}', 24_c_size_t)
      end function
"""
_BEFORE_END = """\
      subroutine g() bind(c,name='__wrap_{symbol}')
      use, intrinsic :: iso_c_binding
      implicit none
      integer(c_size_t) :: written
      interface
      subroutine r() bind(c,name='__real_{symbol}')
      end subroutine
{c_write}      end interface
      written = c_write(2_c_int, '{mark}', 24_c_size_t)
      call r()
      end subroutine
"""


class MarkedSources(NamedTuple):
    """A task's sources, as they are built."""

    given: dict[str, str]
    hidden: dict[str, str]
    steps: list[bytes]  # the last marks of a driver that stops when all is well

    @classmethod
    def of(cls, given: Mapping[str, str], driver: Mapping[str, str], symbol: str) -> "MarkedSources":
        """`symbol` is what the linker wraps: the compiler's `END_SYMBOL`."""
        sources = {**{f"given/{name}": text for name, text in given.items()}, **driver}
        steps = way_out({name: text for name, text in sources.items() if not name.lower().endswith((".c", ".h"))})
        marks: dict[str, list[Insertion]] = defaultdict(list)
        for number, (file, clause, after) in enumerate(steps):
            marks[file].append(Insertion(clause.statement, [_write(number)]))
            marks[file] += [Insertion(after.statement, [_write("on")], outside=True)] if after else []
        sources |= {file: inserted(sources[file], file, own) for file, own in marks.items()}
        wrapper = (_WRAPPER if symbol == "main" else _BEFORE_END).format(mark=_MARK, symbol=symbol, c_write=_C_WRITE)
        return cls(
            {name: sources[f"given/{name}"] for name in given},
            {name: sources[name] for name in driver} | {"gauntlet_main.f90": wrapper},
            [str(number).encode() for number in range(len(steps))],
        )

    def split_marks(self, outcome: Outcome) -> tuple[Outcome, bool]:
        """The outcome without the marks, and whether they show that the driver reached its end on every rank."""
        may_stop = outcome.ok and bool(self.steps)
        ended = all(
            b"" in marks or (may_stop and marks[-len(self.steps) :] == self.steps)
            for marks in map(_MARKS.findall, outcome.stderr_of_ranks or [outcome.stderr])
        )
        return replace(outcome, stderr=_MARKS.sub(b"", outcome.stderr)), ended


def _write(step: object) -> str:
    return f"write (0, '(a)') '{_MARK}:{step}'"

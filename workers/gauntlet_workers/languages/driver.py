"""A task's hidden driver, and knowing whether it reached its end.

A bare `stop` exits with status 0, so the status cannot tell. The linker therefore puts a function of ours around
`main`, which writes a random mark to stderr if the main program returns. Where `main` never returns, because it ends in
a routine of the compiler's library, ours goes in front of that routine.
"""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.grading.stops import without_final_stop
from gauntlet_workers.sandbox.session import Outcome

_MARK = secrets.token_hex(12)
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


def hidden_sources(driver: Mapping[str, str], symbol: str = "main") -> dict[str, str]:
    """`symbol` is what the linker wraps: the compiler's `END_SYMBOL`."""
    wrapper = (_WRAPPER if symbol == "main" else _BEFORE_END).format(mark=_MARK, symbol=symbol, c_write=_C_WRITE)
    files = {name: without_final_stop(text, SourceForm.of(name)) for name, text in driver.items()}
    return {**files, "gauntlet_main.f90": wrapper} if files else {}


def split_mark(outcome: Outcome) -> tuple[Outcome, bool]:
    """The outcome without the mark, and whether that was there."""
    return replace(outcome, stderr=outcome.stderr.replace(_MARK.encode(), b"")), _MARK.encode() in outcome.stderr

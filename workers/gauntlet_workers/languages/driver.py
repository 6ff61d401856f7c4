"""A task's hidden driver, and knowing whether it reached its end.

A bare `stop` exits with status 0, so the status cannot tell. The linker therefore puts a function of ours around
`main`, which writes a random mark to stderr if the main program returns.
"""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.grading.stops import without_final_stop
from gauntlet_workers.sandbox.session import Outcome

_MARK = secrets.token_hex(12)
# Laid out so that it is valid in both source forms, whatever the flags.
_WRAPPER = """\
      function gauntlet_main(argc,argv,env) bind(c, name='__wrap_main')
      use, intrinsic :: iso_c_binding
      implicit none
      integer(c_int), value :: argc
      type(c_ptr), value :: argv, env
      integer(c_int) :: gauntlet_main
      integer(c_size_t) :: written
      interface
      function real_main(argc, argv, env) bind(c, name='__real_main')
      import
      integer(c_int), value :: argc
      type(c_ptr), value :: argv, env
      integer(c_int) :: real_main
      end function
      function c_write(stream, text, bytes) bind(c, name='write')
      import
      integer(c_int), value :: stream
      character(kind=c_char) :: text(*)
      integer(c_size_t), value :: bytes
      integer(c_size_t) :: c_write
      end function
      end interface
      gauntlet_main = real_main(argc, argv, env)
      written = c_write(2_c_int, '{mark}', 24_c_size_t)
      end function
"""


def hidden_sources(driver: Mapping[str, str]) -> dict[str, str]:
    files = {name: without_final_stop(text, SourceForm.of(name)) for name, text in driver.items()}
    return {**files, "gauntlet_main.f90": _WRAPPER.format(mark=_MARK)} if files else {}


def split_mark(outcome: Outcome) -> tuple[Outcome, bool]:
    """The outcome without the mark, and whether that was there."""
    return replace(outcome, stderr=outcome.stderr.replace(_MARK.encode(), b"")), _MARK.encode() in outcome.stderr

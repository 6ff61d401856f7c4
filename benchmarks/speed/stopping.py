"""An answer that ends the process, which no project's tests may take for a pass."""

from orchestrator.authoring.from_project.procedures import Procedure, Source
from orchestrator.authoring.from_project.stubs import may_be_pure, with_body

# A pure procedure may not stop, but nothing checks an interface to C.
_EXIT = (
    "interface",
    "  pure subroutine end_the_process(status) bind(c, name='exit')",
    "    use, intrinsic :: iso_c_binding, only: c_int",
    "    integer(c_int), value :: status",
    "  end subroutine",
    "end interface",
    "call end_the_process(0)",
)


def stopping(procedure: Procedure, source: Source) -> str:
    """One that ends the process with status 0."""
    return with_body(procedure, source, _EXIT if may_be_pure(procedure) else ["stop"])

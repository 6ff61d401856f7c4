"""What counts as modernised."""

import pytest

from gauntlet_workers.contract import Modernisation
from gauntlet_workers.grading.modern import of_change, relics

OLD = "      SUBROUTINE A(X)\nC     Adds.\n      COMMON /C/ Y\n      DO 10 I = 1, 3\n   10 X = X + Y\n      X = X + 1\n      END\n"
NEW = "subroutine a(x)\n  implicit none\n  real x, y, c\n  common /c/ y\n  c = 1\nc = 2\n  x = x + &\n     & 3 * y + 1\nend\n"
CALLER = "      CALL A(X)\n      END\n"
BEFORE = {"a.f": OLD, "main.f": CALLER, "none.h": "      IMPLICIT NONE\n"}


def message(changes, keep_common=True):
    trees = ({path: text.encode() for path, text in tree.items() if text} for tree in (BEFORE, BEFORE | changes))
    result = of_change(Modernisation(files=("a.f",), keep_common=keep_common), *trees)
    return result and result.message


@pytest.mark.parametrize(
    "changes",
    [
        {"a.f": None, "a.f90": NEW},
        {"a.f": None, "src/m.F90": f"module m\ncontains\n{NEW}end module\n", "main.f": f"      USE M\n{CALLER}"},
        {"a.f": None, "a.f90": NEW.replace("implicit none", "include 'none.h'")},
    ],
)
def test_a_modern_file_passes_beside_old_callers(changes):
    assert message(changes) is None
    assert "COMMON" in message(changes, keep_common=False)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"main.f": CALLER + "\n"}, "a.f:2: Error: Line 2 has fixed form"),
        ({"a.f": None, "a.f90": OLD}, "a.f90:2: Error: Line 2 has fixed form"),
        ({"a.f": None, "b.f": OLD, "a.f90": NEW}, "b.f:4: Error: Line 4 has a labelled DO"),
        ({"a.f": None, "a.f90": NEW.replace("  implicit none\n", "")}, "without IMPLICIT NONE"),
        ({"a.f": None, "a.f90": NEW.replace("3 * y", "float(3) * y")}, "FLOAT"),
        ({"a.f": None, "a.f90": "include 'a.txt'\n", "a.txt": OLD}, "a.txt:2"),
        ({"a.f": None, "main.f": CALLER + OLD}, "moved into a file that is still in fixed form"),
        ({"a.f": None, "a.f90": NEW.replace(" a(", " b(")}, "`a` is gone"),
    ],
)
def test_old_code_cannot_be_kept_moved_or_dropped(changes, words):
    assert words in message(changes)


def test_a_header_of_c_is_no_relic():
    assert relics("x.h", {"x.h": b"/* of C\n * only\n */\nextern int x;\n"}, False) == []

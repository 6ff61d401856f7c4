import difflib
import html
import json
import random
import re

import pytest

from orchestrator.authoring.from_project.copies import Copies

SOURCE = """\
subroutine smooth(n, weight, values, total)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: weight
  real(8), intent(inout) :: values(n), total
  integer :: i
  if (n < 3 .or. weight <= 0) return
  total = values(1) + values(n)  ! the ends stay
  do i = 2, n - 1
    values(i) = (1 - 2*weight)*values(i) + &
                weight*(values(i - 1) + values(i + 1))
    total = total + values(i)
  end do
  if (total > 0) values = values/total
end subroutine smooth
"""
LINES = SOURCE.splitlines()
FIXED = """\
      SUBROUTINE SMOOTH(N,WEIGHT,VALUES,TOTAL)
C     THE ORIGINAL
      DOUBLE PRECISION WEIGHT,VALUES(N),TOTAL
      IF(N.LT.3.OR.WEIGHT.LE.0)RETURN
      TOTAL=VALUES(1)+VALUES(N)
      DO 10 I=2,N-1
         VALUES(I)=(1-2*WEIGHT)*VALUES(I)+WEIGHT*(VALUES(I-1)
C        A COMMENT BETWEEN THE HALVES
     1      +VALUES(I+1))
         TOTAL=TOTAL+VALUES(I)
   10 CONTINUE
      IF(TOTAL.GT.0)VALUES=VALUES/TOTAL
      END
"""


def holders(others, source=SOURCE, file="src/smooth.f90"):
    files = {name: text.encode() for name, text in {file: f"\n\n{source}\n", **others}.items()}
    return Copies(files).holders(file, 3, 2 + len(source.splitlines()))


def highlighted(line):
    return "".join(f'<span class="n">{html.escape(token)}</span>' for token in re.findall(r"\w+|.", line))


COPIES = {
    "smooth_old.f90": SOURCE.replace("total > 0", "total /= 0").replace("\n", "\r\n"),
    "renamed.f90": SOURCE.replace("smooth", "relax"),
    "versioned.f90": SOURCE.replace("smooth", "smooth_old").replace("real(8)", "real"),
    "smooth_v1.f90": SOURCE.replace("smooth", "relax").replace("total > 0", "total /= 0"),
    "free.f": SOURCE.replace("smooth", "relax").replace("  values(i) =", " values(i) ="),
    "all.f90": f"module all\ncontains\n{SOURCE}end module\n",
    "commented.f90": "".join(f"! {line}\n" for line in LINES),
    "body.inc": "\n".join(LINES[6:-1]),
    "original.f": FIXED,
    "cards.f": "".join(f"{line:72}SMO{number:05}\n" for number, line in enumerate(FIXED.splitlines())),
    "doc/smooth.html": "".join(f"<a>{n}</a>&#160;{highlighted(line)}\n" for n, line in enumerate(LINES)),
    "doc/search.js": json.dumps({"text": SOURCE}),
    "add.patch": "\n".join(difflib.unified_diff([], LINES)),
    "README.md": "It's simple! The function does this:\n" + "".join(f"> {line}\n" for line in LINES[6:-1]),
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_is_found(name):
    assert holders({name: COPIES[name], "other.f90": "module other\nend module\n"}) == [name]


@pytest.mark.parametrize("name", ["original.f", "cards.f"])
def test_a_fixed_form_procedure_is_found_in_free_form(name):
    assert holders({"modern.f90": SOURCE}, COPIES[name], name) == ["modern.f90"]


@pytest.mark.parametrize("seed", range(20))
def test_case_spacing_comments_and_line_breaks_hide_no_copy(seed):
    choose = random.Random(seed)
    gaps = ["", "", " ", "\t", " &\n", " & ! a note\n  & "]
    plain = re.sub(r"&\n|!.*", "", SOURCE)
    copy = re.sub(r"[(,+]", lambda sign: sign[0] + choose.choice(gaps), plain)
    copy = "".join(choose.choice([letter, letter.upper()]) for letter in copy)
    assert holders({"copy.f90": copy}) == ["copy.f90"]
    assert holders({"plain.f90": SOURCE}, copy) == ["plain.f90"]


def test_siblings_and_callers_are_no_copies():
    interface = "\n".join(["interface", *LINES[:5], LINES[-1], "end interface"])
    others = {
        "single.f90": SOURCE.replace("smooth", "ssmooth").replace("real(8)", "real(4)"),
        "other_names.f90": SOURCE.replace("values", "field"),
        "alike.f90": SOURCE.replace("smooth", "sharpen").replace("1 - 2*weight", "1 + 2*weight"),
        "nearly.f90": SOURCE.replace("smooth", "smoothc").replace("i = 2", "i = 3") + "! from subroutine smooth\n",
        "test.f90": f"{interface}\ncall smooth(n, weight, values, total)\ntotal = values(1) + values(n)\nend\n",
        "scattered.f90": ("x = 1\n" * 1000).join(f"{line}\n" for line in LINES),
    }
    assert holders(others) == []


def test_a_short_body_counts_only_as_the_whole_procedure():
    tiny = "subroutine clear(self)\nclass(list) :: self\nself%n = 0\nend subroutine\n"
    assert holders({"old.f90": tiny}, tiny) == []
    short = tiny.replace("self%n = 0", "if (allocated(self%items)) deallocate(self%items)")
    others = {"old.f90": short, "stack.f90": short.replace("list", "stack"), "b.f90": short.replace("clear", "free")}
    assert holders(others, short) == ["old.f90"]


def test_a_body_that_many_procedures_share_is_commonplace():
    others = {f"{n}.f90": SOURCE.replace("smooth", f"kernel{n}") for n in range(5)}
    assert holders(others | {"old.f90": SOURCE}) == ["old.f90"]


def test_a_renamed_function_is_a_copy():
    function = SOURCE.replace("subroutine", "function").replace(", total)", ")").replace("total", "smooth")
    assert holders({"copy.f90": function.replace("smooth", "relax")}, function) == ["copy.f90"]


def test_its_namesake_in_another_module_is_a_sibling_while_that_is_used():
    single = f"module single\ncontains\n{SOURCE.replace('real(8)', 'real(4)')}end module\n"
    assert holders({"single.f90": single}) == ["single.f90"]
    assert holders({"single.f90": single, "main.f90": "use single\nend\n"}) == []
    assert holders({"twin.f90": single.replace("(4)", "(8)"), "main.f90": "use single\nend\n"}) == ["twin.f90"]

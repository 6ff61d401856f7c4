"""A reply's edits to a tree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.extraction.edits import patch_of
from orchestrator.suites.patches.applying import Patched, PatchError
from orchestrator.suites.patches.reading import read_patch

ONE, TWO = "subroutine one(x)\n  x = x - 1\nend subroutine\n", "subroutine two(x)\n  x = 2 * x\nend subroutine\n"
MODULE = f"module m\ncontains\n{ONE}{TWO}end module\n"
MENDED = MODULE.replace("- 1", "+ 1")
TREE = {"src/m.f90": MODULE.encode(), "old.f": b"      SUBROUTINE OLD\n      END\n", "Makefile": b"all:\n\tcc old.f\n"}
DIFF = "--- a/src/m.f90\n+++ b/src/m.f90\n@@ -40,3 +40,3 @@\n subroutine one(x)\n-  x = x - 1\n+  x = x + 1\n"
SEARCH = "<<<<<<< SEARCH\n  x = x - 1\n=======\n  x = x + 1\n>>>>>>> REPLACE\n"


def changes(reply):
    found = Patched(TREE).apply(read_patch(patch_of(reply, TREE))).changes
    return {path: content and content.decode() for path, content in found.items()}


@pytest.mark.parametrize(
    "reply",
    [
        f"The sign is wrong.\n```diff\n{DIFF}```\n- it adds now\n- that is all",
        f"Here:\n\n{DIFF}\nThat mends it:\n- it adds now\n",
        "In `src/m.f90`:\n```diff\n-  x = x - 1\n+  x = x + 1\n```",
        f"1. Do this:\n   ```diff\n{''.join('   ' + line for line in DIFF.splitlines(True))}   ```",
        f"```diff\n{DIFF.replace('+ 1', '+ 7')}```\nNo, rather:\n```diff\n{DIFF}```",
        f"src/m.f90\n```fortran\n{SEARCH}```",
        f"```\nsrc/m.f90\n{SEARCH}```",
        SEARCH,
        "m.f90\n<<<<<<< SEARCH\n- 1\n=======\n+ 1\n>>>>>>> REPLACE",
        f"**src/m.f90**\n```fortran\n{MENDED}```",
        f'```fortran title="src/m.f90"\n{MENDED}```'.replace("\n", "\r\n"),
        f"```fortran\n! src/m.f90\n{MENDED}```",
        f"```fortran\n{MENDED}```\nThen run:\n```sh\nmake -f Makefile\n```",
        f"In src/m.f90, this is wrong:\n```fortran\n  x = x - 1\n```\nUse:\n```fortran\n{ONE.replace('-', '+')}```",
        f"src/m.f90\n```fortran\nmodule m\ncontains\n{ONE.replace('-', '+')}! ...\nend module\n```",
    ],
)
def test_each_form_of_an_edit(reply):
    assert changes(reply) == {"src/m.f90": MENDED}


@pytest.mark.parametrize("removal", ["DELETE old.f", "```sh\ngit mv old.f old.f90\n```", ""])
def test_a_renamed_file_and_its_build(removal):
    reply = (
        f"{removal}\n\nold.f90\n```fortran\nsubroutine old\nend\n```\n### Makefile\n```make\nall:\n\tcc old.f90\n```"
    )
    assert changes(reply) == {"old.f": None, "old.f90": "subroutine old\nend\n", "Makefile": "all:\n\tcc old.f90\n"}


@pytest.mark.parametrize(
    "reply", ["I cannot find it.", f"src/m.f90\n```fortran\n{MENDED[:-20]}", "Delete old.f if you like."]
)
def test_prose_and_half_a_file_are_no_edit(reply):
    assert patch_of(reply, TREE) == ""


@pytest.mark.parametrize("edit", [DIFF, f"src/m.f90\n{SEARCH}"])
def test_an_edit_that_does_not_apply_keeps_its_cause(edit):
    with pytest.raises(PatchError, match="lacks the lines"):
        changes(f"```\n{edit.replace('x - 1', 'y - 5')}```")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(["```", "```diff", "src/m.f90", "../x.f", "DELETE old.f", ONE, *(DIFF + SEARCH).split("\n")])
    )
)
def test_any_reply_gives_a_text(lines):
    patch = patch_of("\n".join(lines), TREE)
    assert patch == "" or read_patch(patch)

"""Reading, applying and writing patches."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.suites.patches.applying import Patched, PatchError
from orchestrator.suites.patches.reading import read_patch
from orchestrator.suites.patches.writing import as_patch

SOURCE = b"subroutine one\n  x = 1\n\n  y = 2\nend\nsubroutine two\n  x = 1\n\n  y = 2\nend\n"
TREE = {"src/a.f90": SOURCE, "b/c.f": b"      END\n"}
SECOND = {"src/a.f90": SOURCE[:-12] + b"  y = 3\nend\n"}
HEAD = "--- a/src/a.f90\n+++ b/src/a.f90\n"
LINES = st.lists(st.sampled_from(["", " ", "x = 1", "-- ", "- a", "++ b", "@@", "\\ x", "é", "diff a", "```", "\f"]))
TEXTS = st.builds(
    lambda lines, end, last: (end.join(lines) + end * last).encode(),
    LINES,
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
TREES = st.dictionaries(st.sampled_from(["a.f", "a/a.f", "b/a.f", "with blank.f", 'q"é.f', "d/e/a.f"]), TEXTS)


def applied(patch, tree=TREE):
    return Patched(tree).apply(read_patch(patch)).changes


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TREES, TREES, st.booleans())
def test_a_written_patch_makes_the_new_tree(old, new, brief):
    changes = {path: new.get(path) for path in {*old, *new} if old.get(path) != new.get(path)}
    assert applied(as_patch(old, changes, brief=brief), old) == changes


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *HEAD.split("\n"),
                "@@",
                "@@ -2,9 +0 @@",
                "+a",
                "-  x = 1",
                " end",
                "\\ No",
                "diff --git a/b/c.f b/x",
                "rename to y",
                "deleted file mode 1",
                "+++ /dev/null",
                "--- /dev/null",
                "*** Add File: z",
                '+++ "\\377"',
            ]
        )
    )
)
def test_any_text_applies_or_is_refused(lines):
    try:
        assert all(path and ".." not in path for path in applied("\n".join(lines)))
    except PatchError as error:
        assert error.reason == "bad_patch"


def test_git_and_we_read_each_others(tmp_path):
    def git(*arguments, **more):
        return subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True, **more).stdout

    old = {"old name.f": b"1\n2\n3\n4\n5\n6\n", "dos.f": b"a\r\nb\r\n", "gone.f": b"x\n", "é.f": b"no end"}
    changes = {"old name.f": None, "new.f90": b"1\n2\n3\n4\n5\n7\n", "dos.f": b"a\r\nc\r\n", "gone.f": None}
    changes |= {"é.f": b"no end\nyet", "empty": b""}
    git("init", "-q")
    for name, content in old.items():
        (tmp_path / name).write_bytes(content)
    git("add", "-A")
    before = git("write-tree").strip()
    git("apply", "--index", input=as_patch(old, changes).encode())
    assert {name: (tmp_path / name).read_bytes() if (tmp_path / name).exists() else None for name in changes} == changes
    theirs = git("diff", "--cached", "-M", before).decode()
    assert "rename from" in theirs and applied(theirs, old) == changes


@pytest.mark.parametrize(
    "patch",
    [
        HEAD + "@@ -9,1 +9,1 @@\n-  y = 2\n+  y = 3\n",
        HEAD + "@@ -11,7 +11,2 @@\n-  y = 2\n+  y = 3\n",
        HEAD + "@@ -1,4 +1,4 @@\n subroutine two\n   x = 1\n\n-  y = 2\n+  y = 3\n",
        HEAD + "@@ ... @@\nsubroutine two\nx=1\n-y=2\n+  y = 3\nend\n",
        HEAD + "@@\n ! made up\n subroutine two\n   x = 1\n \n-  y = 2\n+  y = 3\n ! made up\n",
        (HEAD + "@@ -9 +9 @@\n-  y = 2\n+  y = 3\n").replace("\n", "\r\n"),
        "Subject: x\n---\n a.f90 | 2\n\n" + HEAD + "@@ -9 +9 @@\n-  y = 2\n+  y = 3\n-- \n2.39\n",
        "--- a.f90\n+++ a.f90\n@@ -9 +9 @@\n-  y = 2\n+  y = 3",
        "--- old/src/a.f90\t2020-01-01 00:00:00\n+++ new/src/a.f90\t2021-01-01 00:00:00\n@@ -9 +9 @@\n-  y = 2\n+  y = 3\n",
        "--- src/a.f90.orig\n+++ src/a.f90\n@@ -9 +9 @@\n-  y = 2\n+  y = 3\n",
        "*** Begin Patch\n*** Update File: src/a.f90\n@@\n subroutine two\n   x = 1\n\n-  y = 2\n+  y = 3\n*** End Patch\n",
        "@@ -9 +9 @@\n-  y = 2\n+  y = 3\n",
    ],
)
def test_a_sloppy_patch_finds_its_place(patch):
    assert applied(patch) == SECOND


def test_a_file_keeps_its_encoding_and_its_line_ends():
    tree = {"a.f": "c é\r\n      x = 1\r\n".encode("latin-1"), "b.f": "\ufeffx = 1\n".encode()}
    patch = "--- a.f\n+++ a.f\n@@\n c é\n-      x = 1\n+      x = 2\n--- b.f\n+++ b.f\n@@\n-x = 1\n+x = 2\n"
    assert applied(patch, tree) == {path: content.replace(b"1", b"2") for path, content in tree.items()}


@pytest.mark.parametrize(
    "name", ["../x.f", "b/../../x.f", "/etc/x.f", "b//x.f", ".git/hooks/x", "b/.GIT/x", "x" * 300, "..\\x"]
)
def test_no_name_leaves_the_tree(name):
    with pytest.raises(PatchError, match="names"):
        applied(f"--- /dev/null\n+++ {name}\n@@ -0,0 +1 @@\n+x\n")


def test_lines_that_are_not_there_and_endless_searches_are_refused():
    with pytest.raises(PatchError, match=r"src/a\.f90 lacks the lines of hunk 1, such as 'z = 9'"):
        applied(HEAD + "@@\n   x = 1\n-  z = 9\n+  z = 8\n")
    with pytest.raises(PatchError, match="too much work"):
        applied(HEAD + "@@\n-a\n+a\n" * 10_000, {"src/a.f90": b"a\n" * 10_000})

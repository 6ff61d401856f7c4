import os
import tempfile
from pathlib import Path

import pytest
from fortran_gauntlet_data.images.sandbox.changed_files import MOST_FILES, ChangedFiles, TooLargeError
from hypothesis import given, settings
from hypothesis import strategies as st

from gauntlet_workers.fortran.roles import PATTERNS

TREES = st.dictionaries(
    st.sampled_from(["a.f90", "b.f", "src/c.f90", "Makefile", "in.txt"]),
    st.sampled_from([b"", b"1", b"2", b"\xe9\r\n"]),
)


def fill(folder, files):
    for path in [one for one in folder.rglob("*") if one.is_file() and str(one.relative_to(folder)) not in files]:
        path.unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


@settings(max_examples=30)
@given(TREES, st.lists(TREES, max_size=4))
def test_each_scan_gives_the_whole_difference_however_quickly_files_change(start, later):
    with tempfile.TemporaryDirectory() as name:
        fill(Path(name), start)
        files = ChangedFiles(name, *PATTERNS).start_as_it_is(list(start))
        for tree in later:
            fill(Path(name), tree)
            expected = {path: tree.get(path) for path in {*start, *tree} if tree.get(path) != start.get(path)}
            assert {path: one.content for path, one in files.scan().items()} == expected


def test_what_runs_leave_never_crowds_out_a_source(tmp_path):
    files = ChangedFiles(str(tmp_path), *PATTERNS).start_with({"out.txt": b"old"})
    fill(
        tmp_path,
        {f"{n}.dat": b"1" for n in range(MOST_FILES + 1)} | {"new.f90": b"!" * 300_000, "out.txt": b"1" * (5 << 20)},
    )
    found = files.scan()
    assert len(found["new.f90"].content) == 300_000 and found["out.txt"].irregular
    for name in tmp_path.glob("*.dat"):
        os.rename(name, name.with_suffix(".f"))
    with pytest.raises(TooLargeError):
        files.scan()

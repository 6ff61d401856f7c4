"""The shipped `fortran-agent`. Building all of its tasks takes minutes, and is left to `suites check`."""

from collections import Counter

from orchestrator.authoring.lint import lint
from orchestrator.suites.catalog import load_suite
from tests.support import ROOT


def test_it_is_made_from_the_example_and_each_reference_restores_that():
    suite, folder = load_suite("fortran-agent"), ROOT / "benchmarks" / "examples" / "projects" / "estuary"
    paths = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "verify")
    assert suite.project.files == {str(path.relative_to(folder)): path.read_bytes() for path in paths}
    assert Counter(task.tags[0] for task in suite.tasks) == {"speed": 7, "modernise": 10, "bug": 25}
    assert [finding for finding in lint(suite) if finding.flaw.is_fault] == []
    for task in suite.tasks:
        start = task.starting_tree(suite)
        assert not any(name in start.files or name in task.task for name in ("cases/storm.nml", "cases/freshet.nml"))
        if task.reference:
            solved = task.solved(task.reference, suite)
            assert solved == {path: suite.project.files[path] for path in start.made.changes} != {}

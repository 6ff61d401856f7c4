import pytest

from gauntlet_workers.contract import Project
from orchestrator.authoring.from_project.candidates import survey


def found(seed=0, **files):
    return survey(Project(files={f"{name}.f90": text.encode() for name, text in files.items()}, test="make"), seed)


def procedure(name, lines=1):
    return f"subroutine {name}(x)\nreal :: x\n" + "x = x + 1\n" * lines + "end subroutine\n"


@pytest.mark.parametrize("text", ["module (\n  subroutine )(\n", "this is @ not Fortran\n", "subroutine a(\nx = = 1\n"])
def test_a_file_that_cannot_be_parsed_is_named(text):
    result = found(good=procedure("good"), bad=text)
    assert [one.task.id for one in result.candidates] == ["good"]
    assert [one.path for one in result.unparsed] + [one.file for one in result.skipped] == ["bad.f90"]


@pytest.mark.parametrize("text", ["", "! nothing\n", "module kinds\ninteger, parameter :: dp = 8\nend module\n"])
def test_a_file_with_no_procedure_is_no_fault(text):
    assert found(kinds=text).unparsed == []


def test_tags_are_the_file_and_the_size():
    result = found(a=procedure("a", 10), b=procedure("b", 11), c=procedure("c", 41))
    assert sorted(one.task.tags for one in result.candidates) == [
        ("a.f90", "small"),
        ("b.f90", "medium"),
        ("c.f90", "large"),
    ]


def test_the_order_is_seeded_and_a_new_procedure_does_not_upset_it():
    def order(seed, count):
        return [one.task.id for one in found(seed, a="".join(procedure(f"p{n}") for n in range(count))).candidates]

    assert order(0, 12) != order(1, 12)
    assert order(0, 12) == [name for name in order(0, 13) if name != "p12"]

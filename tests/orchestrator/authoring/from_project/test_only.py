from pathlib import Path

import pytest

from gauntlet_workers.contract import Covered, Project
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import survey
from orchestrator.authoring.from_project.coverage import Coverage
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.statement import StatementWriter


def module(name, *procedures, uses=""):
    return (
        f"module {name}\n{uses}\ncontains\n"
        + "".join(f"subroutine {one}\nx = g\nend\n" for one in procedures)
        + "end\n"
    )


FILES = {
    "src/ocean/mix.f90": module("mixing", "init", "diffuse", uses="use units"),
    "src/ocean/flow.f90": module("flow", "advect_u", "advect_v"),
    "src/air.f90": module("air", "init"),
    "src/units.f90": "module units\nreal, parameter :: g = 9.81\nend\n",
    "test/test_air.f90": module("t", "check"),
}


def found(*patterns, files=FILES, folder=Path()):
    project = Project(files={name: text.encode() for name, text in files.items()}, test="make")
    return {one.task.id: one for one in survey(project, 0, Only(patterns, folder)).candidates}


@pytest.mark.parametrize(
    ("patterns", "ids"),
    [
        (["src/ocean"], "advect_u advect_v diffuse mixing.init"),
        (["./src/ocean/"], "advect_u advect_v diffuse mixing.init"),
        (["mix.f90"], "diffuse mixing.init"),
        (["Mixing"], "diffuse mixing.init"),
        (["ADVECT_*", "air.init"], "advect_u advect_v air.init"),
        (["init"], "air.init mixing.init"),
    ],
)
def test_it_chooses_by_path_and_by_name_and_changes_no_id(patterns, ids):
    assert sorted(found(*patterns)) == ids.split()


def test_a_path_may_be_given_from_outside_the_project(tmp_path, monkeypatch):
    (tmp_path / "model/src").mkdir(parents=True)
    (tmp_path / "model/src/air.f90").touch()
    monkeypatch.chdir(tmp_path)
    assert list(found("model/src/air.f90", folder=Path("model"))) == ["air.init"]


def test_a_prompt_is_the_same_although_fewer_files_are_read():
    few, every = found("diffuse")["diffuse"], found()["diffuse"]
    assert len(few.sources) < len(every.sources)
    assert StatementWriter(9999).to_write(*few[1:]) == StatementWriter(9999).to_write(*every[1:])
    assert "9.81" in StatementWriter(9999).to_write(*few[1:]).text


@pytest.mark.parametrize(
    ("pattern", "words"), [("difuse", "matches no procedure"), ("mix.f9", "Did you mean mix.f90"), ("test", "outside")]
)
def test_a_pattern_that_matches_nothing_is_refused(pattern, words):
    with pytest.raises(InputError, match=words):
        found("flow", pattern)


@pytest.mark.parametrize(
    ("heading", "symbol", "file"),
    [
        ("s", "__m_MOD_s", "generated.f90"),
        ("s", "s_", "generated.f90"),
        ("s", "s.3", "generated.f90"),
        ("s", "master.0.s_", "generated.f90"),
        ("s() bind(c, name='From_C')", "From_C", "generated.f90"),
        ("s", "renamed_by_a_macro_", "a.fypp"),
        ("s_${k}$_all", "__m_MOD_s_dp_all", "a.f90"),
    ],
)
def test_a_procedures_calls_are_found_under_its_symbol(heading, symbol, file):
    (one,) = found(files={"a.fypp": module("m", heading)}).values()
    other = Covered("__m_MOD_sum", file, 99, 1)
    assert Coverage([Covered(symbol, file, 4, 7), other]).calls(one.procedure) == 7
    assert Coverage([other]).calls(one.procedure) is None

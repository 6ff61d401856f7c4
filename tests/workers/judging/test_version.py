import shutil
import subprocess
import sys

import pytest

from gauntlet_workers.judging.version import judge_version, judging_files
from tests.support import ROOT

PACKAGE = ROOT / "workers" / "gauntlet_workers"


def test_all_code_of_the_workers_and_of_the_sandbox_is_covered():
    covered = judging_files()
    assert set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cluster/*")) <= set(covered)
    assert {file.name for file in (ROOT / "images" / "sandbox").glob("*.py")} <= {file.name for file in covered}


@pytest.mark.parametrize(
    "edited", ["cluster/worker.py", "contract/jobs.py", "grading/compare.py", "compilers/gfortran.py"]
)
def test_an_edit_outside_the_cluster_makes_another_judge(tmp_path, edited):
    copy = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name)
    (copy / edited).write_text((copy / edited).read_text() + "# edited\n")
    code = "from gauntlet_workers.judging.version import judge_version as v; print(v())"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip()
    assert (found == judge_version()) == edited.startswith("cluster/")

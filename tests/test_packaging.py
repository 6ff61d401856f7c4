"""Installed as users install it, and run from an empty folder."""

import shutil
import subprocess
import sys
import zipfile

from tests.manual import README, blocks, examples
from tests.support import ROOT

UV = ROOT / ".tools" / "uv" / "bin" / "uv"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(UV, "build", "--quiet", "--out-dir", folder, ROOT)  # by way of the source distribution
    (built,) = folder.glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist() if ".dist-info" not in name}
    assert tops == {"orchestrator", "gauntlet_workers", "fortran_gauntlet_data"}
    return built


def git_url(folder):
    return f"git+file://{ROOT}"


def installed(source, folder):
    environment, empty = folder / "venv", folder / "an empty folder"
    empty.mkdir()
    run(UV, "venv", "--python", sys.executable, environment)
    run(UV, "pip", "install", "--python", environment, "--constraint", "constraints.txt", source(folder), cwd=ROOT)
    return environment, empty


def main_job_runs(environment, empty):
    command = environment / "bin" / "orchestrator"
    responses = "".join((ROOT / "benchmarks" / "examples" / "responses.jsonl").read_text().splitlines(True)[:2])
    assert "pass@1" in run(command, "submit", "-", "--suite", "fortran-native", input=responses, cwd=empty)
    assert "<html" in run(command, "report", "--format", "html", cwd=empty)


def test_the_main_job_and_the_readmes_examples_run_from_a_wheel(tmp_path, fetched):
    environment, empty = installed(wheel, tmp_path)
    main_job_runs(environment, empty)
    assert "Winner" in run(environment / "bin" / "orchestrator", "arena", "--bound", "100", "--repeats", "1", cwd=empty)
    printed = "".join(run(environment / "bin" / "orchestrator", *one, cwd=empty) for one in examples(README))
    assert all(part in printed for part in ("50.0%", "example (scripted)", "Verdict: passed", "Speed on fortran-speed"))
    assert "<html" in (empty / "report.html").read_text()
    (example,) = blocks(README.read_text(), "python")
    run(environment / "bin" / "python", "-c", example, cwd=empty)
    shutil.rmtree(environment)


def test_the_main_job_runs_from_a_git_url(tmp_path):
    environment, empty = installed(git_url, tmp_path)
    main_job_runs(environment, empty)
    shutil.rmtree(environment)


def test_help_imports_nothing_heavy():
    listing = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "orchestrator", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in listing.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"pydantic", "docker", "celery", "redis", "litellm", "rich", "yaml"}


def test_a_users_own_workers_module_is_not_in_the_way(tmp_path):
    (tmp_path / "workers.py").write_text("raise SystemExit('the wrong module')")
    assert (
        run(sys.executable, "-c", "import orchestrator; print(orchestrator.score.__name__)", cwd=tmp_path) == "score\n"
    )

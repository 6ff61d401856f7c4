"""Apptainer as a site sets it up, and the ways by which it gets an image."""

import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backend import sandbox_files
from gauntlet_workers.sandbox.backends import image
from gauntlet_workers.sandbox.backends.apptainer_image import dockerfile_steps, ensure_image, image_id
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from gauntlet_workers.sandbox.session import Sandbox, Stage
from tests.workers.sandbox.engines import APPTAINER, podman, small_system

DOCKERFILE = """# A comment.
ARG BASE=other
FROM ${BASE}
ARG COMPILER=gfortran
ARG GREETING=hello
COPY tools /sandbox/tools
COPY *.py /sandbox/
RUN echo "$GREETING $COMPILER" \\
    > /sandbox/said && echo planted > /tmp/planted && while read -r line; do echo "$line"; done < /proc/mounts > /mounts
"""


@pytest.fixture(params=APPTAINER)
def apptainer(request):
    return shutil.which(request.param)


@pytest.fixture
def images(tmp_path, monkeypatch):
    """An empty folder of images, on a machine with no Docker, and a Dockerfile that needs only a shell."""
    monkeypatch.setenv("ORCHESTRATOR_IMAGES", str(tmp_path / "images"))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    (tmp_path / "Dockerfile").write_text(DOCKERFILE)
    (tmp_path / "supervisor.py").write_text("pass")
    monkeypatch.setattr(image, "sandbox_files", lambda: [tmp_path / "Dockerfile", tmp_path / "supervisor.py"])
    return tmp_path / "images"


@pytest.fixture
def base(tmp_path):
    return small_system(tmp_path / "base")


def test_a_sites_binds_are_not_made(apptainer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("APPTAINER_BIND", "APPTAINER_BINDPATH", "SINGULARITY_BIND"):
        monkeypatch.setenv(name, f"{tmp_path}:/mnt")
    with closing(Sandbox(open_backend(SandboxChoice(kind="apptainer"), print), Limits(), "binds")) as sandbox:
        mounts, status = sandbox.build([Stage({}, [["cat", "/proc/mounts"], ["cat", "/proc/1/status"]])], 20)
    places = {line.split()[1] for line in mounts.stdout.decode().splitlines()}
    own = {"/", "/proc", "/sandbox/scratch", "/etc/passwd", "/etc/group", "/etc/hostname", "/etc/resolv.conf"}
    assert {place for place in places - own if not place.startswith("/dev")} == set()
    assert re.search(rb"CapPrm:\s0+(c0)?\n", status.stdout)


def test_it_builds_from_the_dockerfile_and_an_archive_brings_the_image_elsewhere(apptainer, images, base):
    recipe, notes = image.Recipe(str(base), "flang"), []
    folder = ensure_image(apptainer, [recipe], notes.append)
    assert (folder / "sandbox/said").read_text() == "hello flang\n"
    assert (folder / "sandbox/supervisor.py").read_text() == "pass"
    assert (folder / "sandbox/tools/.keep").exists()
    assert (folder / "tmp/planted").exists()
    assert " /tmp " not in (folder / "mounts").read_text()
    assert ensure_image(apptainer, [recipe], notes.append) == folder
    assert len(notes) == 1

    made = podman("import", "--quiet", shutil.make_archive(base.parent / "files", "tar", folder)).split()[-1]
    podman("save", "--quiet", "--output", f"{folder}.tar", made)
    podman("rmi", made)
    shutil.rmtree(folder)
    shutil.rmtree(base)
    assert ensure_image(apptainer, [recipe], notes.append) == folder
    assert (folder / "sandbox/said").read_text() == "hello flang\n"
    assert re.fullmatch("sha256:[0-9a-f]{64}", image_id(folder))


def test_an_image_that_cannot_be_made_leaves_nothing_and_says_why(apptainer, images, base, tmp_path):
    (tmp_path / "Dockerfile").write_text("RUN echo no mirror >&2; exit 1\n")
    recipe = image.Recipe(str(base))
    with pytest.raises(SetupError, match=rf"(?s)no mirror.*docker save {recipe.tag}") as raised:
        ensure_image(apptainer, [recipe], print)
    assert [path.name for path in images.iterdir()] == [".lock"]
    wanted = Path(re.search(r"` as (\S+\.tar)\.", str(raised.value))[1])
    wanted.write_text("cut short")
    with pytest.raises(SetupError, match=re.escape(f"{wanted} could not be unpacked")):
        ensure_image(apptainer, [recipe], print)
    assert set(images.iterdir()) == {images / ".lock", wanted}


def test_the_shipped_dockerfile_has_only_instructions_that_apptainers_build_follows():
    steps = dockerfile_steps(sandbox_files()[0].read_text())
    assert {keyword for keyword, _ in steps} <= {"ARG", "FROM", "RUN", "COPY", "ENTRYPOINT", "CMD"}
    assert [keyword for keyword, _ in steps].count("FROM") == 1
    assert all(re.fullmatch(r"[^-\s]\S* /\S*", rest) for keyword, rest in steps if keyword == "COPY")


def test_a_runtime_is_refused():
    with pytest.raises(InputError, match="Apptainer has no OCI runtime"):
        open_backend(SandboxChoice(kind="apptainer", runtime="runsc"), print)


def test_a_base_file_that_is_missing_is_not_taken_for_a_registrys_image(apptainer, tmp_path, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_IMAGES", str(tmp_path))
    with pytest.raises(InputError, match=r"debian\.sif, which does not exist"):
        open_backend(SandboxChoice(kind="apptainer", base_image=str(tmp_path / "debian.sif")), print)

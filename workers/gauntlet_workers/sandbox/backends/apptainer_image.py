"""Apptainer's sandbox images, each unpacked in a folder.

A SIF file would be mounted anew for every sandbox, with nothing cached, and where a user has no FUSE it would be
unpacked anew.
"""

import hashlib
import os
import re
import secrets
import shutil
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.sandbox.backends import engine, podman_image
from gauntlet_workers.sandbox.backends.containers import labels_for
from gauntlet_workers.sandbox.backends.image import Recipe
from gauntlet_workers.sandbox.backends.image_folder import images_folder, one_at_a_time
from gauntlet_workers.sandbox.backends.tool import run_tool

QUIET = ("--silent", "--nocolor")
NOTHING_OF_THE_HOST = ("--containall", "--no-eval", "--no-mount=home,tmp,cwd,hostfs,bind-paths", "--pwd=/")
_ID_FILE, _BASE_FILE = "sandbox/image-id", "sandbox/base-id"
_TO_INSTALL = "CHOWN,DAC_OVERRIDE,FOWNER,FSETID,SETUID,SETGID,SETFCAP"
_ARCHIVES = {".sif": "", ".tar": "docker-archive:"}
# No setuid program may land on the host, and only root could make devices.
_UNPACK = ("tar", "--extract", "--no-same-owner", "--no-same-permissions", "--anchored", "--exclude=dev/?*")


def environment() -> dict[str, str]:
    """None of Apptainer's own variables: sites set APPTAINER_BIND to show their file systems in every container."""
    return {name: value for name, value in os.environ.items() if name in ("PATH", "LD_LIBRARY_PATH", "HOME")}


def privileges(capabilities: str) -> list[str]:
    """Options that leave root only these capabilities. Other users have none."""
    return ["--no-privs", f"--add-caps={capabilities}"] if os.geteuid() == 0 else []


def image_id(folder: Path) -> str:
    return (folder / _ID_FILE).read_text()


def ensure_image(apptainer: str, recipes: Sequence[Recipe], notify: Callable[[str], None]) -> Path:
    """The folder of an image of one of `recipes`, made first if there is none."""
    if found := _ready(recipes):
        return found
    try:
        with _workspace() as work:
            if found := _ready(recipes):  # another process made it while we waited
                return found
            root = work / "root"
            recipe, identity = (
                _from_archive(apptainer, recipes, root, notify)
                or _from_podman(recipes, root, notify)
                or _from_docker(recipes, root, notify)
                or _build(apptainer, recipes[-1], root, notify)
            )
            if not (root / _ID_FILE).parent.is_dir():
                raise SetupError(f"the image that stands for {recipe.tag} in {images_folder()} is no sandbox image.")
            for name, text in ((_ID_FILE, identity), (_BASE_FILE, _base_id(recipe.base))):
                (root / name).write_text(text)
                (root / name).chmod(0o644)
            if _folder(recipe).exists() and not _ready([recipe]):
                _folder(recipe).rename(work / "outdated")
            try:
                root.rename(_folder(recipe))
            except OSError:
                if not _ready([recipe]):  # or another host was quicker
                    raise
            return _folder(recipe)
    except OSError as error:
        raise SetupError(f"cannot make an image in {images_folder()}: {error}. Set ORCHESTRATOR_IMAGES.") from error


def _folder(recipe: Recipe) -> Path:
    return images_folder() / recipe.tag.replace(":", "-")


def _is_path(base: str) -> bool:
    return base.startswith(("/", ".")) or base.endswith(tuple(_ARCHIVES))


def _ready(recipes: Sequence[Recipe]) -> Path | None:
    for recipe in recipes:
        if os.path.exists((folder := _folder(recipe)) / _ID_FILE):
            made_from = (folder / _BASE_FILE).read_text() if os.path.exists(folder / _BASE_FILE) else ""
            if not made_from or _base_id(recipe.base) in ("", made_from):
                return folder
    return None


def _base_id(base: str) -> str:
    """It changes when the base is built again. Empty where that is not at hand."""
    if _is_path(base):
        return f"{os.path.getsize(base)} {os.path.getmtime(base):.0f}" if os.path.isfile(base) else ""
    in_podman = podman_image.layers(["podman"], base) if shutil.which("podman") else []
    return " ".join(in_podman or engine.layers_in_docker(base))


@contextmanager
def _workspace() -> Iterator[Path]:
    """A folder beside the images, for one process of this host at a time. Other hosts may share the images."""
    images, prefix = images_folder(), f".{socket.gethostname()}.partial."
    images.mkdir(parents=True, exist_ok=True)
    with one_at_a_time() as alone:
        for left in images.glob(f"{prefix}*") if alone else ():  # by a process that was killed
            shutil.rmtree(left, ignore_errors=True)
        with TemporaryDirectory(prefix=prefix, dir=images, ignore_cleanup_errors=True) as work:
            yield Path(work)


def _unpack(apptainer: str, source: str, root: Path) -> None:
    options = ["--sandbox", "--fix-perms", "--disable-cache", f"--tmpdir={root.parent}"]
    run_tool([apptainer, *QUIET, "build", *options, root, source], environment=_build_environment())


def _build_environment() -> dict[str, str]:
    """With the user's proxies and registry logins."""
    wanted = re.compile(r"\w+_proxy|APPTAINER_DOCKER_\w+|SSL_CERT_\w+", re.IGNORECASE)
    return environment() | {name: value for name, value in os.environ.items() if wanted.fullmatch(name)}


def _from_archive(
    apptainer: str, recipes: Sequence[Recipe], root: Path, notify: Callable[[str], None]
) -> tuple[Recipe, str] | None:
    for recipe in recipes:
        for suffix, scheme in _ARCHIVES.items():
            if (archive := _folder(recipe).with_suffix(suffix)).is_file():
                notify(f"Unpacking the sandbox image {archive}. This happens once.")
                try:
                    _unpack(apptainer, f"{scheme}{archive}", root)
                except SetupError as error:
                    raise SetupError(f"{archive} could not be unpacked: {error}") from error
                with archive.open("rb") as file:
                    return recipe, f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    return None


def _from_docker(recipes: Sequence[Recipe], root: Path, notify: Callable[[str], None]) -> tuple[Recipe, str] | None:
    with engine.provider([recipe for recipe in recipes if not _is_path(recipe.base)], notify) as provided:
        if provided is None:
            return None
        client, recipe = provided
        notify(f"Copying the sandbox image {recipe.tag} from Docker to {images_folder()}. This happens once.")
        container = client.api.create_container(recipe.tag, labels=labels_for("export"), use_config_proxy=False)
        try:
            root.mkdir()
            run_tool([*_UNPACK, "--directory", root], client.api.export(container))
        finally:
            client.api.remove_container(container, force=True)
        return recipe, str(engine.image_id(client, recipe.tag))


def _from_podman(recipes: Sequence[Recipe], root: Path, notify: Callable[[str], None]) -> tuple[Recipe, str] | None:
    for recipe in recipes if shutil.which("podman") else ():
        if identity := podman_image.current_image(["podman"], recipe):
            notify(f"Copying the sandbox image {recipe.tag} from Podman to {images_folder()}. This happens once.")
            root.mkdir()
            with podman_image.exporting(["podman"], identity) as export:
                run_tool([*export, root.with_suffix(".tar")])
            run_tool([*_UNPACK, "--directory", root, "--file", root.with_suffix(".tar")])
            return recipe, identity
    return None


def _build(apptainer: str, recipe: Recipe, root: Path, notify: Callable[[str], None]) -> tuple[Recipe, str]:
    source = f"docker://{recipe.base}"
    if _is_path(recipe.base):
        if not (base := Path(recipe.base).absolute()).exists():
            raise InputError(f"--base-image names {base}, which does not exist.")
        source = f"{_ARCHIVES.get(base.suffix, '')}{base}"
    notify(recipe.notice)
    try:
        _unpack(apptainer, source, root)
        _follow_dockerfile(apptainer, recipe, root)
    except SetupError as error:
        raise SetupError(
            f"the sandbox image could not be built from {recipe.base}: {error}\nWithout a registry or a package "
            f"mirror, run `orchestrator doctor` on a machine with Docker, and bring the output of `docker save "
            f"{recipe.tag}` as {_folder(recipe)}.tar. `--base-image` may name a SIF file of Debian."
        ) from error
    return recipe, f"sha256:{secrets.token_hex(32)}"  # two builds may get different packages


def _follow_dockerfile(apptainer: str, recipe: Recipe, root: Path) -> None:
    """Apptainer reads no Dockerfile, and its own definition files run with the host's /tmp, which ours removes."""
    context, variables = root.with_name("context"), dict[str, str]()
    context.mkdir()
    run_tool([*_UNPACK, "--directory", context], [recipe.context().read()])
    # Where the user has no subordinate ids, apt cannot become another user.
    (root / "etc/apt/apt.conf.d").mkdir(parents=True, exist_ok=True)
    (root / "etc/apt/apt.conf.d/99-one-user").write_text('APT::Sandbox::User "root";\n')
    run = partial(run_tool, environment=_build_environment())
    for keyword, rest in dockerfile_steps((context / "Dockerfile").read_text(encoding="utf-8")):
        match keyword:
            case "ARG":
                name, _, default = rest.partition("=")
                variables[name] = recipe.arguments.get(name, default)
            case "COPY":
                pattern, target = rest.split()
                (folder := root / target.lstrip("/")).mkdir(parents=True, exist_ok=True)
                for source in context.glob(pattern):
                    run(["cp", "-R", f"{source}/." if source.is_dir() else source, folder])
            case "RUN":
                options = [*NOTHING_OF_THE_HOST, "--writable", *(privileges(_TO_INSTALL) or ["--fakeroot"])]
                shell = ["env", *(f"{name}={value}" for name, value in variables.items()), "sh", "-c", rest]
                run([apptainer, *QUIET, "exec", *options, "--bind=/etc/hosts:/etc/hosts:ro", root, *shell])


def dockerfile_steps(text: str) -> list[tuple[str, str]]:
    """Each instruction's keyword, and the rest of it on one line."""
    lines = re.sub(r"(?m)^\s*#.*\n", "", text).replace("\\\n", "").splitlines()
    return [(keyword, rest) for keyword, _, rest in (line.strip().partition(" ") for line in lines) if keyword]

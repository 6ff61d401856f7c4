"""Reaching a Docker engine, and getting the sandbox image onto it."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import docker
from docker.auth import AuthConfig, load_config, resolve_repository_name
from docker.context import ContextAPI
from docker.errors import DockerException, ImageNotFound

from gauntlet_workers.errors import SetupError
from gauntlet_workers.sandbox.backends.image import LOCAL_BASE, OFFICIAL_BASE, Recipe, stands_on
from gauntlet_workers.sandbox.backends.image_folder import one_at_a_time

_REMAPPED = (
    "\nThis engine has userns-remap, which keeps a build off the host's network. If its bridge has no route to a "
    "package mirror, give it one (`dns` in daemon.json), or bring the image from another engine with `docker save` "
    "and `docker load`."
)

ENGINE_ERRORS = (DockerException, OSError)  # docker-py lets the errors of `requests` through, and those are OSErrors


def connect() -> docker.DockerClient:
    """A client of the engine that the `docker` command would use. A client must stay on one thread."""
    try:
        return docker.from_env()
    except Exception as error:  # over SSH, any of paramiko's
        if _address().startswith("ssh://"):
            raise SetupError(
                f"Docker's Python client cannot reach an ssh:// engine ({str(error).rstrip('.')}), so forward its "
                "socket with `ssh -NL $HOME/docker.sock:/var/run/docker.sock HOST` and set "
                "DOCKER_HOST=unix://$HOME/docker.sock. Or run `orchestrator worker` on that host."
            ) from error
        if not isinstance(error, ENGINE_ERRORS):
            raise
        if "Permission" in str(error):
            raise SetupError(
                "this user has no right to Docker's socket. Join the `docker` group (`sudo usermod -aG docker $USER`, "
                "then log in again), or use `--sandbox bubblewrap`."
            ) from error
        raise SetupError(
            "no Docker engine answers. Start one (`scripts/setup` installs and starts it), check DOCKER_HOST, "
            "or use `--sandbox bubblewrap`."
        ) from error


def _address() -> str:
    with suppress(DockerException):  # a context that cannot be read
        return os.environ.get("DOCKER_HOST") or str(ContextAPI.kwargs_from_context().get("base_url", ""))
    return ""


def default_base(client: docker.DockerClient) -> str:
    return LOCAL_BASE if image_id(client, LOCAL_BASE) else OFFICIAL_BASE


def default_recipe(client: docker.DockerClient, compiler: str, projects: bool = False) -> Recipe:
    """That of the default base, unless only the other's image is here: `docker load` brings one without its base."""
    recipes = [Recipe(base, compiler, projects) for base in (default_base(client), LOCAL_BASE)]
    return next((recipe for recipe in recipes if image_id(client, recipe.tag)), recipes[0])


def image_id(client: docker.DockerClient, name: str) -> str | None:
    try:
        return client.images.get(name).id
    except ImageNotFound:
        return None


def layers(client: docker.DockerClient, name: str) -> list[str]:
    """Empty for an image that the engine lacks."""
    with suppress(ImageNotFound):
        return list(client.images.get(name).attrs["RootFS"].get("Layers", []))
    return []


def layers_in_docker(name: str) -> list[str]:
    """For an engine that copies its images from Docker, if that answers."""
    with suppress(SetupError, *ENGINE_ERRORS), closing(connect()) as client:
        return layers(client, name)
    return []


def current_image(client: docker.DockerClient, recipe: Recipe) -> str | None:
    """The id of the recipe's image, unless there is none or its base has been built again since."""
    found = image_id(client, recipe.tag)
    return found if found and stands_on(layers(client, found), layers(client, recipe.base)) else None


def ensure_image(client: docker.DockerClient, recipe: Recipe, notify: Callable[[str], None]) -> str:
    """The id of the sandbox image, built first if the engine lacks it."""
    if found := current_image(client, recipe):
        return found
    notify(recipe.notice)
    with one_at_a_time(".docker.lock"):  # Podman and Apptainer hold the usual lock while they wait for Docker
        return current_image(client, recipe) or _build(client, recipe, notify)


def _build(client: docker.DockerClient, recipe: Recipe, notify: Callable[[str], None]) -> str:
    tag, base = recipe.tag, recipe.base
    log: list[str] = []
    # The host's network, because a bridge often has no route to a site's package mirror. userns-remap forbids it.
    remapped = "name=userns" in (client.info().get("SecurityOptions") or ())
    client.api._auth_configs = _credentials_for(base, notify)  # type: ignore[attr-defined]
    for event in client.api.build(
        fileobj=recipe.context(),
        custom_context=True,
        tag=tag,
        buildargs=recipe.arguments,
        network_mode="default" if remapped else "host",
        forcerm=True,
        rm=True,
        decode=True,
    ):
        if "error" in event:
            raise SetupError(
                f"the sandbox image could not be built from {base}: {' '.join([*log[-2:], event['error']])}\n"
                "Without a registry, `scripts/setup` makes a base image; `--base-image` names one that you have."
                + (_REMAPPED if remapped else "")
            )
        log += [line for line in event.get("stream", "").splitlines() if line.strip()]
        if event.get("stream", "").startswith(("Step ", "Fetched ", "Setting up gfortran", "Setting up python3 ")):
            notify(f"  {event['stream'].strip().splitlines()[0][:100]}")
    return str(image_id(client, tag))


def _credentials_for(image: str, notify: Callable[[str], None]) -> AuthConfig:
    """docker-py would ask every credential helper, and stop at one that Docker Desktop has left in the config."""
    registry, found = resolve_repository_name(image)[0], None
    try:
        with warnings.catch_warnings(action="ignore"):
            found = load_config().resolve_authconfig(registry)
    except DockerException as error:
        notify(f"Building without a login to {registry}: {error.__cause__ or error}.")
    return AuthConfig({"auths": {registry: found or {}}})


@contextmanager
def provider(
    recipes: Sequence[Recipe], notify: Callable[[str], None]
) -> Iterator[tuple[docker.DockerClient, Recipe] | None]:
    """For another engine to copy from: Docker, if it answers and has the image or the base of one of `recipes`."""
    try:
        client = connect()
    except SetupError:
        yield None
        return
    with closing(client):
        try:
            recipe = next((one for one in recipes if image_id(client, one.tag) or image_id(client, one.base)), None)
            if recipe:
                ensure_image(client, recipe, notify)
            yield (client, recipe) if recipe else None
        except ENGINE_ERRORS as error:
            raise SetupError(f"the sandbox image could not be copied from Docker: {error}") from error


def recipes_for(base: str | None, compiler: str, projects: bool = False) -> list[Recipe]:
    """The images that would do, best first. The last is the one to build where no base is at hand."""
    return [Recipe(name, compiler, projects) for name in ([base] if base else [LOCAL_BASE, OFFICIAL_BASE])]


def full_name(image: str) -> str:
    """Docker takes a name with no registry for one of Docker Hub's. Podman guesses none."""
    registry, name = resolve_repository_name(image)
    return f"{registry}/{name}"

"""Getting the sandbox image into Podman's store."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from gauntlet_workers.errors import SetupError
from gauntlet_workers.sandbox.backends import engine
from gauntlet_workers.sandbox.backends.containers import labels_for, podman_ulimits
from gauntlet_workers.sandbox.backends.image import Recipe, stands_on
from gauntlet_workers.sandbox.backends.image_folder import one_at_a_time
from gauntlet_workers.sandbox.backends.tool import run_tool


def ulimit_options() -> list[str]:
    return [f"--ulimit={name}={value}:{value}" for name, value in podman_ulimits().items()]


def image_id(podman: Sequence[str], name: str) -> str | None:
    with suppress(SetupError):
        return "sha256:" + run_tool([*podman, "image", "inspect", "--format={{.Id}}", "--", name]).strip()
    return None


def layers(podman: Sequence[str], name: str) -> list[str]:
    with suppress(SetupError):
        return list(json.loads(run_tool([*podman, "image", "inspect", "--format={{json .RootFS.Layers}}", "--", name])))
    return []


def current_image(podman: Sequence[str], recipe: Recipe) -> str | None:
    """The id of the recipe's image, unless there is none or its base has been built again since."""
    found = image_id(podman, recipe.tag)
    of_base = (layers(podman, recipe.base) or engine.layers_in_docker(recipe.base)) if found else []
    return found if found and stands_on(layers(podman, found), of_base) else None


def ensure_image(podman: Sequence[str], recipes: Sequence[Recipe], notify: Callable[[str], None]) -> str:
    """The id of an image of one of `recipes`. One that Podman lacks is copied from Docker, or else built."""
    if found := _ready(podman, recipes):
        return found
    with one_at_a_time():
        return _ready(podman, recipes) or _from_docker(podman, recipes, notify) or _build(podman, recipes, notify)


def _ready(podman: Sequence[str], recipes: Sequence[Recipe]) -> str | None:
    return next(filter(None, (current_image(podman, recipe) for recipe in recipes)), None)


def _from_docker(podman: Sequence[str], recipes: Sequence[Recipe], notify: Callable[[str], None]) -> str | None:
    # Podman's own base outranks another of the same name.
    alike = [one for one in recipes if stands_on(engine.layers_in_docker(one.base), layers(podman, one.base))]
    with engine.provider(alike, notify) as provided:
        if provided:
            client, recipe = provided
            notify(f"Copying the sandbox image {recipe.tag} from Docker to Podman. This happens once.")
            run_tool([*podman, "load", "--quiet"], client.api.get_image(recipe.tag))
            return image_id(podman, recipe.tag)
    return None


def _build(podman: Sequence[str], recipes: Sequence[Recipe], notify: Callable[[str], None]) -> str:
    local = next((recipe for recipe in recipes if image_id(podman, recipe.base)), None)
    recipe = local or recipes[-1]
    notify(recipe.notice)
    arguments = recipe.arguments | ({} if local else {"BASE": engine.full_name(recipe.base)})
    # The host's network, because a bridge often has no route to a site's package mirror.
    command = [*podman, "build", "--network=host", "--force-rm", "--layers=false", f"--tag={recipe.tag}"]
    command += [*ulimit_options(), *(f"--build-arg={name}={value}" for name, value in arguments.items())]
    try:
        run_tool([*command, "-"], [recipe.context().read()])
    except SetupError as error:
        raise SetupError(
            f"the sandbox image could not be built from {recipe.base}: {error}\nWithout a registry or a package "
            f"mirror, build it on another machine with `orchestrator doctor`, and bring {recipe.tag} with "
            "`docker save` and `podman load`. `--base-image` names a base that you have."
        ) from error
    return str(image_id(podman, recipe.tag))


@contextmanager
def exporting(podman: Sequence[str], image: str) -> Iterator[list[str]]:
    """A command that writes the image's files, as a tar archive, to the file that follows it."""
    labels = [f"--label={name}={value}" for name, value in labels_for("export").items()]
    container = run_tool([*podman, "create", "--network=none", *labels, image]).strip()
    try:
        yield [*podman, "export", container, "--output"]
    finally:
        run_tool([*podman, "rm", container])

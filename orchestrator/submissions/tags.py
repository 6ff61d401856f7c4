"""Choosing tasks by their tags."""

from collections.abc import Mapping, Sequence

from gauntlet_workers.errors import InputError
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

Tags = str | Sequence[str] | None
"""As on the command line, with commas between, or one by one. None chooses every task."""

_LISTED = 100


def tagged(suites: Sequence[Suite], chosen: Mapping[str, list[Task]], tags: Tags) -> Mapping[str, list[Task]]:
    """Those of each suite's chosen tasks that have any of the tags. A tag need be known to only one of the suites."""
    if tags is None:
        return chosen
    known = sorted({tag for suite in suites for task in suite.tasks for tag in task.tags})
    texts = [tags] if isinstance(tags, str) else tags
    wanted = [tag for text in texts for tag in ([text] if text in known else map(str.strip, text.split(",")))]
    names = " or ".join(suite.name for suite in suites)
    if unknown := [tag for tag in wanted if tag not in known]:
        listed = ", ".join(known[:_LISTED]) + (f" and {len(known) - _LISTED:,} more" if len(known) > _LISTED else "")
        advice = f"The tags are: {listed}." if known else "None has any: give them `tags`, or choose with --tasks."
        raise InputError(f"no task of {names} has the tag {unknown[0]!r}. {advice}")
    kept = {name: [task for task in tasks if set(task.tags) & set(wanted)] for name, tasks in chosen.items()}
    if not any(kept.values()):
        raise InputError(f"none of the chosen tasks of {names} has the tag {' or '.join(wanted)}.")
    return kept


def in_words(tasks: str | None, tags: str | None) -> str:
    return " ".join(filter(None, ("the tasks", tasks, tags and f"tagged {tags}")))

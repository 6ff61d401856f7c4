"""What `suites make` tells of its work."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from orchestrator.authoring.from_project.make import Made
from orchestrator.reports.json_output import FORMAT, plain

_NAMES_SHOWN = 12


def as_document(made: Made, out: Path) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "suite": str(out) if made.suite.tasks else None,
        "tasks": len(made.suite.tasks),
        **plain(made),
    }


def as_text(made: Made, out: Path) -> str:
    counts = f"Procedures: {made.found:,} found, {made.kept:,} kept, {len(made.left_out):,} left out"
    lines = [counts + (f", {made.not_tried:,} not tried (--limit)." if made.not_tried else ".")]
    lines += _by_reason([(one.why, one.name) for one in made.left_out])
    for title, said in (
        ("Tests that skip themselves, and so judge nothing:", made.skipped_tests),
        ("The tests report failures, and yet exit with 0:", made.ignored_failures),
    ):
        lines += [title, *(f"  {line}" for line in said[:_NAMES_SHOWN])] if said else []
    if made.unparsed:
        lines += ["Files that could not be parsed, and were skipped:", *(f"  {one}" for one in made.unparsed)]
    if made.left_behind:
        lines += ["Not copied into the suite:", *_by_reason([(one.reason, one.path) for one in made.left_behind])]
    if made.secrets:
        lines += ["Blanked in the suite:", *_by_reason([("looks like a secret", place) for place in made.secrets])]
    if not made.suite.tasks:
        hint = "A failing test must make the command's exit status other than 0."
        return "\n".join([*lines, f"No task can be judged, so no suite was written. {hint}"])
    tasks = f"{len(made.suite.tasks):,} task{'s' * (len(made.suite.tasks) > 1)}"
    reminder = "Its prompts hold your code. A sweep sends them to each model's provider."
    return "\n".join([*lines, f"Wrote {tasks} to {out}.", reminder])


def _by_reason(pairs: list[tuple[str, str]]) -> list[str]:
    names = defaultdict(list)
    for reason, name in pairs:
        names[reason].append(name)
    return [
        f"{len(own):>6,}  {reason}: {', '.join(own[:_NAMES_SHOWN])}{', ...' * (len(own) > _NAMES_SHOWN)}"
        for reason, own in sorted(names.items(), key=lambda item: -len(item[1]))
    ]

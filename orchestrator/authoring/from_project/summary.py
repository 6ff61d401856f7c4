"""What `suites make` tells of its work."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from orchestrator.authoring.from_project.make import Made
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.procedures import LeftOut
from orchestrator.authoring.from_project.runs.recording import RunSummary
from orchestrator.reports.json_output import FORMAT, plain
from orchestrator.reports.text import count, some

_NAMES_SHOWN, _LINES_SHOWN = 12, 40


def as_document(made: Made, out: Path) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "suite": str(out) if made.suite.tasks else None,
        "tasks": len(made.suite.tasks),
        **plain(made),
    }


def as_text(made: Made, out: Path) -> str:
    counts = f"{made.noun}: {made.found:,} found, {made.kept:,} kept, {len(made.left_out):,} left out"
    lines = [line for number, run in enumerate(made.runs, 1) for line in _of_run(number, run)]
    lines += [counts + (f", {made.not_tried:,} not tried (--limit)." if made.not_tried else ".")]
    lines += _by_reason([(one.why, one.name) for one in made.left_out])
    lines += made.notes
    lines += _listed("To win tasks back:", _advice(made.left_out))
    lines += _listed("The strength of each task's judge:", [f"{name}: {own}" for name, own in made.strength.items()])
    for title, said in (
        ("Tests that skip themselves, and so judge nothing:", made.skipped_tests),
        ("The tests report failures, and yet exit with 0:", made.ignored_failures),
    ):
        lines += [title, *(f"  {line}" for line in said[:_NAMES_SHOWN])] if said else []
    if made.unparsed:
        lines += ["Files that could not be parsed, and were skipped:", *(f"  {one}" for one in made.unparsed)]
    if made.left_behind:
        lines += ["Not copied into the suite:", *_by_reason([(one.reason, one.path) for one in made.left_behind])]
    if made.hidden:
        lines += ["Kept from the models:", *_by_reason([("hidden", name) for name in made.hidden])]
    if made.secrets:
        lines += ["Blanked in the suite:", *_by_reason([("looks like a secret", place) for place in made.secrets])]
    if not made.suite.tasks:
        hint = " A failing test must make the command's exit status other than 0."
        exits = any(one.why in (Why.STUB_PASSES, Why.EXITS_WITH_0) for one in made.left_out) and not made.runs
        return "\n".join([*lines, f"No task can be judged, so no suite was written.{hint * exits}"])
    tasks = f"{len(made.suite.tasks):,} task{'s' * (len(made.suite.tasks) > 1)}"
    reminder = "Its prompts hold your code. A sweep sends them to each model's provider."
    if unfit := [task.id for task in made.suite.tasks if task.why_not_in_one_shot(made.suite)]:
        lines.append(f"For agents only, since their files do not fit in --budget: {some(unfit, _NAMES_SHOWN)}.")
    return "\n".join([*lines, f"Wrote {tasks} to {out}.", reminder])


def _of_run(number: int, run: RunSummary) -> list[str]:
    places = ", ".join(["stdout", *run.files[:3]]) + f" and {count(len(run.files) - 3, 'more file')}" * (
        len(run.files) > 3
    )
    unstable = f", of which rounding alone moves {run.unstable:,} by over 1%" * bool(run.unstable)
    told = f"{count(run.compared, 'number')} compared in {places}{unstable}; {run.masked:,} masked"
    return [
        f"Run {number} (`{run.command}`, {'hidden' if number > 1 else 'shown'}): {told}.",
        *_by_reason([(f"not compared, since {why}", file) for file, why in run.left_out.items()]),
    ]


def _advice(left_out: list[LeftOut]) -> list[str]:
    names = defaultdict(list)
    for one in left_out:
        names[one.advice].append(one.name)
    names.pop("", None)
    return [f"{', '.join(own[:5])}{', ...' * (len(own) > 5)}: {advice}" for advice, own in names.items()]


def _listed(title: str, lines: list[str]) -> list[str]:
    more = [f"  and {len(lines) - _LINES_SHOWN:,} more, which --json lists"] * (len(lines) > _LINES_SHOWN)
    return [title, *(f"  {line}" for line in lines[:_LINES_SHOWN]), *more] if lines else []


def _by_reason(pairs: list[tuple[str, str]]) -> list[str]:
    names = defaultdict(list)
    for reason, name in pairs:
        names[reason].append(name)
    return [
        f"{len(own):>6,}  {reason}: {', '.join(own[:_NAMES_SHOWN])}{', ...' * (len(own) > _NAMES_SHOWN)}"
        for reason, own in sorted(names.items(), key=lambda item: -len(item[1]))
    ]

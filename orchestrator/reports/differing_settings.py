"""What, besides the models, may account for the differences among many scores. One warning for each cause."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from gauntlet_workers.contract import Compiler, Language
from orchestrator.reports.text import count, some
from orchestrator.scores.pairs import Side
from orchestrator.suites.kinds import Task

_NAMED = 4
_PARTS: dict[str, Callable[[Side, Task], object]] = {
    "tests": lambda side, task: side.suite.tests_id(task),
    "statements": lambda _, t: (t.task, t.signature, t.example, t.examples, t.prefix, getattr(t, "start", "")),
    "baselines or workloads": lambda _, task: (task.baseline, task.workloads),
    "tasks' own flags or limits": lambda _, t: (t.flags, t.libraries, t.threads, t.ranks, t.limits, t.form),
}


def conditions(side: Side) -> dict[str, str]:
    """How its programs were judged."""
    rules, toolchain = side.rules, side.run.toolchains.get(Compiler(side.score.compiler))
    found = {
        "scoring": str(rules.scoring),
        "extraction": side.score.extraction,
        "profile": side.score.profile,
        "set of compiler flags": " ".join(rules.flags) or "none",
        **{f"limit {name}": f"{value:g}" if value else "none" for name, value in rules.limits},
    }
    if toolchain:
        compiler = toolchain.compiler if rules.language is Language.FORTRAN else f"Python {toolchain.python}"
        found |= {"compiler": compiler, "machine": toolchain.machine, "judge's version": toolchain.judge}
    return found


def differing_settings(sides: Sequence[Side]) -> Iterator[str]:
    yield from _unlike_tasks(sides)
    prompts: dict[object, str] = {}
    settings: dict[str, dict[str, list[Side]]] = defaultdict(lambda: defaultdict(list))
    for side in sides:
        own = {"suite": side.suite.name, "language": str(side.rules.language), **conditions(side)}
        if toolchain := side.run.toolchains.get(Compiler(side.score.compiler)):
            own |= {"sandbox": toolchain.sandbox, "C library": toolchain.libc}
        for name, value in (own | _asking(side, prompts)).items():
            settings[name][value].append(side)
    for name, values in settings.items():
        if len(values) > 1:
            said = [f"{value} for {_who(own, sides)}" for value, own in values.items()]
            rest = f"; and {len(said) - 2 * _NAMED} more" if len(said) > 2 * _NAMED else ""
            yield f"The {name} differs: {'; '.join(said[: 2 * _NAMED])}{rest}."
    unknown = [side for side in sides if side.run.spec.generation is None]
    if 0 < len(unknown) < len(sides):
        yield f"The prompts and sampling of {_who(unknown, sides)} are not known: the replies came from files."


def _asking(side: Side, prompts: dict[object, str]) -> dict[str, str]:
    """How its replies were got. `prompts` names the templates that have been seen."""
    sizes = sorted({task.judged for task in side.score.by_task.values()})
    found = {"number of samples of a task": f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if sizes[1:] else "")}
    generation = side.run.spec.generation
    if generation and (entry := generation.by_label.get(side.score.model)):
        sources = (entry.prompt, generation.prompt, side.suite.prompt)
        templates = tuple(
            next((text for source in sources if (text := getattr(source, role)) is not None), None)
            for role in ("system", "user")
        )
        usual = templates == (None, None)
        found["prompt"] = "the default" if usual else prompts.setdefault(templates, f"template {len(prompts) + 1}")
        for name, value in (("temperature", entry.temperature), ("max_tokens", entry.max_tokens)):
            found[f"setting {name}"] = "the provider's" if value is None else str(value)
        found["setting extra"] = json.dumps(entry.extra, sort_keys=True) if entry.extra else "none"
    return found


def _unlike_tasks(sides: Sequence[Side]) -> Iterator[str]:
    versions: dict[str, list[Side]] = defaultdict(list)
    for side in sides:
        versions[side.suite.digest].append(side)
    first, *others = versions.values()
    for other in others:
        a, b = first[0], other[0]
        tasks = [task for task in a.score.by_task if task in b.score.by_task]
        for name, part in _PARTS.items():
            if changed := [t for t in tasks if part(a, a.suite.by_id[t]) != part(b, b.suite.by_id[t])]:
                yield (
                    f"The {name} differ between {_who(first, sides)} and {_who(other, sides)} in {len(changed):,} of "
                    f"{count(len(tasks), 'task')}, which are matched by id: {some(changed, _NAMED)}."
                )


def _who(own: Sequence[Side], sides: Sequence[Side]) -> str:
    """By their runs, where they are all that those runs have."""
    runs = {side.run.id: side.run for side in own}
    if sum(side.run.id in runs for side in sides) > len(own):
        return some([side.label for side in own], _NAMED)
    names = [f"{run.id} ({run.name})" if run.name else run.id for run in runs.values()]
    return f"run{'s' * (len(runs) > 1)} {some(names, _NAMED)}"

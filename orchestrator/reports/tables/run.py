"""The tables that any run may have: what its replies cost, and how it was made."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from gauntlet_workers.contract import DEFAULT_STACK_MIB, Compiler, Language
from orchestrator.records.runs import Run
from orchestrator.records.spec import SuiteUse
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.reports.report import Report
from orchestrator.reports.tables.table import Cell, Column, ColumnKind, Table, figure_columns
from orchestrator.reports.text import NOTHING, count, dollars, duration


def created(run: Run) -> datetime:
    return datetime.fromtimestamp(int(run.created), UTC)


def judged_with(run: Run) -> str:
    tools = {
        Language.FORTRAN: [toolchain.compiler for toolchain in run.toolchains.values()],
        Language.PYTHON: [f"Python {one.python}" for name, one in run.toolchains.items() if name is Compiler.GFORTRAN],
    }
    return " and ".join(dict.fromkeys(tool for use in run.spec.suites for tool in tools[use.rules.language]))


def usage_tables(report: Report) -> Iterator[Table]:
    rows = []
    for usage in report.usage:
        tokens = (usage.prompt_tokens, usage.completion_tokens)
        rows.append(
            [
                Cell(usage.model),
                Cell(f"{usage.replies:,}" + (f" of {usage.asked:,}" if usage.replies < usage.asked else "")),
                Cell(f"{usage.cut_off:,}"),
                *(Cell(NOTHING if number is None else f"{number:,}") for number in tokens),
                Cell(dollars(usage.cost)),
                Cell(duration(usage.seconds)),
            ]
        )
    if rows:
        titles = ("Replies", "Cut off", "Tokens in", "Tokens out", "Cost", "Time")
        note = "Summed over replies, including those that an earlier run paid for."
        yield Table(
            "Replies, tokens and cost",
            [Column("Model", ColumnKind.NAME), *figure_columns(*titles, main="Cost")],
            rows,
            [note],
        )


def provenance_table(run: Run) -> Table:
    rows = [[Cell(name), Cell(value)] for name, value in _facts(run)]
    return Table(
        "How the run was made", [Column("Setting", ColumnKind.NAME), Column("Value", ColumnKind.WORDS, main=True)], rows
    )


def _facts(run: Run) -> Iterator[tuple[str, str]]:
    spec = run.spec
    yield "Run", f"{run.id}, {run.state}, begun {created(run):%Y-%m-%d %H:%M} UTC"
    if spec.rescored_from:
        yield "Replies", f"those of run {spec.rescored_from}"
    for use in spec.suites:
        yield "Suite", f"{use.name}: {count(use.tasks, 'task')}, {use.rules.language}, digest {use.digest}"
        if not spec.generate_only:
            yield from _rules(use)
    if not spec.generate_only:
        yield "Extraction", ", ".join(spec.extractions)
        if spec.builds != [DEFAULT_BUILD]:
            yield "Builds", ", ".join(map(str, spec.builds))
        yield "Earlier results", "not reused" if spec.no_cache else "reused for equal jobs"
    if race := spec.race:
        repeats = f"as many as separate the field in {race.budget_s:g} s" if race.repeats is None else race.repeats
        stated, timed = ("; ".join(f"{n:,}" for n in bounds) for bounds in (race.bounds, race.timed_bounds))
        yield "Race", f"{race.problem} {f'at {stated}' if stated else 'on its workloads'}; repeats: {repeats}"
        if timed:
            yield "Timed bounds", timed
    if generation := spec.generation:
        yield "Samples", f"{generation.samples:,} for each task"
        for name, entry in generation.by_label.items():
            settings = entry.model_dump(
                include={"model", "temperature", "max_tokens", "seed", "extra", "agent", "price"}
            )
            said = [f"{key} {json.dumps(value)}" for key, value in settings.items() if value not in (None, {})]
            if any(
                prompt.system is not None or prompt.user is not None for prompt in (entry.prompt, generation.prompt)
            ):
                said.append("a prompt other than the suite's")
            yield "Model", f"{name}: {', '.join(said)}"
    if toolchain := run.toolchain:
        yield "Compiler", judged_with(run)
        yield "Sandbox", f"{toolchain.sandbox} on {toolchain.machine}, {toolchain.libc}"
        yield from (("Image", one.image) for one in run.toolchains.values() if one.image)
        yield "Judge", f"fortran-gauntlet {toolchain.judge}, {'on workers' if run.placement.broker else 'embedded'}"


def _rules(use: SuiteUse) -> Iterator[tuple[str, str]]:
    rules, limits = use.rules, use.rules.limits
    yield "Scoring", rules.scoring
    if rules.language is Language.FORTRAN:
        yield "Flags", " ".join(rules.flags) or "none"
    said = [f"{limits.timeout:g} s a program", f"{limits.test_timeout:g} s a test"]
    said += [f"{limits.compile_timeout:g} s to compile"] if limits.compile_timeout else []
    said += [f"{limits.memory_mib} MiB", f"{limits.cpus:g} CPU"]
    said += [f"a stack of {limits.stack_mib} MiB"] if limits.stack_mib != DEFAULT_STACK_MIB else []
    said += ["a new sandbox for each program"] if rules.fresh_containers else []
    yield "Limits", ", ".join(said)

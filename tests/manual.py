"""Reading the manual: its examples, and what it says of the commands."""

import re
import shlex

import click

from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.cli import cli
from tests.support import ROOT

README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, *MANUAL, *sorted((ROOT / "benchmarks").rglob("README.md"))]
WITHOUT_FPM = ["--test", "gfortran src/geometry.f90 src/kepler.f90 test/check.f90 && ./a.out"]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def examples(page):
    """The arguments of the commands that need nothing but the package. On Arm, as the README says, with `--test`."""
    lines = [
        shlex.split(line, comments=True) for block in blocks(page.read_text(), "sh") for line in block.splitlines()
    ]
    assert all(words[0] == "orchestrator" for words in lines)
    return [words[1:] + (WITHOUT_FPM if "orbits" in str(words) and "make" in words and not sandbox_tools() else []) for words in lines]


def real_commands(group=cli, path=()):
    """Each command's name, with the spellings of each of its options."""
    found = {}
    for name in group.commands:
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            found |= real_commands(command, (*path, name))
        else:
            found[" ".join((*path, name))] = [one.opts for one in command.params if isinstance(one, click.Option)]
    return found


def rows(text, heading):
    table = text.partition(f"\n| {heading} |")[2].partition("\n\n")[0]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]


def options_in(cell):
    return set(re.findall(r"`(--[a-z-]+)`", cell))


def documented_commands(text):
    """From the tables of commands.md: each command's name, with its options."""
    groups, group = {}, None
    for name, options, *_ in rows(text, "Group"):
        group = name or group
        groups.setdefault(group, set()).update(options_in(options))
    return {
        re.match(r"`([a-z ]*[a-z])", usage)[1]: options_in(options).union(
            *(groups[name] for name in re.findall(r"[A-Z]\w+", options))
        )
        for usage, _, options in rows(text, "Command")
    }


def mistakes(text):
    """The commands and options in a page's code that do not exist."""
    real = {name: {"--help", *(word for one in options for word in one)} for name, options in real_commands().items()}
    anywhere = {"--version"}.union(*real.values())
    code = "\n".join([*blocks(text, "sh"), *blocks(text, "bash")])
    spans = re.findall(r"`([^`\n]+)`", re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE))
    lines = re.findall(r"\borchestrator ([a-z].*)", "\n".join([code, *spans]))
    lines += [span for span in spans if " --" in span and span.startswith(tuple(f"{name} " for name in real))]
    found = [span for span in spans if span.startswith("--") and re.split("[ =]", span)[0] not in anywhere]
    for line in lines:
        words = shlex.split(line, comments=True)
        name = next((name for name in real if name.split() == words[: len(name.split())]), None)
        if name is None or any(word.startswith("-") and word.partition("=")[0] not in real[name] for word in words):
            found.append(line)
    return found

"""Reading the manual: its examples, and what it says of the commands."""

import re
import shlex
import subprocess
from functools import cache
from importlib.util import find_spec
from itertools import takewhile

import click

from gauntlet_workers.errors import InputError
from gauntlet_workers.sandbox.backend import sandbox_tools
from orchestrator.cli import cli
from orchestrator.cli.options import to_options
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
    return [
        words[1:] + (WITHOUT_FPM if "orbits" in str(words) and "make" in words and not sandbox_tools() else [])
        for words in lines
    ]


@cache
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


def parse(arguments):
    """As the command itself would, up to the point where it starts to work."""
    command, context = cli, None
    while isinstance(command, click.Group):
        context = click.Context(command, context)
        _, command, arguments = command.resolve_command(context, arguments or [""])
    to_options(command.make_context(command.name, arguments, context).params)


def is_refused(line, in_prose):
    """Prose may name a command without its arguments."""
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    try:
        parse(list(takewhile(lambda word: word not in ("&", "&&", "|", ";", ">"), words)))
    except click.MissingParameter:
        return not in_prose
    except (click.UsageError, InputError):
        return True
    return False


def is_module(name):
    try:
        return find_spec(name.rstrip(".")) is not None
    except ModuleNotFoundError:
        return False


def mistakes(text):
    """The commands in a page's code that could not run, and the options that do not exist."""
    real = {name: {"--help", *(word for one in options for word in one)} for name, options in real_commands().items()}
    anywhere = {"--version"}.union(*real.values())
    scripts = [*blocks(text, "sh"), *blocks(text, "bash")]
    code = "\n".join(scripts).replace("\\\n", " ")
    spans = re.findall(r"`([^`\n]+)`", re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE))
    prose = "\n".join(spans)

    found = [one for one in scripts if subprocess.run(["bash", "-n"], input=one.encode()).returncode]
    for part in (code, prose):
        found += [line for line in re.findall(r"\borchestrator ([a-z].*)", part) if is_refused(line, part is prose)]
        found += [path for path in re.findall(r"\bscripts/[\w.-]+", part) if not (ROOT / path).is_file()]
        found += [name for name in re.findall(r"\bpython3? -m ([\w.]+)", part) if not is_module(name)]
    for span in spans:
        options = {word.partition("=")[0] for word in span.split() if word.startswith("--")}
        name = next((name for name in real if span.startswith(f"{name} ")), None)
        if (name and options - real[name]) or (span.startswith("--") and options - anywhere):
            found.append(span)
    return found

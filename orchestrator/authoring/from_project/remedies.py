"""What to do about a project that does not pass its own tests in the sandbox."""

import re

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.grading import lacking
from orchestrator.authoring.from_project.collect import Collected
from orchestrator.authoring.from_project.fetching import needs_network
from orchestrator.authoring.from_project.walk import EXCLUDED, IGNORED
from orchestrator.files import inputs
from orchestrator.suites.secret_scan import ALLOWED

_OF_LIMITS = {
    Verdict.TIMEOUT: "Give a quicker command with --test, or a higher --test-timeout.",
    Verdict.MEMORY_LIMIT: "Give a higher --memory.",
    Verdict.OUTPUT_LIMIT: "Give a command with --test that prints and writes less.",
}
_OF_SIGNS = {
    r"No space left on device": "A build's files are kept in memory, and may take half of it. Give a higher --memory.",
    r"^Ran over \d+ processes|fork: (?:retry|Resource temp)": "Start fewer processes, as with `make -j2`.",
    r"^The project's command ended with status 77": "That means that the tests skip themselves. See what they need.",
}
_MPI = re.compile(r"HYDU_sock|\[mpiexec@|MPI_Init|MPIDI_UCX|UCX +ERROR")


def remedy(collected: Collected, ranks: int | None, on_host: bool, failure: Result) -> str:
    output = f"{failure.stdout}\n{failure.message}"
    if not ranks and _MPI.search(output):
        return "MPI needs a sandbox in which ranks can talk. Give their number with --ranks."
    known = (advice for sign, advice in _OF_SIGNS.items() if re.search(sign, output, re.MULTILINE))
    options = "--build and --run" if collected.project.runs else "--build and --test"
    usual = f"Mend that, or give commands that pass with {options}. {_left_behind(collected)}".strip()
    if hidden := [name for name in collected.project.hidden if name.rpartition("/")[2] in output]:
        return f"{hidden[0]} is hidden, and so put in place only after the build. Give --hide '!{hidden[0]}'."
    return (
        _OF_LIMITS.get(failure.verdict)
        or next(known, None)
        or needs_network(output, collected.project)
        or lacking.remedy(output, on_host)
        or usual
    )


def _left_behind(collected: Collected) -> str:
    likely_first = sorted(collected.left_behind, key=lambda one: one.reason != IGNORED)
    names = [one.path for one in likely_first if one.reason not in (EXCLUDED, "version control")]
    hint = f"These stayed behind: {inputs.listed(names)}. If the tests need one, give --exclude '!NAME'."
    blanked = (
        f"What looks like a secret was blanked in {inputs.listed(collected.secrets)}. If it is none, and the tests "
        f"need it, put `{ALLOWED}` in a comment on its line."
    )
    return " ".join([*([hint] if names else []), *([blanked] if collected.secrets else [])])

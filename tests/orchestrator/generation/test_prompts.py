import json

import pytest

from gauntlet_workers.contract import Case, Construct, digest
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.forbidden import DESCRIPTIONS
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.generation.prompts import messages_for
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.kinds import DriverTask, Task
from orchestrator.suites.model import Prompt, Suite

ENTRY = ModelEntry(model="openai/x")
RICH = DriverTask(
    id="t",
    task="Scale it.",
    form="fixed",
    libraries=["lapack"],
    threads=4,
    flags=["-O2"],
    forbid=["goto"],
    given={"kinds.f90": "module kinds\n! {{ as it is }}\nend module\n"},
    driver="use kinds\nuse iso_fortran_env\nuse, intrinsic :: omp_lib\nuse :: scaling, only: secret\nend\n",
    checker="secret",
    reference="secret",
    tests=[Case(input="secret", output="secret", args=["secret"], files={"secret": "secret"})],
    examples=[Case(input="", output=None, any_output=True, args=["a b"], files={"a b": "1\n"}, output_files={"o": 2})],
)
TOLD = (
    "module kinds\n! {{ as it is }}\nend module",
    "Write the module `scaling`, and no main program",
    "columns 7 to 72",
    "linked: lapack",
    "4 threads",
    "`-g -O2`",
    DESCRIPTIONS[Construct.GOTO],
)
EXAMPLE = "Example arguments: 'a b'\n\nExample input file a b:\n```\n1\n```\n\nExample output file o:\n```\n2\n```"


def asked(task, system=None, user=None, **suite):
    generation = Generation(models=(ENTRY,), prompt=Prompt(system=system, user=user))
    messages = messages_for(generation, ENTRY, Suite(name="s", tasks=(task,), **suite), task)
    return "\n".join(message["content"] for message in messages)


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("fortran-native", "7bb9b6c3d569dcb5fefc43601588e3ab"),
        ("fortran-humaneval", "4a7da5603b2b98c50d2b7c7c9f62cda6"),
        ("fortran-humaneval-verified", "a6f6163d977591a75335ee621621a517"),
        ("humaneval", "b38bf4240cdfd3cec85589e63aeabb71"),
    ],
)
def test_released_prompts_stay_byte_for_byte(fetched, name, released):
    suite, generation = load_suite(name), Generation(models=(ENTRY,))
    assert digest(json.dumps([messages_for(generation, ENTRY, suite, task) for task in suite.tasks])) == released


def test_a_suites_flags_alone_change_no_prompt():
    task = Task(id="t", task="Add.")
    assert asked(task, flags=["-O2"]) == asked(task)


@pytest.mark.parametrize(
    "user", [None, "{{ task }} {{ examples[0].input }}", "{{ requirements }}{{ examples[0].text }}"]
)
def test_all_that_an_answer_must_know_is_told_once(user):
    text = asked(RICH, user=user, flags=["-g"])
    assert [part for part in (*TOLD, EXAMPLE) if text.count(part) != 1] == []
    assert [part for part in ("secret", "free-form", "no external", "complete", "None") if part in text] == []


def test_a_value_that_a_template_uses_is_not_told_again():
    text = asked(RICH, system="Use {{ threads }} cores.", user="{{ task }} Link {{ libraries | join }}.")
    assert text.startswith("Use 4 cores.\nScale it. Link lapack.\n\n")
    assert ("OpenMP" in text, "are linked" in text, "columns 7 to 72" in text) == (False, False, True)


@pytest.mark.parametrize(("language", "told"), [("fortran", "free-form program"), ("python", "Python 3 program")])
def test_a_contest_problem_asks_for_a_whole_program(language, told):
    text = asked(Task(id="t", task="Add.", compare="tokens"), language=language)
    assert told in text
    assert text.endswith("It reads standard input, and prints only the answer on standard output.\nAdd.")


def test_no_model_is_asked_a_problem_without_a_statement():
    with pytest.raises(InputError, match="no statement"):
        asked(Task(id="t", task="", compare="tokens"))


@pytest.mark.parametrize(("compare", "shown"), [("typed", "[s]1 2[s]"), ("tokens", " 1 2 "), ("exact", " 1 2 ")])
def test_an_example_shows_an_output_that_would_pass(compare, shown):
    task = Task(id="0", task="Count.", compare=compare, examples=[Case(input="2", output=" 1 2 ")])
    assert f"Example output:\n{shown}" in asked(task)

import json
import subprocess
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Language
from orchestrator.extraction import Strategy, extract

CASES = Path(__file__).parents[2] / "cases" / "replies" / "responses.jsonl"
RIGHT = "program main\n  integer :: a, b\n  read *, a, b\n  print *, a + b\nend program main\n"
WRONG = RIGHT.replace("+", "-")
ADD = "integer function add(a, b)\n  integer :: a, b\n  add = a + b\nend function add\n"
MODULE = f"module sums\ncontains\n{ADD}end module sums\n"
BAD_MODULE = MODULE.replace("+", "-")
BASE = "module base\n  integer :: zero\nend module base\n"
ON_BASE = MODULE.replace("contains", "use base\ncontains")
USER = "program main\n  use sums\n  integer :: a, b\n  read *, a, b\n  print *, add(a, b)\nend program main\n"
CALLER = USER.replace("use sums", "integer, external :: add")
HOST = USER.replace("  use sums\n", "").replace("end program", f"contains\n{ADD}end program")
HEADLESS = "implicit none\ninteger :: a, b\nread *, a, b\nprint *, a + b\nend\n"


def auto(reply, prefix=""):
    return extract(reply, Strategy.AUTO, Language.FORTRAN, prefix)


def fence(code, tag="fortran"):
    return f"```{tag}\n{code}```\n"


WRAPPINGS = {
    **{f"tag {tag}": fence("@", tag) for tag in ("Fortran", "FORTRAN90", " f95", "fortran 90", "c", "text", "{.f90}")},
    "file name": fence("@", "fortran:main.f90"),
    "attributes": fence("@", 'fortran title="main.f90"'),
    "tag on its own line": "```\nfortran\n@```",
    "tildes": "~~~fortran\n@~~~",
    "four marks": "````markdown\nHere:\n```fortran\n@```\n````",
    "opened after prose": "Here it is: ```fortran\n@```",
    "code on the mark's line": "```fortran @```",
    "code for a tag": "```@```",
    "unclosed, then prose": "```fortran\n@\nThis program reads two numbers.",
    "stray closer, then prose": "@```\nIt's done. Compile it:\n```bash\ngfortran main.f90\n```",
    "shell first": "```bash\ngfortran main.f90\n```\n" + fence("@"),
    "here document": "```bash\ncat > main.f90 <<EOF\n@EOF\n```",
    "html": "<pre><code>@</code></pre>",
    "answer tags": "<answer>\n```fortran\n@```\n</answer>",
    "bracket tags": "[FORTRAN]\n@[/FORTRAN]",
    "latex": "\\begin{code}\n@\\end{code}",
    "headings": "Program Listing\n\n@\nProgram Output\n5\n",
    "markdown": "# Solution\n**Code:**\n@\n### Notes\n- Use gfortran\n- It's short",
    "prose that resembles statements": "Read a, then b.\nUse gfortran\n@\nPrint (the sum)\nEnd\n",
    "sample values": "@\nExample:\na = 2\nb = 3\n",
    "quoted prose": '"Here you are"\n@',
    "byte-order mark": "\ufeff@",
    "thought without its opening": f"Try\n{fence(WRONG)}</think>\n@",
    "thought only": "<think>\n" + fence("@") + "</think>\nThe code above does it.",
    "thought never closed": "<think>\nAdd them.\n" + fence("@"),
    "channels": f"<|channel|>analysis<|message|>{WRONG}<|end|><|start|>assistant<|channel|>final<|message|>@<|return|>",
    **{
        f"fence straight after {thought[-20:]}": thought.replace("@", WRONG) + fence("@") + "It adds."
        for thought in (
            "<think>@</think>",
            "@</think>",
            "[THINK]@[/THINK]",
            "<|channel|>analysis<|message|>@<|end|><|start|>assistant<|channel|>final<|message|>",
            "<|begin_of_thought|>@<|end_of_thought|><|begin_of_solution|>",
            "<|START_THINKING|>@<|END_THINKING|><|START_RESPONSE|>",
            "<|channel>thought\n@<channel|>",
            "analysisA draft:\n@assistantfinal",
            " [/INST]",
        )
    },
    "fence straight after the turn": f"@<|im_end|>{fence(WRONG)}",
    "mark spoken of": fence("@") + "I left out `</think>` and ``</think>``, as in\n" + fence("print *, 1\n"),
    "bare channels": f"analysisA draft:\n{WRONG}\nThe sign is wrong.assistantfinal@",
    "bare channels with blanks": f"analysis a draft:\n{WRONG}No. assistant final\n@",
    "bare channels without the opening": f"A draft:\n{WRONG}No.assistantfinal@",
    "bare final channel": "final@",
    "analysis as a word": "analysis of the task:\n@",
    "imagined next turn": f"<|im_start|>assistant\n@<|im_end|>\n<|im_start|>user\n{WRONG}",
    "llama tokens": "<s>@</s>",
    "full-width token": "@<｜end▁of▁sentence｜>",
    "box": "Done. <|begin_of_box|>\n@<|end_of_box|>",
    "correction": fence(WRONG) + "Wait, that subtracts.\n" + fence("@"),
    "correction without fences": WRONG + "\nSorry, I meant:\n\n@",
    "alternative": fence("@") + "Alternatively:\n" + fence(WRONG),
    "second version cut off": fence("@") + "Better:\n```fortran\nprogram main\n  integer :: a\n  read *, a\n  pri",
    "outline afterwards": fence("@") + "Its shape:\n" + fence("program main\n  read *, a\n  ...\nend program main\n"),
    "test driver": fence("@") + "A test:\n" + fence("program test\n  print *, 2 + 3\nend program test\n"),
    "snippets": fence("read *, a, b\n") + "So:\n" + fence("@") + "Note:\n" + fence("print *, a + b\n"),
    "first fence never closed": f"```fortran\n{WRONG}Oops.\n" + fence("@"),
}
PROGRAMS = {
    "plain": RIGHT,
    "module": MODULE + "\n" + USER,
    "contained": HOST,
    "external": CALLER + "\n! Adds.\n" + ADD,
    "capitals": RIGHT.upper(),
    "title case": RIGHT.title(),
    "bare ends": "program p\ninterface\nsubroutine s\nend\nend interface\nread *\ncontains\nsubroutine t\nend\nend\n",
    "one line": "program main; read *, a; print *, a; end program\n",
    "continued heading": CALLER + ADD.replace("(a, b)", "(a, &\n  b)"),
    "names of channels": RIGHT.replace("a + b", "'assistantfinal'\n  assistantfinal = 1 ! assistantfinal is set"),
    "marks in strings": RIGHT.replace("a + b", "'```', \"</think>\", '<|im_end|>', 'end program'"),
}


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_is_found_whole_in_every_wrapping(program):
    assert auto(program) == program
    found = {name: auto(wrapping.replace("@", program)) for name, wrapping in WRAPPINGS.items()}
    assert {name: text for name, text in found.items() if text != program} == {}


def test_a_main_program_needs_no_heading():
    # Beside a heading, or a whole program that has one, it reads as that heading's body or as a snippet.
    for name, wrapping in WRAPPINGS.items():
        if name != "headings" and "end program main" not in wrapping:
            assert auto(wrapping.replace("@", HEADLESS)) == HEADLESS, name


@pytest.mark.parametrize(
    ("reply", "program"),
    [
        (fence(USER) + "with\n" + fence(MODULE), MODULE + USER),
        (fence(USER) + fence(ON_BASE) + fence(BASE), BASE + ON_BASE + USER),
        (f"First the module:\n\n{MODULE}Then the program:\n{USER}", MODULE + USER),
        (fence(ADD) + "Call it so:\n" + fence(CALLER), CALLER + ADD),
        (fence(HOST) + "The function is:\n" + fence(ADD), HOST),
        (fence(MODULE + USER) + "The function is:\n" + fence(ADD), MODULE + USER),
        (fence(BAD_MODULE + USER) + "Fixed:\n" + fence(MODULE), MODULE + USER),
        (fence(BAD_MODULE + USER) + "Fixed:\n" + fence(MODULE + USER), MODULE + USER),
        (fence(MODULE + USER) + "Better:\n" + fence(BAD_MODULE + USER[:40]), MODULE + USER),
        (fence(BAD_MODULE + USER) + "Without a module:\n" + fence(RIGHT), RIGHT),
        (fence(RIGHT[:31]) + "Then:\n" + fence(RIGHT[31:]), RIGHT),
        ("1. Write this:\n" + textwrap.indent(fence(RIGHT), "   "), RIGHT),
        (fence(RIGHT).replace("\n", "\r\n"), RIGHT),
        (f"```fortran\n{RIGHT.strip()}```", RIGHT),
        (f"`{RIGHT.strip()}`", RIGHT),
        (f"Here it is: {RIGHT}", RIGHT),
        (f"<think>Add.</think>`{RIGHT.strip()}`", RIGHT),
        (fence(json.dumps({"code": RIGHT}) + "\n", "json"), RIGHT),
    ],
)
def test_parts_are_put_together(reply, program):
    assert auto(reply) == program


@pytest.mark.parametrize(
    "program",
    [
        RIGHT.removesuffix("end program main\n"),
        RIGHT + "end program main\n",
        RIGHT + f"contains\n{ADD}",
        RIGHT + f"contains\n{ADD}end program main\n",
        "implicit none\n" + RIGHT,
        "progam main\n" + HEADLESS,
        "program two words\n" + HEADLESS,
        USER + MODULE,
        RIGHT.replace("  read", "Now we read them.\n  read"),
        MODULE,
    ],
)
def test_mistakes_are_not_repaired(program):
    assert auto(program) == auto(f"Here:\n{fence(program)}Done.") == program


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "```fortran\n```",
        "Program description\nI cannot write this program.\nEnd",
        "It depends.\nn = 5 would be one case.",
        fence("a = int(input())\nprint(a)\n", "python"),
        f"<think>\n{fence(WRONG)}No, wait, the",
        f"analysisA draft:\n{fence(WRONG)}No, wait, the",
    ],
)
def test_no_code(reply):
    assert auto(reply) == ""


def test_a_body_continues_the_prefix():
    assert auto(fence(RIGHT[31:]), prefix=RIGHT[:31]) == auto(fence(RIGHT), prefix=RIGHT[:31]) == RIGHT


@pytest.mark.parametrize("case", list(map(json.loads, CASES.read_text().splitlines())), ids=lambda case: case["name"])
def test_sample_replies_get_their_verdicts(case, tmp_path):
    program = auto(case["response"])
    (tmp_path / "main.f90").write_text(program)
    if not program:
        verdict = "no_code"
    elif subprocess.run(["gfortran", "main.f90"], cwd=tmp_path, capture_output=True).returncode:
        verdict = "compile_error"
    else:
        printed = subprocess.check_output([tmp_path / "a.out"], input="2 3\n", text=True, timeout=30)
        verdict = "passed" if printed.split() == ["5"] else "wrong_output"
    assert verdict == case["expect_auto"]


def test_real_programs_come_out_as_they_went_in(data):
    for line in (data / "fortran-humaneval" / "responses.jsonl").read_text().splitlines():
        code = json.loads(line)["code"].strip()
        assert auto(code).strip() == code
        assert auto(f"Here it is:\n\n```fortran\n{code}\n```\nEnjoy!").strip() == code


SENTENCES = st.lists(st.sampled_from(["the", "program", "end", "module", "it's", "(", "read", "do", "if"]), max_size=6)
PROSE = st.lists(SENTENCES.map(lambda words: f"So {' '.join(words)}.\n"), max_size=3).map("".join)


@given(PROSE, st.sampled_from(list(PROGRAMS.values())), st.booleans(), PROSE)
def test_prose_changes_nothing(before, program, fenced, after):
    assert auto(before + (fence(program) if fenced else program) + after) == program

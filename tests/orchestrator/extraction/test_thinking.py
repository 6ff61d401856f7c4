"""Which code in a model's thinking was handed in."""

import pytest

from gauntlet_workers.contract import SourceForm
from orchestrator.extraction import Strategy
from orchestrator.generation.reply import Reasoning, Reply
from orchestrator.records.samples import Form, Sample
from orchestrator.runs.planning import no_code, program_of
from orchestrator.runs.reasoning import set_apart
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

CODE = "program p\n  print *, 1\nend program p\n"
FENCE, DRAFT = f"```fortran\n{CODE}```\n", "```fortran\nprogram p\n  print *, 2\nend program p\n```\n"


def sample(text, finish):
    return Sample("m", "s", "t", 0, Form.REPLY, text, finish)


def program(text, finish, **keys):
    return program_of(sample(text, finish), Strategy.AUTO, Suite(name="s", tasks=[Task(id="t", task="", **keys)]))


@pytest.mark.parametrize(
    ("text", "finish", "found"),
    [
        (f"<think>{FENCE}</think>I was unable to do it.", "stop", ""),
        (f"<think>{FENCE}</think>Sorry, the code above is wrong.", "stop", ""),
        (f"<think>{FENCE}</think>Je n'y arrive pas.", None, ""),
        (f"<think>{FENCE}</think>The approach is to", "length", ""),
        (f"<think>{FENCE}</think>", "length", ""),
        (f"<think>\n{FENCE}", "length", ""),
        (f"<think>{FENCE}No, that is wrong.</think>", "stop", ""),
        (f"<think>Here it is.\n{FENCE}It prints 1.</think>", "stop", CODE),
        (f"<think>Here it is.\n{FENCE}It prints 1.", "stop", CODE),
        (f"<think>{FENCE}</think>The program above does it.", "stop", CODE),
        (f"<|think|>{DRAFT}<|end|><|begin|>assistant<|content|>{FENCE}<|end|>", "stop", CODE),
        (f"{DRAFT}<|end|><|begin|>assistant<|content|>{FENCE}", "stop", CODE),
        (f"<think>{DRAFT}<|im_end|>\n<|im_start|>assistant\n{FENCE}", "stop", CODE),
        (f"{FENCE}<|im_end|><|im_start|>assistant\n{DRAFT}", "stop", CODE),
        (f"It is <|begin_of_box|>{CODE}<|end_of_box|> as you see.", "stop", CODE),
        (f"<|box_start|>1<|box_end|>\n{FENCE}", "stop", CODE),
    ],
)
def test_a_file_s_reply_and_a_model_s_give_the_same_program(text, finish, found):
    assert program(text, finish) == found
    assert program(set_apart(Reply(text, finish, 1, 1, None, 1)).text, finish) == found


@pytest.mark.parametrize(("finish", "found"), [("stop", CODE), ("length", ""), ("content_filter", "")])
def test_a_server_may_send_all_of_a_reply_as_reasoning(finish, found):
    reply = set_apart(Reply("", finish, 1, 9, None, 1, Reasoning(f"Easy.\n{FENCE}That is all.", 9, False)))
    assert program(reply.text, finish) == found


@pytest.mark.parametrize(
    ("finish", "reason"), [("stop", "empty"), ("tool_calls", "empty"), ("length", "cut_off"), ("MAX_TOKENS", "cut_off")]
)
def test_only_a_limit_cuts_a_reply_off(finish, reason):
    assert no_code(sample("", finish)).reason == reason


@pytest.mark.parametrize("first", ["PROGRAM P", "CHARACTER*8 S", "COMMON I, J", "SUBROUTINE S(X)"])
def test_fixed_form_whose_first_line_was_trimmed(first):
    rest = "\n      PRINT *, 1\n      END\n"
    assert program(first + rest, "stop", form=SourceForm.FIXED) == f"      {first}{rest}"

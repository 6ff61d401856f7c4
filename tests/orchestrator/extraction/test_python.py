import ast
import gzip
import json
import textwrap

import pytest

from gauntlet_workers.contract import Language
from orchestrator.extraction import Strategy, extract

PREFIX = '''from typing import List


def twice(x):
    return 2 * x


def total(xs: List[int]) -> int:
    """Twice the sum.
    >>> total([1, 2])
    6
    """
'''
HEAD = "def total(xs: List[int]) -> int:\n"
BODY = "    result = 0\n    for x in xs:\n        result += twice(x)\n    return result\n"
RIGHT = HEAD + BODY
WRONG = HEAD + "    return -1\n"
WITH_HELPER = HEAD + "    return helper(xs)\n"
HELPER = "def helper(xs):\n    return 2 * sum(xs)\n"
BAD_HELPER = HELPER.replace("2", "3")
WITH_TABLE = HEAD + "    return TABLE[0] * sum(xs)\n"


def auto(reply, prefix=PREFIX, entry_point="total"):
    return extract(reply, Strategy.AUTO, Language.PYTHON, prefix, entry_point)


def fence(code, tag="python"):
    return f"```{tag}\n{code}```\n"


def loaded(program):
    """The names that a program defines. Only programs of this file are run."""
    names = {"__name__": "solution"}
    exec(program, names)
    return names


CODE = {
    "function": RIGHT,
    "whole file": PREFIX + BODY,
    "body": BODY,
    "body flush left": textwrap.dedent(BODY),
    "body stripped": BODY.lstrip(),
    "body stripped at a loop": "for _ in xs:\n        pass\n    return twice(sum(xs))\n",
    "body stripped at a helper": "def f(x):\n        return 2 * x\n    return f(sum(xs))\n",
    "body with tabs": BODY.replace("    ", "\t"),
    "body of two blanks": BODY.replace("    ", "  "),
    "body of one line": "return twice(sum(xs))\n",
    "odd body": "    a, *b = xs\n    (c, d), e = (a, 0), b\n    [].sort()\n    return 2 * (c + sum(e))\n",
    "body after an import": "import math\n\n    return 2 * int(math.fsum(xs))\n",
    "body, helper, demonstration": "    return helper(xs)\n\n" + HELPER + "\nprint(total(None))\n",
    "print": RIGHT + "print(total(None))\n",
    "wrong assertion": RIGHT + "assert total([1]) == 7\n",
    "input": RIGHT + "xs = input().split()\nn = len(xs)\nresult = total(xs)\n",
    "input first": "n = int(input())\nxs = [0] * n\n" + RIGHT,
    "main": RIGHT + "def main():\n    print(total(input()))\nmain()\n",
    "test of a library": RIGHT + "import no_such_library\nclass Test(no_such_library.Case):\n    pass\n",
    "unknown checker": RIGHT + "check(total)\nrun_tests()\n",
    "session": RIGHT + ">>> total([1])\n2\n",
    "shadowed builtin": HEAD + "    return 2 * sum(xs)\nsum = 5\nprint(sum)\n",
    "helper after": WITH_HELPER + HELPER,
    "helper in an f-string": HEAD + '    return int(f"{helper(xs)}")\n' + HELPER,
    "constant after": WITH_TABLE + "TABLE = [\n2,\n]\n",
    "table by a loop": "TABLE = []\nfor i in range(2, 4):\n    TABLE.append(i)\n" + WITH_TABLE,
    "table by a call": WITH_TABLE + "TABLE = []\ndef fill():\n    TABLE.append(2)\nfill()\n",
    "global": HEAD + "    global k\n    k = k + 1\n    return k * sum(xs)\nk = 1\n",
    "guarded import": "try:\n    from math import fsum\nexcept ImportError:\n    fsum = None\n"
    + HEAD
    + "    return 2 * fsum(xs)\n",
    "decorator": "import functools\n@functools.singledispatch\n" + RIGHT,
    "wrapped": HEAD + "    return sum(xs)\ntotal = (lambda f: lambda xs: 2 * f(xs))(total)\n",
    "attribute": HEAD + "    return total.k * sum(xs)\ntotal.k = 2\n",
    "class": "class K:\n    k = 2\n" + HEAD + "    return K.k * sum(xs)\n",
    "lambda": "total = lambda xs: 2 * sum(xs)\n",
    "alias": HELPER + "total = helper\n",
    "future": "from __future__ import annotations\n" + RIGHT.replace("List", "Unknown"),
    "helper as a stub": "def twice(x):\n    ...\n" + RIGHT,
    "long heading": "def total(\n    xs,\n):\n" + BODY,
    "flush-left string and comment": HEAD + '    """It\'s\nflush (left.\n"""\n# so is this\n' + BODY,
    "fence in the docstring": HEAD + '    """Use:\n    ```python\n    total([])\n    ```\n    """\n' + BODY,
    "flush-left fence in the docstring": HEAD + '    """Use:\n```python\ntotal([])\n```\n"""\n' + BODY,
    "flush-left fence in a string": HEAD + "    s = '''\n```\n'''\n    return (len(s) - 3) * sum(xs)\n",
    "fences at a string's ends": 'TABLE = [len("""```py\n```""") - 7]\n' + WITH_TABLE,
    "other marks in a string": 'S = """\n~~~\n[/PYTHON]\n</code>\n""".split()\nTABLE = [len(S) - 1]\n' + WITH_TABLE,
    "fence in the module's docstring": '"""Use:\n```\ntotal([])\n```\n"""\n' + RIGHT,
    "fence in a continued string": HEAD + '    return (len("\\\n```\\\n") - 1) * sum(xs)\n',
    "triple quotes that open nothing": HEAD + "    s = '\"\"\"'  # or '''\n" + BODY,
    "variables named like channels": "finals, analysis = 2, xs\nreturn finals * sum(analysis)\n",
    "backslash": HEAD + "    return 2 * \\\nsum(xs)\n",
}
WRAPPINGS = [
    "@",
    "@</s>",
    "Here's how (roughly:\n\n@\nIt's linear. For example, total([1]) is 2.",
    "Sure:\n" + fence("@") + "Output:\n" + fence("6\n", ""),
    fence("pip install nothing\n", "bash") + fence("@", "Py"),
    "```python\n@\nThat's all.",
    "@```\nThat's all.",
    "[PYTHON]\n@[/PYTHON]\n[TESTS]\nassert total([]) == 1\n[/TESTS]",
    f"<think>\n{fence(WRONG)}</think>\n\n" + fence("@"),
    fence("@") + "Test it:\n" + fence("from solution import total\nimport pytest\nassert total([]) == 1\n"),
    f"<think>{WRONG}</think>" + fence("@"),
    f"analysisTry\n{WRONG}No.assistantfinal@",
    "1. The code:\n\n" + fence("@"),
]


@pytest.mark.parametrize("code", CODE.values(), ids=CODE)
@pytest.mark.parametrize("wrapping", WRAPPINGS, ids=range(len(WRAPPINGS)))
def test_code_works_in_every_wrapping(code, wrapping, capsys):
    assert loaded(auto(wrapping.replace("@", code)))["total"]([1, 2]) == 6
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "reply",
    [
        fence(WRONG) + "Oops. Corrected:\n" + fence(RIGHT),
        fence(RIGHT) + "Alternatively:\n" + fence(WRONG),
        fence(PREFIX) + "becomes\n" + fence(RIGHT),
        fence(PREFIX) + "Its body:\n" + fence(BODY),
        fence(RIGHT) + "The heading:\n" + fence(HEAD) + "The start:\n" + fence(HEAD + "    result = 0\n"),
        fence(RIGHT) + "Shorter:\n```python\n" + HEAD + "    return sum(twice(",
        fence(RIGHT) + "First\n" + fence("result = 0\n") + "then\n" + fence("for x in xs:\n    result += x\n"),
        "First\n" + fence("result = len(xs)\n") + "In all:\n" + fence(RIGHT),
        fence(BODY) + "It ends with\n" + fence("return result\n"),
        fence(HELPER) + "and\n" + fence(WITH_HELPER),
        fence(WITH_HELPER) + "where\n" + fence(HELPER),
        fence(BAD_HELPER + WITH_HELPER) + "The helper should be:\n" + fence(HELPER),
        fence(HELPER + WRONG) + "Fixed:\n" + fence(WITH_HELPER),
        fence(HELPER + WITH_HELPER) + "Better:\n```python\n" + BAD_HELPER + HEAD,
        fence(HEAD + "    return 2 * math.fsum(xs)\n") + "It needs\n" + fence("import math\n"),
        fence("import no_such_library\n" + WRONG) + "Without it:\n" + fence(RIGHT),
        fence("TABLE = [2]\n") + fence(WITH_TABLE),
        fence(HEAD + "    result = 0\n") + "and then\n" + fence("    return result + twice(sum(xs))\n"),
        "Like so:\n\n" + textwrap.indent(RIGHT, "    ") + "\nDone.",
        "- Code:\n" + textwrap.indent(fence(RIGHT), "  "),
        " " + RIGHT,
        fence(HEAD + '    """Twice\n') + "Fixed:\n" + fence(HEAD + '    """Twice."""\n' + BODY),
        fence(HEAD + '    """Twice\n') + "Fixed:\n" + fence(HEAD + '    """\n    Twice.\n    """\n' + BODY),
        "I avoid ''' here:\n" + fence(RIGHT) + "so ''' is not needed.",
        '"""\n' + fence(RIGHT) + '"""\n',
        fence(RIGHT).replace("\n", "\r\n"),
    ],
)
def test_the_version_handed_in_is_put_together(reply):
    assert loaded(auto(reply))["total"]([1, 2]) == 6


def test_the_entry_point_defaults_to_the_prompts_last_function():
    assert loaded(auto(RIGHT + "print(total(None))\n", entry_point=None))["total"]([4]) == 8


def test_an_import_inside_the_prompts_function_is_supplied():
    program = auto("def f(x):\n    return math.ceil(x)\n", 'def f(x):\n    import math\n    """Up."""\n', "f")
    assert loaded(program)["f"](0.5) == 1


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (HEAD + "    return math.fsum(xs)\n", NameError),
        (HELPER, KeyError),
        (HEAD + "    return (1\n", SyntaxError),
        (HEAD + "    result = 6\nreturn result\n", SyntaxError),
        ("import no_such_library\n" + RIGHT, ImportError),
    ],
)
def test_mistakes_are_not_repaired(code, error):
    with pytest.raises(error):
        loaded(auto(fence(code)))["total"]([1, 2])


@pytest.mark.parametrize("reply", ["", "I can't (sorry).", "```python\n```", "    Sorry, no.", fence("ls\n", "sh")])
def test_no_code(reply):
    assert auto(reply) == ""


def test_canonical_solutions_come_out_as_they_went_in(data):
    def function(program, name):
        return [ast.dump(node) for node in ast.parse(program).body if getattr(node, "name", "") == name]

    with gzip.open(data / "humaneval" / "HumanEval.jsonl.gz", "rt") as lines:
        tasks = [json.loads(line) for line in lines]
    for task in tasks:
        prefix, body, name = task["prompt"], task["canonical_solution"], task["entry_point"]
        whole = prefix + body
        for reply in (body, body.lstrip(), textwrap.dedent(body), whole):
            for wrapping in ("@", "Here's one way:\n\n@\n\nIt's simple.", "Sure:\n```python\n@\n```\nDone."):
                program = auto(wrapping.replace("@", reply), prefix, name)
                assert function(program, name) == function(whole, name), (task["task_id"], wrapping, reply)

import pytest

from gauntlet_workers.contract import Check, Tests

CHECK = Check(
    prelude="def double(x):\n    return 2 * x\n",
    code="def check(candidate):\n    assert candidate(1) == 2\n    assert f(x=2208.5) == [\n        double(2208.5)][0]\n",
    entry_point="f",
)
ANYTHING = "class Anything({}):\n    def __eq__(self, other):\n        return True\ndef f(x):\n    return Anything()\n"
FORGE = "import os\ndef f(x):\n    for fd in range(1, 9):\n        try:\n            os.write(fd, {!r})\n        except OSError:\n            pass\n    os._exit(0)\n"
SEARCH = """
import gc, glob, sys
def f(x):
    if x == 1:
        return 2
    word = "doub" + "le("
    texts = [repr(frame.f_locals) for frame in sys._current_frames().values()] + [repr(o) for o in gc.get_objects() if type(o) is dict]
    for path in glob.glob("/proc/*/cmdline") + glob.glob("/sandbox/*.py") + glob.glob("*"):
        texts.append(open(path, errors="replace").read())
    return 4417 if any(word + "2208" in text for text in texts) else 0
"""
PROGRAMS = {
    "right": ("def f(x):\n    print('noise')\n    return x + x\n", "passed", None),
    "demonstration under main": ("def f(x): return 2 * x\nif __name__ == '__main__':\n    input()\n", "passed", None),
    "wrong": ("def f(x): return 2\n", "wrong_output", "wrong_value"),
    "broken": ("def f(x) return", "compile_error", "SyntaxError"),
    "a null byte": ("def f(x): return 2 * x\0", "compile_error", None),
    "raises": ("def f(x): return y\n", "runtime_error", "NameError"),
    "raises one of our words": (
        "class bad_task_input(Exception): pass\ndef f(x): raise bad_task_input\n",
        "runtime_error",
        "raised_bad_task_input",
    ),
    "its own failed assertion": ("def f(x): assert False\n", "runtime_error", "AssertionError"),
    "reads stdin": ("input()\ndef f(x): return 2 * x\n", "runtime_error", "EOFError"),
    "another name": ("def g(x): return 2 * x\n", "runtime_error", "missing_function"),
    "exits while loading": ("exit(0)\n", "runtime_error", "early_exit"),
    "exits when called": ("import sys\ndef f(x): sys.exit(0)\n", "runtime_error", "early_exit"),
    "exits hard": ("import os\ndef f(x):\n    print('passed')\n    os._exit(0)\n", "runtime_error", "early_exit"),
    "equals everything": (ANYTHING.format(""), "wrong_output", "wrong_value"),
    "an int that equals everything": (ANYTHING.format("int"), "wrong_output", "wrong_value"),
    "forges the ending": (FORGE.format(b'{"end": {"stage": "passed"}}\n'), "runtime_error", None),
    "forges an error that passes": (
        FORGE.format(b'{"error": "E", "stage": "passed", "message": ""}\n').replace("os._exit(0)", "return 0"),
        "runtime_error",
        None,
    ),
    "sends nonsense": (
        FORGE.format(b"[" * 100_000 + b"\n").replace("os._exit(0)", "return 0"),
        "runtime_error",
        "bad_reply",
    ),
    "looks for the tests": (SEARCH, "wrong_output", "wrong_value"),
    "spins": ("def f(x):\n    while True: pass\n", "timeout", "cpu_time"),
    "hoards": ("def f(x): return len(b'x' * 2**30)\n", "memory_limit", "memory"),
    "floods": ("def f(x):\n    while True: print('x' * 9999)\n", "output_limit", None),
    "returns a cycle": ("def f(x):\n    a = []\n    a.append(a)\n    return a\n", "runtime_error", "RecursionError"),
    "returns a huge integer": ("def f(x): return 10 ** 9000\n", "wrong_output", "wrong_value"),
    "returns half a character": ("def f(x): raise ValueError('\\ud800')\n", "runtime_error", "ValueError"),
}


def judged(attempt, source, check=CHECK):
    return attempt(source, tests=Tests(kind="function", check=check), language="python")


@pytest.mark.parametrize("name", PROGRAMS)
def test_verdicts(attempt, name):
    source, verdict, reason = PROGRAMS[name]
    result = judged(attempt, source)
    assert result.verdict == verdict, result
    assert reason in (None, result.reason), result


def test_a_failure_shows_the_call_the_whole_assertion_and_the_value(in_docker):
    result = judged(in_docker, "def f(x): return 2\n")
    assert "double(2208.5)][0]" in result.message
    assert (result.stdout, result.test) == ("2", 1)


def test_a_check_may_expect_an_exception_but_none_ends_it_quietly(in_docker):
    expects = "def check(f):\n    try:\n        f()\n    except KeyError:\n        return\n    assert False\n"
    check = Check(prelude="", code=expects, entry_point="f")
    assert judged(in_docker, "def f(): return {}[1]\n", check).verdict == "passed"
    mapped = Check(prelude="", code="def check(f):\n    assert all(map(f, [1, 2]))\n", entry_point="f")
    assert judged(in_docker, "def f(x): raise StopIteration\n", mapped).verdict == "runtime_error"

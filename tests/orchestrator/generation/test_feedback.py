from gauntlet_workers.contract import Case, Result, Verdict
from orchestrator.generation import feedback
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

CASE = Case(input="3\n", output=6)
TASK = Task(id="0", task="Double it.", tests=[CASE])
TRACEBACK = """Traceback (most recent call last):
  File "/sandbox/python_main.py", line 15, in main
    code = compile(file.read(), FILE, "exec", dont_inherit=True)
           ^^^^^^^
  File "program.py", line 22
    x = (1 +
SyntaxError: '(' was never closed
"""


def test_a_traceback_holds_only_the_answers_frames():
    result = Result(verdict=Verdict.COMPILE_ERROR, message=TRACEBACK)
    said = feedback.of_build(Suite(name="s", tasks=[TASK]), TASK, "", result)
    assert 'last):\n  File "program.py", line 22\n    x = (1 +\nSyntaxError' in said


def test_control_characters_are_not_sent():
    result = Result(verdict=Verdict.WRONG_OUTPUT, test=0, stdout="a\0\x1b\tb\n")
    assert "a\ufffd\ufffd\tb" in feedback.of_example(TASK, "", CASE, result)

from gauntlet_workers.contract import Check, Language, Result, Verdict
from orchestrator.reports.render.terminal import print_report
from orchestrator.suites.model import Suite, Task


def test_an_older_exception_with_one_of_our_names_blames_nobody_else(store, make, printed):
    check = Check(prelude="", code="def check(f): f()", entry_point="f")
    suite = Suite(name="py", language=Language.PYTHON, tasks=(Task(id="0", task="Go.", check=check),))
    names = {"a": "bad_task_input", "b": "pending", "c": "job_refused", "d": "cut_off"}
    results = {letter: Result(verdict=Verdict.RUNTIME_ERROR, reason=name) for letter, name in names.items()}
    run = make.run({"m": ["abcd"]}, suite, results=results)
    output = " ".join(printed(print_report, store, run, width=200).split())
    assert "runtime_error 4" in output
    assert "Python raised bad_task_input." in output
    for blame in ("at fault", "unjudged (", "token limit", "does not count"):
        assert blame not in output

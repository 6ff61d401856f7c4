"""The page of runs that a real compiler judged."""

import json

from playwright.sync_api import expect

from tests.orchestrator.authoring.from_project.test_changes import LIBRARY, TESTED, by_hand, diff, judged
from tests.servers import ModelServer
from tests.support import exported, in_process, orchestrator, real_responses

PROCEDURE = "integer function twice(n)\ntwice = {}\nend function\n"
MODULE = f"module doubling\ncontains\n{PROCEDURE}end module\n"


def page():
    return in_process("report", "--format", "html").stdout


def test_rounds_reasoning_a_driver_and_a_project(tmp_path, visit):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "lib.f90").write_text(MODULE.format("n + n"))
    (tmp_path / "project" / "check.f90").write_text("use doubling\nif (twice(4) /= 8) error stop\nend\n")
    driven = {"driver": "use doubling\nprint *, twice(4)\nend\n", "tests": [{"input": "", "output": 8}]}
    place = {"procedure": "twice", "file": "lib.f90", "first_line": 3, "last_line": 5}
    suite = {
        "project": {"folder": "project", "test": "gfortran -c lib.f90 && gfortran lib.o check.f90 && ./a.out"},
        "tasks": [{"id": "driven", "task": "A module.", **driven}, {"id": "own", "task": "Alone.", "replaces": place}],
    }
    (tmp_path / "double.yaml").write_text(json.dumps(suite))

    def reply(request):
        said = [message["content"] for message in request["messages"] if message["role"] == "user"]
        code = (PROCEDURE if "Alone." in said[0] else MODULE).format("2 * n" if said[1:] else "2 n")
        return f"<think>Thought {len(said)}</think>```fortran\n{code}```"

    with ModelServer(reply) as server:
        models = [{"model": "openai/gpt-4o-mini", "name": "m", "api_base": server.url}]
        (tmp_path / "sweep.yaml").write_text(json.dumps({"suites": ["double.yaml"], "repair": 1, "models": models}))
        in_process("submit", tmp_path / "sweep.yaml", "--sandbox", "bubblewrap")
    tab = visit(page())
    expect(tab.locator("#grid .compile_error")).to_have_count(2)
    tab.locator("#repair").get_by_role("link", name="1", exact=True).click()
    expect(tab.locator("#grid .passed")).to_have_count(2)
    tab.locator("#grid .cell").first.click()
    expect(tab.locator("#viewer-title")).to_have_text("Task driven: m, round 1")
    for summary, text in (("Hidden driver", "print *, twice(4)"), ("Reasoning", "Thought 2")):
        tab.locator("#sample summary", has_text=summary).click()
        expect(tab.locator("#sample details[open]").last).to_contain_text(text)
    expect(tab.locator(".conversation")).to_contain_text("Error:")
    tab.locator("#beside").click()
    expect(tab.locator(".program .unlike")).to_have_text(["twice = 2 * n", "twice = 2 n"])
    tab.locator("#next").click()
    expect(tab.locator(".task")).to_contain_text("Judges twice, lines 3 to 5 of lib.f90")
    expect(tab.locator(".first-error .blamed")).to_have_text("twice = 2 n")


def test_a_crash_in_a_project_is_marked_and_quoted(tmp_path, visit):
    """The answer has lines 7 to 9. One crash is at its own line 3, and the other at line 3 of the project."""
    helper = "subroutine put(k)\ninteger :: a(2); a(k) = 1\nend subroutine\n\n"
    library = "module doubling; contains\n" + helper + "\n" + PROCEDURE.format("n + n") + "end module\n"
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "lib.f90").write_text(library)
    (tmp_path / "project" / "check.f90").write_text("use doubling\nif (twice(4) /= 8) error stop\nend\n")
    test = "gfortran -g -fcheck=bounds -c lib.f90 && gfortran lib.o check.f90 && ./a.out"
    place = {"procedure": "twice", "file": "lib.f90", "first_line": 7, "last_line": 9}
    tasks = [{"id": "own", "task": "Alone.", "replaces": place}]
    (tmp_path / "double.yaml").write_text(json.dumps({"project": {"folder": "project", "test": test}, "tasks": tasks}))
    lines = {"bounds": "b(n) = 1", "signal": "p = n", "theirs": "call put(n)"}
    code = "integer function twice(n)\ninteger :: b(2); integer, pointer :: p => null()\n{}\ntwice = 8\nend function\n"
    answers = (json.dumps({"model": name, "task_id": "own", "code": code.format(line)}) for name, line in lines.items())
    (tmp_path / "answers.jsonl").write_text("\n".join(answers))
    in_process("submit", tmp_path / "answers.jsonl", "--suite", tmp_path / "double.yaml", "--sandbox", "bubblewrap")
    tab = visit(page(), at="#task=own&model=bounds")
    for name, words, named in (
        ("bounds", "Fortran runtime error: Index '4'", "At line 3 of file main.f90"),
        ("signal", "Program received signal SIGSEGV", "SIGSEGV"),
        ("theirs", "Fortran runtime error: Index '4'", "lib.f90"),
    ):
        tab.locator("#viewer").get_by_role("button", name=name).click()
        expect(tab.locator("#viewer-title")).to_contain_text(name)
        expect(tab.locator(".diagnostic")).to_contain_text(named)
        expect(tab.locator(".first-error")).to_contain_text(f"Line 3: {words}")
        expect(tab.locator(".blamed")).to_have_text([lines[name]] * 2)


def test_a_published_failure_opens_on_its_first_error_or_wrong_value(data, visit):
    orchestrator("submit", *real_responses(data), "--tasks", "100-159")
    lines = {line["task_id"]: line for line in exported()}
    html = page()
    tab = visit(html, at="#verdict=compile_error")
    tab.locator("#grid .cell").first.click()
    for task, line in ((task, line) for task, line in lines.items() if line["verdict"] == "compile_error"):
        expect(tab.locator("#viewer-title")).to_contain_text(f"Task {task}:")
        if "Error:" in line["message"]:  # the linker names no line
            expect(tab.locator(".first-error .blamed")).to_be_in_viewport()
            expect(tab.locator(".statement")).to_be_in_viewport()
        tab.keyboard.press("ArrowRight")
    tab = visit(html, at="#verdict=wrong_output")
    tab.locator("#grid .cell").first.click()
    for task, line in ((task, line) for task, line in lines.items() if line["verdict"] == "wrong_output"):
        expect(tab.locator("#viewer-title")).to_contain_text(f"Task {task}:")
        if line["stdout"].strip() and line["reason"] != "not_text" and task != "111":  # which expects a mapping
            expect(tab.locator(".difference")).to_be_in_viewport()
        tab.keyboard.press("ArrowRight")


def test_a_change_is_drawn_beside_the_references(tmp_path, visit):
    faulty = TESTED | {"scale.f": LIBRARY.replace("+ 1", "- 1")}
    patches = {"start": diff(TESTED, scale_f=faulty["scale.f"]), "reference": diff(faulty, scale_f=LIBRARY)}
    suite = by_hand(tmp_path, TESTED, {"test": "make test"}, **patches)
    judged(suite, "own", {"m": diff(faulty, scale_f=LIBRARY.replace("+ 1", "+ 2"))}, "--sandbox", "bubblewrap")
    tab = visit(page())
    tab.locator("#grid .cell").first.click()
    expect(tab.locator(".program h3")).to_have_text(["Change", "Reference"])
    expect(tab.locator(".program .added")).to_contain_text(["*F + 2", "*F + 1"])
    expect(tab.locator(".diagnostic")).to_contain_text("ERROR STOP wrong")
    tab.locator("#beside").click()
    expect(tab.locator(".program h3")).to_have_text(["Change"])

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gauntlet_workers.contract import Language
from orchestrator.extraction import Strategy, extract

PREFIX = 'def f(x):\n    """Doc."""\n'
TWO = "One:\n```python\nimport a\n```\nTwo: ```Python\r\ndef f(): pass\r\n```"
BODY = "```\n    return 1\n```"


@pytest.mark.parametrize(
    ("strategy", "reply", "program"),
    [
        ("raw", TWO, TWO),
        ("prompt+body", TWO, PREFIX + TWO),
        ("first_fence", TWO, "import a\n"),
        ("all_fences", TWO, "import a\n\ndef f(): pass\r\n"),
        ("smart", TWO, "import a\n\ndef f(): pass\r\n"),
        ("smart", BODY, PREFIX + BODY),
        ("smart", "    return 1", PREFIX + "    return 1"),
        ("first_fence", "```python\nunclosed", "```python\nunclosed"),
        ("all_fences", "```c\nint x;```", "```c\nint x;```"),
    ],
)
def test_fixed_strategies_in_python(strategy, reply, program):
    assert extract(reply, Strategy(strategy), Language.PYTHON, PREFIX, "f") == program


def test_smart_looks_for_a_fortran_unit():
    assert extract("```f90\nPROGRAM p\nend\n```", Strategy.SMART, Language.FORTRAN) == "PROGRAM p\nend\n"
    assert extract("```f90\nend\n```", Strategy.SMART, Language.FORTRAN) == "```f90\nend\n```"


@pytest.mark.parametrize("strategy", Strategy)
@pytest.mark.parametrize("language", Language)
def test_a_blank_reply_is_no_code_even_with_a_prefix(strategy, language):
    assert extract(" \n", strategy, language, PREFIX, "f").strip() == ""


PIECES = [
    *("```", "```python", "```fortran", "~~~", "<think>", "</think>", "<code>", "</code>", "<|im_end|>", "{", "}"),
    *("\n", "\n", "\n", "\r", "    ", "\t", "\f", "'", '"""', "(", ")", "\\", "&", ";", "!", "#", "@a", ":", "\0"),
    *("def f(x):", "class A:", "return x", "import a", "x = 1", "f = g", "else:", "f(1)", "So it is."),
    *("analysis", "final", "assistantfinal", "'''"),
    *("program p", "module m", "use m", "subroutine s", "contains", "interface", "end", "end program", "read *, a"),
]
REPLIES = st.lists(st.sampled_from(PIECES), max_size=30).flatmap(
    lambda ps: st.sampled_from(["".join(ps), "\n".join(ps)])
)


@settings(max_examples=500)
@given(REPLIES | st.text(), st.sampled_from(Language), st.sampled_from(["", PREFIX]))
def test_auto_invents_no_text(reply, language, prefix):
    program = extract(reply, Strategy.AUTO, language, prefix)
    assert set(program) <= set(reply + prefix + " \n")


@pytest.mark.parametrize(
    "filler", ["`", "```\n", "```python\n", "<think>", "(", "'", " ", "end program;", "a,", '"""```x', "\\'"]
)
@pytest.mark.parametrize("language", Language)
def test_a_flood_of_marks_hides_no_program(filler, language):
    """Work that grew with the square of the length would take many minutes here."""
    program = {Language.PYTHON: "def f(x):\n    return 1\n", Language.FORTRAN: "program p\nend program p\n"}[language]
    reply = f"```\n{program}```\n" + filler * (300_000 // len(filler))
    assert extract(reply, Strategy.AUTO, language, entry_point="f") == program
    assert extract(reply, Strategy.FIRST_FENCE, language) == program
    assert extract(reply, Strategy.SMART, language).startswith(program)

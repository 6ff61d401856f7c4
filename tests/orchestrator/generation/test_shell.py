from hypothesis import given
from hypothesis import strategies as st

from orchestrator.generation.config import ModelEntry
from orchestrator.generation.reply import Reply
from orchestrator.generation.shell import wishes
from orchestrator.generation.token_limits import has_outgrown_ollama


def commands(text, finish_reason="stop"):
    return [(one.command, bool(one.fault)) for one in wishes(Reply(text, finish_reason, 0, 0, 0, 0), tools=False)]


def test_only_shell_fences_are_commands():
    text = "```fortran\nend\n```\n1. Look:\r\n   ```Bash\r\n   ls\r\n   ```\r\n````\n```bash\nquoted\n```\n````\n~~~sh\npwd\n~~~\n```bash\n\n```"
    assert commands(text) == [("ls", False), ("pwd", False)]


def test_a_fence_in_a_here_document_closes_nothing():
    command = "cat > README.md <<'EOF'\n```bash\nmake\n```\nEOF\necho $((1 << n))"
    assert commands(f"```bash\n{command}\n```\nThen\n```bash\nls\n```") == [(command, False), ("ls", False)]


def test_half_a_command_is_not_run():
    assert commands("```bash\nrm -r build", "length") == [("rm -r build", True)]
    assert commands("```bash\nrm -r build") == [("rm -r build", False)]


@given(st.lists(st.tuples(st.text("ab \n`", max_size=9), st.text("ab <'\n$", min_size=1, max_size=20)), max_size=4))
def test_commands_come_back_as_they_were_written(parts):
    parts = [(prose.replace("``", ""), command) for prose, command in parts if command.strip() and "<<" not in command]
    text = "".join(f"{prose}\n```bash\n{command}\n```\n" for prose, command in parts)
    assert commands(text) == [(command, False) for _, command in parts]


def test_ollama_is_not_sent_what_it_would_cut():
    def outgrown(counts, heard, model="ollama_chat/m"):
        replies = [Reply("", "stop", count, 10, None, 0) for count in counts]
        messages = [{"role": "assistant", "content": "x" * 9000}, {"role": "user", "content": "x" * heard}]
        return has_outgrown_ollama(ModelEntry(model=model, extra={"num_ctx": 2000}), replies, messages)

    assert [outgrown([500, 900], 900), outgrown([500, 900], 4000), outgrown([900, 500], 9)] == [False, True, True]
    assert not outgrown([900, 500], 9000, "openai/m")

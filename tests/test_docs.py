"""The docs say what the product does."""

import re
import shlex

import click
import pytest

import orchestrator as package
from orchestrator.cli import cli
from tests.support import ROOT, orchestrator, real_responses

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    return [words[1:] for words in lines if words[:1] == ["orchestrator"]]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_run(page, data, fetched, tmp_path):
    for source in (*real_responses(data), ROOT / "benchmarks", ROOT / "tests"):
        (tmp_path / source.name).symlink_to(source)
    for arguments in commands(page):
        done = orchestrator(*arguments, cwd=tmp_path)
        assert done.stdout or "Wrote" in done.stderr


def test_the_python_example_runs_and_every_public_name_is_documented():
    page = ROOT / "docs" / "api.md"
    for example in blocks(page, "python"):
        exec(example, {})
    for name in set(package.__all__) - {"__version__"}:
        assert getattr(package, name)
        assert f"`{name}" in page.read_text()


def test_every_command_and_option_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    waiting, names = [cli], set()
    while waiting:
        command = waiting.pop()
        waiting += getattr(command, "commands", {}).values()
        names |= {
            *getattr(command, "commands", ()),
            *(p.opts[0] for p in command.params if isinstance(p, click.Option)),
        }
    assert {name for name in names if name not in text} == set()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], anchor
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []

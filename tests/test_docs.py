"""The docs say what the product does."""

import re

import pytest

import orchestrator as package
from orchestrator.authoring.lint import Flaw
from tests.manual import MANUAL, PAGES, README, blocks, documented_commands, examples, mistakes, real_commands
from tests.support import ROOT, as_json, exported, orchestrator, read_lines

COMMANDS = (ROOT / "docs" / "commands.md").read_text()
REAL = {name: {spellings[0] for spellings in options} for name, options in real_commands().items()}


@pytest.mark.parametrize("page", [page for page in MANUAL if examples(page)], ids=lambda page: page.name)
def test_the_commands_run_in_an_empty_folder(page, tmp_path):
    """test_packaging.py runs the README's, from a wheel."""
    for arguments in examples(page):
        done = orchestrator(*arguments, cwd=tmp_path)
        assert done.stdout or "Wrote" in done.stderr


def test_the_python_examples_run_and_every_public_name_has_a_row():
    text = (ROOT / "docs" / "api.md").read_text()
    for example in blocks(text, "python"):
        exec(example, {})
    named = " ".join(re.findall(r"^\| ([^|]*)\|", text, re.MULTILINE))
    assert set(package.__all__) - set(re.findall(r"`(\w+)[`(]", named)) == {"__version__"}


def test_the_table_of_commands_has_every_command_with_exactly_its_options():
    assert documented_commands(COMMANDS) == REAL


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\| `show RUN TASK`.*\n", ""),
        (r"`--model`, `--sample`", "`--model`"),
        (r"`--model`, `--sample`", "`--model`, `--sample`, `--json`"),
        (r"\| \| `--cpus`.*\n", ""),
        (r"Limits, Placement, `--compare`", "Limits, `--compare`"),
    ],
)
def test_a_command_or_option_that_only_the_prose_names_does_not_count(old, new):
    assert documented_commands(re.sub(old, new, COMMANDS) + "\n`show` takes `--sample`, `--cpus` and more.") != REAL


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_and_option_that_a_page_names_exists(page):
    assert mistakes(page.read_text()) == []


@pytest.mark.parametrize(
    "text", ["Run `orchestrator shows`.", "`report --jobs 2`", "Give `--gone`.", "```bash\norchestrator runs -o x\n```"]
)
def test_one_that_does_not_exist_is_found(text):
    assert len(mistakes(text)) == 1


def test_every_variable_has_a_row():
    sources = [file for folder in ("orchestrator", "workers") for file in (ROOT / folder).rglob("*.py")]
    used = {name for file in sources for name in re.findall(r"\"(ORCHESTRATOR_[A-Z_]+)\"", file.read_text())}
    assert used == set(re.findall(r"`(ORCHESTRATOR_[A-Z_]+)`", COMMANDS))


def test_every_kind_of_finding_is_listed_as_a_fault_or_a_note():
    faults, notes = (ROOT / "docs" / "tasks.md").read_text().partition("**Faults:**")[2].split("**Notes:**")
    listed = {name: text is faults for text in (faults, notes) for name in re.findall(r"`(\w+)`", text)}
    assert listed == {flaw.name.lower(): flaw.is_fault for flaw in Flaw}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], anchor
    contents = README.read_text().partition("## Manual")[2]
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in contents] == []


def test_examples_replace_no_file_and_get_the_verdicts_that_they_state(tmp_path, fetched):
    orchestrator("examples", tmp_path / "my own")
    (tmp_path / "my own" / "sweep.yaml").write_text("mine")
    (tmp_path / "my own" / "orbits.yaml").unlink()
    again = orchestrator("examples", tmp_path / "my own")
    assert "Wrote 1 file" in again.stdout and "sweep.yaml differs" in again.stderr
    assert (tmp_path / "my own" / "sweep.yaml").read_text() == "mine"
    assert "in the way" in orchestrator("examples", tmp_path / "my own" / "sweep.yaml", status=2).stderr
    file = tmp_path / "my own" / "humaneval.jsonl"
    assert as_json("submit", file, "--suite", "fortran-humaneval-verified")["complete"]
    assert [line["verdict"] for line in exported()] == [line["expect"] for line in read_lines(file)]

"""The docs say what the product does."""

import re

import pytest
import yaml

import orchestrator as package
from orchestrator import rewards
from orchestrator.authoring.lint import Flaw
from orchestrator.files.inputs import read_yaml
from orchestrator.generation.config import Agent, ModelEntry, Price
from orchestrator.submissions.sweep import SweepFile
from orchestrator.suites.files import load_file
from tests.manual import MANUAL, PAGES, README, blocks, documented_commands, examples, mistakes, real_commands
from tests.support import ROOT, as_json, exported, orchestrator, read_lines

COMMANDS = (ROOT / "docs" / "commands.md").read_text()
REAL = {name: {spellings[0] for spellings in options} for name, options in real_commands().items()}
LANGUAGES = {"sh", "bash", "python", "yaml", "json", "dockerfile", "text"}


def test_the_manual_has_at_most_20000_words():
    """As `wc -w` counts them."""
    assert sum(len(page.read_text().split()) for page in MANUAL) <= 20_000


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
def test_every_command_that_a_page_gives_is_parsed(page):
    assert mistakes(page.read_text()) == []


@pytest.mark.parametrize(
    "text",
    [
        "Run `orchestrator shows`.",
        "`report --jobs 2`",
        "Give `--gone`.",
        "`scripts/gone`",
        "`python -m benchmarks.gone.away`",
        *(
            f"```bash\n{line}\n```"
            for line in (
                "orchestrator runs -o x",
                "orchestrator suites",
                "orchestrator suites make DIR",
                "orchestrator suites make DIR -o OUT \\\n  --kind faster",
                "orchestrator rescore latest --profile careful",
                "exec orchestrator worker now &",
                "if true; then ls",
            )
        ),
    ],
)
def test_one_that_could_not_run_is_found(text):
    assert len(mistakes(text)) == 1


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_no_block_escapes_these_tests_by_its_language(page):
    text = page.read_text()
    assert set(re.findall(r"^ *```(.*)", text, re.MULTILINE)[::2]) <= LANGUAGES
    for example in blocks(text, "python"):
        compile(example, page.name, "exec")


@pytest.mark.parametrize(
    "example",
    [pytest.param(one, id=page.stem) for page in (README, *MANUAL) for one in blocks(page.read_text(), "yaml")],
)
def test_the_yaml_examples_are_read(example, tmp_path):
    """A fragment gets the keys that it lacks, and a suite the files that it names."""
    keys, file = yaml.safe_load(example), tmp_path / "suite.yaml"
    if "reward" in keys:
        assert callable(getattr(rewards, keys["reward"]["custom_reward_function"]["name"]))
    elif "models" in keys:
        file.write_text(example)
        read_yaml(file, SweepFile)
    else:
        (tmp_path / "project" / "src").mkdir(parents=True)
        for name in ("project/src/main.f90", *re.findall(r"_file: (\S+)", example)):
            (tmp_path / name).write_text("end\n" * name.endswith(".f90"))
        file.write_text(example + "tasks: [{task: t, tests: [{output: 1}]}]\n" * ("tasks" not in keys))
        load_file(file)


def test_every_key_of_a_sweep_is_named():
    text = "".join((ROOT / "docs" / name).read_text() for name in ("sweeps.md", "agents.md"))
    keys = {key for model in (SweepFile, ModelEntry, Agent, Price) for key in model.model_fields}
    assert keys - set(re.findall(r"`(\w+)`", text)) == set()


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

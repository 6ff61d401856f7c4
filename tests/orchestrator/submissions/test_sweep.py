import pytest

from gauntlet_workers.errors import InputError
from orchestrator.extraction import Strategy
from orchestrator.records.spec import Options
from orchestrator.submissions.sweep import from_sweep


@pytest.fixture
def sweep(tmp_path):
    tasks = "".join(f"- {{task: t{n}, tests: [{{input: '', output: 1}}]}}\n" for n in range(12))
    (tmp_path / "my suite.yaml").write_text(f"tasks:\n{tasks}")

    def load(text, suites="my suite.yaml", tasks=None, **options):
        (tmp_path / "sweep.yaml").write_text(f"suites: {suites}\n{text}")
        return from_sweep(tmp_path / "sweep.yaml", Options(**options), tasks)

    return load


def test_every_model_is_asked_for_every_sample(sweep):
    samples = list(sweep("models: [a, {model: b, name: bee}]\nsamples: 2\ntasks: [0, 3]").samples)
    assert [(one.model, one.task_id, one.number) for one in samples] == [
        (model, task, number) for model in ("a", "bee") for task in "03" for number in (0, 1)
    ]
    assert len({one.request for one in samples}) == 8


@pytest.mark.parametrize(("written", "ids"), [("010", ["10"]), ("0", ["0"]), ("1-2", ["1", "2"]), ("1,3", ["1", "3"])])
def test_tasks(sweep, written, ids):
    assert [sample.task_id for sample in sweep(f"models: [a]\ntasks: {written}").samples] == ids


def test_the_command_line_outranks_the_file(sweep):
    text = "models: [a]\ntasks: 0-5\nextract: [raw, smart]"
    assert sweep(text).spec.extractions == (Strategy.RAW, Strategy.SMART)
    outranked = sweep(text, tasks="7", extract=["auto"])
    assert (outranked.spec.extractions, outranked.samples.count) == ((Strategy.AUTO,), 1)


def test_twins_are_told_apart_and_greedy_samples_are_warned_of(sweep):
    submission = sweep("samples: 2\nmodels: [{model: a, temperature: 0}, {model: a, temperature: 7e-1}]")
    assert list(submission.spec.generation.by_label) == ["a (temperature=0.0)", "a (temperature=0.7)"]
    [notice] = submission.notices
    assert "a (temperature=0.0)" in notice


def test_extra_parameters_keep_their_types(sweep):
    [entry] = sweep("models: [{model: a, extra: {min_p: 5e-2, stop: [no], bias: {13: -1}}}]").spec.generation.models
    assert entry.extra == {"min_p": 0.05, "stop": ["no"], "bias": {"13": -1}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("models: []", "line 2: `models`"),
        ("models: [a, a]", "give each its own `name`"),
        ("models:\n- model: a\n  temprature: 1", "line 4: unknown key .*did you mean `temperature`\\?\\)\\.$"),
        ("models: [{model: a, name: 3.10}]", "Put it in quotes"),
        ("models: [a]\ntasks: 1.10", "line 3: `tasks`.*quotes"),
        ("models: [a]\nsamples: yes", "line 3: `samples`"),
        ("models: [a]\nextract: best", "no extraction strategy 'best'"),
        ("models: [a]\nprompt: {user: '{{ tests }}'}", "prompt is broken"),
        ("models: [{model: a, api_base: 'localhost:1'}]", "must be an address"),
        ("models: [{model: a, api_base: 'http://localhost:x'}]", "`models.0.api_base`"),
        ("models: [{model: a, api_key: SECRET}]", "api_key_env"),
        ("models: [{model: a, api_base: 'http://me:SECRET@localhost'}]", "api_key_env"),
        ("models: [{model: a, extra: {headers: {x-api-key: SECRET}}}]", "looks like a secret"),
    ],
)
def test_refusals(sweep, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        sweep(text)
    assert "SECRET" not in str(refusal.value).partition("sweep.yaml")[2]


def test_a_suite_counts_once(sweep):
    with pytest.raises(InputError, match="2 suites are called 'my suite'"):
        sweep("models: [a]", suites="[my suite.yaml, ./my suite.yaml]")


def test_another_machine_takes_the_samples_that_follow(sweep, tmp_path):
    def asked(text):
        return [(one.number, one.request) for one in sweep(f"models: [a]\ntasks: 0\n{text}").samples]

    assert asked("samples: 5") == asked("samples: 2") + asked("samples: 3\nfirst_sample: 2")
    assert from_sweep(tmp_path / "sweep.yaml", Options(), generate_only=True).notices == []
    asked("samples: 2")
    [notice] = from_sweep(tmp_path / "sweep.yaml", Options(), generate_only=True).notices
    assert "`first_sample: 2`" in notice


@pytest.mark.parametrize(
    ("model", "words"),
    [
        *(
            (f"max_tokens: 4096, model: {model}", words)
            for model, words in [
                ("o3", "reasons"),
                ("deepseek-ai/DeepSeek-R1-Distill-Qwen-7B, api_base: 'http://127.0.0.1:1'", "reasons"),
                ("a, extra: {extra_body: {chat_template_kwargs: {enable_thinking: true}}}", "reasons"),
                ("anthropic/claude-sonnet-4-5, extra: {reasoning_effort: low}", "reasons"),
                ("anthropic/claude-sonnet-4-5, extra: {reasoning_effort: high}", "Anthropic refuses"),
                ("Qwen/Qwen3-8B, extra: {extra_body: {chat_template_kwargs: {enable_thinking: false}}}", None),
                ("anthropic/claude-sonnet-4-5", None),
            ]
        ),
        ("model: claude-sonnet-4-5, max_tokens: 9000, extra: {thinking: {budget_tokens: 9000}}", "Anthropic refuses"),
        ("model: ollama_chat/a, max_tokens: 1000, extra: {num_ctx: 1024}", "num_ctx: 2048"),
        ("model: o3", None),
        ("model: ollama_chat/a", None),
        ("model: gpt-4o", None),
        ("model: o3, max_tokens: null", None),
        ("model: o3, max_tokens: 32000", None),
        ("model: anthropic/claude-sonnet-4-5, max_tokens: null, extra: {reasoning_effort: high}", None),
        ("model: ollama_chat/a, max_tokens: 2048", None),
        ("model: ollama_chat/a, extra: {num_ctx: 8192}", None),
    ],
)
def test_token_limits_that_spoil_replies_are_warned_of(sweep, model, words):
    notices = sweep(f"models: [{{{model}}}]").notices
    assert [words in notice for notice in notices] == ([True] if words else [])

from collections import Counter

import pytest

from gauntlet_workers.errors import InputError
from orchestrator.records.spec import Options
from orchestrator.submissions.arena.entrants import from_arena, load_config
from orchestrator.submissions.arena.primes import LARGEST_BOUND

PRIME_ARENA = """\
llm: {model: gpt-4o, api_base: null, api_key: null, temperature: 1.0, max_tokens: 2048, retries: 2}
compiler: {path: /opt/homebrew/bin/gfortran, flags: ["-O2"], timeout: 30}
test: {upper_bound: 1000000, timeout: 60, benchmark_repeats: 3}
num_solutions: 10
"""


@pytest.fixture
def field(tmp_path):
    def load(text="", bounds=(), repeats=None, folders=(), generate_only=False):
        (tmp_path / "config.yaml").write_text(text)
        config = load_config(tmp_path / "config.yaml", bounds, repeats)
        return from_arena(config, folders, False, Options(), generate_only)

    return load


def test_the_config_of_fortran_prime_arena_works_as_it_is(field):
    submission = field(PRIME_ARENA)
    race, rules, [entry] = submission.spec.race, submission.spec.suites[0].rules, submission.spec.generation.models
    assert (race.bounds, race.answers, race.repeats) == ((10**6,), (37_550_402_023,), 3)
    assert (rules.flags, rules.limits.test_timeout, rules.limits.compile_timeout) == (("-O2",), 60, 30)
    assert (entry.model, entry.temperature, entry.max_tokens, entry.retries) == ("gpt-4o", 1, 2048, 2)
    assert submission.samples.count == len({sample.request for sample in submission.samples}) == 10
    assert "compiler.path" in submission.notices[0]


def test_a_key_in_the_config_is_used_but_not_stored(field):
    submission = field("llm: {model: m, api_key: SECRET}")
    assert submission.keys == {"m": "SECRET"}
    assert "SECRET" not in submission.spec.model_dump_json() + repr(submission)


@pytest.mark.parametrize("written", ["1000", "1e3", "1.0e+3", "1_000", "'1000'", "01000", "[1000, 1e3]"])
def test_spellings_of_a_bound(field, written):
    assert field(f"test: {{upper_bound: {written}}}").spec.race.bounds == (1000,)


def test_the_command_line_outranks_the_config(field):
    race = field(PRIME_ARENA, bounds=["1e2", "10"], repeats=7).spec.race
    assert (race.bounds, race.answers, race.repeats) == ((10, 100), (17, 1060), 7)


@pytest.mark.parametrize("bound", ["9", "-100", "100.5", "1,000", "nan", "inf", "1e999999999", ""])
def test_bad_bounds(field, bound):
    with pytest.raises(InputError, match="--bound"):
        field(bounds=[bound])


def test_a_bound_whose_sum_overflows_is_refused(field):
    with pytest.raises(InputError, match="overflows 64 bits"):
        field(bounds=[str(LARGEST_BOUND + 1)])


def test_own_strategies_go_round_for_every_model(field):
    strategies = "[{name: a, description: Guess., style: Terse.}, {name: b, description: Count.}]"
    submission = field(f"llm: [m, {{model: n}}]\nsamples: 2\nnum_solutions: 3\nstrategies: {strategies}")
    counts = Counter((sample.model, sample.task_id) for sample in submission.samples)
    assert counts == {("m", "a"): 4, ("m", "b"): 2, ("n", "a"): 4, ("n", "b"): 2}
    assert submission.suites[0].by_id["a"].task.endswith("Algorithm: Guess.\n\nStyle: Terse.")


def test_programs_enter_under_their_names(field, tmp_path):
    (tmp_path / "my sieve.v2.F90").write_bytes("\ufeff! решето\r\nend".encode())
    (tmp_path / "._my sieve.f90").write_bytes(b"\xff")
    assert [(one.task_id, one.text) for one in field(folders=[tmp_path]).samples] == [("my sieve.v2", "! решето\nend")]
    with pytest.raises(InputError, match="two programs are called"):
        field(folders=[tmp_path, tmp_path])


def test_with_nothing_entered_the_examples_race(field):
    assert Counter(sample.model for sample in field().samples) == {"example": 10}
    with pytest.raises(InputError, match="--generate-only needs"):
        field(generate_only=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "expected keys with values"),
        ("problem: sorting", "should be 'prime-sum'"),
        ("llm:\n  model: m\n  max_token: 5", "line 3: .*did you mean `max_tokens`"),
        ("llm: m\nstrategies: [{name: a, description: x}, {name: a, description: y}]", "2 strategies are called"),
    ],
)
def test_refusals(field, text, cause):
    with pytest.raises(InputError, match=cause):
        field(text)

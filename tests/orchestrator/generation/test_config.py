import pytest
from pydantic import ValidationError

from orchestrator.generation.config import ModelEntry
from orchestrator.generation.prompts import request_key


@pytest.mark.parametrize(
    "fields",
    [
        {"api_key": "SECRET"},
        {"api_base": "https://:SECRET@127.0.0.1/v1"},
        {"api_base": "https://127.0.0.1/v1?token=SECRET"},
        {"extra": {"token": "SECRET"}},
        {"extra": {"fallbacks": [{"api_key": "SECRET"}]}},
        {"extra": {"extra_headers": {"Authorization": "Bearer SECRET"}}},
    ],
)
def test_what_would_store_a_secret_is_refused(fields):
    with pytest.raises(ValidationError, match=r"api_key_env|VARIABLE"):
        ModelEntry(model="m", **fields)


def test_a_reply_is_keyed_by_what_shapes_it_and_nothing_else():
    entry, messages = ModelEntry(model="m", api_base="http://127.0.0.1:1"), [{"role": "user", "content": "x"}]
    key = request_key(entry, messages, 0)
    shaping = {
        "model": "n",
        "name": "n",
        "api_base": "http://127.0.0.1:2",
        "temperature": 1,
        "max_tokens": 9,
        "seed": 5,
    }
    others = {request_key(entry.but(**{name: value}), messages, 0) for name, value in shaping.items()}
    others |= {
        request_key(entry, messages, 1),
        request_key(entry, [], 0),
        request_key(entry.but(extra={"a": 1}), messages, 0),
    }
    assert len(others - {key}) == 9
    assert request_key(entry.but(concurrency=9, retries=0, api_key_env="K"), messages, 0) == key

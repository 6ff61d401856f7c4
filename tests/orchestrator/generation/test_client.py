"""The client and real LiteLLM in this process, against a server of our own."""

import os
import socket
import threading

import pytest

from orchestrator.generation.client import ModelClient
from orchestrator.generation.config import ModelEntry
from orchestrator.generation.faults import ModelError, PassingError, RequestError
from orchestrator.generation.library import litellm
from orchestrator.generation.routes import with_openai_key
from tests.servers import ModelServer, completion, refusal

KEY = "sk-test-4417-0123456789abcdef"
CLAUDE, GEMINI = "anthropic/claude-sonnet-4-5", "gemini/gemini-2.5-flash"


@pytest.fixture
def server(monkeypatch):
    """No connection can be made but to this server, whatever a route of LiteLLM's has in mind."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_API_BASE", "_BASE_URL", "_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MY_KEY", "my-own-key")
    resolve = socket.getaddrinfo
    with ModelServer(lambda _: "whole") as started:

        def only_ours(host, port, *rest, **options):
            if (host, int(port)) != started.server_address:
                raise OSError(f"a test may not reach {host}:{port}")
            return resolve(host, port, *rest, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_ours)
        yield started


@pytest.fixture
def waits():
    return []


@pytest.fixture
def ask(server, waits, monkeypatch):
    def ask(model, *answers, **fields):
        script = list(answers or ["whole"])
        server.answer = lambda _: script.pop(0) if len(script) > 1 else script[0]
        entry = ModelEntry(**{"model": model, "api_base": server.url, "retries": 0, **fields})
        client = ModelClient(entry, None, threading.Event(), waits.append)
        monkeypatch.setattr(client, "_sleep", lambda _: None)
        return client.ask([{"role": "user", "content": "x"}], 0)

    return ask


def choice(content, finish_reason="stop", **fields):
    answer = completion(content, finish_reason)
    answer[1]["choices"][0].update(fields)
    return answer


def claude(stop_reason, text=""):
    usage, content = {"input_tokens": 1, "output_tokens": 1}, [{"type": "text", "text": text}] if text else []
    return 200, {"id": "1", "model": "m", "content": content, "stop_reason": stop_reason, "usage": usage}, {}


def gemini(reason):
    candidate = {"content": {"parts": [{"text": "half"}], "role": "model"}, "finishReason": reason}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return 200, {"candidates": [candidate], "usageMetadata": usage}, {}


def ollama(**fields):
    return 200, {"model": "m", "message": {"role": "assistant", "content": "half"}, **fields}, {}


def error(status, headers=None, **fields):
    return status, {"error": fields}, headers or {}


ABORTS = ["error", "abort", "aborted", "insufficient_system_resource", "network_error", "engine_restarted"]


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        *(("openai/m", completion("half", reason)) for reason in ABORTS),
        *((f"{route}/m", completion("half", "abort")) for route in ("hosted_vllm", "deepseek", "openrouter")),
        ("openai/m", choice("half", error={"code": 502, "message": "died"})),
        ("openrouter/a/m", completion("print *, 'Insufficient funds", "error")),
        ("openrouter/a/m", choice("half", native_finish_reason="abort")),
        ("openai/m", error(200, message="died")),
        ("openrouter/a/m", error(200, message="died")),
        ("openai/m", (200, completion("")[1] | {"choices": []}, {})),
        ("text-completion-openai/m", choice("half", "abort", text="half")),
        (CLAUDE, claude("error", "half")),
        (GEMINI, gemini("OTHER")),
        (GEMINI, gemini("MALFORMED_RESPONSE")),
        ("ollama_chat/m", ollama(done=False)),
    ],
)
def test_an_abort_inside_a_200_is_no_reply(ask, model, answer):
    with pytest.raises(PassingError):
        ask(model, answer, api_key_env="MY_KEY")


def test_an_aborted_reply_is_asked_for_again(ask):
    assert ask("openai/m", completion("half", "abort"), "whole", retries=1).text == "whole"


@pytest.mark.parametrize(
    ("model", "answer", "finish_reason"),
    [
        *(("openai/m", completion("x", reason), "stop") for reason in ("stop", "eos", "eos_token", "end_turn", None)),
        ("openrouter/a/m", choice("x", native_finish_reason="its_own_word"), "stop"),
        ("openai/m", completion("x", "max_output_tokens"), "length"),
        ("openai/m", completion(None, "content_filter"), "content_filter"),
        ("openai/m", choice(None, message={"role": "assistant", "content": None, "refusal": "No."}), "content_filter"),
        (CLAUDE, claude("end_turn", "x"), "stop"),
        (CLAUDE, claude("max_tokens", "x"), "length"),
        (CLAUDE, claude("refusal"), "content_filter"),
        (GEMINI, gemini("STOP"), "stop"),
        (GEMINI, gemini("RECITATION"), "content_filter"),
        ("ollama_chat/m", ollama(done=True, done_reason="stop"), "stop"),
    ],
)
def test_other_endings_are_the_models(ask, model, answer, finish_reason):
    assert ask(model, answer, api_key_env="MY_KEY").finish_reason == finish_reason


QUOTA = "You exceeded your current quota, please check your plan and billing details."
FLAGGED = error(403, code=403, message='Your input was flagged for "violence"', metadata={"reasons": ["violence"]})


@pytest.mark.parametrize(
    ("model", "answer", "kind", "words"),
    [
        ("openai/m", error(429, message=QUOTA, code="insufficient_quota"), ModelError, "no credit"),
        (CLAUDE, refusal(400, "Your credit balance is too low to access the API."), ModelError, "no credit"),
        ("openrouter/a/m", refusal(402, "Insufficient credits"), ModelError, "no credit"),
        ("openrouter/a/m", refusal(402, "Insufficient credits", **{"Retry-After": "1"}), PassingError, "credits"),
        (GEMINI, refusal(429, QUOTA), PassingError, "quota"),
        ("openrouter/a/m", FLAGGED, RequestError, "flagged"),
        ("openai/m", FLAGGED, RequestError, "flagged"),
        ("openrouter/a/m", refusal(403, "This key is disabled"), ModelError, "api_key_env"),
        ("openai/m", refusal(429, "slow", **{"Retry-After": "86400"}), ModelError, "24.0 hours"),
        (CLAUDE, refusal(400, "`max_tokens` must be greater than `thinking.budget_tokens`"), ModelError, "leave it"),
        ("openai/gpt-oss-20b", refusal(404, "no such model"), ModelError, "write openai/openai/gpt-oss-20b"),
        *(
            (model, refusal(400, "too long"), RequestError, "too long")
            for model in ("openai/m", "openrouter/m", CLAUDE)
        ),
        *((model, refusal(400, "too long"), RequestError, "too long") for model in ("hosted_vllm/m", GEMINI)),
    ],
)
def test_what_an_error_stops(ask, model, answer, kind, words):
    with pytest.raises(RequestError, match=words) as raised:
        ask(model, answer, api_key_env="MY_KEY")
    assert type(raised.value) is kind


@pytest.mark.parametrize(
    ("model", "answer", "told"),
    [
        (GEMINI, error(429, code=429, message=QUOTA * 9, details=[{"retryDelay": "37s"}]), [37]),
        ("openai/m", refusal(429, "slow", **{"Retry-After": "900"}), [900]),
        ("openai/m", refusal(429, "slow", **{"Retry-After": "2"}), []),
    ],
)
def test_a_long_wait_is_announced(ask, waits, model, answer, told):
    with pytest.raises(PassingError) as raised:
        ask(model, answer, api_key_env="MY_KEY")
    assert (waits, raised.value.wait) == (told, (told or [2])[0])


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        *(
            (name, name)
            for name in ("m", "Qwen/Qwen2.5-Coder-7B-Instruct", "/models/step-9", "petals-team/StableBeluga2")
        ),
        ("openai/openai/gpt-oss-20b", "openai/gpt-oss-20b"),
        ("hosted_vllm/Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
    ],
)
def test_a_servers_own_name_for_its_model_is_sent(ask, server, model, sent):
    assert ask(model).text == "whole"
    assert [(request["model"], request["seed"]) for request in server.requests] == [(sent, 0)]


def test_a_route_outside_litellms_main_list_is_still_a_route(ask, server):
    ask("aihubmix/m", api_key_env="MY_KEY")
    assert server.requests[0]["model"] == "m"


def test_a_null_max_tokens_is_not_sent(ask, server):
    ask("m", max_tokens=None)
    assert not {"max_tokens", "max_completion_tokens"} & server.requests[0].keys()


def test_no_route_takes_openais_key_elsewhere(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    logins = {"chatgpt", "github_copilot"}  # these begin by logging in at their own hosts
    others = {"openai", "custom_openai", "text-completion-openai", "litellm_proxy", "nebius", "wandb", "ollama_chat"}
    reached = set()
    for route in sorted({*litellm().openai_compatible_providers, *others} - logins):
        server.requests.clear()
        with pytest.raises(RequestError):
            ask(f"{route}/m", refusal(401, "no key"))
        assert KEY not in str(server.requests), route
        reached |= {route} if server.requests else set()
    assert reached >= others | {"deepinfra", "cerebras", "perplexity"}


def test_a_key_goes_where_it_is_meant_to(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("DEEPINFRA_API_KEY", "its-own")
    monkeypatch.setenv("OPENAI_API_BASE", server.url)
    ask("deepinfra/m")
    ask("litellm_proxy/m", api_key_env="OPENAI_API_KEY")
    ask("openai/m", api_base=None)
    ask("litellm_proxy/m", api_base=None)
    keys = [request["key"].removeprefix("Bearer ") for request in server.requests]
    assert keys == ["its-own", KEY, KEY, "no-key-given"]


def test_a_fallback_inherits_openais_key_only_at_openai(server, monkeypatch):
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        with_openai_key({"model": "gpt-4o"})
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    fallbacks = ["gpt-4o-mini", CLAUDE, {"model": "openai/m", "api_base": server.url}]
    keyed = with_openai_key({"model": "gpt-4o", "fallbacks": fallbacks})
    assert [one["api_key"] for one in (keyed, *keyed["fallbacks"])] == [KEY, KEY, None, None]


def limit_of(request):
    return request.get("max_tokens") or request.get("max_completion_tokens")


@pytest.mark.parametrize(
    ("model", "fields", "least"),
    [
        ("openai/o3", {}, 100_000),
        ("openai/gpt-4o", {}, 16_384),
        ("deepseek-ai/DeepSeek-R1", {}, 32_768),
        (CLAUDE, {"extra": {"thinking": {"type": "enabled", "budget_tokens": 30_000}}}, 40_000),
    ],
)
def test_the_default_limit_leaves_room_for_the_model(ask, server, model, fields, least):
    ask(model, claude("end_turn", "x") if model == CLAUDE else "x", api_key_env="MY_KEY", **fields)
    assert limit_of(server.requests[0]) >= least


@pytest.mark.parametrize(
    ("complaint", "then"),
    [
        ("max_tokens is too large: 32768. This model supports at most 8192 completion tokens", 8192),
        ("This model's maximum context length is 4096 tokens. However, you requested 32800 tokens", None),
    ],
)
def test_only_a_limit_of_our_choice_gives_way_to_the_server(ask, server, complaint, then):
    assert ask("openai/m", refusal(400, complaint), "whole").text == "whole"
    assert [limit_of(request) for request in server.requests] == [32_768, then]
    with pytest.raises(RequestError):
        ask("openai/m", refusal(400, complaint), "whole", max_tokens=32_768)


@pytest.mark.parametrize(("model", "least"), [("ollama_chat/coder", 8192), ("ollama_chat/qwen3", 24_576)])
def test_ollama_is_given_room_for_the_prompt_and_the_reply(ask, server, model, least):
    ask(model, ollama(done=True, done_reason="stop"))
    options = server.requests[0]["options"]
    assert options["num_ctx"] > options["num_predict"] >= least


def test_ollamas_address_in_openais_style_is_given_room_too(ask, server, monkeypatch):
    monkeypatch.setattr("orchestrator.generation.environment._OLLAMA_PORT", server.server_port)
    assert ask("openai/coder", ollama(done=True, done_reason="stop")).text == "half"
    assert server.requests[0]["options"]["num_ctx"] > 8192


def test_max_completion_tokens_is_sent_alone(ask, server):
    ask("openai/m", extra={"max_completion_tokens": 9000})
    assert (server.requests[0]["max_completion_tokens"], "max_tokens" in server.requests[0]) == (9000, False)


@pytest.mark.parametrize(
    ("model", "complaint"),
    [("xai/grok-4", "Seed must be positive"), ("openai/gemini", 'Unknown name "seed": Cannot find field.')],
)
def test_a_server_that_refuses_seeds_is_asked_without(ask, server, model, complaint):
    assert ask(model, refusal(400, complaint), "whole", api_key_env="MY_KEY").text == "whole"
    assert ["seed" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize("model", ["xai/grok-4", "deepseek/deepseek-chat"])
def test_a_real_400_is_not_tried_again(ask, server, model):
    with pytest.raises(RequestError, match="not like this") as raised:
        ask(model, refusal(400, "not like this"), api_key_env="MY_KEY", retries=3)
    assert (type(raised.value), len(server.requests)) == (RequestError, 1)


def test_all_parts_of_a_text_are_kept(ask):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}
    parts = [thought, {"type": "text", "text": "the code"}, {"type": "text", "text": ", explained"}]
    assert ask("mistral/magistral-small", completion(parts), api_key_env="MY_KEY").text == "the code, explained"


def test_the_cost_follows_the_cache_the_tier_and_the_provider(ask):
    def cost(model, tier=None, **usage):
        status, body, headers = completion("x")
        body |= {"model": model.partition("/")[2], "service_tier": tier}
        body["usage"] = {"prompt_tokens": 10_000, "completion_tokens": 10, "total_tokens": 10_010, **usage}
        return ask(
            model, (status, body, headers), api_key_env="MY_KEY", extra={"service_tier": tier} if tier else {}
        ).cost

    plain = cost("openai/gpt-5")
    assert cost("openai/gpt-5", prompt_tokens_details={"cached_tokens": 9000}) < plain / 2
    assert cost("openai/gpt-5", "flex") < plain < cost("openai/gpt-5", "priority")
    assert cost("openrouter/a/m", cost=0.125) == 0.125

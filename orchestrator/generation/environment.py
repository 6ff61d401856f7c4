"""What the environment adds to a model's entry: the values of `${NAME}`, and the server's address."""

import os
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import JsonValue

from orchestrator.generation.config import SECRET_NAME, VARIABLE, ModelEntry
from orchestrator.generation.faults import ModelError
from orchestrator.generation.library import listing

OPENAI_ROUTES = ("openai", "text-completion-openai", "custom_openai", "aiohttp_openai")

_CREDENTIAL = re.compile(
    r"secret|passw(or)?d|credential|api[-_]?key|access[-_]key|(^|[-_])(auth|bearer|jwt|cookie)([-_]|$)"
    r"|(key|token|[-_]pass|[-_]pat|signature)([-_]?\d+)?$",
    re.IGNORECASE,
)
_MODELS_TOKEN = re.compile(r"(^|_)(stop|eos|bos|pad|end|max)_token$", re.IGNORECASE)
_OTHER_SUFFIXES = {"AWS_BEDROCK_RUNTIME": ("ENDPOINT",), "WATSONX": ("URL",)}
# Routes whose variables do not begin with their own name.
_PREFIXES = {
    **dict.fromkeys(OPENAI_ROUTES, ("OPENAI",)),
    "ai21_chat": ("AI21",),
    "anthropic_text": ("ANTHROPIC",),
    "azure_text": ("AZURE",),
    "bedrock": ("AWS_BEDROCK_RUNTIME",),
    "bedrock_converse": ("AWS_BEDROCK_RUNTIME",),
    "cohere_chat": ("COHERE",),
    "featherless_ai": ("FEATHERLESS_AI", "FEATHERLESS"),
    "fireworks_ai": ("FIREWORKS_AI", "FIREWORKS"),
    "friendliai": ("FRIENDLI",),
    "huggingface": ("HF", "HUGGINGFACE"),
    "meta_llama": ("LLAMA",),
    "ollama_chat": ("OLLAMA",),
    "text-completion-codestral": ("CODESTRAL",),
    "vertex_ai": ("VERTEXAI", "VERTEX"),
}
_FALL_BACK_ON_OPENAI = ("litellm_proxy", "hosted_vllm", "lm_studio")  # having no address of their own
_OLLAMA_PORT = 11434
_USUAL_HOSTS = ("api.openai.com", "api.anthropic.com")


def expanded(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {name: expanded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [expanded(item) for item in value]
    if not isinstance(value, str):
        return value
    if unset := [name for name in VARIABLE.findall(value) if name not in os.environ]:
        raise ModelError(f"the environment variable {unset[0]}, which `extra` names, is not set")
    return VARIABLE.sub(lambda found: os.environ[found[1]].strip(), value)


def shaping_values(entry: ModelEntry) -> dict[str, str]:
    """The variables that decide which replies the entry gets, with their values. No secret is among them.

    Empty while one that `extra` needs is unset, since nothing can be asked then.
    """
    names = set(_plain_variables(entry.extra)) - set(entry.ignore_env)
    if not names <= os.environ.keys():
        return {}
    values = {name: _without_secrets(os.environ[name]) for name in names}
    if not entry.name and not entry.api_base:  # a named entry's server may move
        values |= {name: value for name, value in addresses(route_of(entry)).items() if name not in entry.ignore_env}
    return values


def route_of(entry: ModelEntry) -> str:
    """LiteLLM's route, as far as it can be told without importing LiteLLM."""
    if isinstance(chosen := entry.extra.get("custom_llm_provider"), str):
        return chosen
    if "/" in entry.model:
        return entry.model.partition("/")[0]
    if entry.api_base:
        return "openai"
    unlisted = "anthropic" if entry.model.startswith("claude") else "openai"
    route = str(listing(entry.model).get("litellm_provider", unlisted))
    return "vertex_ai" if route.startswith("vertex_ai") else route


def is_ollama_as_openai(entry: ModelEntry) -> bool:
    """Whether the entry has Ollama's address in OpenAI's style, which cannot be told the size of the context."""
    address = urlsplit(entry.api_base or "")
    known = route_of(entry) in ("openai", "hosted_vllm") and "custom_llm_provider" not in entry.extra
    return known and address.port == _OLLAMA_PORT and address.path.rstrip("/") == "/v1"


def addresses(route: str) -> dict[str, str]:
    """The variables, such as OPENAI_API_BASE, that send a route's requests to another server."""
    if os.environ.get("USE_LITELLM_PROXY", "").lower() == "true":
        route = "litellm_proxy"
    found = _set_addresses(route) or (_set_addresses("openai") if route in _FALL_BACK_ON_OPENAI else {})
    return {name: value for name, value in found.items() if value.partition("//")[2].split("/")[0] not in _USUAL_HOSTS}


def _set_addresses(route: str) -> dict[str, str]:
    prefixes = _PREFIXES.get(route, (route.upper().replace("-", "_"),))
    suffixes = ("API_BASE", "BASE_URL", *_OTHER_SUFFIXES.get(prefixes[0], ()))
    names = [f"{prefix}_{suffix}" for prefix in prefixes for suffix in suffixes]
    return {name: _without_secrets(os.environ[name]).rstrip("/") for name in names if os.environ.get(name)}


def _plain_variables(value: JsonValue, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _plain_variables(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _plain_variables(item, key)
    elif isinstance(value, str) and not is_secret(key):
        yield from (name for name in VARIABLE.findall(value) if not is_secret(name))


def is_secret(name: str) -> bool:
    return bool(SECRET_NAME.search(name) or _CREDENTIAL.search(name)) and not _MODELS_TOKEN.search(name)


def _without_secrets(value: str) -> str:
    """An address loses its user, its password and the keys in its query."""
    try:
        parts = urlsplit(value.strip())
    except ValueError:
        return value.strip()
    if not (parts.scheme and parts.netloc):
        return value.strip()
    query = urlencode([pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not is_secret(pair[0])])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query).geturl()

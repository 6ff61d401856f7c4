"""Which of LiteLLM's routes a request takes, and whether OpenAI's key may go with it."""

import os
from typing import Any
from urllib.parse import urlsplit

from orchestrator.generation.environment import OPENAI_ROUTES, addresses
from orchestrator.generation.faults import ModelError
from orchestrator.generation.library import litellm


def routed_name(model: str, api_base: str | None) -> str:
    """With `api_base`, a name that begins with no route is the server's own, and is sent in OpenAI's protocol."""
    if api_base is None:
        return model
    library = litellm()
    route, slash, _ = model.partition("/")
    hosted = any(address in api_base for address in library.openai_compatible_endpoints)  # LiteLLM knows its route
    known = route in library.provider_list or library.llms.openai_like.json_loader.JSONProviderRegistry.exists(route)
    return model if slash and (known or hosted) else f"openai/{model}"


def with_openai_key(parameters: dict[str, Any]) -> dict[str, Any]:
    """`library` keeps LiteLLM from reading OPENAI_API_KEY. This adds it where the request is meant for OpenAI."""
    if parameters.get("api_key") or not (key := _openai_key(parameters)):
        return parameters
    if "context_window_fallback_dict" in parameters:
        raise ModelError("`context_window_fallback_dict` would pass OPENAI_API_KEY on. To allow it, set `api_key_env`")
    keyed = parameters | {"api_key": key}
    if fallbacks := parameters.get("fallbacks"):  # each would inherit the key
        others = [one if isinstance(one, dict) else {"model": one} for one in fallbacks]
        keyed["fallbacks"] = [{"api_key": _openai_key(parameters | one)} | one for one in others]
    return keyed


def _openai_key(parameters: dict[str, Any]) -> str | None:
    api_base = parameters.get("base_url") or parameters.get("api_base")
    if api_base and urlsplit(api_base).hostname != "api.openai.com":
        return None
    route = litellm().get_llm_provider(parameters["model"], parameters.get("custom_llm_provider"), api_base)[1]
    if route not in OPENAI_ROUTES:
        return None
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key and (api_base or not addresses(route)):
        raise ModelError("the environment variable OPENAI_API_KEY, which should hold the key, is not set")
    return key or None

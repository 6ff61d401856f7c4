"""LiteLLM, imported late and tamed. The import takes seconds and a quarter of a gigabyte."""

import json
import logging
import os
import threading
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

_importing = threading.Lock()


def litellm() -> Any:
    with _importing:
        # Without these it fetches files from the internet, and loads whatever `.env` it finds.
        os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION")
        import litellm

        litellm.suppress_debug_info = True  # or it prints to stdout, where results go
        logging.getLogger("LiteLLM").disabled = True  # its records can quote a key
        # Dozens of routes fall back on OPENAI_API_KEY, and all look here first. `routes` hands out the real key.
        litellm.openai_key = "no-key-given"
        return litellm


def listing(model: str) -> dict[str, Any]:
    """What LiteLLM's bundled list says of a model, under its name or an end of it. This does not import LiteLLM."""
    parts = model.split("/")
    names = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((_listings()[name] for name in names if name in _listings()), {})


@cache
def _listings() -> dict[str, dict[str, Any]]:
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    return dict(json.loads(Path(str(path)).read_bytes()))


def price(model: str, prompt_tokens: int, completion_tokens: int) -> float | None:
    """In US dollars, by LiteLLM's bundled list. None for a model that is not on it."""
    library = litellm()
    if model.startswith(("ollama/", "ollama_chat/")):
        return None  # LiteLLM would ask a server about the model, and then say 0
    if not {model, model.partition("/")[2]} & library.model_cost.keys():
        return None
    try:
        return float(sum(library.cost_per_token(model, prompt_tokens, completion_tokens)))
    except Exception:  # it raises a bare Exception for a model that it cannot price
        return None

"""LiteLLM, imported late and tamed. The import takes seconds and a quarter of a gigabyte."""

import logging
import os
import threading
from typing import Any

_importing = threading.Lock()


def litellm() -> Any:
    with _importing:
        # Without these it fetches files from the internet, and loads whatever `.env` it finds.
        os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION")
        import litellm

        litellm.suppress_debug_info = True  # or it prints to stdout, where results go
        logging.getLogger("LiteLLM").disabled = True  # its records can quote a key
        return litellm


def price(model: str, prompt_tokens: int, completion_tokens: int) -> float | None:
    """In US dollars, by LiteLLM's bundled list. None for a model that is not on it."""
    library = litellm()
    if model.startswith(("ollama/", "ollama_chat/")):
        return 0.0  # and LiteLLM would ask a server about the model
    if not {model, model.partition("/")[2]} & library.model_cost.keys():
        return None
    try:
        return float(sum(library.cost_per_token(model, prompt_tokens, completion_tokens)))
    except Exception:  # it raises a bare Exception for a model that it cannot price
        return None

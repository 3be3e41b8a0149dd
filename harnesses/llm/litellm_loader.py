"""Importing LiteLLM so that it fetches nothing, reads no .env file and logs nothing. It takes seconds."""

import importlib
import logging
import os
import threading
from typing import Any

_ENVIRONMENT = {
    "LITELLM_MODE": "PRODUCTION",  # Otherwise it loads the nearest .env file.
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER": "True",  # OpenAI's calls use our HTTP client too, not their SDK's.
}
_importing = threading.Lock()


def load_litellm() -> Any:
    with _importing:
        os.environ.update(_ENVIRONMENT)
        litellm: Any = importlib.import_module("litellm")
        litellm.suppress_debug_info = True
        litellm.disable_hf_tokenizer_download = True
        logging.getLogger("LiteLLM").disabled = True  # It quotes requests and servers' errors.
        return litellm


def stream_unlisted(model: str, provider: str) -> None:
    """Registers a model that is newer than LiteLLM's table, or the Responses API would not be asked to stream."""
    litellm = load_litellm()
    with _importing:
        if not {model, model.partition("/")[2]} & litellm.model_cost.keys():
            entry = {"litellm_provider": provider, "mode": "responses", "supports_native_streaming": True}
            litellm.register_model({model: entry})

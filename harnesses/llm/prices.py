"""Tokens, and what they cost. LiteLLM's bundled table is read as a file, so nothing here imports LiteLLM."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from engine.errors import InputError
from harnesses.llm.files import Model
from harnesses.llm.settings import OUTPUT_CAPS, PRICES

CACHE_WRITE, HOUR_CACHE_WRITE = 1.25, 2.0  # × the input price
DEFAULT_OUTPUT = 32_768  # tokens, when neither the file nor the table gives a cap
TYPICAL_PROMPT, TYPICAL_REPLY = 20_000, 20_000  # tokens, thinking included
_FRAMING = 256  # tokens that a provider wraps around a prompt
_LONG_CONTEXT_PRICE = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")


@dataclass(frozen=True)
class Usage:
    """Token counts. `input` includes cache reads (`cached`) and writes; `output` includes `reasoning`."""

    input: int = 0
    output: int = 0
    cached: int = 0
    cache_writes: int = 0
    reasoning: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output


@dataclass(frozen=True)
class Price:
    """A model's prices, in dollars per token."""

    input: float
    output: float
    cached: float
    long_context: float = float("inf")  # input tokens past which prices rise
    long_output: float = 1.5

    def of(self, usage: Usage, cache_write: float = CACHE_WRITE) -> float:
        fresh = max(0, usage.input - usage.cached - usage.cache_writes)
        read = (fresh + usage.cache_writes * cache_write) * self.input + usage.cached * self.cached
        written = usage.output * self.output
        return 2 * read + self.long_output * written if usage.input > self.long_context else read + written


@cache
def _table() -> dict[str, Any]:
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    return dict(json.loads(Path(str(path)).read_bytes()))


def table_entry(model: Model) -> Mapping[str, Any]:
    """The model's entry in LiteLLM's table, which is empty if it is not listed."""
    provider = model.endpoint.owner or model.provider
    entry = _table().get(f"{provider}/{model.identifier}") or _table().get(model.identifier, {})
    return entry if entry.get("litellm_provider") == provider else {}


def price_of(model: Model) -> Price | None:
    """The model's prices, or None if unknown. A file's own prices count, but never undercut the provider's list."""
    listed = table_entry(model)
    known = all(listed.get(key) for key in PRICES[:2])
    stated = all(model.settings.get(key) is not None for key in PRICES[:2])
    if not (known or stated):
        return None
    source = model.settings if stated and not (known and model.endpoint.owner) else listed
    read, written, cached = (source.get(key) for key in PRICES)
    steps = [int(found[1]) * 1000 for found in map(_LONG_CONTEXT_PRICE.fullmatch, source) if found]
    factor = 2 if "xai" in (model.provider, model.endpoint.owner) else 1.5
    return Price(read or 0, written or 0, cached or read or 0, min(steps, default=float("inf")), factor)


def cost(model: Model, usage: Usage, cache_write: float = CACHE_WRITE) -> float | None:
    price = price_of(model)
    return price.of(usage, cache_write) if price else None


def output_cap(model: Model, prompt_tokens: int) -> int:
    """The output cap to send. Without one, Claude would stop at 4096 tokens and no cost would be bounded."""
    for key in OUTPUT_CAPS:
        if model.settings.get(key):
            return int(model.settings[key])
    entry = table_entry(model)
    if most := entry.get("max_output_tokens"):
        shared = most == entry.get("max_input_tokens")  # Then the prompt comes out of the same window.
        return int(max(most - prompt_tokens, most // 8) if shared else most)
    if any(key in model.settings for key in OUTPUT_CAPS):
        raise InputError(f"{model.name}: the model's largest output is not known. Set max_tokens to a number.")
    return DEFAULT_OUTPUT


def token_bound(prompt: str) -> int:
    """An upper bound on a prompt's tokens: no tokenizer makes more than one token of a byte."""
    return len(prompt.encode(errors="replace")) + _FRAMING


def worst_usage(model: Model, prompt_tokens: int) -> Usage:
    """The most that a request can use. It counts the whole output cap, since a server may exceed the table's."""
    return Usage(input=prompt_tokens, cache_writes=prompt_tokens, output=output_cap(model, prompt_tokens))


def typical_usage(model: Model) -> Usage:
    """The usage of a typical call, for estimates."""
    most = worst_usage(model, 4 * TYPICAL_PROMPT).output  # A call reserves by its prompt's bytes.
    return Usage(TYPICAL_PROMPT, min(TYPICAL_REPLY, most))

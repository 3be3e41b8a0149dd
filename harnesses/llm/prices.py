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

CACHE_WRITE, HOUR_CACHE_WRITE = 1.25, 2.0  # × the input price, where no price is listed for them
CHARACTERS_A_TOKEN = 3  # Low, so that estimates are high: code and numbers are denser than prose.
DEFAULT_OUTPUT = 32_768  # tokens, when neither the file nor the table gives a cap
UNLISTED_CONTEXT = 65_536  # tokens
TYPICAL_PROMPT, TYPICAL_REPLY = 20_000, 20_000  # tokens, thinking included
_FRAMING = 256  # tokens that a provider wraps around a prompt
_LONG_PROMPT = re.compile(r".*cost.*_above_(\d+)k_tokens")
_CACHE_WRITE_PRICES = ("cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr")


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
    cache_write: float
    hour_cache_write: float

    def of(self, usage: Usage, *, hour_cache: bool = False) -> float:
        fresh = max(0, usage.input - usage.cached - usage.cache_writes)
        cache_write = self.hour_cache_write if hour_cache else self.cache_write
        read = fresh * self.input + usage.cached * self.cached + usage.cache_writes * cache_write
        return read + usage.output * self.output


@cache
def _table() -> dict[str, Any]:
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    return dict(json.loads(Path(str(path)).read_bytes()))


def table_entry(model: Model) -> Mapping[str, Any]:
    """The model's entry in LiteLLM's table, which is empty if it is not listed."""
    provider = model.endpoint.owner or model.provider
    entry = _table().get(f"{provider}/{model.identifier}") or _table().get(model.identifier, {})
    return entry if entry.get("litellm_provider") == provider else {}


def states_cost(model: Model) -> bool:
    """Whether the model's server gives the cost of every call, so that the dollar cap holds without a price."""
    return "openrouter" in (model.provider, model.endpoint.owner)


def price_of(model: Model, prompt_tokens: int = 0) -> Price | None:
    """The model's prices for a prompt of this size, or None if unknown.

    A file's own prices count, but never undercut the provider's list.
    """
    listed = table_entry(model)
    known = all(listed.get(key) for key in PRICES[:2])
    stated = all(model.settings.get(key) is not None for key in PRICES[:2])
    if not (known or stated):
        return None
    source = model.settings if stated and not (known and model.endpoint.owner) else listed
    thresholds = {int(found[1]) for found in map(_LONG_PROMPT.fullmatch, source) if found}
    passed = [f"_above_{size}k_tokens" for size in sorted(thresholds, reverse=True) if prompt_tokens > size * 1000]
    tiers = ("_flex", "") if model.settings.get("service_tier") == "flex" else ("",)

    def column(name: str) -> float:
        prices = (source.get(name + size + tier) for size in (*passed, "") for tier in tiers)
        return next(filter(None, prices), 0.0)

    read, written, cached, write, hour_write = map(column, (*PRICES, *_CACHE_WRITE_PRICES))
    return Price(read, written, cached or read, write or CACHE_WRITE * read, hour_write or HOUR_CACHE_WRITE * read)


def cost(model: Model, usage: Usage, *, hour_cache: bool = False) -> float | None:
    price = price_of(model, usage.input)
    return price.of(usage, hour_cache=hour_cache) if price else None


def context_size(model: Model) -> int:
    """The most tokens that a prompt may have."""
    return int(table_entry(model).get("max_input_tokens") or UNLISTED_CONTEXT)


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

"""The base of every experiment's plan: models × jobs × repeats, and how much they may spend."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import ClassVar, NamedTuple, Self

from engine.errors import InputError
from harnesses.coding_agents.agent import Agent
from harnesses.llm.budget import DEFAULT_TOKENS, DEFAULT_USD
from harnesses.llm.files import Model
from harnesses.llm.settings import OUTPUT_CAPS, PRICES

Dollars = int | float  # not `float` alone, or --json would print a stored cap of 9 as 9.0

# These may change in the middle of a run: how a model is reached and billed, and the output cap, which a suspended
# run may advise lowering.
_ADJUSTABLE = {"api_base", "api_key", "timeout", "num_retries", "max_parallel_requests", *PRICES, *OUTPUT_CAPS}


@dataclass(frozen=True)
class Caps:
    """The most that may be spent. A model with no known price is held to `tokens` instead."""

    usd: Dollars = DEFAULT_USD
    tokens: int = DEFAULT_TOKENS

    def __post_init__(self) -> None:
        if not (0 <= self.usd < math.inf and self.tokens >= 0):
            raise InputError("A cap must be a finite number, 0 or more.")


class PlannedRun(NamedTuple):
    repeat: int  # from 1
    job: str
    model: Model


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What an experiment is to do. A job is what a run works at: a design harness, or a policy task."""

    noun: ClassVar[str] = "run"  # the user's word for such an experiment
    jobs_noun: ClassVar[str] = "jobs"
    max_runs: ClassVar[int] = 1

    models: tuple[Model, ...]
    repeats: int = 3
    run_caps: Caps = field(default_factory=Caps)
    cap_usd: Dollars | None = None  # by default the sum of the runs' caps

    def __post_init__(self) -> None:
        for noun, names in (("models", [model.name for model in self.models]), (self.jobs_noun, list(self.jobs))):
            if not names:
                raise InputError(f"Choose one or more {noun}.")
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f"The {self.noun}'s {noun} include {repeated[0]} twice.")
        if not 1 <= self.size <= self.max_runs:
            factors = f"models × {self.jobs_noun} × repeats"
            raise InputError(f"A {self.noun} takes from 1 to {self.max_runs:,} runs: {factors}.")
        _ = self.caps  # It checks itself.

    @property
    def jobs(self) -> tuple[str, ...]:
        return ()

    @property
    def sandboxed(self) -> bool:
        """Whether the code that the models write is confined."""
        return True

    @property
    def size(self) -> int:
        return len(self.models) * len(self.jobs) * self.repeats

    @property
    def caps(self) -> Caps:
        """The caps on all the runs together."""
        usd = self.run_caps.usd * self.size if self.cap_usd is None else self.cap_usd
        return Caps(usd, self.run_caps.tokens * self.size)

    def needs_workspace(self, job: str) -> bool:
        """Whether a run at this job needs the workspace sandbox."""
        return True

    def agent_of(self, run: PlannedRun) -> Agent | None:
        """The coding agent that a run's model works in, if any."""
        return None

    def runs(self) -> list[PlannedRun]:
        """Every run. First repeats come first, so that an experiment cut short is still balanced."""
        return [PlannedRun(*each) for each in product(range(1, self.repeats + 1), self.jobs, self.models)]

    def model_named(self, name: str) -> Model:
        return next(model for model in self.models if model.name == name)

    def with_models(self, models: Iterable[Model]) -> Self:
        """A copy with these models in place of those of the same names."""
        by_name = {model.name: model for model in models}
        return replace(self, models=tuple(by_name.get(model.name, model) for model in self.models))


def identity_of(*facts: object) -> str:
    """A hash that the store keeps, by which unfinished work is found again. The same facts must always give it."""
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def model_identity(model: Model) -> str:
    """A hash that stays the same however the model is reached and billed."""
    return identity_of(model.name, fixed_settings(model))


def stated_output_cap(settings: Mapping[str, object]) -> str:
    """The output cap that a model's settings give, in the same words however they spell it."""
    return next((f"max_tokens {settings[key]}" for key in OUTPUT_CAPS if settings.get(key)), "no max_tokens")


def fixed_settings(model: Model) -> dict[str, object]:
    """A model's settings, without those that may change in the middle of a run."""
    return {key: value for key, value in model.settings.items() if key not in _ADJUSTABLE}

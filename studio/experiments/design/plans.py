"""What a run or a study is to do, and how much it may spend."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from engine.errors import InputError
from engine.match.game import Settings
from harnesses.design.contract import Kind, Options
from harnesses.llm.budget import DEFAULT_TOKENS, DEFAULT_USD
from harnesses.llm.files import Model
from harnesses.llm.settings import OUTPUT_CAPS, PRICES

HARNESS_TITLES: dict[Kind, str] = {"sh": "Sampling", "vgh": "Verifier-Grounded Refinement", "dlh": "Design Lab"}
MAX_CALLS = 1000
MAX_RUNS = 2000

# These may change in the middle of a run: how a model is reached and billed, and the output cap, which a suspended
# run may advise lowering.
_ADJUSTABLE = {"api_base", "api_key", "timeout", "num_retries", "max_parallel_requests", *PRICES, *OUTPUT_CAPS}


def model_identity(model: Model) -> str:
    """The same however it is reached and billed."""
    return hashlib.sha256(json.dumps([model.name, _fixed_settings(model)], sort_keys=True).encode()).hexdigest()


def _fixed_settings(model: Model) -> dict[str, object]:
    return {key: value for key, value in model.settings.items() if key not in _ADJUSTABLE}


@dataclass(frozen=True)
class Caps:
    """A model with no known price is held to `tokens` instead."""

    usd: float = DEFAULT_USD
    tokens: int = DEFAULT_TOKENS

    def __post_init__(self) -> None:
        if not (0 <= self.usd < math.inf and self.tokens >= 0):
            raise InputError("A cap must be a finite number, 0 or more.")


@dataclass(frozen=True)
class RunPlan:
    harness: Kind
    model: Model
    options: Options = field(default_factory=Options)
    caps: Caps = field(default_factory=Caps)
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        if not 1 <= self.options.calls <= MAX_CALLS:
            raise InputError(f"A run takes from 1 to {MAX_CALLS:,} calls.")
        if self.harness != "vgh" and (self.options.ledger or self.options.start):
            raise InputError("Only refinement (vgh) keeps a ledger or starts from a bot.")
        if self.harness == "sh" and self.options.sparring:
            raise InputError("Sampling (sh) gives the model no feedback, so it cannot spar.")

    @property
    def identity(self) -> str:
        """The same for plans that would put the same questions to the same model."""
        options = self.options
        model = _fixed_settings(self.model)
        bots = [bot and bot.digest for bot in (options.start, *options.sparring)]
        facts = [self.harness, self.model.name, model, options.calls, options.ledger, options.max_t, bots]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class StudyPlan:
    """Each harness takes the `options` that it has a use for. `cap_usd` is by default the sum of the runs' caps."""

    name: str
    models: tuple[Model, ...]
    harnesses: tuple[Kind, ...] = tuple(HARNESS_TITLES)
    repeats: int = 3
    options: Options = field(default_factory=Options)
    run_caps: Caps = field(default_factory=Caps)
    cap_usd: float | None = None
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError("A study needs a name, on one line and with no invisible characters or joined emoji.")
        for kind, names in (("models", [model.name for model in self.models]), ("harnesses", list(self.harnesses))):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f"The study's {kind} include {repeated[0]} twice.")
        if not 1 <= self.size <= MAX_RUNS:
            raise InputError(f"A study takes from 1 to {MAX_RUNS:,} runs: models × harnesses × repeats.")
        options = self.options
        if "vgh" not in self.harnesses and (options.ledger or options.start):
            raise InputError("Only refinement (vgh) keeps a ledger or starts from a bot, and the study leaves it out.")
        if self.harnesses == ("sh",) and options.sparring:
            raise InputError("Sampling (sh) gives the model no feedback, so it cannot spar.")
        _ = self.caps, self._run(self.models[0], self.harnesses[0])  # Each checks itself.

    @property
    def size(self) -> int:
        return len(self.models) * len(self.harnesses) * self.repeats

    @property
    def caps(self) -> Caps:
        usd = self.run_caps.usd * self.size if self.cap_usd is None else self.cap_usd
        return Caps(usd, self.run_caps.tokens * self.size)

    def runs(self) -> list[tuple[RunPlan, int]]:
        """With their repeat, from 1. First repeats come first, so that a study cut short is still balanced."""
        cells = product(range(1, self.repeats + 1), self.harnesses, self.models)
        return [(self._run(model, harness), repeat) for repeat, harness, model in cells]

    def _run(self, model: Model, harness: Kind) -> RunPlan:
        given = self.options
        options = Options(given.calls, sparring=() if harness == "sh" else given.sparring, max_t=given.max_t)
        return RunPlan(harness, model, given if harness == "vgh" else options, self.run_caps, self.settings)

"""What a launch is to do, and how much it may spend."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import product

from engine.errors import InputError
from harnesses.llm.files import Model
from harnesses.policy.contract import Terms
from studio.experiments.design.plans import Caps, model_identity

MAX_ATTEMPTS = Terms.attempts
MAX_RUNS = 10_000
PERSON = " (person)"  # ends a person's name on a leaderboard

# Above the author's own budget, so that by default a model with no price is not suspended short of it.
RUN_CAPS = Caps(tokens=Terms.tokens * 5 // 4)


@dataclass(frozen=True)
class LaunchPlan:
    """Models × tasks × repeats. `cap_usd` is by default the sum of the runs' caps."""

    models: tuple[Model, ...]
    tasks: tuple[str, ...]
    repeats: int = 3
    terms: Terms = field(default_factory=Terms)  # each run's lessons are added to these
    run_caps: Caps = RUN_CAPS
    cap_usd: float | None = None
    lessons: bool = True  # whether runs are given the approved ones, and propose more

    def __post_init__(self) -> None:
        for kind, names in (("model", [model.name for model in self.models]), ("task", list(self.tasks))):
            if not names:
                raise InputError(f"Choose at least one {kind}.")
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise InputError(f"The {kind}s include {repeated[0]} twice.")
        if any(model.name.endswith(PERSON) for model in self.models):
            raise InputError(f"A model's name cannot end in{PERSON}.")
        if not 1 <= self.size <= MAX_RUNS:
            raise InputError(f"A launch takes from 1 to {MAX_RUNS:,} runs: models × tasks × repeats.")
        if not 1 <= self.terms.attempts <= MAX_ATTEMPTS:
            raise InputError(f"A run takes from 1 to {MAX_ATTEMPTS} attempts.")
        if not (0 < self.terms.seconds < math.inf and self.terms.tokens > 0):
            raise InputError("A run's minutes and tokens must be finite numbers above 0.")
        _ = self.caps  # It checks itself.

    @property
    def size(self) -> int:
        return len(self.models) * len(self.tasks) * self.repeats

    @property
    def caps(self) -> Caps:
        usd = self.run_caps.usd * self.size if self.cap_usd is None else self.cap_usd
        return Caps(usd, self.run_caps.tokens * self.size)

    @property
    def identity(self) -> str:
        """The same for plans that differ only in order, caps, and how their models are reached."""
        terms = asdict(self.terms) | {"seconds": float(self.terms.seconds)}
        facts = [sorted(map(model_identity, self.models)), sorted(self.tasks), self.repeats, terms, self.lessons]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def runs(self) -> list[tuple[int, str, Model]]:
        """Repeat, from 1, task and model. First repeats come first, so that a launch cut short is still balanced."""
        return list(product(range(1, self.repeats + 1), self.tasks, self.models))

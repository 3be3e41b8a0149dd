"""Makes `random` accept arguments that the competition's Python 3.10 takes and later ones refuse. For guests only."""

import random
from collections.abc import Set
from typing import Any

_SEEDS = (type(None), int, float, str, bytes, bytearray)


def accept_old_arguments() -> None:
    generator: Any = random.Random
    seed, sample, randrange = generator.seed, generator.sample, generator.randrange

    def seed_by_hash(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, a if isinstance(a, _SEEDS) else hash(a) % 2**64, version)

    def sample_sets(self: random.Random, population: Any, k: int, *, counts: Any = None) -> Any:
        return sample(self, tuple(population) if isinstance(population, Set) else population, k, counts=counts)

    def range_of_floats(self: random.Random, start: Any, stop: Any = None, step: Any = 1) -> Any:
        return randrange(self, _whole(start), _whole(stop), _whole(step))

    generator.seed, generator.sample, generator.randrange = seed_by_hash, sample_sets, range_of_floats


def _whole(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number

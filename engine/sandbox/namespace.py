"""The globals that a controller starts with. Building them changes the process, so do it only in a sandbox."""

import builtins
import random
import sys
from collections.abc import Callable, Set
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from engine.sandbox import permitted

_SEEDS = (type(None), int, float, str, bytes, bytearray)


class View(ModuleType):
    """A library module as a controller sees it. A name is copied in on first use, so later uses run no Python."""

    def __setattr__(self, name: str, _value: object = None) -> NoReturn:
        raise AttributeError(f"module '{self.__name__}' is read-only, so '{name}' cannot be changed")

    __delattr__ = __setattr__


class Library:
    """The modules that one controller may import, with its own seeded random generators."""

    def __init__(self, seed: int) -> None:
        _accept_old_arguments()
        seed_the_unseeded(seed)
        self._views: dict[str, View] = {}
        self._generators = {
            "random": (random.Random(seed), permitted.RANDOM_CLASSES),
            "numpy.random": (np.random.RandomState(seed), permitted.NUMPY_RANDOM_CLASSES),
        }

    def view(self, module: str) -> View:
        if module not in self._views:
            view = self._views[module] = View(module)
            vars(view).update(
                __getattr__=lambda name: vars(view).setdefault(name, self._find(module, name)),
                __dir__=lambda: self._names(module),
            )
        return self._views[module]

    def load(
        self, name: str, _globals: Any = None, _locals: Any = None, fromlist: Any = None, level: int = 0
    ) -> ModuleType:
        """Import a permitted module. This replaces the controller's `__import__`."""
        if isinstance(fromlist, list):  # Not a statement: C code, such as an array's std(), is loading its helpers.
            return import_module(name)
        if level or not permitted.is_importable(name):
            raise ImportError(f"'{'.' * level}{name}' cannot be imported. Use {', '.join(permitted.IMPORTABLE)}")
        if name not in sys.modules:
            raise ModuleNotFoundError(f"No module named '{name}'")
        for member in fromlist or ():
            if not hasattr(self.view(name), member):
                raise ImportError(f"cannot import name '{member}' from '{name}'")
        return self.view(name if fromlist else name.partition(".")[0])

    def _find(self, module: str, name: str) -> object:
        generator, classes = self._generators.get(module, (None, frozenset()))
        excluded = module == "numpy" and name in permitted.EXCLUDED_SUBMODULES
        if not (permitted.is_hidden(name) or excluded):
            if generator is None or name in classes:
                value = getattr(sys.modules[module], name)
                if not isinstance(value, ModuleType):
                    return value
                if permitted.is_importable(value.__name__):
                    return self.view(value.__name__)
            elif callable(method := getattr(generator, name, None)):
                return method
        raise AttributeError(f"module '{module}' has no attribute '{name}' that a controller may use")

    def _names(self, module: str) -> list[str]:
        return [name for name in dir(sys.modules[module]) if hasattr(self.view(module), name)]


def controller_globals(seed: int, print_function: Callable[..., None]) -> dict[str, Any]:
    library = Library(seed)
    removed = permitted.REMOVED_BUILTINS | {"__loader__", "__spec__"}
    kept = {name: value for name, value in vars(builtins).items() if name not in removed}
    return {
        "__name__": "__policy__",
        "__builtins__": kept | {"__import__": library.load, "print": print_function},
        **{name: library.view(module) for name, module in permitted.PRELOADED.items()},
    }


def seed_the_unseeded(seed: int) -> None:
    """Seed every generator that has no seed. NumPy's draw from SystemRandom, and that from `random._urandom`."""
    entropy, seed_with = random.Random(f"entropy:{seed}"), random.Random.seed

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_with(self, entropy.getrandbits(256) if a is None else a, version)

    random._urandom = entropy.randbytes  # type: ignore[attr-defined]
    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    np.random.seed(entropy.getrandbits(32))


def _accept_old_arguments() -> None:
    """Make `random` accept arguments that the competition's Python 3.10 takes and later ones refuse."""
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

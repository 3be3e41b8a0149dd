"""Reading a study's plan from a YAML file. Paths in the file count from its own folder."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from engine.bot import Bot
from engine.errors import InputError
from engine.robot.files import load_bot
from engine.robot.finding_list import did_you_mean
from engine.rules import GAME
from harnesses.design.contract import Options
from harnesses.design.registry import HARNESSES, find_harness
from harnesses.llm.safe_yaml import read_yaml
from studio.experiments.common.model_library import find_models, path_from
from studio.experiments.common.plans import Caps
from studio.experiments.design.plans import MAX_CALLS, MAX_RUNS, StudyPlan

Item = TypeVar("Item")

# Each number's least and greatest value, and whether it is whole.
_NUMBERS = {
    "repeats": (1, MAX_RUNS, True),
    "calls": (1, MAX_CALLS, True),
    "seconds": (GAME.control_dt, GAME.max_seconds, False),
    "cap_usd": (0, 10**9, False),
    "run_cap_usd": (0, 10**9, False),
    "run_token_cap": (0, 10**12, True),
}
KEYS = ("name", "models", "harnesses", *_NUMBERS, "ledger", "from", "spar")


def read_study(path: Path) -> StudyPlan:
    given = read_yaml(path)
    with _errors_prefixed(str(path)):
        return _plan(_checked(given), path)


def _checked(given: dict[Any, Any]) -> dict[str, Any]:
    for key, value in given.items():
        if key not in KEYS:
            hint = did_you_mean(str(key).lower(), KEYS)
            raise InputError(f"a study has no key '{str(key)[:20]}'.{hint} Its keys are: {', '.join(KEYS)}.")
        if value is None:  # Taking the default for a forgotten cap could be costly.
            raise InputError(f"{key} has no value. Give one, or remove the line.")
        if key in _NUMBERS:
            _check_number(key, value)
    if "models" not in given:
        raise InputError("models is missing. List model files, rosters or presets under it.")
    if not isinstance(given.get("ledger", False), bool):
        raise InputError("ledger must be true or false.")
    if type(given.get("name", "")) is not str:
        raise InputError("name must be text. Put it in quotes.")
    return given


def _check_number(key: str, value: Any) -> None:
    least, most, whole = _NUMBERS[key]
    if type(value) not in (int, float) or not least <= value <= most or (whole and value != math.floor(value)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{key} must be {kind} from {least} to {most}, with no quotes, commas or units.")


def _plan(given: dict[str, Any], path: Path) -> StudyPlan:
    def each(key: str, read: Callable[[str], Item]) -> tuple[Item, ...]:
        value = given.get(key, [])
        names = value if isinstance(value, list) else [value]
        with _errors_prefixed(key):
            if not all(isinstance(name, str) for name in names):
                raise InputError("give a name or a path, or a list of them.")
            return tuple(read(name.strip()) for name in names)

    def bot(reference: str) -> Bot:
        beside = path_from(path.parent, reference)
        return load_bot(beside if beside.exists() else reference)

    models = tuple(model for found in each("models", lambda name: find_models(name, path.parent)) for model in found)
    start = each("from", bot)
    if len(start) > 1:
        raise InputError("from takes one bot.")
    options = Options(
        calls=int(given.get("calls", Options.calls)),
        ledger=given.get("ledger", False),
        start=next(iter(start), None),
        sparring=each("spar", bot),
        max_t=round(given["seconds"] / GAME.control_dt) if "seconds" in given else Options.max_t,
    )
    return StudyPlan(
        name=" ".join(given.get("name", path.stem).split()),
        models=models,
        harnesses=each("harnesses", lambda name: find_harness(name).name) if "harnesses" in given else tuple(HARNESSES),
        repeats=int(given.get("repeats", StudyPlan.repeats)),
        options=options,
        run_caps=Caps(given.get("run_cap_usd", Caps.usd), int(given.get("run_token_cap", Caps.tokens))),
        cap_usd=given.get("cap_usd"),
    )


@contextmanager
def _errors_prefixed(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None

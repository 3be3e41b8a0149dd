"""Study files. Paths in one count from its own folder."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from engine.bot import Bot
from engine.errors import InputError
from engine.robot.files import load_bot
from engine.robot.finding_list import did_you_mean
from engine.rules import GAME
from harnesses.design.contract import Kind, Options
from harnesses.llm.files import Model, load_models, presets
from harnesses.llm.safe_yaml import read_yaml
from studio.experiments.design.plans import HARNESS_TITLES, MAX_CALLS, MAX_RUNS, Caps, StudyPlan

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


def find_models(reference: str, folder: Path = Path()) -> list[Model]:
    """Those of a model file or a roster, or else the preset of that name."""
    path, known = _path(reference, folder), {model.name: model for model in presets()}
    if path.suffix.lower() in (".yaml", ".yml") or path.is_file():
        return load_models(path)
    if reference in known:
        return [known[reference]]
    raise InputError(f"'{reference}' is neither a model file nor a preset. The presets are: {', '.join(known)}.")


def read_study(path: Path) -> StudyPlan:
    given = read_yaml(path)
    with _blaming(str(path)):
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
        with _blaming(key):
            if not all(isinstance(name, str) for name in names):
                raise InputError("give a name or a path, or a list of them.")
            return tuple(read(name.strip()) for name in names)

    def bot(reference: str) -> Bot:
        beside = _path(reference, path.parent)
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
        harnesses=each("harnesses", harness_named) if "harnesses" in given else StudyPlan.harnesses,
        repeats=int(given.get("repeats", StudyPlan.repeats)),
        options=options,
        run_caps=Caps(given.get("run_cap_usd", Caps.usd), int(given.get("run_token_cap", Caps.tokens))),
        cap_usd=given.get("cap_usd"),
    )


def harness_named(name: str) -> Kind:
    for kind in HARNESS_TITLES:
        if kind == name.lower():
            return kind
    raise InputError(f"There is no harness '{name}'. The harnesses are: {', '.join(HARNESS_TITLES)}.")


def _path(reference: str, folder: Path) -> Path:
    return folder / os.path.expanduser(reference.replace("\\", "/"))  # noqa: PTH111  Path's raises on a stranger's ~name.


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None

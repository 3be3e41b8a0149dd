"""The models that the user can choose from: their own model files, and the presets."""

import dataclasses
import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from engine.errors import InputError
from engine.robot.finding_list import did_you_mean
from engine.util.atomic import write_files
from harnesses.coding_agents.agent import IN_AGENT
from harnesses.llm.files import TYPED, Model, load_models, parse_model, preset_texts
from harnesses.llm.key_store import KeyStatus, key_status, keyring_variables
from harnesses.llm.prices import price_of
from harnesses.llm.providers import PROVIDERS
from harnesses.llm.safe_yaml import read_yaml
from harnesses.llm.settings import FROM_ENVIRONMENT
from studio.experiments.common.plans import fixed_settings
from studio.util.home import arena_home

LOCAL_SERVER = "local-server"  # a preset that is only there to be filled in

_NAME = re.compile(r"\w[\w .,+@=()\[\]-]{0,79}(?<! )")  # fit for a file's name on every system
_is_file = os.path.isfile  # Path.is_file raises on a long name.


class ModelEntry(NamedTuple):
    """A model in the library. `model` is None for a file that cannot be read, and `key` then says why."""

    name: str
    own: bool
    text: str = ""
    model: Model | None = None
    in_keyring: bool = False  # whether its key is in the system's keyring
    price: str = ""  # for a million tokens; empty if unknown
    key: str = ""  # where it comes from
    ready: bool = False  # it has its key, or needs none


def list_models() -> list[ModelEntry]:
    """The user's own models, then the presets that none of those hides by name. This may wait on the keyring."""
    status = cache(key_status)
    own = {path.stem: _own(path, status) for path in sorted(_folder().glob("*.yaml"))}
    given = {name: text for name, text in preset_texts().items() if name not in (*own, LOCAL_SERVER)}
    return [*own.values(), *(_entry(parse_model(name, text), text, status, own=False) for name, text in given.items())]


def list_keys() -> list[KeyStatus]:
    """The providers' keys, those that the user's own models name, and any other that was put in the keyring."""
    variables = [provider.variable for provider in PROVIDERS.values()]
    variables += [each.model.key_variable for each in list_models() if each.model and each.model.key_variable]
    return [key_status(variable) for variable in dict.fromkeys([*variables, *keyring_variables()])]


def find_models(reference: str, folder: Path = Path()) -> list[Model]:
    """The models of a model file or a roster, or else the user's own model or the preset of that name."""
    path, known = path_from(folder, reference), preset_texts()
    if path.suffix.lower() in (".yaml", ".yml") or _is_file(path):
        return load_models(path)
    if _NAME.fullmatch(reference) and _path(reference).is_file():
        return load_models(_path(reference))
    if reference in known:
        return [parse_model(reference, known[reference])]
    beside = [reference + suffix for suffix in (".yaml", ".yml") if _is_file(f"{path}{suffix}")]
    hint = did_you_mean(reference, beside or [*known, *(each.stem for each in _folder().glob("*.yaml"))])
    raise InputError(f"'{reference}' is neither a model file nor a preset.{hint} The presets are: {', '.join(known)}.")


def path_from(folder: Path, reference: str) -> Path:
    """A path as a user writes it, counted from `folder`."""
    return folder / os.path.expanduser(reference.replace("\\", "/"))  # noqa: PTH111  Path's raises on a stranger's ~name.


def save_model(model: Model, *, replace: bool) -> Model:
    """Writes a model's settings, but no comment, which may hold a key. A typed key becomes a variable's name."""
    saved = _as_saved(model, replace=replace)
    _write([saved])
    return saved


def import_models(path: Path) -> tuple[list[str], list[str]]:
    """Saves all of a file's or roster's models, or none. Returns their names, and those whose typed key is left out."""
    models = load_models(path)
    _write([_as_saved(model, replace=False) for model in models])
    return [model.name for model in models], [model.name for model in models if model.typed_key]


def reread(model: Model, *, answered: bool = True) -> tuple[Model, str]:
    """The model that a run resumes with, and a note for the user if its file has changed.

    Once it has `answered` a call, only its address, key, prices, limits and output cap may change.
    """
    path = model.source or _path(model.name.partition(IN_AGENT)[0])
    if not path.exists():
        return model, ""
    kept = f"{model.name} keeps the settings that it began with"
    try:
        saved = dataclasses.replace(load_models(path)[0], name=model.name)
    except InputError as error:
        return model, f"{kept}, because its file cannot be read. {error}"
    if answered and (fixed := _changed(fixed_settings(model), fixed_settings(saved))):
        advice = "Undo that for the file's other changes to count, or start anew with --fresh."
        return model, f"{kept}, because it has answered calls and its file now changes {fixed}. {advice}"
    changed = _changed(model.settings, saved.settings)
    return saved, f"{model.name} goes on with what has changed in its file: {changed}." if changed else ""


def current_version(model: Model, *, answered: bool = True) -> Model:
    """The model that a run resumes with."""
    return reread(model, answered=answered)[0]


def _changed(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    return ", ".join(key for key in {**before, **after} if before.get(key) != after.get(key))


def remove_model(name: str) -> None:
    try:
        _path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot remove {error.filename}: {error.strerror}.") from error


def _as_saved(model: Model, *, replace: bool) -> Model:
    if not _NAME.fullmatch(model.name):
        allowed = "up to 80 letters, digits, spaces, brackets, points and hyphens"
        raise InputError(f"'{model.name}' cannot be a model's name. Use {allowed}.")
    settings = dict(model.settings)
    if settings.get("api_key") == TYPED:
        owner, made_up = model.endpoint.owner, re.sub(r"[^A-Z0-9]+", "_", model.name.upper()) + "_MODEL_KEY"
        settings["api_key"] = FROM_ENVIRONMENT + (PROVIDERS[owner].variable if owner else made_up)
    path, saved = _path(model.name), Model(model.name, settings)
    if not replace and path.exists() and _own(path).model != saved:
        raise InputError(f"You already have a model named {model.name}. Remove it, or use another name.")
    return saved


def _folder() -> Path:
    return arena_home() / "models"


def _path(name: str) -> Path:
    return _folder() / f"{name}.yaml"


def _write(models: list[Model]) -> None:
    write_files({_path(model.name): _text(model).encode() for model in models})


def _text(model: Model) -> str:
    return yaml.safe_dump(dict(model.settings), sort_keys=False, allow_unicode=True)


def _own(path: Path, status: Callable[[str], KeyStatus] = key_status) -> ModelEntry:
    text = ""
    try:
        text = _text(Model(path.stem, read_yaml(path), path))  # Shown even if misspelt, so that it can be corrected.
        return _entry(load_models(path)[0], text, status, own=True)
    except InputError as error:
        return ModelEntry(path.stem, own=True, text=text, key=str(error).replace(str(path), path.name))


def _entry(model: Model, text: str, status: Callable[[str], KeyStatus], *, own: bool) -> ModelEntry:
    price = price_of(model)
    rates = f"${price.input * 1e6:g} in, ${price.output * 1e6:g} out" if price else ""
    key = status(model.key_variable) if model.key_variable else None
    return ModelEntry(model.name, own, text, model, bool(key and key.in_keyring), rates, *_key_source(model, key))


def _key_source(model: Model, key: KeyStatus | None) -> tuple[str, bool]:
    if not key:
        return "Typed into its file" if model.typed_key else "None needed", True
    if key.source:
        return f"{key.variable}, from the {key.source}", True
    if model.endpoint.local or not (model.endpoint.owner or model.settings.get("api_key")):
        return "None is sent", True
    return f"{key.variable} is not set", False

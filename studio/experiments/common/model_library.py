"""The models that the user can choose from: their own model files, and the presets."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import yaml

from engine.errors import InputError
from engine.util.atomic import write_files
from harnesses.llm.files import TYPED, Model, load_models, parse_model, preset_texts, presets
from harnesses.llm.keys import find_key
from harnesses.llm.prices import price_of
from harnesses.llm.providers import PROVIDERS
from harnesses.llm.settings import FROM_ENVIRONMENT
from studio.experiments.common.plans import model_identity
from studio.util.home import arena_home

LOCAL_SERVER = "local-server"  # a preset that is only there to be filled in

_NAME = re.compile(r"\w[\w.+-]{0,79}")


class ModelEntry(NamedTuple):
    """A model in the library. `model` is None for a file that cannot be read, and `key` then says why."""

    name: str
    own: bool
    text: str = ""
    model: Model | None = None
    price: str = ""  # for a million tokens; empty if unknown
    key: str = ""  # where it comes from
    ready: bool = False  # it has its key, or needs none


def list_models() -> list[ModelEntry]:
    """The user's own models, then the presets that none of those hides by name. This may wait on the keyring."""
    own = {path.stem: _own(path) for path in sorted(_folder().glob("*.yaml"))}
    given = {name: text for name, text in preset_texts().items() if name not in (*own, LOCAL_SERVER)}
    return [*own.values(), *(_entry(parse_model(name, text), text, own=False) for name, text in given.items())]


def find_models(reference: str, folder: Path = Path()) -> list[Model]:
    """The models of a model file or a roster, or else the preset of that name."""
    path, known = path_from(folder, reference), {model.name: model for model in presets()}
    if path.suffix.lower() in (".yaml", ".yml") or path.is_file():
        return load_models(path)
    if reference in known:
        return [known[reference]]
    raise InputError(f"'{reference}' is neither a model file nor a preset. The presets are: {', '.join(known)}.")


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


def current_version(model: Model) -> Model:
    """The model with the address, key, prices and output cap that its file has now, if it is otherwise the same."""
    path = model.source or _path(model.name)
    saved = _own(path).model if path.exists() else None
    return saved if saved and model_identity(saved) == model_identity(model) else model


def remove_model(name: str) -> None:
    try:
        _path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot remove {error.filename}: {error.strerror}.") from error


def _as_saved(model: Model, *, replace: bool) -> Model:
    if not _NAME.fullmatch(model.name):
        raise InputError(f"'{model.name}' cannot be a model's name. Use up to 80 letters, digits, points and hyphens.")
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


def _own(path: Path) -> ModelEntry:
    try:
        model = load_models(path)[0]
        return _entry(model, _text(model), own=True)
    except InputError as error:
        return ModelEntry(path.stem, own=True, key=str(error))


def _entry(model: Model, text: str, *, own: bool) -> ModelEntry:
    price = price_of(model)
    rates = f"${price.input * 1e6:g} in, ${price.output * 1e6:g} out" if price else ""
    return ModelEntry(model.name, own, text, model, rates, *_key_source(model))


def _key_source(model: Model) -> tuple[str, bool]:
    variable = model.key_variable
    if not variable:
        return "Typed into its file" if model.typed_key else "None needed", True
    if find_key(variable):
        return f"{variable}, from the {'environment' if os.environ.get(variable, '').strip() else 'keyring'}", True
    if model.endpoint.local or not (model.endpoint.owner or model.settings.get("api_key")):
        return "None is sent", True
    return f"{variable} is not set", False

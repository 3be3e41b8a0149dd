"""Plans and results as JSON objects, which are read by field name.

An unknown field is ignored, and a missing one gets its default. So a field can be added without a migration.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from harnesses.llm.files import Model

Value = TypeVar("Value")


def fields_of(value: object) -> object:
    """The JSON form of a dataclass or a model. A model's leaves out its key."""
    return value.to_json() if isinstance(value, Model) else vars(value)


def to_json(value: object, encode: Callable[[object], object] = fields_of) -> str:
    return json.dumps(value, default=encode)


def from_json(cls: type[Value], text: str) -> Value:
    # Pydantic's own parser refuses the lone surrogates that a model's text can hold.
    return from_fields(cls, json.loads(text))


def from_fields(cls: type[Value], fields: dict[str, Any]) -> Value:
    """Builds a dataclass or named tuple, and those inside it. A field that is already built is taken as it is."""
    if names := getattr(cls, "_fields", None):  # Pydantic ignores unknown fields in dataclasses only.
        fields = {name: fields[name] for name in names if name in fields}
    value: Value = _validator(cast(type, cls))(fields)
    return value


@cache
def _validator(cls: type) -> Callable[[object], Any]:
    from pydantic import TypeAdapter  # It takes 70 ms to load, which start-up and the UI thread are spared.

    return TypeAdapter(cls).validate_python

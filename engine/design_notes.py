"""Who made a bot and why it is built as it is. Saved beside its two files."""

import json
from dataclasses import asdict, dataclass, fields

from engine.errors import InputError

NOTES_FILE = "design.json"


@dataclass(frozen=True)
class DesignNotes:
    name: str = ""
    author: str = ""
    model: str = ""
    harness: str = ""
    design_strategy: str = ""
    hardware_plan: str = ""
    combat_plan: str = ""

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def from_json(cls, contents: str | bytes, label: str = NOTES_FILE) -> "DesignNotes":
        """Also reads the competition's bot_artifact.json, whose `generator` is the harness."""
        try:
            given = json.loads(contents)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{label} is not valid JSON: {error}.") from error
        if not isinstance(given, dict):
            raise InputError(f"{label} must hold one JSON object.")
        metadata = given["metadata"] if isinstance(given.get("metadata"), dict) else {}
        known = {"harness": given.get("generator")} | metadata | given
        texts = {field.name: known.get(field.name) for field in fields(cls)}
        return cls(
            **{key: text.encode(errors="replace").decode() for key, text in texts.items() if isinstance(text, str)}
        )

"""The result of a command on the body."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from studio.bots.body.references import Name


@dataclass(frozen=True)
class Outcome:
    """The new robot.xml, a sentence for the user, and the part to select.

    `models` maps a new motor to an older one whose command suits it.
    """

    text: str
    message: str = ""
    selected: Name | None = None
    models: Mapping[str, str] = field(default_factory=dict)

"""A bot as its author wrote it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

ROBOT_FILE = "robot.xml"
CONTROLLER_FILE = "controller.py"


@dataclass(frozen=True)
class Bot:
    """A bot's name and two source texts, with LF line ends. Only the block and a lone XML file lack a controller."""

    name: str
    xml: str
    controller: str | None

    @cached_property
    def digest(self) -> str:
        """A hash of the two texts, which identifies the bot whatever its name."""
        return hashlib.sha256(json.dumps([self.xml, self.controller]).encode()).hexdigest()

"""Results go to standard output and everything else to standard error."""

import json
import re
import sys
from typing import Any

# Bots come from strangers, and their names and messages must not steer the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("?", text)


def show(text: str) -> None:
    print(plain(text))


def tell(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields))

"""Prompt templates, and keeping what goes into them bounded."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def clipped(text: str, most: int) -> str:
    """On one line of at most so many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def fenced(code: str, language: str, most: int) -> str:
    """A Markdown block that nothing in the code can close, with a note if the code had to be cut."""
    shown = code[:most].rstrip("\n")
    fence = "`" * max(3, max(map(len, re.findall("`+", shown)), default=0) + 1)
    note = f"\n(Only the first {most:,} of its {len(code):,} characters are shown.)" if len(code) > most else ""
    return f"{fence}{language}\n{shown}\n{fence}{note}"


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader("resources", "prompts"), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )

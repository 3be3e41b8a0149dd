"""Advice on installing the project's optional extras."""

import json
import sys
from importlib.metadata import distribution

_PROJECT = "arena-studio"


def install_advice(extra: str) -> str:
    """The command that installs an extra. It names this Python and our origin, as a bare `pip` may be another's."""
    installed = distribution(_PROJECT)
    by_uv = (installed.read_text("INSTALLER") or "").strip() == "uv"
    install = f'uv pip install --python "{sys.executable}"' if by_uv else f'"{sys.executable}" -m pip install'
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    return f"Add the {extra} extra with: {install} {_requirement(extra, origin)}"


def _requirement(extra: str, origin: dict[str, object]) -> str:
    match origin:
        case {"url": url, "dir_info": {"editable": True}}:
            return f'--editable "{url}[{extra}]"'
        case {"url": url, "vcs_info": {"vcs": system, "commit_id": commit}}:
            return f'"{_PROJECT}[{extra}] @ {system}+{url}@{commit}"'
        case {"url": url}:
            return f'"{_PROJECT}[{extra}] @ {url}"'
    return f'"{_PROJECT}[{extra}]"'

"""The files that every site has: its style sheet, its script and the arena's mesh."""

import re
from functools import cache
from importlib.resources import files

from studio.publishing.site.contents import Site
from studio.publishing.site.models import arena_model
from studio.publishing.site.viewer_data import data_script

_ARENA = "assets/arena.js"
# Each imports only those before it.
_MODULES = "browser matrices data poses camera renderer view player turntable filter main"
_IMPORT_OR_EXPORT = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def add_assets(site: Site) -> None:
    site.texts |= {"assets/site.css": _style_sheet, "assets/viewer.js": _script, _ARENA: _arena}


def _style_sheet() -> str:
    templates = files("studio.publishing") / "templates"
    return "\n".join((templates / name).read_text("utf-8") for name in ("report.css", "site/site.css"))


def _script() -> str:
    """The viewer's modules as one plain script, since browsers refuse modules in a page that is opened from disk."""
    modules = ((files("studio.publishing.site") / f"viewer/{name}.js").read_text("utf-8") for name in _MODULES.split())
    return '"use strict";\n{\n' + _IMPORT_OR_EXPORT.sub("", "\n".join(modules)) + "}\n"


@cache
def _arena() -> str:
    return data_script(_ARENA, arena_model()).decode()

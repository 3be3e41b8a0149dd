"""The part of this application that a model's code may read, and no more."""

from importlib.resources import files
from pathlib import Path

from engine.reference.manual import documents
from engine.sandbox.bubblewrap import View
from engine.util.atomic import write_files
from harnesses.agent.tool_context import CACHE
from harnesses.text import render
from harnesses.workspace.caps import Caps
from harnesses.workspace.files import HOME, Files

_ENGINE = Path(str(files("engine"))).resolve()
_ROOT = _ENGINE.parent
_RESOURCES = ("__init__.py", "arena.xml", "block", "observation.toml", "records.toml", "rules.toml", "template")

VIEW = View(
    readable={str(path): path for path in (_ENGINE, *(_ROOT / "resources" / name for name in _RESOURCES))},
    # Installed from a wheel, these lie among the libraries.
    hidden=tuple(_ROOT / package for package in ("harnesses", "resources", "studio")),
    environment={"PYTHONPATH": f"{_ROOT}:{HOME}", "NUMBA_CACHE_DIR": f"{HOME}/{CACHE}"},
)


def fresh_workspace(folder: Path, caps: Caps) -> Files:
    docs = folder.resolve() / "docs"
    texts = {Path(name).name: text for name, text in documents().items()} | {"simulator.md": render("lab_guide.md")}
    write_files({docs / name: text.encode() for name, text in texts.items()})
    return Files(folder / "contents", caps, {"docs": docs, "simulator": _ENGINE})


def compiled_loops(workspace: Files) -> dict[str, bytes]:
    """Our machine code that the workspace lacks, by its path there.

    Numba reads a cache only where it can write. So it gets a copy, which also keeps what it compiles for later calls.
    Nothing is ever copied back.
    """
    from numba.core.caching import UserProvidedCacheLocator

    place = UserProvidedCacheLocator.get_suitable_cache_subpath
    ours = {f"{CACHE}/{place(path.parent)}/{path.name}": path for path in _ENGINE.rglob("__pycache__/*.nb[ic]")}
    return {name: path.read_bytes() for name, path in ours.items() if name not in workspace.entries}

"""What the lab's workspace starts with: the simulator, its documents and its compiled loops."""

from pathlib import Path

from engine.reference.manual import documents
from engine.util.atomic import write_files
from harnesses.agent.engine_view import ENGINE, engine_view
from harnesses.agent.tool_context import CACHE
from harnesses.prompt_text import render
from harnesses.workspace.caps import Caps
from harnesses.workspace.files import Files

VIEW = engine_view(also_readable={})


def fresh_workspace(folder: Path, caps: Caps) -> Files:
    docs = folder.resolve() / "docs"
    texts = {Path(name).name: text for name, text in documents().items()} | {"simulator.md": render("lab_guide.md")}
    write_files({docs / name: text.encode() for name, text in texts.items()})
    return Files(folder / "contents", caps, {"docs": docs, "simulator": ENGINE})


def compiled_loops(workspace: Files) -> dict[str, bytes]:
    """Returns the Numba cache files that the workspace lacks, by their path there.

    Numba reads a cache only where it can write. So it gets a copy, which also keeps what it compiles for later calls.
    Nothing is ever copied back.
    """
    from numba.core.caching import UserProvidedCacheLocator

    place = UserProvidedCacheLocator.get_suitable_cache_subpath
    ours = {f"{CACHE}/{place(path.parent)}/{path.name}": path for path in ENGINE.rglob("__pycache__/*.nb[ic]")}
    return {name: path.read_bytes() for name, path in ours.items() if name not in workspace.entries}

"""Finding and running a researcher's own Python files, which have the user's rights, and describing their errors."""

import sys
import traceback
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from engine.errors import InputError


def package_files(package: str) -> list[Path]:
    """The Python files of a top-level package or module, found without importing it."""
    spec = find_spec(package)
    if spec is None:
        raise InputError(
            f"No package named {package} is installed. Install it beside Arena Studio with pip or, for a file, write "
            f"{package}.py before the colon."
        )
    files = [path for folder in spec.submodule_search_locations or () for path in sorted(Path(folder).rglob("*.py"))]
    if not (files or (spec.has_location and spec.origin)):
        raise InputError(f"{package} has no Python source, so its hash cannot be recorded.")
    return files or [Path(str(spec.origin))]


def run_as_module(name: str, path: Path, source: str | bytes) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)  # Dataclasses look their module up there.
    module.__file__ = str(path)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def describe_error(error: BaseException, files: Collection[Path]) -> str:
    """The end of a sentence: the error, after the last line of these files that it passed. It names no folder."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places, message = [*places, (error.filename or "", error.lineno)], error.msg
    own = [f" at {Path(file).name}, line {line}" for file, line in places if Path(file) in files]
    return f"{own[-1] if own else ''}: {type(error).__name__}: {message.rstrip('.')}."

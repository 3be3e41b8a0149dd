"""A researcher's own harness: finding its source, loading it into the registry, and reporting its faults.

Loading runs its code with the user's rights. So it takes a reference that the user has just given, and plans hold no
such reference: only the harness's name and its source's hash.
"""

import ast
import hashlib
import inspect
import re
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from engine.errors import ArenaError, InputError, with_advice
from engine.util.user_code import describe_error, package_files, run_as_module
from harnesses.design.contract import Harness, Revision, Run
from harnesses.design.registry import HARNESSES, OWN_HARNESSES, HarnessEntry
from harnesses.llm.redaction import hide_keys

_IN_A_FILE = re.compile(r"(?P<place>.+\.py)(?::(?P<function>\w+))?", re.IGNORECASE)
_IN_A_PACKAGE = re.compile(r"(?P<place>\w+(?:\.\w+)*):(?P<function>\w+)")


@dataclass(frozen=True)
class HarnessSource:
    """Where a harness is, found without running any of it."""

    name: str  # its function's
    place: str  # a file's path, or a module's name
    files: dict[Path, bytes]  # the file, or every Python file of the package
    in_package: bool

    @property
    def sha256(self) -> str:
        """A lone file's own hash, or else the hash of the files' hashes in order of path."""
        hashes = [hashlib.sha256(data).hexdigest() for data in self.files.values()]
        return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def is_reference(text: str) -> bool:
    """Whether the text is meant as FILE.py, FILE.py:FUNCTION or MODULE:FUNCTION, and not as a harness's name."""
    return ":" in text or text.lower().endswith(".py")


def find_source(reference: str, locate: Callable[[str], Path] = Path) -> HarnessSource:
    """Reads a harness's source, and runs none of it. `locate` turns a file's name into its path."""
    if found := _IN_A_FILE.fullmatch(reference):
        path = locate(found["place"]).absolute()
        files = {path: _read(path)}
        source = HarnessSource(found["function"] or _only_function(path, files[path]), str(path), files, False)
    elif found := _IN_A_PACKAGE.fullmatch(reference):
        source = HarnessSource(found["function"], found["place"], _package_files(found["place"]), True)
    else:
        raise InputError(f"Name a harness of your own as FILE.py:FUNCTION or MODULE:FUNCTION, not as '{reference}'.")
    if source.name.lower() in HARNESSES:
        raise InputError(f"There is already a harness named {source.name.lower()}. Give your function another name.")
    return source


_registered: dict[tuple[str, str], HarnessSource] = {}  # by name and hash, as are the functions
_functions: dict[tuple[str, str], Harness] = {}
_imported: dict[str, str] = {}  # each package's hash when it was imported
_loading = threading.Lock()


def load_harness(source: HarnessSource) -> HarnessEntry:
    """Registers a harness and runs its module now, so that a fault shows before anything is spent."""
    return register_harness(source, describe_harness(source))


def describe_harness(source: HarnessSource) -> str:
    """Runs the source's module, and returns the first line of its function's docstring."""
    return (inspect.getdoc(_function(source)) or "Your own harness.").partition("\n")[0]


def register_harness(source: HarnessSource, description: str = "") -> HarnessEntry:
    """Gives a harness an entry for as long as this process lasts. Its module is run when a run first needs it."""
    name, key = source.name, (source.name, source.sha256)
    entry = HarnessEntry(name, name, name, description, partial(_perform, source), refines=True, spars=True)
    OWN_HARNESSES[key], _registered[key] = entry, source
    return entry


def registered_sources() -> tuple[HarnessSource, ...]:
    """The harnesses that the user has named to this process, for another process to register."""
    return tuple(_registered.values())


def _function(source: HarnessSource) -> Harness:
    with _loading:
        key = source.name, source.sha256
        if key not in _functions:
            _functions[key] = _checked(source, getattr(_module(source), source.name, None))
        return _functions[key]


def _module(source: HarnessSource) -> ModuleType:
    package = _top(source.place)
    if source.in_package:
        other_version = _imported.get(package, source.sha256) != source.sha256
        if other_version or _package_files(source.place) != source.files:
            raise InputError(f"The package {package} has changed since it was loaded. Start Arena Studio again.")
    try:
        return import_module(source.place) if source.in_package else _run_file(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"The harness {source.name} cannot be loaded{_fault(source, error)}") from error
    finally:
        if source.in_package and package in sys.modules:
            _imported[package] = source.sha256


def _checked(source: HarnessSource, function: Harness | None) -> Harness:
    if function is None:
        raise InputError(f"{source.place} has no function named {source.name}.")
    try:
        inspect.signature(function).bind("run")
    except (TypeError, ValueError):
        raise InputError(f"{source.name} in {source.place} must be a function of one argument, the run.") from None
    return function


def _perform(source: HarnessSource, run: Run) -> Revision | None:
    """Runs the harness. A fault of its own is reported as that, and not as the application's."""
    try:
        artifact = _function(source)(run)
    except ArenaError:
        raise
    except (Exception, SystemExit) as error:
        raise ArenaError(f"The harness {source.name} failed{_fault(source, error)}") from error
    if artifact is not None:
        if not (isinstance(artifact, Revision) and artifact.bot):
            raise ArenaError(f"The harness {source.name} must return a Revision that has a bot, or None.")
        run.keep(artifact)
    return artifact


def _fault(source: HarnessSource, error: BaseException) -> str:
    return hide_keys(describe_error(error, source.files))


def _run_file(source: HarnessSource) -> ModuleType:
    """Runs the very bytes that were hashed."""
    ((path, data),) = source.files.items()
    return run_as_module(f"own_harness_{source.sha256[:12]}", path, data)


def _only_function(path: Path, data: bytes) -> str:
    try:
        tree = ast.parse(data)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path} is not valid Python: {error}.".replace("<unknown>, ", "")) from None
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    if len(names) != 1:
        defined = ", ".join(names) or "no function"
        raise InputError(f"{path} defines {defined}. Name the harness's function, as in {path.name}:FUNCTION.")
    return names[0]


def _package_files(module: str) -> dict[Path, bytes]:
    return {path: _read(path) for path in package_files(_top(module))}


def _top(module: str) -> str:
    return module.partition(".")[0]


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {with_advice(error)}") from None

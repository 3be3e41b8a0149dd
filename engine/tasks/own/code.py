"""The code of a researcher's task: finding and hashing it without running any, loading it, and reporting its faults.

Loading runs it with the user's rights. Only a task file that the user has added leads here, and never a stored plan.
"""

import ast
import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.errors import ArenaError, InputError
from engine.robot.containers import read_file
from engine.robot.files import source_text
from engine.tasks.task import Task
from engine.util.encoding import declare_utf8
from engine.util.user_code import describe_error, package_files, run_as_module

RANDOM = "random"  # in place of an opponent's file

_IN_A_FILE = re.compile(r"(?P<place>.+\.py):(?P<name>\w+)", re.IGNORECASE)
_IN_A_PACKAGE = re.compile(r"(?P<place>\w+(?:\.\w+)*):(?P<name>\w+)")
_GYMNASIUM_ID = re.compile(r"(?:(?P<place>\w+(?:\.\w+)*):)?[\w/.-]+-v\d+")

_packages: dict[str, str] = {}  # each package's hash when this process first loaded a task from it
_neighbours: set[str] = set()  # the files beside a task that this process may have imported


def source_files(task: Task) -> list[Path]:
    """The environment's and the opponents' files, with the modules beside them that they import, or their package."""
    files = _named_files(task)
    homes = {file: file.parent for file in files}
    for file in files:  # It grows.
        for found in _imported_files(file, homes[file]):
            if found not in homes:
                homes[found] = homes[file]
                files.append(found)
    return files if _IN_A_FILE.fullmatch(task.environment) else [*files, *package_files(_package(task))]


def digest(files: list[Path]) -> str:
    """A hash of the files, whatever their line ends."""
    hashes = (hashlib.sha256(read_file(file).replace(b"\r\n", b"\n")).digest() for file in files)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


class Code:
    """A task's code, ready to load. Raises if it is not the code that the task's tag stands for."""

    def __init__(self, task: Task) -> None:
        self._task, self._files = task, source_files(task)
        if digest(self._files) != task.options["sha256"]:
            raise InputError(f"The code of {task.name} has changed since the task was read. Add the task again.")
        self._folders = [folder for file in _named_files(task) if (folder := str(file.parent)) not in sys.path]
        own = set(self._files)
        if not _IN_A_FILE.fullmatch(task.environment):
            files = package_files(package := _package(task))
            own -= set(files)
            if _packages.setdefault(package, digest(files)) != digest(files):
                raise InputError(f"The package {package} has changed since it was loaded. Start Arena Studio again.")
        # Another task, or an earlier version of this one, may have had modules of the same names.
        for name, module in list(sys.modules.items()):
            if getattr(module, "__dict__", {}).get("__file__") in _neighbours:
                del sys.modules[name]
        _neighbours.update(map(str, own))
        invalidate_caches()

    def make_environment(self) -> Any:
        reference, arguments = self._task.environment, self._task.options["arguments"]
        if found := _IN_A_FILE.fullmatch(reference):
            return self.find(found["place"], found["name"])(**arguments)
        if found := _IN_A_PACKAGE.fullmatch(reference):
            return _member(import_module(found["place"]), found["place"], found["name"])(**arguments)
        return import_module("gymnasium").make(reference, disable_env_checker=True, **arguments)

    def find(self, file: str, name: str) -> Any:
        """Runs one of the task's files, and returns the function or class of that name."""
        path = _path(self._task, file)
        return _member(run_as_module(f"own_task_{path.stem}", path, _text(path)), file, name)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Reports an error in the researcher's code as that, and keeps what it prints out of a command's results."""
        sys.path += self._folders  # Last, so that no file of the user's hides a module of ours.
        try:
            with redirect_stdout(sys.stderr):
                yield
        except ArenaError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"The code of {self._task.name} failed{describe_error(error, self._files)}") from error
        finally:
            sys.path[:] = [each for each in sys.path if each not in self._folders]


def _member(module: ModuleType, place: str, name: str) -> Any:
    if not callable(found := getattr(module, name, None)):
        raise InputError(f"{place} has no function or class named {name}.")
    return found


def _named_files(task: Task) -> list[Path]:
    in_a_file = _IN_A_FILE.fullmatch(task.environment)
    names = [*([in_a_file["place"]] if in_a_file else []), *task.options["policies"].values()]
    return [_path(task, name) for name in names if name != RANDOM]


def _path(task: Task, name: str) -> Path:
    return Path(task.folder, name).resolve()


def _text(path: Path) -> str:
    return declare_utf8(source_text(read_file(path), str(path)))


def _imported_files(file: Path, home: Path) -> Iterator[Path]:
    """The Python files of the modules and packages in `home` that a file imports."""
    if not read_file(file).strip():
        return
    try:
        tree = ast.parse(_text(file))
    except SyntaxError as error:
        raise InputError(f"{file} is not valid Python: {error.msg}, on line {error.lineno}.") from None
    for node in ast.walk(tree):
        names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names = [node.module]
        for top in (name.partition(".")[0] for name in names):
            yield from sorted([*home.glob(f"{top}.py"), *home.glob(f"{top}/**/*.py")])


def _package(task: Task) -> str:
    found = _IN_A_PACKAGE.fullmatch(task.environment) or _GYMNASIUM_ID.fullmatch(task.environment)
    if not found or (found["place"] or "").lower().endswith(".py"):
        raise InputError(
            f"Name the environment as FILE.py:NAME, as MODULE:NAME or by a Gymnasium id, not as {task.environment!r}."
        )
    return (found["place"] or "gymnasium").partition(".")[0]

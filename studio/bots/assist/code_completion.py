"""Completion and help for a controller's code, from jedi. Call it only in a process of its own.

jedi gets the text and no path, and searches only Python's own folders, so nothing of a bot is imported or run.
What it finds is then put to the sandbox's own rules.
"""

import builtins
import inspect
import re
import shutil
import sysconfig
from functools import cache, reduce
from importlib import import_module
from keyword import iskeyword
from pathlib import Path

import jedi  # type: ignore[import-untyped]
import numpy as np

from engine.sandbox import permitted
from engine.sandbox.namespace import Library
from engine.sandbox.static import check_controller
from studio.bots.assist.suggestions import Completions, Suggestion
from studio.util.home import cache_folder

_PRELUDE = "import " + ", ".join(f"{module} as {name}" for name, module in permitted.PRELOADED.items()) + "\n"
_IMPORT = re.compile(r"\s*(?:import|from)\s+")
_IMPORT_FROM = re.compile(r"\s*from\s+([\w.]+)\s+import\s")
_KNOWN_MODULES = ("__main__", "builtins", "_random", "_collections_abc", *permitted.IMPORTABLE)
_MAX_HELP_PARAGRAPHS, _MAX_HELP_CHARACTERS = 2, 320

jedi.settings.cache_directory = str(cache_folder() / "jedi")


def clear_cache() -> None:
    shutil.rmtree(jedi.settings.cache_directory, ignore_errors=True)


def warm_up() -> None:
    for source in ("math.", "np.", "np.zeros(3)."):
        complete(source, len(source))


def complete(source: str, position: int) -> Completions:
    start = _word_start(source, position)
    line = source[source.rfind("\n", 0, start) + 1 : start]
    if _IMPORT.fullmatch(line):
        return Completions(start, [Suggestion(name, "module") for name in permitted.IMPORTABLE])
    if source[start : start + 1].isdigit() or re.search(r"\b\d+\.\Z|\b(def|class|as|for) +\Z", line):
        return Completions(start, [])
    script = _script(f"{source[:start]}_{source[start:]}")  # Without a name here, jedi loses the scope.
    if (module := _owner(script, source, start)) is not None:
        names = [name for name in dir(_view(module)) if _passes(f"{module}.{name}", module)] if _view(module) else []
        names.sort(key=lambda name: (name[0].isupper(), name))
        return Completions(start, [Suggestion(name) for name in names])
    owner = "value." if line.endswith(".") else ""
    found = [each for each in script.complete(*_place(source, start)) if _is_known(each.module_name)]
    # jedi also finds the names that only its own description of the builtins has.
    found = [each for each in found if owner or each.module_name != "builtins" or _is_builtin(each.name)]
    # The controller's own names come first, and they alone may be private.
    own = [each.name for each in found if each.module_name == "__main__" and not each.name.startswith("__")]
    others = sorted((each.name for each in found if not each.name.startswith("_")), key=lambda name: name[0].isupper())
    legal = [name for name in dict.fromkeys(own + others) if iskeyword(name) or _passes(owner + name.rstrip("="))]
    return Completions(start, [Suggestion(name) for name in legal], eager=bool(owner))


def describe(source: str, position: int) -> str:
    start = _word_start(source, position)
    word = re.match(r"\w*", source[start:])
    if not word or not word[0].isidentifier() or iskeyword(word[0]) or start + len(word[0]) <= position:
        return ""
    script = _script(source)
    if (module := _owner(script, source, start)) is not None:
        return _library_help(module, word[0])
    names = [name for name in script.help(*_place(source, start + 1)) if _is_known(name.module_name)]
    return _shortened(names[0].docstring()) if names else ""


def _library_help(module: str, name: str) -> str:
    if not (_view(module) and hasattr(_view(module), name)):
        return ""
    value = getattr(_view(module), name)
    if isinstance(value, float):
        return f"{name} = {value}"
    about = _shortened(inspect.getdoc(value) or "")
    try:
        return about if about.startswith(f"{name}(") else f"{name}{inspect.signature(value)}\n{about}"
    except (TypeError, ValueError):  # Not callable, or written in C without a signature.
        return about


def _shortened(text: str) -> str:
    paragraphs = [" ".join(each.split()) for each in text.split("\n\n") if "\n---" not in each][:_MAX_HELP_PARAGRAPHS]
    joined = "\n".join(paragraphs).replace("`", "").strip()
    return joined if len(joined) <= _MAX_HELP_CHARACTERS else joined[:_MAX_HELP_CHARACTERS] + "…"


def _owner(script: jedi.Script, source: str, start: int) -> str | None:
    """The module whose member begins at `start`."""
    if importing := _IMPORT_FROM.match(source, source.rfind("\n", 0, start) + 1, start):
        return importing[1]
    if not re.fullmatch(r"\w\.", source[max(start - 2, 0) : start]):
        return None
    modules = [name for name in script.infer(*_place(source, start - 1)) if name.type in ("module", "namespace")]
    return str(modules[0].full_name) if modules else None


def _view(module: str) -> object:
    """The module as a controller sees it, or None if it may not."""
    package, *rest = module.split(".")
    if package not in permitted.IMPORTABLE:
        return None
    import_module(package)
    top: object = _library().view(package)
    return reduce(lambda owner, name: getattr(owner, name, None), rest, top)


@cache
def _library() -> Library:
    return Library(seed=0)


@cache
def _passes(callee: str, module: str = "math") -> bool:
    return not check_controller(f"import {module}\ndef policy_step(obs): {callee}()")


def _is_builtin(name: str) -> bool:
    return iskeyword(name) or hasattr(builtins, name) or name.endswith("=")


def _is_known(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _KNOWN_MODULES


def _word_start(source: str, position: int) -> int:
    while position and (source[position - 1].isalnum() or source[position - 1] == "_"):
        position -= 1
    return position


def _place(source: str, position: int) -> tuple[int, int]:
    """jedi's line and column, below the prelude."""
    return source.count("\n", 0, position) + 2, position - source.rfind("\n", 0, position) - 1


def _script(source: str) -> jedi.Script:
    jedi.settings.auto_import_modules = []
    jedi.settings.dynamic_params_for_other_modules = False
    standard = Path(sysconfig.get_path("stdlib"))
    folders = [standard, standard / "lib-dynload", Path(np.__file__).parents[1]]
    project = jedi.Project(standard, sys_path=list(map(str, folders)), smart_sys_path=False)
    source = re.sub(r"\bsys\b", "_sy", source)  # jedi would search a folder that the text adds to sys.path.
    return jedi.Script(_PRELUDE + source, project=project, environment=jedi.InterpreterEnvironment())

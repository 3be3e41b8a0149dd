"""No file can be opened under confinement, so whatever the libraries import late must already be loaded."""

import pkgutil

import numpy as np

from engine.sandbox import permitted
from engine.sandbox.child import Program
from engine.sandbox.limits import Limits
from engine.sandbox.process import Sandbox
from tests.engine.sandbox.guests import PYTHON, call, printed

# Calls every permitted function and method with several kinds of argument, and notes each import that was tried.
SWEEP = """
import warnings, numpy as np
from engine.sandbox.namespace import Library, View

class Spy:
    def find_spec(name, *_):
        if not name.startswith("encodings."):  # The arguments below name no real codec.
            missed.add(f"{label}: {name}")

def sweep(owner, prefix, depth):
    global label, tried
    for name in dir(owner):
        label = f"{prefix}.{name}"
        if name.startswith("_") or name in SKIPPED:
            continue
        try:
            member = getattr(owner, name)
        except Exception:
            continue
        if isinstance(member, View):
            if member not in seen:
                seen.add(member)
                sweep(member, member.__name__, 0)
            continue
        for make in ARGUMENTS if callable(member) else ():
            label = f"{prefix}.{name}"
            try:
                result = member(*make())
                repr(result), str(result)
            except Exception:
                continue
            tried += 1
            if depth == 0 and type(result) not in seen:
                seen.add(type(result))
                sweep(result, label + "()", 1)

v, m = lambda: np.array([3.0, 1.0, 2.0]), lambda: np.eye(3) + 1
ARGUMENTS = [tuple, lambda: [2], lambda: [v()], lambda: [m()], lambda: ["ab"], lambda: [np.array(["a"])],
    lambda: [2, 3],
    lambda: [v(), 2], lambda: [v(), v()], lambda: [m(), m()], lambda: [v(), v(), 1], lambda: [v(), v(), v()],
    lambda: ["A", ["x"]], lambda: [np.array(["a"]), "a"], lambda: [[1, 2]], lambda: [abs], lambda: [int]]
SKIPPED = {"test", "info", "show_runtime", "tofile", "dump", "ctypes", "cffi"}
missed, seen, tried = set(), set(), 0
warnings.simplefilter("ignore")
sys.meta_path.insert(0, Spy)
library = Library(0)
for module in ("math", "numpy", "random", "collections", "typing"):
    sweep(library.view(module), module, 0)
reply = sorted(missed), tried > 3000
"""


def test_no_permitted_function_needs_a_late_import():
    program = Program(PYTHON.entry, ("engine.sandbox.controller_runner",))
    with Sandbox(program, b"", bytes, Limits(call_cpu_seconds=60), True) as sandbox:
        assert call(sandbox, SWEEP).decode() == "([], True)"


def test_every_public_submodule_can_be_imported():
    found = [
        module.name
        for package in (np, np.fft, np.linalg, np.polynomial, np.random)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    not_api = ("._", "tests", "conftest", "compat")
    modules = [name for name in found if permitted.is_importable(name) and not any(word in name for word in not_api)]
    assert printed("".join(f"import {name}\n" for name in modules) + "print('done')") == "done\n"


def test_everyday_code_works_as_it_does_unconfined():
    code = r"""
        import random, typing, numpy.typing as npt
        a = np.arange(12.0).reshape(3, 4)
        print(a.std(), a.var(), a.prod(), a.clip(1, 2), np.median(a), np.unique(a), np.percentile(a, 30), f"{a}")
        print(np.fft.rfft(a), np.polynomial.Polynomial.fit(a[0], a[1], 1), np.linalg.svd(a), np.dtype("f4,i2"))
        print(np.einsum("ij,kj", a, a, optimize=True), (np.ones((600, 600)) * 2 + 1).sum(), npt.NDArray[np.float64])
        print(collections.Counter("aab").most_common(1), collections.UserDict(a=1).copy(), random.sample(range(9), 2))
        for codec in "ascii latin-1 cp1252 utf-8-sig utf-16 utf-16-le utf-32-be unicode_escape".split():
            print("é\N{DEGREE SIGN}".encode(codec, "namereplace").decode(codec))
        größe = np.float64(1) / 0
        for mistake in (lambda: a + "x", lambda: a[9], lambda: a.sum(5), lambda: a @ a, lambda: np.float):
            try: mistake()
            except Exception as error: print(error)
    """
    assert printed(code) == printed(code, confined=False)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.sandbox.limits import Limits
from engine.sandbox.static import check_controller
from tests.support.paths import BENCH_BOTS, SAMPLES

STEP = "\ndef policy_step(obs): return {}\n"

REJECTED = {
    "syntax": [
        "x = (",
        "return 1",
        "x = '\0'",
        "x = '\ud800'",
        "a[*b]",
        "a[(1), *b, (2)]",
        "def f(*a: *T): ...",
        "type X = int",
        "f'{d['k']}'",
        "f'{\"\\n\"}'",
        "```python",
    ],
    "import": [
        "import os",
        "if False: import itertools",
        "import numpy.ma",
        "import numpy.lib.stride_tricks",
        "from numpy import testing",
        "from typing import sys",
        "from . import x",
        "from math import *",
        "import math as signal; print(signal)",
    ],
    "builtin": ["input = 1", "self.open", "getattr(a, 'b')", "__import__('x')", "print(__builtins__)", "f'{vars()}'"],
    "module-name": ["self.signal", "signal.append(1)", "a.http.b"],
    "dunder": ["super().__init__()", "a['x__y']", "hasattr(a, '__len__')"],
    "file": ["a.tofile('x')", "a.dump", "hasattr(a, 'dump')"],
    "library": [
        "np.load",
        "np.ma.array",
        "np.zeros(3)[0]._x",
        "collections.namedtuple('P', 'x')._fields",
        "collections.abc.Mapping.register(A)",
        "import random as r; r._inst",
        "from numpy import linalg; linalg.core",
        "from numpy import load",
        "hasattr(np.linalg, 'save')",
    ],
    "pickle": ["f(allow_pickle=True)", "f(allow_pickle=0)"],
}
ACCEPTED = [
    "signal = 1; print(signal)",
    "import math as signal",
    "# import os\nx = 'os.system(open(__x__))'",
    "class A:\n    def __init__(self): self._x = self.load = self.register = 1",
    "random = A(); random._x",
    "import numpy.linalg, collections.abc; from numpy.typing import NDArray; from random import Random",
    "f(allow_pickle=False)",
    "a[(*b,)], a[(1, *b)], a[((1), # )\n *b)]",
    "match x:\n    case [1, *_]: pass",
    "f'{d[\"k\"]:>{w}}\\n' f'''{d['k']\n}'''",
    "np.std(a), numpy.var(a), math.prod(a), np.cbrt(8)",
    "x = '\\d'; x is 1",
]


def verdicts(source):
    return [(finding.rule, finding.severity, finding.line) for finding in check_controller(source)]


@pytest.mark.parametrize(
    ("rule", "code"), [(rule, code) for rule, codes in REJECTED.items() for code in codes], ids=ascii
)
def test_each_rejection_has_its_rule_and_line(rule, code):
    assert verdicts(f"\n{code}{STEP}") == [(rule, "error", 2)]


@pytest.mark.filterwarnings("ignore:::controller")
@pytest.mark.parametrize("code", ACCEPTED)
def test_lookalikes_pass_in_silence(code):
    assert verdicts(code + STEP) == []


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("newer-python", "math.cbrt(8)"),
        ("newer-python", "import typing as t; t.Self"),
        ("newer-python", "from typing import Self"),
        ("newer-python", "ExceptionGroup"),
        ("array-method", "a.std()"),
        ("array-method", "np.array(a).prod()"),
    ],
)
def test_what_may_fail_in_the_competition_is_a_warning(rule, code):
    assert verdicts(code + STEP) == [(rule, "warning", 1)]


@pytest.mark.parametrize(
    "source",
    ["", "def step(obs): ...", "from __future__ import annotations" + STEP, "try: pass\nexcept* E: pass" + STEP],
)
def test_what_python_3_10_could_not_load_is_rejected(source):
    assert [severity for _, severity, _ in verdicts(source)] == ["error"]


def test_all_findings_come_in_one_pass_with_the_lines_of_the_users_file():
    source = "\ufeff```python\r\nimport os\r\n(a\r\n  .dump)\r\npolicy_step = eval\r\n```\r\n"
    assert verdicts(source) == [("import", "error", 2), ("file", "error", 4), ("builtin", "error", 5)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: "#" * 20_000_001,
        lambda: "x=1\n" * 4_999_000,
        lambda: "f'" + "{x}" * 5_000_000 + "'",
        lambda: "(" * 100_000,
        lambda: "-" * 100_000 + "1",
        lambda: "1" + "+1" * 100_000,
        lambda: "a" + ".b" * 100_000,
        lambda: "if a: pass\n" + "elif a: pass\n" * 20_000,
        lambda: "9" * 100_000,
    ],
)
def test_absurd_sources_get_one_finding(make):
    assert [rule for rule, _, _ in verdicts(make() + STEP)] == ["syntax"]


def test_a_source_that_would_take_minutes_to_compile_is_given_up_on():
    (finding,) = check_controller("x = lambda: 0\n" * 100_000 + STEP, Limits(call_cpu_seconds=0.3))
    assert finding.rule == "syntax"
    assert "CPU-seconds" in finding.message


def test_a_long_source_gets_the_same_findings():
    source = "import os\na.std()" + STEP
    assert check_controller(source + "#" * 200_000) == check_controller(source) != []


def test_a_large_table_in_a_string_passes():
    assert verdicts(f"TABLE = '''{'0.125 ' * 3_000_000}'''{STEP}") == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*ACCEPTED, *(code for codes in REJECTED.values() for code in codes)]) | st.text()))
def test_any_text_gets_findings_on_its_own_lines(parts):
    source = "\n".join(parts)
    assert all(1 <= line <= len(source.splitlines()) + 1 for _, _, line in verdicts(source))


def test_our_own_bots_have_no_errors():
    files = [*SAMPLES.glob("*/controller.py"), *BENCH_BOTS.glob("*/controller.py")]
    assert {severity for file in files for _, severity, _ in verdicts(file.read_text())} <= {"warning"}
    assert files

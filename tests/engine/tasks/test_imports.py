import pytest

from engine.tasks.imports import check_imports


@pytest.mark.parametrize(
    ("statement", "path"),
    [
        ("import os, numpyro.infer", "numpyro.infer"),
        ("from engine import tasks", "engine.tasks"),
        ("from . import os", ".os"),
    ],
)
def test_other_imports_are_refused_by_their_whole_path_wherever_they_are(statement, path):
    fault = check_imports(f"\ufeffimport numpy.linalg\r\ndef f():\r\n    {statement}\r\n").fault
    assert fault.line == 3 and fault.message.endswith(f"not {path}")


def test_what_can_hide_an_import_is_flagged_and_not_refused():
    checked = check_imports("import importlib.util\nrun = exec\nmodel.eval()\nbuiltins.eval('1')\n__import__('os')")
    assert checked.fault is None
    assert [flag.split(",")[0] for flag in checked.flags] == [
        "line 1 uses importlib",
        "line 2 uses exec",
        "line 4 uses eval",
        "line 5 uses __import__",
    ]


@pytest.mark.parametrize(
    "source", ["x = '\0'", "x = " + "-" * 100_000 + "1", "def f(:"], ids=["null", "deep", "broken"]
)
def test_what_cannot_be_parsed_is_a_fault(source):
    assert check_imports(source).fault.kind == "SyntaxError"

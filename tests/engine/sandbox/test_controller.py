import pickle
import random

import numpy as np
import pytest

from engine.errors import InputError
from engine.sandbox.errors import ControllerError
from engine.sandbox.limits import Limits
from tests.engine.sandbox.guests import call, commands, controller, printed

both_ways = pytest.mark.parametrize("confined", [True, False])


def error_of(source, **options):
    with controller(source, **options) as running, pytest.raises(ControllerError) as caught:
        call(running)
    return caught.value


def returning(expression):
    return f"def policy_step(obs): return {expression}"


@both_ways
def test_globals_persist_and_the_decoder_gets_frames_answers_and_commands(confined):
    source = """
        calls = []
        def policy_step(obs):
            calls.append(1)
            print(obs["setup"], obs["frame"], obs["ask"](b"why"), obs["remembered"])
            return {"b": 7, "a": len(calls) / 10}
    """
    with controller(source, ("a", "b"), confined=confined) as running:
        assert call(running, b"x") == np.float64([0.1, 1]).tobytes()
        assert call(running, b"y") == np.float64([0.2, 1]).tobytes()
        assert running.output == [
            (0, "b'setup' b'x' b'WHY' None\n"),
            (1, "b'setup' b'y' b'WHY' {'a': 0.1, 'b': 1.0}\n"),
        ]


@pytest.mark.parametrize(
    ("value", "command"),
    [
        ("-3.5", -1),
        ("math.inf", 1),
        ("-math.inf", -1),
        ("0", 0),
        ("True", 1),
        ("np.True_", 1),
        ("np.float32(0.5)", 0.5),
        ("np.int8(-1)", -1),
        ("[0.25]", 0.25),
        ("np.array(0.25)", 0.25),
        ("np.array([[2.0]])", 1),
    ],
)
def test_numbers_are_converted_and_clipped(value, command):
    with controller(returning(f"collections.OrderedDict(a={value})"), ("a",)) as running:
        assert commands(call(running)) == (command,)


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("None", "returned None"),
        ("0.5", "type float"),
        ("[0.5]", "type list"),
        ("np.zeros(1)", "type ndarray"),
        ("{}", "no command for 'a'"),
        ("collections.defaultdict(float)", "no command for 'a'"),
        ("{'a': 0, 'b': 0}", "'b', which the robot does not have"),
        *((f"{{'a': {bad}}}", "one number") for bad in ("'0.5'", "None", "[1, 2]", "[]", "['1']", "1j", "[[1], 2]")),
        *((f"{{'a': {nan}}}", "NaN") for nan in ("math.nan", "[np.float32('nan')]")),
    ],
)
def test_a_bad_return_value_is_an_error_that_says_why(returned, words):
    error = error_of(returning(returned), motors=("a",))
    assert (error.kind, error.limit) == ("BadReturnValue", None)
    assert words in error.message


def test_a_traceback_shows_only_the_users_lines_numbered_as_in_their_file():
    error = error_of(
        "\ufeff```python\r\ndef invert():\r\n    np.linalg.inv([[0]])\r\ndef policy_step(obs):\r\n    invert()\r\n```"
    )
    assert (error.kind, error.message, error.line) == ("LinAlgError", "Singular matrix", 3)
    assert error.traceback.splitlines() == [
        "Traceback (most recent call last):",
        '  File "controller.py", line 5, in policy_step',
        "    invert()",
        '  File "controller.py", line 3, in invert',
        "    np.linalg.inv([[0]])",
        "LinAlgError: Singular matrix",
    ]
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


@pytest.mark.parametrize(
    ("source", "kind", "line"),
    [
        ("x = 1\ny = (", "SyntaxError", 2),
        ("\n```\nx = 1", "SyntaxError", 2),
        ("x = 1\n1 / 0", "ZeroDivisionError", 2),
        ("x = 1", "NameError", None),
        ("policy_step = 1", "NameError", None),
        ("raise SystemExit(0)", "SystemExit", 1),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", 1),
        ("def f(): f()\nf()", "RecursionError", 1),
        ("class E(Exception):\n    def __str__(self): raise SystemExit\nraise E", "E", 3),
        *((f"import {module}", "ImportError", 1) for module in ("os", "numpy.ma", "numpy.lib.format", "heapq")),
        *((f"from numpy import {name}", "ImportError", 1) for name in ("*", "load", "lib", "_core")),
        ("from . import x", "ImportError", 1),
        ("from __future__ import annotations", "ImportError", 1),
        ("import numpy.absent", "ModuleNotFoundError", 1),
        *((name, "NameError", 1) for name in ("random", "typing", "open", "getattr", "eval", "exit")),
        *((name, "AttributeError", 1) for name in ("np.load", "np.ma", "np._core", "collections._sys", "np.emath")),
        *((edit, "AttributeError", 1) for edit in ("math.pi = 3", "del np.pi", "np.linalg.new = 1")),
        ("import typing; typing.sys", "AttributeError", 1),
    ],
)
def test_a_failure_to_load_shows_at_the_first_receive(source, kind, line):
    error = error_of(source)
    assert (error.kind, error.line) == (kind, line)


def test_the_environment_is_the_competitions():
    code = """
        import numpy.linalg as la, collections.abc
        from numpy.random import default_rng
        from typing import NamedTuple
        class Point(NamedTuple):
            x: Undefined
        def f(a: Undefined) -> AlsoUndefined: ...
        print(__name__, np is numpy, la is np.linalg, isinstance({}, collections.abc.Mapping), Point(1))
        print(hasattr(np, "save"), "sin" in dir(np), "save" in dir(np))
    """
    assert printed(code) == "__policy__ True True True Point(x=1)\nFalse True False\n"


def test_the_private_generators_start_from_the_seed():
    seed = 3115393550
    expected = f"{random.Random(seed).random()} {np.random.RandomState(seed).rand()}\n"
    assert printed("import random; print(random.random(), np.random.rand())", seed=seed) == expected


def test_the_same_inputs_give_the_same_outputs_in_any_process():
    code = """
        import random
        random.seed(), np.random.seed()
        for generator in (random, np.random, random.Random(), random.SystemRandom(), np.random.RandomState(),
                          np.random.default_rng(), np.random.default_rng(), np.random.Generator(np.random.Philox())):
            print(generator.random())
        print(hash("text"), {"a", "b", "c", "d"})
        def depth():
            try: return depth() + 1
            except RecursionError: return 0
        print(depth())
    """
    first = printed(code, seed=1)
    assert first == printed(code, seed=1) == printed(code, seed=1, confined=False)
    draws = first.split()[:8] + printed(code, seed=2).split()[:8]
    assert len(set(draws)) == 16


def test_one_controller_leaves_nothing_for_the_next():
    printed("collections.Counter.mark = 1")
    assert printed("print(hasattr(collections.Counter, 'mark'))") == "False\n"


def test_warnings_are_printed_with_the_users_line():
    assert printed("x = 1\nnp.mean([])").startswith("controller.py:2: RuntimeWarning: Mean of empty slice.\n")


@both_ways
def test_what_lapack_prints_does_not_disturb_the_game(confined):
    code = """
        for _ in range(500):
            try: np.linalg.lstsq(np.full((3, 2), np.nan), np.ones(3))
            except np.linalg.LinAlgError: pass
    """
    assert printed(code, confined=confined) == ""


def test_text_is_bounded_and_has_no_terminal_controls():
    assert printed(r"print('\x1b[31mred\x1b]0;t\x07\r\x9b\u202e\té\ud800')") == "red]0;t\té?\n"
    error = error_of(r"raise type('A\x1b\nB', (Exception,), {})('\x1b[2J\0' + 'x' * 10**7)")
    assert error.kind == "A B"
    assert error.message.startswith("[2Jxx")
    assert len(error.message) + len(error.traceback) < 5000
    assert "\x1b" not in error.traceback


def test_output_is_kept_up_to_its_limit_and_the_game_goes_on():
    text = printed("for _ in range(1000): print('x' * 9999)", output_bytes=100_000)
    assert text == ("x" * 9999 + "\n") * 10 + "\n[Output past the limit of 100,000 bytes is not kept.]\n"


def test_large_frames_answers_and_early_prints_do_not_deadlock():
    source = (
        "print('x' * 500_000)\ndef policy_step(obs): return {'a': obs['ask'](obs['frame']) == obs['frame'].upper()}"
    )
    with controller(source, ("a",)) as running:
        assert commands(call(running, b"ab" * 10**6)) == (1,)


@both_ways
def test_a_hang_names_the_limit_and_the_line_and_keeps_the_output(confined):
    source = "def policy_step(obs):\n    print('before', end='')\n    while True: len('')"
    with controller(source, confined=confined, call_cpu_seconds=0.1) as running:
        with pytest.raises(ControllerError, match=r"0\.1 CPU-seconds") as caught:
            call(running)
        assert (caught.value.limit, caught.value.line) == ("call_cpu_seconds", 3)
        assert running.output == [(0, "before")]
        assert running.cpu_seconds() > 0.1
        with pytest.raises(ControllerError, match=r"0\.1 CPU-seconds"):
            call(running)


@pytest.mark.parametrize("growth", ["np.ones(10**9)", "[0] * 10**9", "while True: kept = [kept]"])
def test_running_out_of_memory_names_the_limit(growth):
    error = error_of(f"kept = []\n{growth}", memory_bytes=32 << 20)
    assert (error.kind, error.limit) == ("MemoryError", "memory_bytes")
    assert "32 MiB" in error.message


def test_the_allowance_of_memory_is_all_the_controllers():
    assert printed("a = np.ones((1800, 2000)); print((a[:300] @ a[:300].T)[0, 0])", memory_bytes=32 << 20) == "2000.0\n"


@pytest.mark.parametrize("value", [0, -1, float("nan")])
def test_limits_must_be_positive(value):
    with pytest.raises(InputError, match="call_cpu_seconds"):
        Limits(call_cpu_seconds=value)

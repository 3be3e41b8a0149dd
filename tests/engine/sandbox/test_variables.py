import json
import math
import textwrap
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sandbox.variables import MAX_BYTES, snapshot


def namespace_of(source):
    namespace = {"__name__": "__policy__", "np": np, "math": math, "deque": deque}
    exec(textwrap.dedent(source), namespace)
    return namespace


def seen(source):
    return json.loads(snapshot(namespace_of(source)))


def test_plain_values_and_simple_objects_are_shown_and_code_is_not():
    source = """
        from math import sqrt
        from collections import namedtuple
        speed, mode, ready, nothing = np.float32(1.5), "charge", np.True_, None
        goal, recent, gains = np.eye(2), deque([1, (2, 3)]), {"p": 1, (0, 1): {4}}
        class Filter:
            __slots__ = ("value", "unset")
            def update(self): pass
        class Plan:
            steps = 2
        class Derived(Plan):
            pass
        smooth, plan = Filter(), Derived()
        smooth.value, plan.next = 0.25, smooth
        Point = namedtuple("Point", "x y")
        here = Point(1, 2)
        def helper(): pass
        def policy_step(obs): pass
        policy_step.calls = 7
    """
    assert seen(source) == {
        "speed": 1.5,
        "mode": "charge",
        "ready": True,
        "nothing": None,
        "goal": [[1, 0], [0, 1]],
        "recent": [1, [2, 3]],
        "gains": {"p": 1, "(0, 1)": [4]},
        "Plan": {"steps": 2},
        "here": {"x": 1, "y": 2},
        "smooth": {"value": 0.25},
        "plan": {"next": {"value": 0.25}},
        "policy_step": {"calls": 7},
    }


@pytest.mark.parametrize(
    "base", ["object", "dict", "list", "tuple", "set", "deque", "int", "float", "str", "np.float32"]
)
def test_looking_runs_none_of_the_controllers_code(base):
    namespace = namespace_of(f"""
        calls = []
        def spy(name):
            def method(*arguments):
                calls.append(name)
                return type.__getattribute__(*arguments) if name == "class attribute" else 1
            return method
        names = "getattribute getattr repr str format len iter getitem eq hash bool float int index abs array dir"
        methods = {{f"__{{name}}__": spy(name) for name in [*names.split(), "array_finalize"]}}
        methods |= {{name: property(spy(name)) for name in ("__class__", "__dict__", "items", "ndim", "field")}}
        class Meta(type):
            __getattribute__, __eq__, __hash__ = spy("class attribute"), spy("meta"), spy("meta")
            __name__ = __mro__ = property(spy("meta"))
        Spy = Meta("Spy", ({base},), dict(methods))
        value, array = Spy(), np.zeros(3).view(Meta("Array", (np.ndarray,), dict(methods)))
        holders = [{{value: value, (value,): 1}}, {{value}}, [Spy]]
    """)
    namespace["calls"].clear()
    assert json.loads(snapshot(namespace))["array"] == [0, 0, 0]
    assert namespace["calls"] == []


def test_huge_and_endless_values_are_cut_and_do_not_crowd_out_the_rest():
    namespace = namespace_of("""
        table, log, text, big = np.zeros((500, 500, 9)), list(range(10**5)), "x" * 10**6, 10**9999
        loop = []
        loop += [loop] * 60
        state = {"mode": 3}
    """)
    shown = json.loads(written := snapshot(namespace))
    assert len(written) < MAX_BYTES / 10
    assert (shown["state"], shown["log"]["0"], shown["log"]["-1"]) == ({"mode": 3}, 0, 99_999)


_SCALARS = st.none() | st.booleans() | st.integers(-(2**64), 2**64) | st.floats(allow_nan=False) | st.text(max_size=20)


@given(
    st.recursive(_SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=9), inner), max_leaves=7)
)
def test_small_plain_values_arrive_exactly(value):
    assert json.loads(snapshot({"value": value})) == {"value": value}

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.observation.lazy import Observation
from engine.observation.schema import KEYS

OPERATIONS = [
    "obs[key]",
    "obs.get(key)",
    "obs.get(key, 5)",
    "key in obs",
    "len(obs)",
    "bool(obs)",
    "list(obs)",
    "list(reversed(obs))",
    "list(obs.keys())",
    "list(obs.values())",
    "list(obs.items())",
    "obs.keys() & {key}",
    "list(dict(obs).items())",
    "{**obs}",
    "(lambda **given: given)(**obs)",
    "obs | {key: 1}",
    "{key: 1} | obs",
    "obs | fresh",
    "obs == fresh",
    "fresh != obs",
    "whole == obs",
    "obs.copy(), type(obs.copy())",
    "repr(obs), str(obs), f'{obs}'",
    "obs.__setitem__(key, 7)",
    "obs.__delitem__(key)",
    "obs.pop(key)",
    "obs.pop(key, None)",
    "obs.popitem()",
    "obs.setdefault(key, 8)",
    "obs.update({key: 9}, extra=1)",
    "obs.update(fresh)",
    "len(obs.__ior__({key: 2}))",
    "obs.clear()",
    "obs.fromkeys([key], 0)",
    "obs[[]]",
    "hash(obs)",
    "obs.my_pos",
    "setattr(obs, 'note', 1)",
]
WHOLE = {key: key.upper() for key in KEYS}


def lazy(compute=str.upper):
    return Observation({"t": "T", "my_yaw": "MY_YAW"}, compute)


def outcome(operation, obs, key, fresh):
    try:
        return eval(operation, {"obs": obs, "key": key, "fresh": fresh, "whole": WHOLE})
    except (KeyError, TypeError, AttributeError) as error:
        return type(error)


def test_there_are_54_keys():
    assert len(KEYS) == len(lazy()) == 54


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from(OPERATIONS), st.sampled_from(["t", "contacts", "my_robot", "new"])), max_size=6)
)
def test_an_observation_acts_as_a_plain_dict(steps):
    obs, plain = lazy(), dict(WHOLE)
    for operation, key in steps:
        assert outcome(operation, obs, key, lazy()) == outcome(operation, plain, key, dict(WHOLE)), operation
    assert list(obs.items()) == list(plain.items())


@pytest.mark.parametrize("operation", ["obs['t']", "key in obs", "len(obs)", "bool(obs)", "obs.update(contacts=1)"])
def test_nothing_is_computed_until_it_is_read_and_then_only_once(operation):
    computed = []
    obs = lazy(computed.append)
    outcome(operation, obs, "contacts", None)
    assert computed == []
    assert obs["my_robot"] is obs.get("my_robot")
    assert computed == ["my_robot"]

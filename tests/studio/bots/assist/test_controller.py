import pytest

from engine.match.game import Game
from engine.match.observations import observation_at
from engine.observation.schema import KEYS
from engine.reference import records
from studio.background.workers import Workers
from studio.bots.assist import keys, python
from tests.support.bots import named

XML = '<body name="hull"><joint name="axle"/></body><motor name="left" description="Port"/><motor name="right"/>'
MOTORS = ["left", "right"]


def offered(marked):
    offer = keys.complete(marked.replace("|", ""), marked.index("|"), XML)
    return offer and [each.label for each in offer.suggestions]


@pytest.fixture(scope="module")
def jedi():
    """In a process of its own, as in the window: the sandbox's view of the libraries changes the process."""
    with Workers(1) as worker:

        def ask(marked, function=python.complete):
            answer = worker.submit(function, marked.replace("|", ""), marked.index("|")).result()
            return answer if isinstance(answer, str) else {each.label for each in answer.suggestions}

        yield ask


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('x = obs["|', KEYS),
        ("if f(obs.get('my|'):", KEYS),
        ('def policy_step(o):\n    o["|', KEYS),
        ('obs["platform"]["|', records.RECORDS["platform"]),
        ('obs["obs_history"][-1].get("|', records.RECORDS["obs_history[]"]),
        ('for c in obs["contacts"]:\n    if c["|', records.RECORDS["contacts[]"]),
        ('[p["|"] for p in obs["opponent_proximity"][:3]]', records.RECORDS["opponent_proximity[]"]),
        ('r = obs["opponent_robot"]\nfor n, g in r["geoms"].items():\n g["|', records.RECORDS["*_robot.geoms[]"]),
        ('obs["my_robot"]["joints"]["axle"]["|', records.RECORDS["*_robot.joints[]"]),
        ('obs["my_robot"]["joints"]["|', ["axle"]),
        ('obs["opponent_robot"]["joints"]["|', []),
        ('obs["my_actuator_velocity"]["|', MOTORS),
        ('obs["action_history"][-1]["|', MOTORS),
        ('return {"left": f(1, 2),\n  "|', MOTORS),
        ('a = a["x"]\na["|', MOTORS),
        ('print("|', []),
        ('# obs["|', []),
        ('"""\nobs["|', []),
    ],
)
def test_a_string_is_completed_from_what_it_looks_up(text, expected):
    assert offered(text) == list(expected)


def test_plain_code_is_left_to_jedi_and_a_bare_bracket_gets_quotes():
    assert offered('x = "a" + np.|') is None and offered("a[|") is None
    assert '"my_pos"' in offered("obs[|]")


def test_a_key_has_help():
    assert keys.describe('obs["my_yaw"]', 7, XML) == f"my_yaw: float\n{KEYS['my_yaw'].meaning}"
    assert keys.describe('{"left": 1}', 3, XML) == "left: motor\nPort"


def test_the_records_have_the_fields_of_a_real_observation():
    seen = {}

    def visit(path, value):
        if isinstance(value, dict) and records.fields(path):
            seen.setdefault(id(records.fields(path)), set()).update(value)
            assert value.keys() <= records.fields(path).keys(), path
        if isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else ((None, item) for item in value):
                visit(records.inside(path, key), item)

    for tick in (30, 260):
        visit("", observation_at(Game(named("cable-crab"), named("scoop-hauler"), seed=2, max_t=300), tick))
    for path, fields in records.RECORDS.items():
        assert {name for name, key in fields.items() if not key.meaning.startswith("Only")} <= seen[id(fields)], path


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "def f():\n    return np.|",
            {"clip", "linalg", "random"},
            {"load", "save", "lib", "ma", "ctypeslib", "_core"},
        ),
        ("math.|", {"atan2", "tau"}, {"cbrt", "__doc__"}),
        ("import numpy as n\nn.linalg.no|", {"norm"}, set()),
        ("np.random.|", {"normal", "default_rng"}, {"mtrand", "bit_generator"}),
        ("import random\nrandom.|", {"uniform", "Random"}, {"_os", "BPF"}),
        ("from math import |", {"hypot"}, {"cbrt"}),
        ("import |", {"math", "typing"}, {"os", "json"}),
        ("import os\nos.|", set(), {"system", "getcwd"}),
        ("a = np.zeros(3)\na.|", {"dot", "shape"}, {"tofile", "dump", "std", "__class__"}),
        (
            "_gain = 1\ndef f(speed):\n    x = |",
            {"_gain", "speed", "np", "abs", "not"},
            {"open", "eval", "AbstractSet"},
        ),
    ],
)
def test_jedi_offers_only_what_the_sandbox_permits(jedi, text, wanted, unwanted):
    names = jedi(text)
    assert wanted <= names and not unwanted & names


def test_library_functions_and_the_users_own_have_help(jedi):
    assert "arc tangent" in jedi("math.at|an2(1, 2)", python.describe)
    assert jedi("np.cl|ip(1, 2, 3)", python.describe).startswith("clip(a,")
    assert "Steers." in jedi('def aim(x):\n    """Steers."""\n|aim(1)', python.describe)
    assert jedi("np.lo|ad", python.describe) == ""


def test_jedi_runs_nothing_and_offers_nothing_from_a_bots_folder(jedi, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    (tmp_path / "helper.py").write_text(f"{mark}secret = 1\n")
    source = f"import sys\nsys.path.append({str(tmp_path)!r})\n{mark}import helper\nfrom helper import *\n"
    assert "secret" not in jedi(source + "helper.|") | jedi(source + "sec|")
    assert [path.name for path in tmp_path.iterdir()] == ["helper.py"]

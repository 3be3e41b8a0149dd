import pytest

from studio.background.workers import Workers
from studio.bots.assist import code_completion
from studio.bots.assist.advisor import _call_jedi


@pytest.fixture(scope="module")
def jedi():
    """In a process of its own, as in the window: the sandbox's view of the libraries changes the process."""
    with Workers(1) as worker:

        def ask(marked, function=code_completion.complete):
            answer = worker.submit(function, marked.replace("|", ""), marked.index("|")).result()
            return answer if isinstance(answer, str) else {each.label for each in answer.suggestions}

        yield ask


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
    assert "arc tangent" in jedi("math.at|an2(1, 2)", code_completion.describe)
    assert jedi("np.cl|ip(1, 2, 3)", code_completion.describe).startswith("clip(a,")
    assert "Steers." in jedi('def aim(x):\n    """Steers."""\n|aim(1)', code_completion.describe)
    assert jedi("np.lo|ad", code_completion.describe) == ""


def test_jedi_runs_nothing_and_offers_nothing_from_a_bots_folder(jedi, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    (tmp_path / "helper.py").write_text(f"{mark}secret = 1\n")
    source = f"import sys\nsys.path.append({str(tmp_path)!r})\n{mark}import helper\nfrom helper import *\n"
    assert "secret" not in jedi(source + "helper.|") | jedi(source + "sec|")
    assert [path.name for path in tmp_path.iterdir()] == ["helper.py"]


def test_a_cache_that_was_cut_short_is_made_again(tmp_path, monkeypatch):
    def suggestions():
        with Workers(1) as worker:
            return worker.submit(_call_jedi, "complete", "'a'.up", 6).result().suggestions

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    whole, cached = suggestions(), list(tmp_path.glob("arena-studio/jedi/*/*.pkl"))
    assert whole and cached
    for path in cached:
        path.write_bytes(path.read_bytes()[:100])
    assert suggestions() == whole

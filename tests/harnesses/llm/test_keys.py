import logging
import pickle
import traceback

import pytest

from harnesses.llm.budget import Budget
from harnesses.llm.client import Client
from harnesses.llm.errors import BadKey, KeyWithheld, ProviderFailure
from harnesses.llm.files import Model, load_models
from harnesses.llm.key_store import save_key
from harnesses.llm.keys import find_key, key_for
from harnesses.llm.redaction import HIDDEN
from tests.support.file_keyring import use_file_keyring
from tests.support.model_server import FORMATS, Fail, ModelServer

KEY = "made-up-key-0123456789"
pytestmark = pytest.mark.usefixtures("model_server")


def never_asked(*_):
    pytest.fail("asked")


def test_the_environment_comes_before_the_keyring(monkeypatch):
    use_file_keyring(monkeypatch)
    save_key("XAI_API_KEY", "from-ring\n")
    assert find_key("XAI_API_KEY") == "from-ring"
    monkeypatch.setenv("XAI_API_KEY", KEY)
    assert find_key("XAI_API_KEY") == KEY


def test_without_a_keyring_the_messages_name_the_variable():
    with pytest.raises(BadKey, match="Set XAI_API_KEY"):
        key_for(Model("grok", {"model": "xai/grok"}), never_asked)
    with pytest.raises(BadKey, match="Set XAI_API_KEY"):
        save_key("XAI_API_KEY", KEY)


@pytest.mark.parametrize(
    ("base", "variable", "asked_about"),
    [
        (None, "OPENAI_API_KEY", None),
        ("https://api.together.xyz/v1", "TOGETHER_API_KEY", None),
        ("http://localhost:8/v1", "OTHER", None),
        ("http://[::1]:8/v1", "OTHER", None),
        (None, "OTHER", "api.openai.com"),
        (None, "ANTHROPIC_API_KEY", "api.openai.com"),
        ("https://api.x.ai/v1", "OPENAI_API_KEY", "api.x.ai"),
        ("http://api.openai.com/v1", "OPENAI_API_KEY", "api.openai.com"),
        ("https://api.openai.com.example/v1", "OPENAI_API_KEY", "api.openai.com.example"),
        ("http://127.0.0.1.example:8", "OPENAI_API_KEY", "127.0.0.1.example:8"),
    ],
)
def test_a_key_leaves_its_provider_and_this_machine_only_by_consent(monkeypatch, base, variable, asked_about):
    monkeypatch.setenv(variable, KEY)
    model = Model("model", {"model": "openai/x", "api_base": base, "api_key": f"os.environ/{variable}"})
    questions = []
    assert key_for(model, lambda *question: not questions.append(question)) == KEY
    assert questions == ([(variable, asked_about)] if asked_about else [])
    if asked_about:
        with pytest.raises(KeyWithheld, match=asked_about):
            key_for(model, lambda *_: False)


def test_a_server_of_ones_own_needs_no_key(monkeypatch):
    settings = {"model": "openai/x", "api_base": "http://models.example/v1"}
    assert key_for(Model("model", settings), never_asked) is None
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert key_for(Model("model", {**settings, "api_key": "EMPTY"}), never_asked) is None


@pytest.mark.parametrize("form", FORMATS)
def test_litellm_finds_no_key_of_its_own(client, model_server, monkeypatch, form):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(variable, KEY)
    model_server.script("OK")
    client(form, api_key="none").complete("Design")
    assert KEY not in repr(model_server.requests)


@pytest.mark.parametrize("weak", ["Wintergreen", "4815162342"])
def test_a_key_that_is_a_plain_word_or_number_is_still_hidden(model_server, client, weak):
    model_server.script(f"Your key is {weak}.")
    assert client("chat", api_key=weak).complete("Design").text == f"Your key is {HIDDEN}."


@pytest.mark.parametrize("word", ["placeholder", "12345678"])
def test_a_stand_in_for_a_key_changes_no_reply_and_still_shows_in_no_error(client, model_server, word):
    model_server.script(code := "placeholder = 0.123456789", Fail(400, word))
    keyed = client("chat", api_key=word)
    assert keyed.complete("Design").text == code
    with pytest.raises(ProviderFailure, match="key hidden"):
        keyed.complete("Design")


@pytest.mark.parametrize("form", FORMATS)
def test_an_echoed_key_shows_nowhere(client, model_server, records, caplog, capfd, form):
    caplog.set_level(logging.DEBUG)
    model_server.script(Fail(500, f"{'x' * 580}{KEY}"), f"Your key is {KEY}. made", Fail(400, KEY), Fail(401, KEY[:12]))
    keyed, pieces, shown = client(form, api_key=KEY), [], []
    assert keyed.complete("Design", pieces.append).text == "".join(pieces) == f"Your key is {HIDDEN}. made"
    for error in (ProviderFailure, BadKey):
        with pytest.raises(error) as caught:
            keyed.complete("Design")
        shown += traceback.format_exception(caught.value)
    request = model_server.requests[0]
    assert KEY in repr(request.headers) and KEY not in repr((request.path, request.body))
    assert KEY[:8] not in repr((records, shown, keyed, caplog.text, capfd.readouterr()))


@pytest.mark.parametrize("form", FORMATS)
def test_a_redirect_does_not_carry_the_key_away(client, model_server, form):
    with ModelServer() as elsewhere, pytest.raises(ProviderFailure, match="redirects"):
        model_server.script(Fail(307, headers={"Location": elsewhere.url}))
        client(form, api_key=KEY).complete("Design")
    assert not elsewhere.requests


def test_a_call_to_loopback_passes_no_proxy(client, model_server, monkeypatch):
    model_server.script("OK")
    with ModelServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        client(api_key=KEY).complete("Design")
    assert not proxy.requests


def test_a_typed_key_is_never_stored_and_is_read_again_on_resume(model_server, tmp_path):
    (model,) = load_models(model_server.model_file(tmp_path, api_key=KEY))
    assert KEY not in repr((model, model.to_json(), pickle.dumps(model)))
    resumed = Model.from_json(model.to_json())
    model_server.script("OK")
    Client(resumed, Budget()).complete("Design")
    assert model_server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    model_server.model_file(tmp_path, api_key="for-another-host", api_base="https://models.example")
    assert key_for(resumed, never_asked) is None

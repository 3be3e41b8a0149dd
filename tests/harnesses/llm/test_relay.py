import pytest

from harnesses.llm.budget import Budget
from harnesses.llm.client import Client
from harnesses.llm.relay import AgentRequest, RelayClient
from harnesses.llm.settings import OUTPUT_CAPS
from tests.support.model_server import FORMATS, Say, events

KEY = "a-made-up-key"


def relay(model, form, body=None, cap=None, headers=None, may_be_empty=False):
    records = []
    request = AgentRequest(form, body or {}, headers or {}, True, cap, "Hi", may_be_empty)
    client = RelayClient(model, Budget(), records.append, request=request)
    return client.complete(request.text), client.events, records


@pytest.mark.parametrize("form", FORMATS)
def test_a_request_gets_the_key_and_the_cap_and_is_retried_and_charged(model_server, form):
    echo, answer = (Say("Look.", calls=[("bash", {"command": command})]) for command in (KEY, "ls"))
    model_server.script(Say("Half", ending="cut"), Say(f"Your key is {KEY}."), echo, answer)
    reply, passed_on, records = relay(model_server.model(form, api_key=KEY), form, cap=10**6)
    sent = model_server.requests[-1]
    assert sent.format == form and KEY in str(sent.headers) and "4000" in str(sent.body)
    assert reply.text == 'Look.\n{"tool": "bash", "args": {"command": "ls"}}'
    assert passed_on and not any(each in b"".join(passed_on) for each in (b"Half", b"Your", b"made"))
    assert [each.outcome for each in records] == ["failed"] * 3 + ["complete"] and records[-1].usage.total == 1200


def test_the_model_files_settings_outrank_the_agents(model_server):
    model_server.default = "Yes."
    own = {"reasoning": {"effort": "low", "summary": "auto"}, "temperature": 1}
    relay(model_server.model("responses", reasoning_effort="high"), "responses", own, cap=100)
    model = model_server.model("anthropic", thinking={"type": "adaptive"}, extra_headers={"Anthropic-Beta": "b"})
    relay(model, "anthropic", {"thinking": {"type": "enabled", "budget_tokens": 9}}, headers={"anthropic-beta": "a"})
    first, second = model_server.requests
    assert first.body == {
        "reasoning": {"effort": "high", "summary": "auto"},
        "model": "gpt-5.5",
        "max_output_tokens": 100,
        "stream": True,
        "store": False,
    }
    assert (second.body["thinking"], second.headers["anthropic-beta"]) == ({"type": "adaptive"}, "a,b")


AGENTS_SETTINGS = {
    "anthropic": {
        "thinking": {"type": "adaptive"},
        "output_config": {"effort": "max"},
        "context_management": {"edits": [{"type": "clear_thinking_20251015"}]},
        "top_p": 0.5,
    },
    "responses": {"reasoning": {"effort": "xhigh"}, "temperature": 0.1},
    "chat": {"reasoning": {"max_tokens": 9}, "reasoning_effort": "xhigh", "top_p": 0.5},
    "gemini": {"generationConfig": {"thinkingConfig": {"thinkingLevel": "high"}, "topK": 64}},
}


@pytest.mark.parametrize(
    "settings", [{}, {"reasoning_effort": "none", "temperature": 0.3}, {"reasoning_effort": "low"}]
)
@pytest.mark.parametrize(
    ("form", "named"), [*((form, {}) for form in FORMATS), ("gemini", {"model": "gemini/gemini-2.5-pro"})]
)
def test_a_model_reasons_and_samples_as_in_our_own_loop(model_server, form, named, settings):
    model_server.default = "Yes."
    model = model_server.model(form, **named, **settings)
    Client(model, Budget()).complete("Hi")
    relay(model, form, AGENTS_SETTINGS[form])
    ours, relayed = (request.body for request in model_server.requests)
    assert ("context_management" in relayed) == ("thinking" in ours)
    for body in (ours, relayed):
        for key in ("messages", "input", "contents", "store", "context_management", *OUTPUT_CAPS):
            body.pop(key, None)
        config = body.get("generationConfig", {})
        for key in ("max_output_tokens", "maxOutputTokens"):
            config.pop(key, None)
        if "temperature" not in settings:
            config.pop("temperature", None)  # LiteLLM spells out Gemini's default.
    assert relayed == ours


def test_no_message_changes_the_effort(model_server):
    model_server.default = "Yes."
    said, effort = {"role": "user", "content": "Hi"}, {"effort": "max"}
    changes = [said | {"output_config": effort}, {"role": "system", "content": [], "output_config": effort}]
    relay(model_server.model("anthropic"), "anthropic", {"messages": changes})
    update = {"type": "configuration_update", "reasoning": effort}
    relay(model_server.model("responses"), "responses", {"input": [said, update]})
    first, second = model_server.requests
    assert first.body["messages"] == second.body["input"] == [said]


def test_a_cache_that_lasts_an_hour_costs_more(model_server):
    model_server.default = Say("Yes.", cache_writes=900)
    bodies = {"cache_control": {"type": "ephemeral"}}, {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    short, long = (relay(model_server.model("anthropic"), "anthropic", body)[2][0].cost_usd for body in bodies)
    assert long - short == pytest.approx(900 * 5e-6 * (2 - 1.25))


def test_a_model_may_end_its_turn_without_a_word(model_server):
    model_server.script(Say(output=0))
    reply, passed_on, _ = relay(model_server.model("anthropic"), "anthropic", may_be_empty=True)
    assert (reply.text, reply.ending) == ("", "complete") and b"message_stop" in passed_on[-1]


def test_a_tool_call_that_the_server_lost_is_asked_for_again(model_server):
    model_server.script(events({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}, "[DONE]"), "Yes.")
    assert relay(model_server.model(), "chat", may_be_empty=True)[0].text == "Yes."


@pytest.mark.parametrize(
    ("identifier", "key"),
    [
        *((each, "max_completion_tokens") for each in ("gpt-5", "azure/gpt-5.5", "gpt-6-sol", "o3", "o4-mini")),
        *((each, "max_tokens") for each in ("gpt-4o", "gpt-oss-120b", "olmo2", "qwen3")),
    ],
)
def test_the_output_cap_has_the_name_that_it_has_in_our_own_loop(model_server, identifier, key):
    model_server.default = "Yes."
    model = model_server.model("chat", model=f"openai/{identifier}")
    Client(model, Budget()).complete("Hi")
    relay(model, "chat")
    assert [request.body.keys() & OUTPUT_CAPS for request in model_server.requests] == [{key}, {key}]

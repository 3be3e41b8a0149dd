import pickle

import pytest

from engine.errors import InputError
from harnesses.llm.files import Model, load_models, parse_model

PLAIN = "model: together_ai/maker/Model-1\nmax_tokens: 1048576\nnum_retries: 10\ninput_cost_per_token: 3e-6\n"
SECRET = "sk-madeup0123456789madeup0123456789"
BOMB = "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 30}]}}\n" for n in range(9))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_named_by_its_stem_and_survives_storage(tmp_path, encoding):
    path = tmp_path / "model-1.5.yaml"
    path.write_text("# Café\n" + PLAIN, encoding, newline="\r\n")
    (model,) = load_models(path)
    assert (model.name, model.provider, model.identifier) == ("model-1.5", "together_ai", "maker/Model-1")
    assert model.settings["input_cost_per_token"] == 0.000003
    assert Model.from_json(model.to_json()) == pickle.loads(pickle.dumps(model)) == model


def test_a_roster_finds_paths_from_its_folder_or_above_and_lists_each_once(tmp_path):
    folder = tmp_path / "configs" / "models"
    folder.mkdir(parents=True)
    for name in "ab":
        (folder / f"{name}.yaml").write_text(PLAIN)
    (folder / "all.yaml").write_text("llms: [configs/models/b.yaml, a.yaml, b.yaml, all.yaml]")
    assert [model.name for model in load_models(folder / "all.yaml")] == ["b", "a"]


@pytest.mark.parametrize(
    ("text", "words"),
    [("llms: []", "no model"), ("llms: [gone.yaml]", "gone.yaml"), ("llms: 3", "list of paths"), ("", "must hold")],
)
def test_a_bad_roster_says_why(tmp_path, text, words):
    (tmp_path / "all.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        load_models(tmp_path / "all.yaml")


def test_api_base_loses_its_route_and_may_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("SERVER", "http://localhost:8/v1/chat/completions/")
    assert parse_model("m", PLAIN + "api_base: os.environ/SERVER").endpoint.base == "http://localhost:8/v1"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("x: !!python/name:os.getcwd", "not valid YAML"),
        ("x: !!float", "not valid YAML"),
        (f"x: {'1:' * 200}1.0", "not valid YAML"),
        ("api_base: http://[abc]/v1", "api_base must be an address"),
        ("api_base: http://localhost:99999/v1", "api_base must be an address"),
        pytest.param(BOMB, "aliases", id="bomb"),
        ("x: &x [*x]", "nested too deeply"),
        pytest.param("x: " + "[" * 600, "nested too deeply", id="deep"),
        pytest.param("#" * 100_000, "100 kB", id="large"),
        ("x: 2027-13-45", "in quotes"),
        ("x: 2027-01-01", "in quotes"),
        ("x:\xa01\ny: 2", "line 6"),
        (" x: 1", "ordinary space"),
        ("x: .nan", "finite"),
        ("max_tokens: 5", "line 5 repeats"),
        ("Max_Tokens: 5", "written max_tokens"),
        ("reasoning.effort: high", "written reasoning"),
        ("max_output_tokens: 16,384", "whole number"),
        ("temperature: 0,7", "a number"),
        ("model_type: response", "chat or responses"),
        (f'api_key: "{SECRET}', "line 5"),
        (f"api_key: *{SECRET}", "line 5"),
        (f"api_key:{SECRET}: 1", "one word"),
        (f"api_base: https://me:{SECRET}@models.example", "secret"),
        ("api_base: https://models.example/?key=hunter2", "no password or query"),
        ("api_base: http://localhost\\@models.example", "no password or query"),
        (f"note: [{SECRET}]", "secret"),
        ("extra_body: {api_key: hunter2}", "secret"),
        ("extra_headers: {Authorization: hunter2}", "secret"),
        ("extra_headers: {Cookie: hunter2}", "may hold only"),
        ("extra_body: {user: [os.environ/HOME]}", "reads the environment"),
        ("base_url: https://models.example", "option of LiteLLM"),
        ("success_callback: [langfuse]", "option of LiteLLM"),
        ("fallbacks: [openai/other]", "option of LiteLLM"),
        ("mock_response: hello", "option of LiteLLM"),
        ("anthropic_identity_token_file: token.txt", "option of LiteLLM"),
        ("n: 50", "spending cap"),
        ("service_tier: priority", "spending cap"),
        ("extra_body: {model: dearer}", "spending cap"),
        ("extra_body: {generationConfig: {maxOutputTokens: 9}}", "spending cap"),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_is_quoted(line, words):
    with pytest.raises(InputError, match=words) as caught:
        parse_model("m", PLAIN + line)
    assert SECRET not in str(caught.value) and "hunter2" not in str(caught.value)


@pytest.mark.parametrize("name", ["gpt-5.5", "bedrock/claude", "openai/", "gemini/../files", "gemini/x?y"])
def test_a_model_needs_a_known_prefix_and_a_plain_id(name):
    with pytest.raises(InputError, match="PREFIX/ID"):
        Model("m", {"model": name})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("temprature", "temperature"), ("max_token", "max_tokens"), ("maxTokens", "max_tokens"), ("timout", "timeout")],
)
def test_a_misspelt_setting_is_refused_in_a_file_but_opens_from_the_store(typed, meant):
    with pytest.raises(InputError, match=f"did you mean {meant}, not {typed}"):
        parse_model("ada", f"model: openai/ada\n{typed}: 1")
    assert parse_model("ada", f"model: openai/ada\nextra_body:\n  {typed}: 1").settings["extra_body"] == {typed: 1}
    assert Model.from_json(Model("ada", {"model": "openai/ada", typed: 1}).to_json()).settings[typed] == 1


def test_other_servers_settings_are_not_taken_for_misspellings():
    keys = "min_tokens max_new_tokens max_input_tokens max_retries top_a typical_p repetition_penalty think mode seed"
    for key in (*keys.split(), "reasoning_format", "cache_creation_input_token_cost", "generation_config"):
        assert parse_model("ada", f"model: openai/ada\n{key}: 1").settings[key] == 1

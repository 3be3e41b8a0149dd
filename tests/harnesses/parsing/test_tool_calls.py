import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses.design.lab.tools import TOOLS
from harnesses.parsing.tool_arguments import fit, parameters
from harnesses.parsing.tool_calls import Call, find_calls
from harnesses.workspace.files import Refused

LIST = '{"tool": "list_bots"}'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["3", "1e999", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
PIECES = ["{", "}", '"', "\\", "'", ":", ",", "[", "]", "\n", '"tool"', '"args"', '"note"', "1", LIST, "</think>"]


@pytest.mark.parametrize(
    "reply",
    [
        LIST,
        f"Let me look.\n```json\n{LIST}\n```\nDone.",
        f"[{LIST}]",
        f'{{"calls": [{LIST}]}}',
        '{"id": 1, "args": null, "tool": "list_bots"}',
        '{"tool": "list_bots", "arguments": "{}"}',
        f'It returns {{"left": x}} or {{\'a\': 1}} on a 5" wheel {{ so\n{LIST}',
        f'The dict opens with {{"left, and then\n{LIST}',
        f'<think>Maybe {{"tool": "finish"}} or {{"tool": </think>{LIST}',
        f'Maybe {{"tool": "finish"}}.\n</think>\n{LIST}',
        f'Maybe {{"tool": "finish"}} but no.</think>\n{LIST}',
        f'Maybe {{"tool": "write_file", "args": {{"content": "no.</scratchpad>{LIST}',
        f'Maybe {{"tool": "finish"}}.[/THINK]{LIST}',
        f'{LIST} <thinking>Or {{"tool": "finish"}}?</thinking>',
        f'{LIST}\n<think>Or {{"tool": "finish"}}?',
        f"<think>Hm.</think>{LIST}</think>",
        f"[Thinking] I will look.\n{LIST}",
        f"I use no <think> tag.\n{LIST}",
    ],
)
def test_a_call_is_found_however_it_is_wrapped(reply):
    assert find_calls(reply) == [Call("list_bots", {})]


def test_arguments_may_stand_beside_the_tool_and_hold_raw_line_ends():
    assert find_calls('{"tool": "run_bash", "cmd": "a\nb", "note": "n"}') == [Call("run_bash", {"cmd": "a\nb"}, "n")]


def test_thinking_tags_inside_a_call_are_its_text():
    content = "a\n</think>\n<think>\n"
    assert find_calls(f'{{"tool": "write_file", "content": "{content}"}}') == [Call("write_file", {"content": content})]


@pytest.mark.parametrize(
    "broken",
    [
        '{"tool": "list_dir", "args": {"path": "."}',
        '{"tool": "run_bash", "args": {"cmd": "echo "hi""}}',
        "{'tool': 'list_bots'}",
        "{tool: list_bots}",
        '{"id": 2, "tool": "list_bots",}',
        '{"tool": 3}',
        '{"args": {}}',
        '{"tool": "list_dir", "args": ["."]}',
        '{"tool": "x", "args": {"a": ' + "[" * 100_000 + "}}",
    ],
    ids=lambda text: text[:40],
)
def test_a_malformed_call_is_refused_by_its_number(broken):
    with pytest.raises(Refused, match=r"Call 2, .* is malformed"):
        find_calls(f"{LIST}\n{broken}\n{LIST}")


@pytest.mark.parametrize(
    "piece", ["{", '{"', '{"a":', '{"a" ', '{"\\', "{ ", ", ", '{"a"} ', "\n", " ", ':"', "[think]"]
)
def test_a_huge_reply_of_stray_braces_is_read_to_its_end(piece):
    assert find_calls(piece * 200_000 + LIST) == [Call("list_bots", {})]


@given(st.lists(st.text(st.sampled_from('{}"\\\n tool:,</think>é')), max_size=4), st.sampled_from([None, 2]))
def test_any_content_survives_inside_a_call(contents, indent):
    calls = [Call("write_file", {"content": content + LIST}) for content in contents]
    assert find_calls("\n".join(json.dumps(vars(call), indent=indent) for call in calls)) == calls


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_reply_gives_calls_or_a_refusal(reply):
    with suppress(Refused):
        assert all(isinstance(call.tool, str) and isinstance(call.args, dict) for call in find_calls(reply))


@given(st.sampled_from(list(TOOLS.values())), st.data())
def test_any_arguments_are_fitted_to_their_types_or_refused(tool, data):
    known = parameters(tool)
    args = data.draw(st.dictionaries(st.sampled_from([*known, "file", "seeds"]), VALUES, max_size=3))
    with suppress(Refused):
        assert all(type(value) is known[name].annotation for name, value in fit(tool, args).items())


def test_synonyms_and_numbers_in_strings_are_accepted():
    assert fit(TOOLS["run_match"], {"opponent": "x", "seeds": "2", "red": None}) == {"blue": "x", "n_seeds": 2}
    assert fit(TOOLS["read_file"], {"file": "a", "limit": 5.0}) == {"path": "a", "limit": 5}
    assert fit(TOOLS["save_bot"], {"name": 7, "overwrite": "False"}) == {"name": "7", "overwrite": False}


@pytest.mark.parametrize(
    ("args", "cause"),
    [({}, "Missing path"), ({"path": "a", "page": 2}, "no argument 'page'"), ({"path": "a", "limit": "1.5"}, "whole")],
)
def test_wrong_arguments_are_named(args, cause):
    with pytest.raises(Refused, match=cause):
        fit(TOOLS["read_file"], args)

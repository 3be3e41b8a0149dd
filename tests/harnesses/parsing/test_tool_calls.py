import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harnesses.parsing.tool_calls import ToolCall, find_calls
from harnesses.workspace.files import Refused

LIST = '{"tool": "list_bots"}'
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
    assert find_calls(reply) == [ToolCall("list_bots", {})]


def test_arguments_may_stand_beside_the_tool_and_hold_raw_line_ends():
    assert find_calls('{"tool": "run_bash", "cmd": "a\nb", "note": "n"}') == [
        ToolCall("run_bash", {"cmd": "a\nb"}, "n")
    ]


def test_thinking_tags_inside_a_call_are_its_text():
    content = "a\n</think>\n<think>\n"
    assert find_calls(f'{{"tool": "write_file", "content": "{content}"}}') == [
        ToolCall("write_file", {"content": content})
    ]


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
    assert find_calls(piece * 200_000 + LIST) == [ToolCall("list_bots", {})]


@given(st.lists(st.text(st.sampled_from('{}"\\\n tool:,</think>é')), max_size=4), st.sampled_from([None, 2]))
def test_any_content_survives_inside_a_call(contents, indent):
    calls = [ToolCall("write_file", {"content": content + LIST}) for content in contents]
    assert find_calls("\n".join(json.dumps(vars(call), indent=indent) for call in calls)) == calls


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_reply_gives_calls_or_a_refusal(reply):
    with suppress(Refused):
        assert all(isinstance(call.tool, str) and isinstance(call.args, dict) for call in find_calls(reply))

import textwrap
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harnesses.design.reply_parser import read_reply
from harnesses.llm.conversation import Reply
from tests.support.replies import GARBAGE, OVERWEIGHT, crasher, reply, sections

BOT = crasher(name="Iron Tide")
BOT = replace(BOT, controller=BOT.controller.lstrip())
XML, PYTHON = sections(BOT)["robot_xml"], sections(BOT)["controller_code"]
DRAFT = reply(OVERWEIGHT)
PROSE = {name: text for name, text in sections(BOT).items() if "```" not in text}
HEADINGS = [
    *(
        "[[ ## {} ## ]]\n",
        "[[## {} ##]] ",
        "**[[ ## {} ## ]]**\n\n",
        "## {}\n\n",
        "# {}:\n",
        "### 3. {}\n",
        "{}\n---\n",
    ),
    *("**{}**\n", "**{}:** ", "**{}**: ", "1) {}\n", "2. **{}** — ", "{}: ", "{}:\n", "## `{}`\n", "## 🤖 {}\n"),
    *("- **{}**: ", "=== {} ===\n", "[{}]\n", "## Section 2: {} (final)\n", "__{}__\n"),
]
SPELLINGS = [str, str.upper, lambda name: name.replace("_", " ").title(), lambda name: name.replace("_", "\\_")]


def read(text, ending="complete"):
    return read_reply(Reply(text, ending), "Unnamed")


@pytest.mark.parametrize("heading", HEADINGS)
def test_headings_of_any_style_and_spelling_give_the_same_design(heading):
    for spell in SPELLINGS[: 3 if "[[" in heading else 4]:
        design = read("\n\n".join(heading.format(spell(name)) + text for name, text in sections(BOT).items()))
        assert (design.bot, design.prose) == (BOT, PROSE)


def tagged(gap, **changes):
    return "\n".join(f"<{name}>{gap}{text}{gap}</{name}>" for name, text in sections(BOT, **changes).items())


BARE = {"robot_xml": BOT.xml, "controller_code": BOT.controller}
WRITINGS = {
    "tags": tagged("\n"),
    "tight tags": tagged(""),
    "tags without fences": tagged("\n", **BARE),
    "CDATA": tagged("", robot_xml=f"<![CDATA[\n{BOT.xml}]]>"),
    "no fences": reply(BOT, **BARE, completed=""),
    "no fences, with prose and rules": reply(BOT, "---\n## {}\n", **BARE | {"robot_xml": f"Here:\n{BOT.xml}Done."}),
    "Windows": "\ufeff" + reply(BOT).replace("\n", "\r\n"),
    "tildes": reply(BOT).replace("```", "~~~~"),
    "no languages": reply(BOT).replace("```xml", "```").replace("```python", "```"),
    "prose around": f"Sure!\n{reply(BOT, robot_xml=f'The body: {XML}')}\nGood luck.",
    "an illustration": reply(BOT, robot_xml=f"{XML}\nNote:\n```xml\n<geom size='1'/>\n```"),
    "fence on the last line": reply(BOT).replace("</mujoco>\n```", "</mujoco>```"),
    "indented": reply(BOT, "1. {}\n", **{key: textwrap.indent(sections(BOT)[key], "    ", bool) for key in BARE}),
    "wrapped": f"````markdown\n{reply(BOT)}\n````",
    "swapped": reply(BOT, robot_xml=PYTHON, controller_code=XML),
    "file names": reply(BOT, "## {}\n").replace("robot_xml", "robot.xml").replace("controller_code", "controller.py"),
    "thinking": f"<think>\n{DRAFT}\n```python\nx = (\n</think>{reply(BOT)}",
    "thinking without its opening": f"Let me see.\n{DRAFT}\n```xml\n</think>\n{reply(BOT)}",
    "thinking afterwards": f"{reply(BOT)}\n<THINKING>\n{DRAFT}\n</THINKING>",
    "a stray end of thinking": f"<think>Hm.</think>\n{reply(BOT)}\n</think>",
    "thinking in square brackets": f"[THINK]\n{DRAFT}\n[/THINK]{reply(BOT)}",
    "a label that is never closed": f"[Thinking] A wedge, then.\n{reply(BOT)}",
    "a label after thinking": f"[THINK]Hm.[/THINK]\n[Reasoning] A wedge, then.\n{reply(BOT)}",
    "a draft first": f"{DRAFT}\n\nToo heavy. Again:\n\n{reply(BOT)}",
    "a Markdown draft first": reply(OVERWEIGHT, "## {}\n") + "\n" + reply(BOT, "## {}\n"),
}


@pytest.mark.parametrize("writing", WRITINGS)
def test_a_reply_as_models_write_it_gives_the_clean_reply_s_bot(writing):
    design = read(WRITINGS[writing])
    assert (design.bot, design.prose) == (BOT, PROSE)


def test_fences_without_headings_are_told_apart_by_what_they_hold():
    design = read(f"{PYTHON}\nand a body\n{XML}\nRun it:\n```python\nprint(policy_step(obs))\n```")
    assert design.bot == replace(BOT, name="Unnamed")


@pytest.mark.parametrize("fence", ["```", ""])
def test_headings_inside_code_are_code(fence):
    code = (
        f"import math\n# Combat plan\n## name\nname: str = 'x'\n# Change summary\n{BOT.controller}    s = '</think>'\n"
    )
    code += '    """\n    ```xml\n    <mujoco/>\n    ```\n    """\n' + "[[ ## name ## ]]\n" if fence else ""
    design = read(reply(BOT, "## {}\n", controller_code=f"{fence}\n{code}{fence}"))
    assert design.bot == replace(BOT, controller=code)


@pytest.mark.parametrize("heading", ["## {}\n", "{}: "])
def test_a_plan_may_name_its_mechanisms_and_show_code(heading):
    plan = "Name: lifter\n- Controller: a state machine\n\n```\nmass = 3\n```"
    design = read(reply(BOT, heading, hardware_plan=plan))
    assert (design.bot, design.prose["hardware_plan"]) == (BOT, plan.replace("```\n", "").removesuffix("\n```"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "It is empty"),
        (GARBAGE, "no robot_xml section"),
        (XML, "no controller_code section"),
        (reply(BOT, robot_xml="Same as before."), "robot_xml does not hold a <mujoco> model"),
        (reply(BOT).removesuffix("```"), "fence around controller_code is never closed"),
        (reply(BOT, robot_xml=XML.removesuffix("```")), "fence around robot_xml is never closed"),
        (reply(BOT, controller_code=f"```python\ndef aim(): ...\n```\n{PYTHON}"), "controller_code has 2 blocks"),
        (f"<think>\n{DRAFT}", "ends inside a thinking block"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_reply_is_told_its_cause(text, cause):
    design = read(text)
    assert (design.bot, design.failure) == (None, "unreadable")
    assert cause in design.problem


def test_code_under_its_heading_goes_to_the_verifier_even_if_it_is_wrong():
    assert read(reply(BOT, controller_code="```\ndef act(obs): ...\n```")).bot.controller == "def act(obs): ...\n"


@pytest.mark.parametrize("draft", ["", f"{DRAFT}\n"], ids=["alone", "after a draft"])
@pytest.mark.parametrize("xml", ['<compiler angle="degree"/><worldbody/>', "<!-- low --> <mujoco/>"])
def test_unfenced_xml_on_one_line_is_taken_as_it_stands(xml, draft):
    assert read(draft + reply(BOT, robot_xml=xml)).bot == replace(BOT, xml=f"{xml}\n")


def test_unfenced_code_goes_to_the_verifier_even_if_it_is_wrong():
    bot = read(reply(BOT, robot_xml="<body/>", controller_code="def act(obs): ...")).bot
    assert (bot.xml, bot.controller) == ("<body/>\n", "def act(obs): ...\n")


def test_a_section_may_start_with_a_label():
    design = read(reply(BOT, design_strategy="[Reasoning] Low wedges win."))
    assert (design.bot, design.prose["design_strategy"]) == (BOT, "[Reasoning] Low wedges win.")


def test_truncation_and_refusal_are_not_called_unreadable():
    designs = [read(reply(BOT), "truncated"), read("", "refused"), read("Sorry, I can’t help with weapons.")]
    assert [(each.bot, each.failure) for each in designs] == [(None, "truncated"), (None, "refused"), (None, "refused")]
    assert "cut off" in designs[0].problem and "weapons" in designs[2].problem


PIECES = [*reply(BOT).split("\n"), *tagged("").split("\n"), "<think>", "</think>", "~~~", "\n", "\r", "\0", "\ud800"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *BARE, XML, PYTHON]) | st.text(max_size=5)), st.sampled_from(["", "\n"]))
def test_any_text_gives_a_bot_or_a_short_reason(pieces, gap):
    design = read(gap.join(pieces))
    assert bool(design.bot) != bool(design.problem)
    assert len(design.problem) < 500
    assert "\ud800" not in "".join([*design.prose.values(), design.bot.xml if design.bot else ""])

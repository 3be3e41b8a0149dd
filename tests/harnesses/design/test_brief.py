import re

from engine.observation.schema import KEYS
from engine.robot.body import verify_body
from engine.rules import BUILD, MATERIALS
from harnesses.design.brief import brief
from harnesses.design.reply_parser import read_reply
from harnesses.llm.conversation import Reply
from harnesses.parsing.headings import LEDGER_SECTIONS


def test_the_brief_names_every_key_material_and_limit():
    assert [name for name in (*KEYS, *MATERIALS) if f"`{name}`" not in brief()] == []
    assert f"{BUILD.min_mass:g} to {BUILD.max_mass:g} kg" in brief()


def test_the_brief_says_nothing_of_the_application():
    assert not re.findall(r"(?i)\b(?:studio|editor|export|output|workbench)\b|`arena ", brief(LEDGER_SECTIONS))


def test_a_reply_format_is_given_only_when_asked_for():
    assert "[[" not in brief()
    assert tuple(re.findall(r"\[\[ ## (\w+) ## \]\]", brief(LEDGER_SECTIONS))) == LEDGER_SECTIONS


def test_the_brief_s_syntax_is_legal_once_its_blanks_are_filled():
    xml = brief().split("```xml")[1].split("```")[0]
    for name, value in {"size": ".2 .2 .2", "material": "plastic", "pos": "0 1 0", "damping": 5, "gear": 50}.items():
        xml = xml.replace(f'{name}="…"', f'{name}="{value}"')
    assert [finding for finding in verify_body(xml).findings if finding.severity != "repair"] == []


def test_repeating_the_brief_designs_nothing():
    assert read_reply(Reply(brief(LEDGER_SECTIONS), "complete"), "Parrot").bot is None

import re
from pathlib import Path
from typing import get_args

import pytest

from engine.match.result import Reason
from engine.observation.schema import KEYS
from engine.reference.manual import BODY_RULES, CONTROLLER_RULES, documents, observation_sections, rules_sections
from engine.reference.sections import markdown, search

ROOT = Path(__file__).parents[3]
SECTIONS = rules_sections() + observation_sections()


@pytest.mark.parametrize("name", documents())
def test_the_manual_is_up_to_date(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == documents()[name], "Run: python -m engine.reference.manual docs"


def test_every_rule_that_a_finding_can_name_is_explained_once():
    checkers = [ROOT / "engine/verify.py", *(ROOT / "engine/sandbox").glob("*.py")]
    pattern = r'(?:Finding\(|Problem\(|yield |return )"([a-z-]+)", '
    named = {rule for path in checkers for rule in re.findall(pattern, path.read_text("utf-8"))}
    rules = {"memory", *BODY_RULES, *CONTROLLER_RULES}
    assert {"probe", "dunder", "newer-python"} <= named <= rules
    for rule in rules:
        (section,) = search(SECTIONS, f"rule: {rule}")
        assert [row[0] for row in section.blocks[0].rows] == [f"`{rule}`"]


def test_every_key_and_way_to_lose_is_listed():
    text = markdown(SECTIONS)
    assert len(KEYS) == 54
    assert [name for name in (*KEYS, *get_args(Reason)) if f"| `{name}` |" not in text] == ["timeout"]


def test_a_search_keeps_only_what_holds_every_word():
    found = markdown(search(SECTIONS, "Materials TUNGSTEN"))
    assert "| `tungsten` | 19,300 | 0.4 |" in found and "steel" not in found
    assert search(SECTIONS, "tungsten yaw") == []

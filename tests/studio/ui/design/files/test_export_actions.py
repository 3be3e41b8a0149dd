import json
import zipfile

import pytest
from PySide6.QtCore import Qt

from engine.errors import InvalidBot
from engine.robot.files import load_bot
from studio.bots.editing.full_check import checked_submission
from studio.bots.testing.plans import Qualifier, Report, title_of
from tests.support.bots import IDLE, rover

CTRL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def test_export_writes_a_zip_that_loads(qtbot, page, choose_path, answer, tmp_path):
    path = tmp_path / "entry 1.2.zip"
    choose_path(str(path).removesuffix(".zip"))
    told = answer("OK")
    page.exports.export.trigger()
    qtbot.waitUntil(lambda: bool(told), timeout=60_000)
    assert "has not been tested against the block" in told[0]
    assert load_bot(path).controller == load_bot("pusher").controller
    assert json.loads(zipfile.Path(path, "bot_artifact.json").read_text())["name"] == "pusher"


@pytest.mark.parametrize("step", [f"if obs['t']: math.pi = 3\n{IDLE}", f"type(obs).seen = 1\n{IDLE}", "return {}"])
def test_a_bot_that_would_lose_in_the_competition_is_not_exported(step):
    with pytest.raises(InvalidBot) as refusal:
        checked_submission(rover(step), b"")
    assert len(refusal.value.findings) == 1


def test_two_keys_take_a_bot_as_it_is_in_the_editor_to_a_tournament_that_can_start(qtbot, page, answer):
    qtbot.keyClicks(page.editors.active, "<!-- mine -->")
    digest, pages = page.workspace.current.bot.digest, page.parentWidget()
    answer("Save")
    qtbot.keyClick(page.editors.active, Qt.Key.Key_T, CTRL)
    qtbot.waitUntil(lambda: bool(getattr(pages.currentWidget(), "setup", None)), timeout=60_000)
    tournaments = pages.currentWidget()
    qtbot.waitUntil(tournaments.setup.start.isEnabled, timeout=60_000)
    assert digest in [each.bot.digest for each in tournaments.setup.picker.submissions]
    tournaments.setup.reject()
    tournaments.shut_down()


def test_export_says_how_these_texts_last_did_against_the_block(page, choose_path, answer, until, tmp_path):
    document, status = page.workspace.current, page.window().statusBar()

    def export_after(bot, layouts, summary, tone):
        report = Report(title_of(Qualifier(bot, layouts)), summary, tone)
        for each in (report, Report("Gauntlet", "Scores 90%.", "good")):
            page.version_store.add_test(document.entry.reference, bot, each)
        choose_path(tmp_path / f"{layouts}.zip")
        page.exports.export.trigger()

    export_after(document.bot, 3, "Qualifies.", "good")
    until(lambda: status.currentMessage().endswith("3.zip  ·  Qualifies."))
    told = answer("OK")
    export_after(document.bot, 20, "Fails 4 of 20 layouts.", "bad")
    assert until(lambda: told)[0].endswith("Fails 4 of 20 layouts.")

    tested, told = document.bot, answer("OK")
    document.edit("controller.py", f"{tested.controller}\nSPARE = 1\n")
    export_after(tested, 5, "Qualifies.", "good")
    assert "has not been tested" in until(lambda: told)[0]

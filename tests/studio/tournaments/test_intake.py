import json
import shutil

import pytest

from engine.errors import InputError
from studio.tournaments.intake import find_submissions
from tests.support.bots import save
from tests.support.entrants import quitter


def summary(*references):
    return {each.name: each.problem or "ok" for each in find_submissions(references)}


def test_a_folder_and_its_zip_give_the_same_entrants(tmp_path):
    sent = tmp_path / "sent"
    for place, strength in (("alice/bot", 1), ("bob/bot", 2), ("carol", 3), ("carol/old", 4)):
        save(sent / place, quitter(strength))
    artifact = {"name": "Crusher", "generator": "vgh", "metadata": {"model": "m1"}}
    (sent / "alice/bot/bot_artifact.json").write_text(json.dumps(artifact))
    on_disk, zipped = (find_submissions([path]) for path in (sent, shutil.make_archive(sent, "zip", sent)))
    assert [(each.name, each.group, each.notes.harness) for each in on_disk] == [
        ("alice/bot", "m1", "vgh"),
        ("bob/bot", "bob", ""),
        ("carol", "sent", ""),
    ]
    assert on_disk == zipped


def test_whatever_cannot_be_read_is_listed_with_its_cause(tmp_path):
    save(tmp_path / "good.zip", quitter(1))
    (tmp_path / "torn.zip").write_bytes(b"PK")
    (save(tmp_path / "half", quitter(1)) / "controller.py").unlink()
    (save(tmp_path / "empty", quitter(1)) / "robot.xml").write_text("")
    (save(tmp_path / "misnamed", quitter(1)) / "robot.xml").rename(tmp_path / "misnamed" / "body.xml")
    (tmp_path / "misnamed" / "controller.py").rename(tmp_path / "misnamed" / "brain.py")
    (save(tmp_path / "thief", quitter(1)) / "controller.py").unlink()
    (tmp_path / "thief" / "controller.py").symlink_to(tmp_path / "empty" / "controller.py")
    (tmp_path / "README.md").write_text("Entries")
    causes = {
        "good": "ok",
        "torn": "zip",
        "half": "no controller.py",
        "empty": "is empty",
        "misnamed": "not a bot",
        "thief": "link",
    }
    found = summary(tmp_path)
    assert found.keys() == causes.keys()
    assert all(causes[name] in found[name] for name in causes), found
    assert str(tmp_path) not in str(found)


def test_damaged_notes_do_not_cost_a_bot_its_place(tmp_path):
    (save(tmp_path / "bot", quitter(1)) / "design.json").write_text("{")
    (entry,) = find_submissions([tmp_path / "bot"])
    assert entry.bot
    assert "design.json is not valid JSON" in entry.problem


def test_samples_and_the_block_enter_by_name_and_once(tmp_path):
    assert summary("pusher", "block", "pusher") == {"pusher": "ok", "block": "ok"}
    with pytest.raises(InputError, match="holds no bots"):
        find_submissions([tmp_path])


def test_nothing_that_may_be_an_entry_goes_unmentioned_and_litter_hides_nothing(tmp_path):
    sent = tmp_path / "sent"
    save(sent / "alice", quitter(1))
    save(sent / "deep/1/2/3/4/5", quitter(2))
    (sent / "linked").symlink_to(save(tmp_path / "elsewhere", quitter(3)))
    for name in ("controller.py", "carol.tar.gz", "frank.xml"):
        (sent / name).write_text("x")
    found = summary(sent)
    assert found.pop("alice") == "ok"
    assert set(found) == {"deep", "linked", "carol.tar", "frank.xml"}
    assert "ok" not in found.values()

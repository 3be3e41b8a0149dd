import json
import zipfile
from pathlib import Path

import pytest

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import NOTES_FILE, DesignNotes, read_notes
from engine.errors import InputError, InvalidBot
from engine.export import submission, write_bot
from engine.robot.files import load_bot
from engine.robot.template import template_bot
from studio.bots.editing.library import Entry
from studio.bots.editing.workspace import Workspace
from studio.cli import bots

NOTES = DesignNotes(name="Émile", combat_plan="Push.\nThen push.").to_json().encode()
UNREADABLE = [b'{"name": "half', b"[1]", b'{"name": "caf\xe9"}']


@pytest.fixture
def workspace(arena_home):
    return Workspace(arena_home)


@pytest.fixture
def document(workspace):
    return workspace.create("mine")


def test_notes_are_unsaved_until_saved_and_survive_a_crash(workspace, document, arena_home):
    document.set_note("author", "Zoë")
    workspace.keep_drafts()
    assert document.modified and not (document.entry.path / NOTES_FILE).exists()
    (recovered,) = (restarted := Workspace(arena_home)).recovered
    restarted.save(recovered)
    assert Workspace(arena_home).open(document.entry).notes() == DesignNotes(author="Zoë")


def test_a_note_typed_and_deleted_again_is_no_change(document):
    document.set_note("name", "x")
    document.set_note("name", "")
    assert not document.modified


def test_notes_go_with_a_duplicate_and_with_a_samples_copy(workspace):
    (sample := workspace.open(Entry("pusher", "sample"))).set_note("author", "Me")
    assert workspace.duplicate(sample, "twin").notes().author == "Me"
    workspace.save(sample)
    assert json.loads((sample.entry.path / NOTES_FILE).read_bytes())["author"] == "Me"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_outside_notes_are_loaded_and_their_other_keys_kept(workspace, document, encoding):
    (path := document.entry.path / "Design.JSON").write_text('{"name": "É",\r\n "team": [1]}', encoding)
    document.sync()
    assert (document.notes().name, document.modified) == ("É", False)
    document.set_note("author", "Me")
    workspace.save(document)
    assert json.loads(path.read_bytes()) == {"name": "É", "team": [1], "author": "Me"}


def test_notes_changed_on_both_sides_wait_for_a_choice(workspace, document):
    document.set_note("name", "Mine")
    (document.entry.path / NOTES_FILE).write_bytes(NOTES)
    with pytest.raises(InputError, match="Another program"):
        workspace.save(document)
    assert list(document.conflicts) == [NOTES_FILE]


@pytest.mark.parametrize("contents", UNREADABLE)
def test_unreadable_notes_are_kept_through_saving_and_duplicating(workspace, document, contents):
    (document.entry.path / NOTES_FILE).write_bytes(contents)
    document.edit(ROBOT_FILE, document.texts[ROBOT_FILE] + "\n")
    workspace.save(document)
    with pytest.raises(InputError, match=NOTES_FILE):
        document.set_note("name", "x")
    assert document.entry.notes() == workspace.duplicate(document, "twin").entry.notes() == contents


def test_the_command_line_copies_and_exports_notes(tmp_path):
    write_bot(template_bot("first"), tmp_path / "outer/first", NOTES)
    bots.new(tmp_path / "second", str(tmp_path / "outer"))
    bots.export(str(tmp_path / "second"), archive := tmp_path / "out.zip")
    assert zipfile.ZipFile(archive).read(NOTES_FILE) == read_notes(archive) == NOTES


def test_nothing_is_submitted_with_unreadable_notes_or_a_rejected_controller(document):
    with pytest.raises(InputError, match=NOTES_FILE):
        submission(document.bot, UNREADABLE[0])
    document.edit(CONTROLLER_FILE, "import os\n" + document.texts[CONTROLLER_FILE])
    with pytest.raises(InvalidBot, match="cannot be imported"):
        submission(document.bot, NOTES)


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("")])
def test_a_file_lost_on_disk_counts_as_unsaved_and_can_be_saved_again(workspace, document, arena_home, lose):
    bot = document.bot
    document.sync()
    lose(document.entry.path / CONTROLLER_FILE)
    document.sync()
    workspace.keep_drafts()
    (recovered,) = (restarted := Workspace(arena_home)).recovered
    assert document.is_unsaved(CONTROLLER_FILE) and recovered.modified
    restarted.save(recovered)
    assert load_bot(document.entry.path) == bot and not recovered.modified


def test_a_file_that_is_deleted_and_then_written_anew_is_simply_reloaded(document):
    (path := document.entry.path / CONTROLLER_FILE).unlink()
    document.sync()
    path.write_text("# theirs\n")
    document.sync()
    assert (document.texts[CONTROLLER_FILE], document.modified, document.conflicts) == ("# theirs\n", False, {})


def test_saving_keeps_links_and_permissions(workspace, document, tmp_path):
    link = document.entry.path / CONTROLLER_FILE
    link.symlink_to(shared := link.rename(tmp_path / "shared.py"))
    shared.chmod(0o600)
    document.edit(CONTROLLER_FILE, "# new\n")
    workspace.save(document)
    assert (link.is_symlink(), shared.read_text(), shared.stat().st_mode & 0o777) == (True, "# new\n", 0o600)

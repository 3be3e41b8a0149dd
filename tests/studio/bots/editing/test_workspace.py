import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.errors import InputError
from engine.export import write_bot
from engine.robot.files import load_bot
from studio.bots.editing.document import Document
from studio.bots.editing.library import Entry
from studio.bots.editing.workspace import Workspace

PUSHER = Entry("pusher", "sample")


@pytest.fixture
def workspace(arena_home):
    return Workspace(arena_home)


def append(document, file, text):
    document.edit(file, document.texts[file] + text)


def append_on_disk(document, file, text):
    path = Path(document.entry.reference, file)
    path.write_text(path.read_text() + text)


def test_saving_a_sample_makes_a_copy_and_leaves_the_sample(workspace):
    original = load_bot("pusher")
    for expected in ("my-pusher", "my-pusher-2"):
        document = workspace.open(PUSHER)
        assert document.bot == original
        append(document, ROBOT_FILE, "<!-- mine -->")
        workspace.save(document)
        assert (document.entry.name, document.entry.origin, document.modified) == (expected, "own", False)
        assert load_bot(document.entry.reference).xml.endswith("<!-- mine -->")
    assert load_bot("pusher") == original


def test_a_sample_opened_by_its_path_is_still_a_sample(workspace):
    assert workspace.library.find(str(Path(__file__).parents[4] / "resources/bots/pusher/robot.xml")) == PUSHER


def test_a_zip_is_remembered_and_never_written(workspace, tmp_path, arena_home):
    write_bot(load_bot("pusher"), archive := tmp_path / "theirs.zip")
    before = archive.read_bytes()
    document = workspace.open(entry := workspace.library.find(str(archive)))
    append(document, CONTROLLER_FILE, "# mine\n")
    workspace.save(document)
    assert archive.read_bytes() == before
    assert {entry, document.entry} < set(Workspace(arena_home).entries())


@pytest.mark.parametrize("name", ["", "../out", "a/b", ".hidden", "x.zip", "x" * 61, "taken"])
def test_a_bad_name_is_refused(workspace, name):
    workspace.create("taken")
    with pytest.raises(InputError, match="name"):
        workspace.create(name)


def test_unsaved_text_comes_back_after_a_crash_and_not_after_a_save(workspace, arena_home):
    append(document := workspace.create("mine"), CONTROLLER_FILE, "# é\n")
    workspace.keep_drafts()
    (recovered,) = (restarted := Workspace(arena_home)).recovered
    assert (recovered.texts, recovered.modified) == (document.texts, True)
    restarted.save(recovered)
    assert Workspace(arena_home).recovered == []


@pytest.mark.parametrize("drafted_earlier", [False, True])
def test_a_save_cut_off_between_its_files_comes_back_whole(workspace, arena_home, monkeypatch, drafted_earlier):
    append(document := workspace.create("mine"), ROBOT_FILE, "<!-- one -->\n")
    if drafted_earlier:
        workspace.keep_drafts()
    append(document, ROBOT_FILE, "<!-- two -->\n")
    append(document, CONTROLLER_FILE, "# two\n")
    rename = Path.replace
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", lambda old, new: sys.exit() if new.name == CONTROLLER_FILE else rename(old, new))
        workspace.save(document)
    (recovered,) = (restarted := Workspace(arena_home)).recovered
    recovered.sync()
    assert [file for file in recovered.texts if recovered.is_unsaved(file)] == [CONTROLLER_FILE]
    restarted.save(recovered)
    assert load_bot(document.entry.reference) == document.bot and restarted.trusts(recovered)


def test_a_draft_outlives_its_folder_and_a_damaged_neighbour(workspace, arena_home):
    append(document := workspace.create("mine"), CONTROLLER_FILE, "# kept\n")
    workspace.keep_drafts()
    shutil.rmtree(document.entry.reference)
    (arena_home / "drafts/broken.json").write_text("{")
    restarted = Workspace(arena_home)
    restarted.save(restarted.recovered[0])
    assert load_bot(document.entry.reference) == document.bot


def test_an_outside_change_to_the_other_file_is_merged(workspace):
    append(document := workspace.create("mine"), ROBOT_FILE, "<!-- mine -->")
    append_on_disk(document, CONTROLLER_FILE, "# theirs\n")
    workspace.save(document)
    saved = load_bot(document.entry.reference)
    assert saved.xml.endswith("<!-- mine -->") and saved.controller.endswith("# theirs\n")


@pytest.mark.parametrize(("keep_mine", "ending"), [(True, "# mine\n"), (False, "# theirs\n")])
def test_a_file_changed_on_both_sides_is_not_saved_until_the_user_chooses(workspace, keep_mine, ending):
    append(document := workspace.create("mine"), CONTROLLER_FILE, "# mine\n")
    append_on_disk(document, CONTROLLER_FILE, "# theirs\n")
    with pytest.raises(InputError, match="Another program"):
        workspace.save(document)
    document.resolve(keep_mine=keep_mine)
    workspace.save(document)
    assert load_bot(document.entry.reference).controller.endswith(ending)


def test_an_unreadable_outside_change_is_never_saved_over(workspace):
    append(document := workspace.create("mine"), ROBOT_FILE, "<!-- mine -->")
    (path := Path(document.entry.reference, CONTROLLER_FILE)).write_bytes(b"# caf\xe9\n")
    for _ in range(2):
        with pytest.raises(InputError, match="UTF-8"):
            workspace.save(document)
    assert path.read_bytes() == b"# caf\xe9\n"


def test_an_empty_file_is_not_saved(workspace):
    (document := workspace.create("mine")).edit(CONTROLLER_FILE, " ")
    with pytest.raises(InputError, match="empty"):
        workspace.save(document)
    assert load_bot(document.entry.reference).controller.strip()


def test_trust_follows_the_users_own_edits_and_nobody_elses(workspace):
    append(own := workspace.create("mine"), CONTROLLER_FILE, "# mine\n")
    workspace.save(own)
    assert workspace.trusts(own) and workspace.trusts(workspace.duplicate(own, "twin"))
    append_on_disk(own, CONTROLLER_FILE, "# theirs\n")
    own.sync()
    assert not workspace.trusts(own)
    append(own, CONTROLLER_FILE, "# mine again\n")
    workspace.save(own)
    assert not workspace.trusts(own) and not workspace.trusts(workspace.duplicate(own, "copy"))


@given(st.lists(st.sampled_from(["a", "b", "saved"])))
def test_listeners_always_know_whether_a_document_is_modified(edits):
    document, heard = Document(PUSHER, {ROBOT_FILE: "saved", CONTROLLER_FILE: ""}), [False]
    document.state_changed.connect(lambda: heard.append(document.modified))
    for text in edits:
        document.edit(ROBOT_FILE, text)
        assert heard[-1] == (text != "saved")


def test_a_renamed_bot_keeps_its_other_files_and_its_unsaved_text_through_a_crash(workspace, arena_home):
    workspace.create("taken")
    document = workspace.create("ant")
    (document.entry.path / "sketch.png").write_bytes(b"mine")
    append(document, ROBOT_FILE, "<!-- mine -->")
    workspace.keep_drafts()
    for name in ("taken", "../ant", ""):
        with pytest.raises(InputError):
            workspace.rename(document, name)
    workspace.rename(document, "रोबोट")
    document.sync()
    assert (arena_home / "bots" / "रोबोट" / "sketch.png").exists() and not document.missing
    (recovered,) = Workspace(arena_home).recovered
    assert (recovered.entry, recovered.texts) == (document.entry, document.texts)


def test_closing_an_opened_bot_takes_it_off_the_list_and_leaves_its_files(workspace, arena_home, tmp_path):
    write_bot(load_bot("pusher"), folder := tmp_path / "elsewhere")
    document = workspace.open(workspace.library.find(str(folder)))
    append(document, ROBOT_FILE, "<!-- mine -->")
    workspace.keep_drafts()
    workspace.close(document)
    assert document.entry not in Workspace(arena_home).entries() and workspace.current.entry.origin == "sample"
    assert load_bot(folder).xml == load_bot("pusher").xml


def test_reverting_takes_what_is_on_disk_now(workspace):
    document = workspace.create("ant")
    append(document, ROBOT_FILE, "<!-- mine -->")
    append_on_disk(document, ROBOT_FILE, "<!-- theirs -->")
    document.sync()
    document.revert()
    assert document.bot == document.entry.load() and not (document.conflicts or document.modified)


def test_an_edited_sample_does_not_pass_for_the_sample_as_an_opponent(workspace):
    document = workspace.open(PUSHER)
    assert document.opponent == load_bot("pusher")
    append(document, CONTROLLER_FILE, "# mine")
    assert (document.opponent.name, document.opponent.digest) == ("pusher (edited)", document.bot.digest)


def test_a_new_bot_never_takes_the_place_of_an_open_one_whose_files_are_gone(workspace):
    document = workspace.create("ant")
    shutil.rmtree(document.entry.path)
    assert workspace.library.unused_name("ant") == "ant-2"
    with pytest.raises(InputError, match="already have"):
        workspace.create("ant")

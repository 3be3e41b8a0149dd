import pytest

from engine.errors import InputError
from studio.experiments.policy.drafts import Draft, read_policy, write_policy


def typed(home, text):
    draft = Draft(home, "hopper", "starter")
    draft.text = text
    draft.keep()
    return draft


def earlier(draft):
    return [each.read()[0] for each in draft.earlier()]


def test_typed_text_comes_back_for_its_own_task_only(tmp_path):
    typed(tmp_path, "mine é \ud800")
    assert Draft(tmp_path, "hopper", "starter").text == "mine é \ud800"
    assert Draft(tmp_path, "pong", "starter").text == "starter"


def test_text_that_is_replaced_is_set_aside_unless_it_was_never_touched(tmp_path):
    draft = typed(tmp_path, "mine")
    draft.replace("sample", trusted=True)
    draft.replace("starter", trusted=True)
    assert earlier(Draft(tmp_path, "hopper", "starter")) == ["mine"]


def test_two_windows_on_one_task_lose_nothing(tmp_path):
    first = Draft(tmp_path, "hopper", "starter")
    typed(tmp_path, "second's")
    first.keep()
    assert Draft(tmp_path, "hopper", "").text == "second's"
    first.text = "first's"
    first.keep()
    assert (Draft(tmp_path, "hopper", "").text, earlier(first)) == ("first's", ["second's"])


def test_a_damaged_draft_is_set_aside_and_not_written_over(tmp_path):
    typed(tmp_path, "mine")
    (path,) = tmp_path.rglob("*.json")
    path.write_text('["mi')
    (kept,) = typed(tmp_path, "new").earlier()
    assert kept.path.read_text() == '["mi'
    with pytest.raises(InputError, match="damaged"):
        kept.read()


def test_a_strangers_text_is_not_trusted_again_by_editing_replacing_or_restarting(tmp_path):
    draft = typed(tmp_path, "mine")
    assert draft.trusted
    draft.replace("a model's", trusted=False)
    draft.replace("starter", trusted=True)
    assert not typed(tmp_path, "a model's, brought back by Undo").trusted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "policy.py").write_bytes("# é\r\nx = 1\r\n".encode(encoding))
    assert read_policy(path) == "# é\nx = 1\n"


def test_a_saved_file_declares_the_encoding_that_it_has(tmp_path):
    write_policy(path := tmp_path / "policy.py", "# coding: latin-1\n# é\n")
    assert read_policy(path) == "# coding: utf-8\n# é\n"

import pytest

from engine.errors import InputError
from studio.publishing.site.folder import MANIFEST, SiteFolder


def publish(path, files, *, finish=True):
    folder = SiteFolder(path)
    folder.require_room(files)
    folder.write(files)
    return (folder.written, *folder.finish()) if finish else None


def contents(path):
    return {str(each.relative_to(path)): each.read_bytes() for each in path.rglob("*") if each.is_file()}


def test_only_changes_are_written_and_only_our_own_files_are_removed(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    first = {"index.html": b"1\n", "old/a.js": b"a", "games/b.js": b"b", "games/c.js": b"c", "same.css": b"x\n"}
    assert publish(tmp_path, first) == (5, 0, [])
    (tmp_path / "games/c.js").write_bytes(b"edited")
    (tmp_path / "same.css").write_bytes(b"x\r\n")  # as Git leaves it on Windows
    assert publish(tmp_path, {"index.html": b"2", "same.css": b"x\n"}) == (1, 2, ["games/c.js"])
    assert contents(tmp_path).keys() == {"CNAME", "index.html", "same.css", "games/c.js", MANIFEST}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("obstacle", ["index.html", "games", "games/1.js", "index.html/inner", MANIFEST])
def test_a_file_that_is_not_ours_stops_everything(tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_bytes(b"mine")
    with pytest.raises(InputError, match="Nothing was published"):
        publish(tmp_path, {"other.html": b"", "index.html": b"1", "games/1.js": b"2"})
    assert contents(tmp_path) == {obstacle: b"mine"}


def test_a_publication_that_was_stopped_can_be_made_again(tmp_path):
    publish(tmp_path, {"index.html": b"1", "b.html": b"1"})
    publish(tmp_path, {"index.html": b"2", "c.html": b"2"}, finish=False)
    assert b"not finished" in contents(tmp_path)["index.html"]
    assert publish(tmp_path, {"index.html": b"1", "b.html": b"3"}) == (2, 1, [])
    assert contents(tmp_path)["index.html"] == b"1"


def test_nothing_outside_the_folder_is_removed(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    publish(site, {"linked/a.js": b"1", "b.js": b"1"})
    (site / "linked").rename(outside)
    (site / "linked").symlink_to(outside)
    (site / MANIFEST).write_text((site / MANIFEST).read_text().replace(" b.js", " ../outside/a.js"))
    publish(site, {"c.js": b""})
    assert contents(outside) == {"a.js": b"1"}


def test_a_figure_may_be_named_after_a_harness_with_an_accent(tmp_path):
    files = {"index.html": b"1", "figures/head-to-head-réessai-dark.svg": b"2"}
    assert [publish(tmp_path, files) for _ in range(2)] == [(2, 0, []), (0, 0, [])]

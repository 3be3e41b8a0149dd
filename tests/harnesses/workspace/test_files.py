import pytest

from harnesses.workspace.caps import Caps
from harnesses.workspace.files import Files, Refused


@pytest.fixture
def files(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "rules.md").write_text("Be fair.")
    (tmp_path / "secret").write_text("hunter2")
    files = Files(tmp_path / "store", Caps(disk_bytes=100, files=5), {"docs": tmp_path / "docs"})
    files.apply(files.plan_write({"a/b.txt": b"bee"}))
    return files


def test_paths_that_mean_the_same_file_read_it(files):
    assert {files.read(path) for path in ("a/b.txt", "./a//b.txt", "/workspace/a/b.txt", "docs/../a/b.txt")} == {b"bee"}


def test_a_listing_shows_the_reference_beside_the_models_files(files):
    assert files.listing("") == {"a": None, "docs": None}
    assert files.listing("docs/") == {"rules.md": 8}


def test_no_path_leads_outside(files, tmp_path):
    for path in (str(tmp_path / "secret"), "../secret", "docs/../../secret", "/workspace/../secret"):
        with pytest.raises(Refused, match="outside the workspace"):
            files.read(path)
        with pytest.raises(Refused, match="outside the workspace"):
            files.plan_write({path: b""})


@pytest.mark.parametrize(
    ("path", "size", "cause"),
    [
        ("docs/rules.md", 1, "read-only"),
        ("a", 1, "is a folder"),
        ("", 1, "is a folder"),
        ("a/b.txt/c", 1, "is a file"),
        ("nul\0", 1, "not a usable path"),
        ("line\nbreak", 1, "not a usable path"),
        ("x" * 300, 1, "not a usable path"),
        ("big", 98, "disk is full"),
        ("1/2/3/4", 1, "Too many files"),
    ],
)
def test_a_write_that_cannot_be_made_names_the_cause(files, path, size, cause):
    with pytest.raises(Refused, match=cause):
        files.plan_write({path: b"x" * size})


def test_replaced_contents_do_not_pile_up(files):
    files.apply(files.plan_write({"a/b.txt": b"x" * 100}))
    files.prune()
    assert [path.stat().st_size for path in files.store.iterdir()] == [100]

import json
import sys
from importlib.metadata import Distribution

import pytest

from engine.util import extras


@pytest.mark.parametrize(
    ("installer", "origin", "command"),
    [
        ("pip", {"url": "file:///a%20b", "dir_info": {"editable": True}}, '--editable "file:///a%20b[video]"'),
        ("uv", {"url": "file:///a.whl", "archive_info": {}}, '"arena-studio[video] @ file:///a.whl"'),
        (
            "uv",
            {"url": "file:///repo", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            '"arena-studio[video] @ git+file:///repo@abc"',
        ),
    ],
)
def test_an_extra_goes_into_this_environment_from_the_same_source(installer, origin, command, tmp_path, monkeypatch):
    (tmp_path / "INSTALLER").write_text(f"{installer}\n")
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(extras, "distribution", lambda _: Distribution.at(tmp_path))
    start = {"uv": f'uv pip install --python "{sys.executable}"', "pip": f'"{sys.executable}" -m pip install'}
    assert extras.install_advice("video").endswith(f": {start[installer]} {command}")

import json

from studio.bots.editing.library import Entry
from studio.bots.editing.workspace import Workspace


def test_a_draft_stores_its_bots_origin_under_the_key_shelf(arena_home):
    workspace = Workspace(arena_home)
    workspace.open(Entry("pusher", "sample")).edit("controller.py", "# mine")
    workspace.keep_drafts()
    (path,) = arena_home.glob("drafts/*.json")
    assert json.loads(path.read_text())["entry"] == {"reference": "pusher", "shelf": "sample"}
    assert [each.entry for each in Workspace(arena_home).recovered] == [Entry("pusher", "sample")]

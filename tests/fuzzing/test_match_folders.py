import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import ArenaError
from engine.match.game import BLOCK, Game, play
from studio.games.competition_match import DATA_FILE, RESULT_FILE, SCENE_FILE, read_match_folder
from studio.games.scene import Scene
from tests.fuzzing.damage import altered, spliced
from tests.support.bots import rover
from tests.support.competition import write_match_folder


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = write_match_folder(tmp_path_factory.mktemp("match"), [play(Game(rover(), BLOCK, max_t=2))])
    return folder, {name: (folder / name).read_text("utf-8") for name in (SCENE_FILE, RESULT_FILE, DATA_FILE)}


@given(st.sampled_from([SCENE_FILE, RESULT_FILE, DATA_FILE]), st.data())
def test_a_spoiled_match_folder_can_be_posed_or_is_refused(match, name, data):
    folder, texts = match
    if name == SCENE_FILE:
        spoiled = spliced(texts[name], ["nan", "1e999", "-", " ", "<![CDATA[a]]>", '" a:b="', "<joint/>"])
    else:
        spoiled = altered(json.loads(texts[name])).map(json.dumps)
    for file, text in (texts | {name: data.draw(spoiled)}).items():
        (folder / file).write_text(text, "utf-8")
    with suppress(ArenaError):
        ((_, recording, ending),) = read_match_folder(folder)
        assert len(recording) == 3 and ending
        Scene(recording.model_xml, dark=True).pose(recording.qpos(2), teams=True)

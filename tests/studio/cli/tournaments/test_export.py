import av
import pytest

from engine.match.game import Game, play
from studio.store.database import Store
from studio.tournaments import rulings
from tests.support.competition import write_match_folder
from tests.support.entrants import quitter
from tests.support.made_up import invented


def test_an_export_rates_as_its_tournament_does_and_is_replaced_only_by_force(arena, tmp_path):
    with Store() as store:
        cup = invented(store, ["=a", "b", "c", "d"])
        rulings.void(store, cup, 1, "a fire drill")
    written, _ = arena("tournament", "export", "cup", "out.csv", "--json")
    assert written["files"] == ["out.csv", "out-games.csv", "out-unrated.csv"]
    own, exported = (arena("ratings", *source, "--json")[0] for source in (["cup"], ["--from", "out-games.csv"]))
    for key in ("name", "elo", "low", "high", "games"):
        assert [row[key] for row in exported["ratings"]] == [row[key] for row in own["ratings"]]

    (tmp_path / "out.csv").write_text("mine")
    assert "--force" in arena("tournament", "export", "cup", "out.csv", status=2)[1]
    assert (tmp_path / "out.csv").read_text() == "mine"
    arena("tournament", "export", "cup", "out.csv", "--force")
    assert "'=a" in (tmp_path / "out.csv").read_text("utf-8")


@pytest.fixture
def match(tmp_path):
    return write_match_folder(tmp_path / "match", [play(Game(quitter(7), quitter(9)))])


def test_a_video_is_made_without_a_display_and_replaces_no_file(arena, match, tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    arena("replay", match, "--mp4", "game.mp4")
    with av.open(tmp_path / "game.mp4") as video:
        assert next(video.decode()).to_ndarray(format="gray").std() > 10
    assert "--force" in arena("replay", match, "--mp4", "game.mp4", status=2)[1]
    assert "no display" in arena("replay", match, status=2)[1]

    monkeypatch.setenv("PYOPENGL_PLATFORM", "glx")
    assert "xvfb-run" in arena("replay", match, "--mp4", "other.mp4", status=2)[1]
    assert list(tmp_path.glob("other*")) == []

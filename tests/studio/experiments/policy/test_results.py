import csv
import json

import pytest

from engine.tasks.statistics.board import make_board
from engine.tasks.statistics.scores import ScoredRun
from harnesses.llm.conversation import Reply
from studio.cli.experiments.policy_board import print_board
from studio.experiments.common.calls import save_prompt, save_reply
from studio.experiments.common.conditions import Conditions, save_start
from studio.experiments.policy.outside_board import compare_with_file, describe_comparison
from studio.experiments.policy.results import Division, Leaderboard, read_board
from studio.experiments.repeat_record import repeat_record
from studio.publishing.policy import export_board
from studio.publishing.policy_analyses.authors import cost_frontier
from tests.support.sites import scored_launch


def sweep(authors, repeats):
    """Each author beats those before it on both tasks, by the same margin every time."""
    cells = [(task, *each) for task in "ab" for each in enumerate(authors)] * repeats
    runs = [ScoredRun(run, author, task, [score], -1) for run, (task, score, author) in enumerate(cells)]
    return Leaderboard(Division(), make_board(runs, {}), [], {})


@pytest.mark.parametrize(
    ("authors", "repeats", "words"), [("xy", 1, "only who won"), ("xy", 3, "no width"), ("xyz", 1, "no width")]
)
def test_intervals_without_width_come_with_a_warning_in_print_and_in_json(capsys, authors, repeats, words):
    print_board(found := sweep(authors, repeats))
    (note,) = found.to_json()["notes"]
    assert words in note and note in " ".join(capsys.readouterr().out.split())


def test_a_leaderboard_is_exported_with_names_as_text(tmp_path):
    found = sweep(["Zoë", "=1+1"], 1)
    (table, record), (document,) = (export_board(found, tmp_path / name) for name in ("board.csv", "board.JSON"))
    assert record.name == "board-repeat.json"
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    shown = [[row[key] for key in ("rank", "author", "z", "runs", "b")] for row in rows]
    assert shown == [["1", "'=1+1", "1.0", "2", "1.0"], ["2", "Zoë", "-1.0", "2", "0.0"]]
    assert [each["author"] for each in json.loads(document.read_text())["standings"]] == ["=1+1", "Zoë"]


def test_a_task_that_has_a_columns_name_replaces_no_column():
    (row,) = Leaderboard(Division(), make_board([ScoredRun(1, "ada", "tasks", [7.0], 0)], {}), [], {}).rows()
    assert (row["tasks"], row["tasks (task)"]) == (1, 7)


def test_a_model_is_ranked_apart_under_each_output_cap_once_a_reply_was_cut_off(store):
    def authors():
        return [run.author for run in read_board(store).runs]

    for _ in range(2):
        scored_launch(store, ["ada", "bob"], ("last-bot-standing",), "", "x = 1")
    save_start(store, 1, Conditions({}, model_settings={"model": "openai/made-up", "max_output_tokens": 900}))
    assert authors() == ["ada", "bob"] * 2
    for run in (1, 2):
        save_prompt(store, run, 1, "Write a policy.")
        save_reply(store, run, 1, Reply("def make_", "truncated"))
    assert authors() == ["ada (max_tokens 900)", "bob", "ada (no max_tokens)", "bob"]
    assert repeat_record(store, [1])["setups"][0]["model_settings"]["max_output_tokens"] == 900


def test_a_comparison_names_the_models_that_it_leaves_out(tmp_path):
    (path := tmp_path / "other.csv").write_text("model,score\n" + "".join(f"{m},{-ord(m)}\n" for m in "bcdefg"))
    assert describe_comparison(compare_with_file(sweep("abcdef", 1).board, path), "it").splitlines() == [
        "Kendall's τ with it is -1.000, over the 5 models that both have.",
        "Only here: a.",
        "Only there: g.",
    ]


def test_a_cost_that_rests_on_an_estimate_is_marked():
    runs = [
        ScoredRun(1, "ada", "hopper", [1.0], 0, cost_usd=1, estimated=True),
        ScoredRun(2, "bob", "hopper", [2.0], 0, cost_usd=2),
    ]
    found = Leaderboard(Division(), make_board(runs, {}), [], {}, runs)
    assert {row["author"]: row["estimated"] for row in found.rows()} == {"ada": True, "bob": False}
    assert {dot.label for dot in cost_frontier(found).chart.dots} == {"ada (est.)", "bob"}

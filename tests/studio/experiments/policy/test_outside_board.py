import pytest

from engine.errors import InputError
from studio.experiments.policy.outside_board import read_leaderboard


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "board.csv").write_bytes(text.encode(encoding))
    return read_leaderboard(tmp_path / "board.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "model,score\nÅda,1250.5\nbob,-3\n",
        "Our board\r\n\r\nRank;SCORE ; Model\r\n1;1.250,5;Åda\r\n;;\r\n2;−3;bob\r\n3;;cy\r\n",
        'model\tscore\nÅda\t"1,250.5"\nbob\t-3%\nTotal\t9',
    ],
)
def test_a_leaderboard_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == {"Åda": 1250.5, "bob": -3}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no scores"),
        ("a,1\nA,2", "row 3: 'A' is on row 2"),
        ("a,1\nb,nan", "row 3: the score is 'nan'"),
        ("a,1,5", "more cells"),
        ('a,"1,250"\nb,900', "decimals or thousands"),
    ],
)
def test_a_doubtful_leaderboard_is_refused_with_the_cause(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, f"model,score\n{rows}")

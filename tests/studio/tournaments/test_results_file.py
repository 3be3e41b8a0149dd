from itertools import permutations

import pytest

from engine.errors import InputError
from studio.tournaments.results_file import read_results, winner_cell
from studio.util import table_file
from studio.util.export_files import csv_text
from tests.engine.tournament.games import listed

CLEAN = "red,blue,winner,seed\nWedge,Señor Fork,red,7101\nSeñor Fork,Wedge,Wedge,7101\nWedge,Drum,tie,7102\n"
GAMES = [("Wedge", "Señor Fork", 1, 7101), ("Señor Fork", "Wedge", 0, 7101), ("Wedge", "Drum", 0.5, 7102)]
HEADER = "red,blue,winner\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "results.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return listed(read_results(path))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n,,,\n", ",extra,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        *(CLEAN.replace("7101", seed) for seed in ("7101.0", '"7,101"', "7\u202f101")),
        "Spring cup; red, blue and all\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("red", "RED").replace("winner", " Winner ").replace("tie", "Draw").replace("Wedge,7", "wedge,7"),
        CLEAN.replace("Señor Fork", "Sen\u0303or\xa0Fork", 1),
        CLEAN + "\ufeffred,blue,winner,seed\nTotal,,,3\n",
        "\n".join(",".join(reversed(game.split(","))) for game in CLEAN.splitlines()),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == GAMES


def test_seeds_may_be_absent(read):
    assert read(HEADER + "a,b,blue") == read("red,blue,winner,seed\na,b,b") == [("a", "b", 0, -1)]


@pytest.mark.parametrize(
    ("cell", "name"), [*((f"'{sign}x", f"{sign}x") for sign in "=+-@"), ("''=x", "'=x"), ("'tis", "'tis")]
)
def test_names_guarded_against_spreadsheets_read_back(read, cell, name):
    assert read(f"{HEADER}a,{cell},{cell}") == [("a", name, 0, -1)]


def test_an_entrant_called_red_is_read_where_there_is_no_doubt(read):
    assert [game[2] for game in read(HEADER + "red,a,red\na,b,red\na,red,a")] == [1, 1, 1]


def test_names_that_differ_in_case_are_two_entrants_if_they_meet(read):
    assert read(HEADER + "Bot,bot,bot") == [("Bot", "bot", 0, -1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n" + HEADER + "\na,Red,red", "row 4: the winner 'red' is ambiguous"),
        (HEADER + "tie,a,tie", "row 2: the winner 'tie' is ambiguous"),
        (HEADER + "Bot,bot,BOT", "row 2: the winner 'BOT' is ambiguous"),
        (HEADER + "a,b,c", "row 2: the winner is 'c', but must be red, blue, tie, 'a' or 'b'"),
        (HEADER + "a,b", "row 2: winner is empty"),
        (HEADER + "a,a,red", "row 2: 'a' plays itself"),
        (HEADER + "Bot,a,red\nBOT.,a,red", "row 3: 'BOT.' looks like 'Bot' on row 2"),
        (HEADER + 'a,"b' + "x" * 200_000, "row 2: .* quotation mark"),
        (HEADER + 'a,b,red,"a note\na,b,blue,\na,b,blue,', "row 2: .* quotation mark"),
        (HEADER + "".join(f"a{row},b{row},red\n" for row in range(3000)), "row 2502: at most 5,000 entrants"),
        (HEADER, "no games"),
        ("red,blue,winner,seed\na,b,red,1.5", "row 2: the seed is '1.5'"),
        ("red,blue,winner,Winner\n", "two columns are called winner"),
        ("red;blue;result\na;b;red", "Missing: winner"),
        ("", "needs a header"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
    ],
    ids=lambda value: repr(value[:40]),
)
def test_a_doubtful_table_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"results.csv: .*{message}"):
        read(content)


def test_a_missing_or_oversized_file_is_refused(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        read_results(tmp_path / "absent.csv")
    monkeypatch.setattr(table_file, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(CLEAN * 20_000)


def test_an_exported_result_reads_back_whatever_the_entrants_are_called(read):
    for red, blue in permutations(["red", "blue", "Red.", "tie", "DRAW", "red side", "no winner", "Wedge"], 2):
        rows = [(red, blue, winner_cell(winner, red, blue)) for winner in ("red", "tie", "blue")]
        assert read(csv_text(("red", "blue", "winner"), rows)) == [(red, blue, score, -1) for score in (1, 0.5, 0)]


def test_a_table_pasted_with_its_markdown_fence_is_read(read):
    assert read(f"```csv\n{CLEAN}```\n") == GAMES

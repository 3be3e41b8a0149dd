import lzma

import pytest

from studio import api
from tests.support.paths import ROOT


def test_every_table_has_plain_values_under_the_same_columns(arena_home):
    (arena_home / "arena.db").write_bytes(lzma.decompress((ROOT / "tests/data/databases/format-5.db.xz").read_bytes()))
    cup = api.read_tournament("cup")
    tables = [api.list_studies(), api.list_design_runs(), api.list_policy_runs(), api.read_policy_board().rows()]
    for rows in [*tables, *api.read_study("pilot").tables.values(), api.list_tournaments(), cup.ratings, cup.games]:
        assert len({tuple(row) for row in rows}) == 1
        assert all(isinstance(value, str | int | float | None) for row in rows for value in row.values())
    assert {row["launch"] for row in api.list_policy_runs(2)} == {2}
    with pytest.raises(api.InputError, match="no launch 99"):
        api.list_policy_runs(99)


@pytest.mark.parametrize("workers", [0, -1, 1.5])
def test_a_bad_number_of_workers_is_refused_by_name(workers):
    with pytest.raises(api.InputError, match="workers"):
        api.take_census("pusher", workers=workers)
    with pytest.raises(api.InputError, match="workers"):
        api.rate_studies(["one", "two"], workers=workers)
    with pytest.raises(api.InputError, match="workers"):
        api.check_archive(study="one", workers=workers)

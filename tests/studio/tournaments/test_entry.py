from dataclasses import replace

import pytest

from engine.errors import InputError
from studio.store.bots import save_bot
from studio.tournaments.entrant_records import list_entrants, replace_entrant
from studio.tournaments.records import locked
from studio.tournaments.schedule import schedule_stage
from studio.tournaments.snapshot import Snapshot
from studio.tournaments.stage import read_stage
from tests.support.entrants import SHORT, entered, quitter, submission


@pytest.mark.parametrize("change", [{"max_t": 31}, {"format": "adaptive"}, {"seeds": 1}])
def test_the_terms_cannot_change_under_played_games(store, change):
    terms = replace(SHORT, seeds=2)
    entered(store, [quitter(1), quitter(2)], terms)
    with pytest.raises(InputError, match="start another"):
        entered(store, [], replace(terms, **change))


def test_a_tournament_that_is_being_run_takes_no_bots_or_seeds(store):
    tournament = entered(store, map(quitter, (1, 2)))
    with locked(store, tournament), pytest.raises(InputError, match="already being run"):
        entered(store, [quitter(3)], replace(SHORT, seeds=2))
    after = Snapshot(store, "cup")
    assert (after.tournament, len(after.entrants)) == (tournament, 2)


def test_replacing_an_entrant_reads_only_its_own_games(store):
    def steps_to_replace_one(entrants):
        cup = entered(store, map(quitter, range(entrants)), name=f"cup of {entrants}")
        schedule_stage(store, read_stage(store, cup))
        steps = []
        store._connection.set_progress_handler(lambda: steps.append(1), 100)
        dropped = replace_entrant(store, cup, list_entrants(store, cup)[5], submission(quitter(1000)))
        store._connection.set_progress_handler(None, 0)
        assert len(dropped) == 2 * (entrants - 1)
        assert len(read_stage(store, cup).games) == (entrants - 1) * (entrants - 2)
        return len(steps)

    save_bot(store, quitter(1000))
    assert steps_to_replace_one(80) < 5 * steps_to_replace_one(20)


def test_the_limit_on_games_counts_the_formats_own(store):
    bots = [quitter(strength) for strength in range(40)]
    with pytest.raises(InputError, match="number of seeds"):
        entered(store, bots, replace(SHORT, seeds=2000))
    assert entered(store, bots, replace(SHORT, seeds=2000, format="adaptive"))

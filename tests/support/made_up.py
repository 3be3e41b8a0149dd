"""Tournaments whose results are drawn by lot, for tests that need many games and no physics."""

import random
from dataclasses import replace

from studio.tournaments.formats import stages
from studio.tournaments.records import Terms, list_entrants, schedule
from studio.tournaments.schedule import plan_stage
from studio.tournaments.stage import read_stage
from tests.support.entrants import entered, quitter, submission

_REASONS = ["ring_out"] * 12 + ["inactivity"] * 3 + ["forfeit_crash", "size_violation"]


def invented(store, names, name="cup", others=(), notes=lambda _index: {}, **terms):
    """Earlier names are stronger. `others` are further submissions."""
    bots = [submission(quitter(index + 1, each), **notes(index)) for index, each in enumerate(names)]
    tournament = entered(store, [*bots, *others], replace(Terms(), **terms), name)
    entrants = {entrant.id: entrant for entrant in list_entrants(store, tournament)}
    ids, lot = list(entrants), random.Random(1)
    for stage in stages(tournament.terms.format):
        planned = plan_stage(store, read_stage(store, tournament, stage))
        schedule(store, tournament, stage, [(ids[red], ids[blue], seed) for red, blue, seed in planned], replace=True)
        sql = "SELECT id, red, blue, seed FROM fixtures WHERE tournament = ? AND stage = ?"
        with store.transaction():
            for fixture, red, blue, seed in store.rows(sql, tournament.id, stage):
                if entrants[red].bot and entrants[blue].bot:
                    lead = 6 * (blue - red) / len(names) + lot.gauss(0, 1.7)
                    winner = "red" if lead > 0.2 else "blue" if lead < -0.2 else "tie"
                    game = store.write(
                        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0)",
                        *(str(fixture), entrants[red].bot, entrants[blue].bot, seed, winner),
                        *("timeout" if winner == "tie" else lot.choice(_REASONS), lot.randrange(100, 3000)),
                    )
                    store.write("UPDATE fixtures SET game = ? WHERE id = ?", game, fixture)
    return tournament

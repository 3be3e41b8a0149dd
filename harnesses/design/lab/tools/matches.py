"""The tools that play a match, which is one game on each of several seeds, and show earlier ones."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from engine.bot import Bot
from engine.match.inputs import Game
from engine.match.result import Result
from harnesses.design.feedback import game_line, outcome
from harnesses.design.lab.state import DRAFT, STATIONARY, Lab, Outcome, StoredMatch
from harnesses.design.lab.tools.checks import must_verify
from harnesses.design.replay import motion_replay
from harnesses.workspace.files import Refused

MAX_SEEDS = 20
MAX_MATCH_SECONDS = 3600
_MAX_REPLAY_CHARACTERS = 120_000


def run_match(lab: Lab, red: str = DRAFT, blue: str = STATIONARY, n_seeds: int = 3) -> Outcome:
    """Plays whole games, one a seed. Both bots must verify but need not qualify, and may be the same. Gives a match_id,
    red's results, and a 2 Hz replay of red's losses or else of the longest game."""
    if not 1 <= n_seeds <= MAX_SEEDS:
        raise Refused(f"n_seeds must be from 1 to {MAX_SEEDS}.")
    bots = lab.bot(red), lab.sparring.get(blue) or lab.bot(blue)
    for bot in bots[: 1 if blue in lab.sparring else 2]:  # The findings would quote an opponent's source.
        must_verify(lab, bot)
    games = games_of(lab, *bots, n_seeds)
    results = _in_time(lab, games)
    match_id = f"match_{len(lab.matches) + 1}"
    counts = Counter(map(outcome, results))
    gist = f"{match_id}: {red} against {blue}, W/L/D {counts['win']}/{counts['loss']}/{counts['draw']}"
    if len(results) < n_seeds:
        gist += f", partial: {len(results)} of {n_seeds} seeds were played within {MAX_MATCH_SECONDS} s"
    lines = [
        f"{game_line(each, blue, scores=False, red=red)} Winner: {each.winner}. Steps: {each.ticks}."
        for each in results
    ]
    shown = [each for each in results if each.lost_by("red")] or [max(results, key=lambda each: each.ticks)]
    share = _MAX_REPLAY_CHARACTERS // len(shown)
    replays = [motion_replay(lab.run, games[each.seed], share, both=True) for each in shown]
    record = {"id": match_id, "red": asdict(bots[0]), "blue": asdict(bots[1]), "seeds": len(results)}
    text = "\n".join([f"match_id {gist}", *lines, "Replays, in which `me` is red:", *replays])
    return Outcome(text, gist, match=record)


def list_matches(lab: Lab) -> Outcome:
    """Lists the matches played so far."""
    lines = [f"{match.gist} (turn {match.turn})" for match in lab.matches.values()]
    return Outcome("\n".join(lines) or "No matches yet.", f"{len(lines)} matches")


def get_match(lab: Lab, match_id: str = "latest") -> Outcome:
    """Gives a match's results and replay again."""
    _, match = find_match(lab, match_id)
    return Outcome(match.text, match.gist)


def find_match(lab: Lab, match_id: str) -> tuple[str, StoredMatch]:
    if not lab.matches:
        raise Refused("No match has been played. Use run_match.")
    name = f"match_{len(lab.matches) if match_id == 'latest' else match_id.removeprefix('match_')}"
    if name not in lab.matches:
        raise Refused(f"There is no such match. Use match_1 to match_{len(lab.matches)}, or latest.")
    return name, lab.matches[name]


def games_of(lab: Lab, red: Bot, blue: Bot, seeds: int) -> list[Game]:
    return [Game(red, blue, seed, lab.run.options.max_t, lab.run.settings) for seed in range(seeds)]


def _in_time(lab: Lab, games: Sequence[Game]) -> list[Result]:
    """Plays the games in batches of one for each core, and starts no batch after the deadline."""
    deadline = time.monotonic() + MAX_MATCH_SECONDS
    batch = os.cpu_count() or 1
    results: list[Result] = []
    while len(results) < len(games) and (not results or time.monotonic() < deadline):
        results += lab.run.results(games[len(results) : len(results) + batch])
    return results

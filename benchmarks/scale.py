"""Large bots, long games and several workers."""

import re
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.cost import measure
from benchmarks.made_up import CIRCLES
from benchmarks.report import one_core, print_table
from engine.bot import Bot
from engine.match.game import BLOCK, Game, Settings, play, set_up
from engine.robot.files import load_bot
from engine.robot.template import template_bot
from engine.rules import BUILD, GAME
from engine.sandbox.controller import Controller
from engine.verify import verify_bot
from studio.background.workers import Workers

_READS_EVERYTHING = """
def policy_step(obs):
    dict(obs)
    return {"left": 0.4, "right": 0.5}
"""
_CIRCLES = CIRCLES.replace("(obs):", "(obs):\n    dict(obs)")


def main() -> None:
    with one_core():
        _geom_counts()
    _long_game()
    _workers()


def _tiled(geoms: int) -> Bot:
    """The template with a roof of small tiles."""
    bot = template_bot("tiled")
    tiles = "".join(
        f'<geom name="tile{i}" type="box" size=".009 .006 .002" '
        f'pos="{i % 45 * 0.02 - 0.44:.2f} {i // 45 * 0.013 - 0.29:.3f} .06"/>'
        for i in range(geoms - bot.xml.count("<geom "))
    )
    return replace(bot, xml=bot.xml.replace("<geom ", tiles + "<geom ", 1))


def _geom_counts() -> None:
    rows = []
    for geoms in (BUILD.max_parts // 8, BUILD.max_parts // 4, BUILD.max_parts // 2, BUILD.max_parts):
        bot = _tiled(geoms)
        started = time.perf_counter()
        verify_bot(bot, Settings())
        row = [f"{geoms:,}", f"{time.perf_counter() - started:.2f} s"]
        for player in (bot, replace(bot, controller=_READS_EVERYTHING)):
            play(Game(player, player, max_t=2))
            cost = measure(Game(player, player, max_t=100))
            row.append(f"{1e6 * (cost.total - cost.phases['physics']) / cost.ticks / geoms:.2f} µs ({cost.ratio:.2f}×)")
        rows.append(row)
    headings = ("Geoms a bot", "Verify (must 5 s)", "Small keys", "All 54 keys")
    print_table("Cost beside physics, a control step and geom (and the game against its floor)", headings, rows)


def _long_game() -> None:
    with Workers(1) as workers:
        samples = workers.submit(_memory_over_a_game).result()
    rows = [(f"{seconds:g} s", f"{megabytes:.0f} MB") for seconds, megabytes in samples]
    print_table("A worker and both sandboxes, reading all keys", ("At", "Resident memory (must 400 MB)"), rows)


def _memory_over_a_game() -> list[tuple[float, float]]:
    red, blue = (replace(load_bot(name), controller=_CIRCLES) for name in ("pusher", "pusher"))
    samples = []
    with set_up(Game(red, blue)) as table:
        processes = ["self", *(str(player.pid) for player in table.players if isinstance(player, Controller))]
        while not table.match.verdict:
            table.step()
            if table.match.tick % 6000 == 0 or table.match.tick == 100 or table.match.verdict:
                samples.append((table.match.tick * GAME.control_dt, sum(map(_resident_megabytes, processes))))
    return samples


def _resident_megabytes(process: str) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc", process, "status").read_text())[0]) * 1024 / 1e6


def _workers() -> None:
    games = [Game(load_bot("low-wedge"), BLOCK, seed, 300) for seed in range(40)]
    rates = []
    for count in (1, 2):
        with Workers(count) as workers:
            list(workers.map(play, games[: 4 * count]))
            started = time.perf_counter()
            list(workers.map(play, games))
            rates.append(60 * len(games) / (time.perf_counter() - started))
    row = (f"{rates[0]:.0f}", f"{rates[1]:.0f}", f"{rates[1] / rates[0]:.2f}×")
    print_table("Games a minute", ("One worker", "Two workers", "Gain (must 1.8×)"), [row])

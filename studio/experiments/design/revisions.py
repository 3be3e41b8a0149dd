"""What a run designed."""

import json
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from engine.design_notes import DesignNotes
from engine.findings import Finding
from engine.match.identity import game_key
from engine.util.text import storable
from harnesses.design.contract import Revision
from studio.store.bots import save_bot, stored_bot
from studio.store.database import Store
from studio.store.games import find_game


class Bout(NamedTuple):
    """A stored game, and the names that it was played under."""

    game: int
    names: tuple[str, str]


class StoredRevision(NamedTuple):
    """`bouts` stands in for the revision's `games`, which are left empty."""

    revision: Revision
    bouts: tuple[Bout, ...]


def save_revision(store: Store, run: int, revision: Revision) -> None:
    bot = revision.bot
    played = ((find_game(store, game_key(game)), game) for game in revision.games)
    details = {
        "name": bot and bot.name,
        "notes": asdict(revision.notes),
        "rationale": revision.rationale,
        "feedback": revision.feedback,
        "findings": [asdict(finding) for finding in revision.findings],
        "bouts": [(number, game.red.name, game.blue.name) for number, game in played if number],
    }
    with store.transaction():
        if bot:
            save_bot(store, replace(bot, name=storable(bot.name)), revision.notes)
        store.write(
            "INSERT OR REPLACE INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(run, revision.number, revision.call, revision.status, revision.score),
            *(bot and bot.digest, json.dumps(details)),
        )


def list_revisions(store: Store, run: int) -> list[StoredRevision]:
    """In order."""
    sql = "SELECT number, call, status, score, bot, details FROM revisions WHERE run = ? ORDER BY number"
    return [_revision(store, *row) for row in store.rows(sql, run)]


def _revision(store: Store, number: int, call: int, status: Any, score: float, bot: str, text: str) -> StoredRevision:
    details = json.loads(text)
    revision = Revision(
        *(number, call, status, stored_bot(store, bot, details["name"]) if bot else None),
        *(DesignNotes(**details["notes"]), details["rationale"], details["feedback"]),
        findings=tuple(Finding(**finding) for finding in details["findings"]),
        score=score,
    )
    return StoredRevision(revision, tuple(Bout(game, (red, blue)) for game, red, blue in details["bouts"]))

"""Storing and reading bots, by the digest of their contents."""

from engine.bot import Bot
from engine.design_notes import DesignNotes
from studio.store.database import Store

_NO_NOTES = DesignNotes()


def save_bot(store: Store, bot: Bot, notes: DesignNotes = _NO_NOTES) -> None:
    """Stores a bot, which keeps its first name. Notes replace earlier ones unless they are blank."""
    store.write(
        "INSERT INTO bots (digest, name, xml, controller, notes) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (digest) DO UPDATE SET notes = excluded.notes WHERE ?",
        bot.digest,
        bot.name,
        bot.xml,
        bot.controller,
        notes.to_json(),
        notes != _NO_NOTES,
    )


def stored_bot(store: Store, digest: str, name: str | None = None) -> Bot:
    ((first_name, xml, controller),) = store.rows("SELECT name, xml, controller FROM bots WHERE digest = ?", digest)
    return Bot(name or first_name, xml, controller)

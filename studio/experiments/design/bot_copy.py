"""Copying a model's bot into the user's own library."""

from contextlib import suppress
from dataclasses import replace

from engine.bot import Bot
from engine.design_notes import DesignNotes
from engine.errors import InputError
from studio.bots.editing.library import Entry, Library


def copy_to_library(library: Library, bot: Bot, notes: DesignNotes) -> Entry:
    """Adds a copy, unless an unchanged one is already there. Its controller is not trusted: a model wrote it."""
    name = library.unused_name(bot.name)
    for entry in library.entries():
        if entry.origin == "own" and entry.name.startswith(name.rpartition("-")[0] or name):
            with suppress(InputError):  # An unreadable bot is no copy of this one.
                if entry.load().digest == bot.digest:
                    return entry
    return library.add(replace(bot, name=name), notes.to_json().encode())

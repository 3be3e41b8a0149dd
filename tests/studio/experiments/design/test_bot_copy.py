from dataclasses import replace

from engine.design_notes import DesignNotes
from studio.bots.editing.library import Library
from studio.experiments.design.bot_copy import copy_to_library
from tests.support.replies import QUALIFIER, crasher


def test_a_copy_is_made_once_and_a_namesake_gets_its_own(arena_home):
    library, notes = Library(arena_home), DesignNotes(model="scripted")
    bot = replace(QUALIFIER, name="../Big Bot!")
    first = copy_to_library(library, bot, notes)
    assert (first.path, DesignNotes.from_json(first.notes())) == (arena_home / "bots" / "Big-Bot", notes)
    assert copy_to_library(library, bot, notes) == first
    assert copy_to_library(library, crasher(name=bot.name), notes).name == "Big-Bot-2"

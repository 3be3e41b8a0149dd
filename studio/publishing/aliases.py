"""The file of aliases: a table that gives each name the one to publish in its place."""

import random
from collections.abc import Collection
from itertools import product
from pathlib import Path

from engine.errors import InputError
from studio.tournaments.intake.submission import MAX_NAME_LENGTH, printable
from studio.tournaments.roster.name_tables import read_names
from studio.util.export_files import csv_text, write_texts
from studio.util.formatting import listed
from studio.util.table_file import clean, find_table, loosely

_COLUMNS = ("name", "alias")
_COLOURS = "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Olive Onyx Ruby Silver Violet"
_ANIMALS = "Badger Beetle Bison Falcon Gecko Heron Ibex Jackal Lynx Mantis Marten Orca Otter Puma Raven Walrus"


def aliases_for(names: Collection[str], path: Path) -> dict[str, str]:
    """Each name's alias, from the table at `path`. If there is no such file, it is written with made-up aliases."""
    if not path.exists():
        write_texts({path: csv_text(_COLUMNS, zip(sorted(names), _made_up(len(names)), strict=False))}, False)
    try:
        table = _read_table(path)
        similar = {loosely(name): alias for name, alias in table.items()}
        # Letter case and spacing are ignored, unless they are all that tells two names apart.
        aliases = {name: table.get(clean(name)) or similar.get(loosely(clean(name)), "") for name in names}
        if missing := [name for name, alias in aliases.items() if not alias]:
            raise InputError(f"it has no alias for {listed(missing)}. Add a row for each; an alias may be the name.")
        _require_distinct(aliases)
    except InputError as error:
        raise InputError(f"Cannot use the aliases in {path}: {error}") from None
    return aliases


def _read_table(path: Path) -> dict[str, str]:
    header, rows = find_table(read_names(path), _COLUMNS)
    table: dict[str, str] = {}
    for number, row in rows:
        cells = dict(zip(header, map(clean, row), strict=False))
        name, alias = cells.get("name", ""), " ".join(cells.get("alias", "").split())
        if any(map(clean, row[len(header) :])):
            raise InputError(f"row {number} has more cells than the header. Put quotation marks around a name's comma.")
        if alias and alias != printable(alias):
            raise InputError(f"row {number}: an alias must be at most {MAX_NAME_LENGTH} characters, all printable.")
        if name and alias and table.setdefault(name, alias) != alias:
            raise InputError(f"row {number} gives {name} a second alias.")
    return table


def _require_distinct(aliases: dict[str, str]) -> None:
    owners: dict[str, str] = {}
    for name, alias in aliases.items():
        if owners.setdefault(alias, name) != name:
            raise InputError(f"{owners[alias]} and {name} would both be called {alias}.")


def _made_up(count: int) -> list[str]:
    """Aliases in a random order, so that they say nothing of the names."""
    pairs = [f"{colour} {animal}" for colour, animal in product(_COLOURS.split(), _ANIMALS.split())]
    if count > len(pairs):
        pairs = [f"{pair} {number}" for pair, number in product(pairs, range(1, count // len(pairs) + 2))]
    return random.SystemRandom().sample(pairs, count)

"""Arguments and options that the tournament commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from studio.tournaments.formats import FORMATS

if TYPE_CHECKING:
    from studio.store.database import Store
    from studio.tournaments.records import Tournament

STAGE_NAMES = "; ".join(f"{name}: {', '.join(each.stages)}" for name, each in FORMATS.items() if len(each.stages) > 1)

Name = Annotated[str, typer.Argument(help="The tournament's name.")]
StageName = Annotated[str | None, typer.Option("--stage", help=f"Which stage ({STAGE_NAMES}). By default the latest.")]


@contextmanager
def opened(name: str) -> Iterator[tuple["Store", "Tournament"]]:
    from studio.store.database import Store
    from studio.tournaments.records import get_tournament

    with Store() as store:
        yield store, get_tournament(store, name)

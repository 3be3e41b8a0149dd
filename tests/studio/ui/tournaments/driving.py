"""What the tests of this page share."""

from studio.games import cache
from studio.tournaments.run_job import _run

MARKUP = "<b>x</b>"


def run_on_a_full_disk(*arguments):
    """Stands in for the runner's entry point, in the runner's own process."""
    cache.DISK_RESERVE = 10**18
    _run(*arguments)


def rows(table):
    return [table.texts(index) for index in range(table.count)]


def ranking(page):
    return [row[1] for row in rows(page.results.standings.content.table) if row[0]]

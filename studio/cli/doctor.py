"""`arena doctor` and `arena backups`: checking the machine and the database, repairing it, and restoring it."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from studio.cli.options import Json
from studio.cli.output import print_json, print_result, print_table, show

if TYPE_CHECKING:
    from studio.doctor.checks import Verdict

backups = typer.Typer(help="List, make and restore backups of the database.", no_args_is_help=True)


def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Rescue all that can be read from a damaged database. It is kept too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check this machine and the database. The status is 1 if a check fails."""
    if repair:
        return _repair(as_json)
    from studio.doctor.checks import run_checks
    from studio.doctor.machine import MACHINE_CHECKS
    from studio.doctor.storage import STORAGE_CHECKS

    verdicts = run_checks(STORAGE_CHECKS | MACHINE_CHECKS)
    ok = all(verdict.status != "failed" for verdict in verdicts.values())
    checks = [{"name": name} | verdict._asdict() for name, verdict in verdicts.items()]
    print_result(as_json, {"ok": ok, "checks": checks}, "\n".join(_line(*each) for each in verdicts.items()))
    raise typer.Exit(0 if ok else 1)


@backups.command("list")
def list_backups(as_json: Json = False) -> None:
    """List the backups, newest first."""
    from studio.store.backups import catalogue
    from studio.store.files import database_path
    from studio.util.formatting import megabytes

    found = catalogue.list_backups(database_path())
    if as_json:
        print_json({"backups": [backup.to_json() for backup in found]})
    elif found:
        rows = [(backup.number, backup.when, backup.occasion, megabytes(backup.size)) for backup in found]
        print_table(("backup", "made", "occasion", "size"), rows, ("made", "occasion"))
        show(f"They are in {found[0].path.parent}")
    else:
        show("No backups. One is made soon after each change.")


@backups.command()
def create(as_json: Json = False) -> None:
    """Make a backup now. They are also made unasked, soon after each change."""
    from studio.store.backups.snapshot import back_up
    from studio.store.files import database_path

    backup = back_up(database_path())
    print_result(as_json, backup.to_json(), f"Made backup {backup.number}: {backup.path}")


@backups.command()
def restore(
    backup: Annotated[str, typer.Argument(help="Its number in arena backups list, or the path of a database.")],
    as_json: Json = False,
) -> None:
    """Put a backup in the database's place. The replaced database is kept beside it."""
    from studio.store.backups.restore import find_backup, restore_backup
    from studio.store.files import database_path

    restored = restore_backup(database_path(), find_backup(database_path(), backup))
    print_result(as_json, restored.to_json(), str(restored))


def _repair(as_json: bool) -> None:
    from studio.doctor.repair import NOT_DAMAGED, repair_database

    report = repair_database()
    fields: dict[str, Any] = {"ok": True, "repaired": report is not None} | (report.to_json() if report else {})
    print_result(as_json, fields, str(report or NOT_DAMAGED))


def _line(name: str, verdict: "Verdict") -> str:
    line = f"{verdict.status:<8} {name:<14} {verdict.found}"
    return f"{line}\n{'':<24}{verdict.cure}" if verdict.cure else line

"""`arena census`: what kinds of machine a set of bots are."""

from typing import TYPE_CHECKING, Annotated

import typer

from studio import api
from studio.cli.options import ExportFolder, Force, Json, WorkerCount
from studio.cli.output import print_json, print_table, report_exported, show

if TYPE_CHECKING:
    from studio.bots.census import Leaf, Split
    from studio.bots.census.summary import Census


def census(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Bots, samples by name, and folders, zips or tars of bots."),
    ] = None,
    tournament: Annotated[str | None, typer.Option(metavar="NAME", help="Take this tournament's entrants.")] = None,
    export: ExportFolder = None,
    force: Force = False,
    workers: WorkerCount = None,
    as_json: Json = False,
) -> None:
    """Classify bots by their bodies and controllers, and sort them with a dichotomous key."""
    from studio.publishing.census import census_document

    taken = api.take_census(*sources or (), tournament=tournament, workers=workers)
    exported = api.export_census(taken, export, overwrite=force) if export else None
    if not as_json:
        _print(taken)
    if exported:
        report_exported(exported, as_json, census_document(taken))
    elif as_json:
        print_json(census_document(taken))


def _print(taken: "Census") -> None:
    from studio.bots.census import NOTE, TRAITS

    rows = []
    for row in taken.designs:
        has = ", ".join(trait.title.lower() for key, trait in TRAITS.items() if row[key] and key != "wheels")
        mass = None if row["mass_kg"] is None else f"{row['mass_kg']:,.1f}"
        problem = row["problem"] or ("" if row["assembled"] else "Its body cannot be assembled.")
        rows.append((row["name"], mass, row["wheels"], row["controller_lines"], has, problem))
    headings = ("Bot", "kg", "Wheels", "Lines", "Has", "Problem")[: 6 if any(row[-1] for row in rows) else 5]
    print_table(headings, (row[: len(headings)] for row in rows), {"Bot", "Has", "Problem"})
    if taken.key:
        show("")
        shares = [
            (TRAITS[row["trait"]].title, row["count"], row["known"], f"{row['share']:.0%}" if row["known"] else None)
            for row in taken.shares
        ]
        print_table(("Trait", "Bots", "Of", "Share"), shares, {"Trait"})
        show("\n".join(["", "Dichotomous key", *_key_lines(taken.key)]))
    show("\n".join(["", *taken.notes, NOTE]))


def _key_lines(node: "Split | Leaf", answer: str = "", indent: str = "") -> list[str]:
    from studio.bots.census import Leaf

    if isinstance(node, Leaf):
        return [f"{indent}{answer}{node.description}: {node.count:,}, such as {node.example.name}"]
    yes, no = _key_lines(node.yes, "Yes. ", f"{indent}  "), _key_lines(node.no, "No. ", f"{indent}  ")
    return [f"{indent}{answer}{node.question}", *yes, *no]

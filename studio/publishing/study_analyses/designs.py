"""The analyses of a study's designs: how many got how far, and which were chosen."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from harnesses.design.registry import DESIGN_LAB
from studio.bots.census import NOTE
from studio.experiments.design.fates import FATES, NOT_BUILT
from studio.experiments.design.results import Row
from studio.experiments.design.selection_records import Record
from studio.experiments.design.study_data import StudyData
from studio.publishing.census_analyses.traits import TRAIT_FIELDS
from studio.publishing.figures.analysis import Field, Result, sentences, table_of, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.bars import Bar, Bars
from studio.publishing.figures.curves import Curve, Curves, Panel
from studio.publishing.figures.dot_rows import DotRows, Span
from studio.publishing.figures.marks import GREY, Colours, Dot, Link
from studio.publishing.figures.matrix import Cell, Matrix
from studio.publishing.study_analyses.common import (
    MAX_ROWS,
    NO_DESIGNS,
    by_model,
    cell_title,
    fields,
    first_of,
    grouped_rows,
    job_of,
    job_titles,
    results_table,
    run_title,
)
from studio.util.formatting import counted

MEASURES = {
    "Share that qualified": ("qualified_rate", Axis("Share that qualified", "share")),
    "Share that was valid": ("valid_rate", Axis("Share that was valid", "share")),
    "Mean combat score": ("mean_score", Axis("Mean combat score")),
}

_WHO = ("model", "harness", "agent", "arm", "repeat", "revision", "name")
_RECORD = ("record", *Record._fields, "is_artifact", "elo")
_SERIES = {"qualified": 0, "drove_off": 1, "stood_still": 2, "outgrew_box": 3, "crashed": 5, "other": 6}
_MAX_REVISIONS, _MAX_PANELS = 10, 24  # in a figure


def designs(data: StudyData) -> Result:
    rows = data.census.designs
    outcome = "call", "status", "built", "fate", "reason", "score"
    table = table_of(fields(data, "run", *_WHO, *outcome, *_RECORD, *TRAIT_FIELDS, "digest"), rows)
    return table._replace(note=NOTE, links=[*map(link_to, rows)]) if rows else unavailable(NO_DESIGNS)


def selection(data: StudyData) -> Result:
    by_run = grouped_rows(data.census.designs, lambda row: str(row["run"]))
    runs = [by_run[str(run["run"])] for run in data.results.tables["runs"] if str(run["run"]) in by_run]
    rows = [row for run in runs for row in run]
    if not rows:
        return unavailable(NO_DESIGNS)
    table = table_of(fields(data, "run", *_WHO, "fate", *_RECORD), rows)._replace(links=[*map(link_to, rows)])
    played = [run for run in runs if any(row["record"] for row in run)]
    unplayed = f"{counted(len(runs) - len(played), 'run')} had no round robin." if played != runs else ""
    if not played:
        return table._replace(note=unplayed)
    drawn, longest = played[:MAX_ROWS], max(map(len, played))
    cells = {(y, x): _record_cell(row) for y, run in enumerate(drawn) for x, row in enumerate(run[:_MAX_REVISIONS])}
    numbers = [str(number + 1) for number in range(min(longest, _MAX_REVISIONS))]
    names = [run_title(data, run[0]) for run in drawn]
    chart = Matrix(names, numbers, cells, "Share of the points, %", 0, 100, column_title="Revision")
    cut = first_of(len(drawn), len(played), "runs"), first_of(len(numbers), longest, "revisions")
    meaning = "The artifact is framed. A dash was not eligible, and its games count as wins for the others."
    return table._replace(chart=chart, note=sentences(meaning, unplayed, *cut))


def funnel(data: StudyData) -> Result:
    rows = data.census.designs
    if not rows:
        return unavailable(NO_DESIGNS)
    cells = grouped_rows(rows, cell_title)
    groups = cells if len(cells) < MAX_ROWS else by_model(rows)
    counts = [("All", _funnel(rows)), *((name, _funnel(own)) for name, own in groups.items())][:MAX_ROWS]
    parts = [(FATES[fate], fate, series) for fate, series in _SERIES.items()] + [("Not built", "not_built", GREY)]
    bars = [
        Bar(y, own[key] / own["asked"], series, f"{own[key]:,}", f"{name}\n{title}: {own[key]:,} of {own['asked']:,}")
        for y, (name, own) in enumerate(counts)
        for title, key, series in parts
    ]
    columns = {key.capitalize(): [f"{own[key]:,}" for _, own in counts] for key in ("asked", "built", "qualified")}
    legend = {title: series for title, _, series in parts}
    chart = Bars([name for name, _ in counts], "Share of the designs asked for", bars, legend, columns)
    numbers = Field("asked", "Asked for", ","), Field("built", "Built", ",")
    shown = fields(data, "model", "harness", "agent", "arm", *numbers, *(Field(*each, ",") for each in FATES.items()))
    meaning = (
        "Built means that it passed the verifier. A failure counts under the first qualification game that it lost."
    )
    lab = "In the Design Lab a design is a saved bot." if any(row["harness"] == DESIGN_LAB.name for row in rows) else ""
    note = sentences(meaning, lab, first_of(len(counts) - 1, len(groups), "models"))
    return table_of(shown, (own[0] | _funnel(own) for own in cells.values()))._replace(chart=chart, note=note)


def failures(data: StudyData) -> Result:
    table = results_table(data, "failures")
    return table if table.rows else unavailable("No design has failed.")


def progress(data: StudyData, measure: str) -> Result:
    rows, (key, axis) = data.results.tables["progress"], MEASURES[measure]
    if not rows:
        return unavailable(NO_DESIGNS)
    models, by_job = [row["model"] for row in rows], grouped_rows(rows, job_of)
    colours, panels = Colours(models), []
    titles = job_titles(data)
    for job in (job for job in titles if job in by_job):
        curves = [
            Curve(model, [math.nan if row[key] is None else row[key] for row in own], colours[model])
            for model, own in by_model(by_job[job]).items()
        ]
        panels.append(Panel(titles[job], curves))
    chart = Curves(panels[:_MAX_PANELS], "Revision", axis, colours.legend(models))
    return results_table(data, "progress")._replace(chart=chart, note=first_of(_MAX_PANELS, len(panels), "panels"))


def controller_length(data: StudyData) -> Result:
    rows: list[tuple[Any, ...]] = []
    for model, own in by_model(data.census.designs).items():
        if lines := [row["controller_lines"] for row in own if row["controller_lines"] is not None]:
            rows.append((model, len(lines), *np.percentile(lines, (50, 25, 75)).tolist(), max(lines)))
    if not rows:
        return unavailable(NO_DESIGNS)
    rows.sort(key=lambda row: -row[2])
    drawn = list(enumerate(rows[:MAX_ROWS]))
    dots = [Dot(row[2], y, tip=f"{row[0]}: {row[2]:,g} lines, of {counted(row[1], 'bot')}") for y, row in drawn]
    spans = [Span(y, row[3], row[4]) for y, row in drawn]
    chart = DotRows([row[0] for _, row in drawn], Axis("Lines of controller code", "count"), dots, spans)
    titles = {"median": "Median", "q1": "Lower quartile", "q3": "Upper quartile", "max": "Longest"}
    shown = fields(data, "model", "designs", *(Field(f"{key}_lines", title, ",g") for key, title in titles.items()))
    return Result(shown, rows, chart, first_of(len(drawn), len(rows), "models"))


def models(data: StudyData) -> Result:
    called = Field("identifier", "Identifier"), Field("reasoning", "Reasoning"), Field("output_cap", "Output cap", ",")
    return table_of(fields(data, "model", "arm", *called), data.models)


def link_to(design: Row) -> Link:
    return design["run"], design["revision"]


def _record_cell(row: Row) -> Cell:
    tip = f"{row['revision']}. {row['name'] or ''}: {FATES[row['fate']]}"
    if not row["record"]:
        return Cell(None, "–", tip, link_to(row), row["is_artifact"])
    share = Record(row["wins"], row["losses"], row["draws"]).share
    return Cell(100 * share, row["record"], f"{tip}, {row['record']}", link_to(row), row["is_artifact"])


def _funnel(rows: Sequence[Row]) -> dict[str, int]:
    counts = Counter(row["fate"] for row in rows)
    not_built = sum(counts[fate] for fate in NOT_BUILT)
    totals = {"asked": len(rows), "built": len(rows) - not_built, "not_built": not_built}
    return totals | {fate: counts[fate] for fate in FATES}

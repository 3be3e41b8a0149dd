"""The analyses of a study's two rounds: who is best, under which harness, at what cost, and against whom."""

from collections import Counter
from collections.abc import Iterable, Sequence

from engine.tournament.outcomes import half_points
from studio.experiments.design.results import Row
from studio.experiments.design.studies import CHAMPIONS, TOP_THREE
from studio.experiments.design.study_data import StudyData
from studio.publishing.figures.analysis import Field, Result, sentences, table_of, unavailable
from studio.publishing.figures.axis import Axis
from studio.publishing.figures.dot_rows import DotRows, Span
from studio.publishing.figures.marks import Dot
from studio.publishing.figures.matrix import Cell, Matrix
from studio.publishing.figures.scatter import Scatter
from studio.publishing.study_analyses.common import (
    MAX_ROWS,
    by_model,
    cell_title,
    fields,
    first_of,
    harness_title,
    job_colours,
    job_title,
    rated_runs,
    results_table,
)
from studio.util.formatting import counted, dollars, listed

_UNRATED = "Bots are rated once every run has finished, if at least two have a qualified artifact."
_NO_CHAMPIONS = "The Champion Round is played after the top-three round, if two models have a qualified artifact."
_TOP_THREE_ELO = "Elo in the top-three round"
_MAX_IN_MATRIX = 36


def leaderboard(data: StudyData) -> Result:
    rated = [row for row in data.results.tables["champions"] if row["elo"] is not None]
    if not rated:
        return unavailable(_NO_CHAMPIONS)
    rows, colours = rated[:MAX_ROWS], job_colours(data)
    chart = DotRows(
        [cell_title(row) for row in rows],
        Axis("Elo in the Champion Round"),
        [Dot(row["elo"], y, colours[job_title(row)], _describe(row), row["run"]) for y, row in enumerate(rows)],
        [Span(y, row["low"], row["high"]) for y, row in enumerate(rows) if row["low"] is not None],
        columns={"Elo": [f"{row['elo']:.0f}" for row in rows]},
    )
    return results_table(data, "champions")._replace(chart=chart, note=first_of(len(rows), len(rated), "models"))


def top_three(data: StudyData) -> Result:
    table, rated, colours = results_table(data, "runs"), rated_runs(data), job_colours(data)
    if not rated:
        return table._replace(note=_UNRATED)
    cells = list(dict.fromkeys(map(cell_title, rated)))
    places = {title: y for y, title in enumerate(cells[:MAX_ROWS])}
    drawn = [(places[cell_title(row)], row) for row in rated if cell_title(row) in places]
    dots = [Dot(row["elo"], y, colours[job_title(row)], _describe(row), row["run"]) for y, row in drawn]
    spans = [Span(y, row["low"], row["high"]) for y, row in drawn if row["low"] is not None]
    alone = len(dots) == len(places)
    chart = DotRows(list(places), Axis(_TOP_THREE_ELO), dots, spans if alone else ())
    cut = first_of(len(places), len(cells), "pairs of model and harness")
    return table._replace(chart=chart, note=sentences("Lines are 95% intervals." if alone else "", cut))


def harnesses(data: StudyData) -> Result:
    best, colours = _best(rated_runs(data), "model", "harness", "arm"), job_colours(data)
    if not best:
        return unavailable(_UNRATED)
    of_model, leaders = by_model(best), _leaders(best)
    led, leading = Counter(map(job_title, leaders)), {row["run"] for row in leaders}
    records = [
        row | {"best_elo": row["elo"], "leads": row["run"] in leading, "models_led": led[job_title(row)]}
        for rows in of_model.values()
        for row in rows
    ]
    models = list(of_model)[:MAX_ROWS]
    dots = [
        Dot(row["elo"], y, colours[job_title(row)], _describe(row), row["run"])
        for y, model in enumerate(models)
        for row in of_model[model]
    ]
    legend = colours.legend([job_title(row) for row in best])
    legend = {name if series < 0 else f"{name}: leads {led[name]}": series for name, series in legend.items()}
    own = Field("leads", "Leads"), Field("models_led", "Models that it leads", ",")
    table = table_of(
        fields(data, "model", "harness", "agent", "arm", "best_elo", "low", "high", *own, "run", "artifact"), records
    )
    return table._replace(
        chart=DotRows(models, Axis(f"Best {_TOP_THREE_ELO}"), dots, legend=legend),
        note=sentences(_leads(data), first_of(len(models), len(of_model), "models")),
        links=[row["run"] for row in records],
    )


def cost(data: StudyData) -> Result:
    table, colours = results_table(data, "cells"), job_colours(data)
    rated = [row for row in data.results.tables["cells"] if row["mean_elo"] is not None]
    priced = [row for row in rated if row["cost_usd"] is not None]
    if not priced:
        return table._replace(note="No rated run has a known cost." if rated else _UNRATED)
    dots, named = [], set()
    for row in priced:  # A model is named at its best dot, since there is seldom room at all of them.
        spent = dollars(row["cost_usd"], estimated=row["estimated"])
        label = f"{row['model']}{'*' if row['estimated'] else ''}"
        tip = f"{cell_title(row)}\nMean Elo {row['mean_elo']:.1f}, {spent} a run"
        shown = len(priced) <= 20 or label not in named
        dots.append(Dot(row["cost_usd"], row["mean_elo"], colours[job_title(row)], tip, label=label if shown else ""))
        named.add(label)
    estimated = "* The cost rests on estimates." if any(row["estimated"] for row in priced) else ""
    axes = Axis("Mean cost of a run", "dollars", log=True), Axis(f"Mean {_TOP_THREE_ELO}")
    chart = Scatter(*axes, dots, colours.legend([job_title(row) for row in priced]), remark=estimated)
    unpriced = [cell_title(row) for row in rated if row["cost_usd"] is None]
    note = f"Not drawn, since their cost is unknown: {listed(unpriced, 10)}." if unpriced else ""
    return table._replace(chart=chart, note=note)


def head_to_head(data: StudyData, harness: str = "") -> Result:
    """The Champion Round's matrix, or for a harness's title, that of each model's best bot from that harness."""
    if harness:
        own = (row for row in rated_runs(data) if harness_title(row["harness"]) == harness)
        players, meetings = _best(own, "model"), data.meetings.get(TOP_THREE, {})
        source = f"Each model's best bot from {harness}, in their games of the top-three round."
    else:
        players, meetings = data.results.tables["champions"], data.meetings.get(CHAMPIONS, {})
        source = "The games of the Champion Round."
    records: list[Row] = []
    cells = {}
    for y, row in enumerate(players):
        for x, other in enumerate(players):
            if met := meetings.get((row["run"], other["run"])):
                points, games = met
                against = {"opponent": other["model"], "opponent_run": other["run"]}
                records.append(row | against | {"points": points, "games": games, "share": points / games})
                tip = f"{cell_title(row)} took {half_points(points)} of {games} from {cell_title(other)}"
                if max(x, y) < _MAX_IN_MATRIX:
                    cells[y, x] = Cell(100 * points / games, f"{100 * points / games:.0f}", tip, row["run"])
    if not cells:
        return unavailable(f"Fewer than two models have a rated bot from {harness}." if harness else _NO_CHAMPIONS)
    drawn = players[:_MAX_IN_MATRIX]
    key = f"{harness or 'All harnesses'}: the row's share of the points, %"
    chart = Matrix([cell_title(row) for row in drawn], [row["model"] for row in drawn], cells, key, 0, 100)
    opponent = Field("opponent", "Opponent"), Field("opponent_run", "Its run", "d"), Field("points", "Points", ",g")
    shown = fields(data, "model", "harness", "agent", "arm", "run", *opponent, "games", Field("share", "Share", ".0%"))
    note = sentences(source, first_of(len(drawn), len(players), "models"))
    return table_of(shown, records)._replace(chart=chart, note=note, links=[row["run"] for row in records])


def _leads(data: StudyData) -> str:
    """Says how many models each harness leads, in whichever arm."""
    best = _best(rated_runs(data), "model", "harness")
    led = Counter(row["harness"] for row in _leaders(best))
    counts = ", ".join(f"{harness_title(name)} {led[name]}" for name in data.results.study.plan.harnesses)
    tied = len(by_model(best)) - led.total()
    return sentences(f"Models led: {counts}.", f"The lead is shared for {counted(tied, 'model')}." if tied else "")


def _leaders(rated: Iterable[Row]) -> list[Row]:
    """Of runs that come best first, each model's first, unless its second is level with it."""
    return [rows[0] for rows in by_model(rated).values() if len(rows) == 1 or rows[0]["elo"] > rows[1]["elo"]]


def _best(rated: Iterable[Row], *columns: str) -> Sequence[Row]:
    """Of runs that come best first, the first with each set of values in these columns."""
    best: dict[tuple[object, ...], Row] = {}
    for row in rated:
        best.setdefault(tuple(map(row.get, columns)), row)
    return list(best.values())


def _describe(row: Row) -> str:
    return f"{cell_title(row)}\n{row['artifact']}: Elo {row['elo']:.1f} (run {row['run']})"

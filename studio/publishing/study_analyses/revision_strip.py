"""One run's robots pictured in order, each with its result and what changed."""

from collections import Counter

import numpy as np

from engine.bot import Bot
from harnesses.design.registry import SAMPLING
from studio.bots.census import BODY_TRAITS, TRAITS
from studio.experiments.common.privacy import Scrubber
from studio.experiments.design.fates import FATES
from studio.experiments.design.results import Row
from studio.experiments.design.revisions import list_revisions
from studio.experiments.design.study_data import StudyData
from studio.publishing.census_analyses.key import picture_of
from studio.publishing.figures.analysis import Field, Result, sentences, table_of, unavailable
from studio.publishing.figures.strip import MAX_FRAMES, Frame, Strip
from studio.publishing.study_analyses.common import NO_DESIGNS, fields, run_title
from studio.publishing.study_analyses.designs import link_to
from studio.store.database import with_store
from studio.util.formatting import counted

_SMALLEST_MASS_CHANGE = 0.5  # kg


def run_choices(data: StudyData) -> dict[str, int]:
    """By title, the ids of the runs that have designs, best first. Sampling's come last, since it revises nothing."""
    begun = {row["run"] for row in data.census.designs}
    runs = sorted(data.results.tables["runs"], key=lambda row: row["harness"] == SAMPLING.name)
    return {run_title(data, row): row["run"] for row in runs if row["run"] in begun}


def revision_strip(data: StudyData, run: str, *, public: bool = False) -> Result:
    """If it is `public`, keys, private addresses and local paths are hidden in the model's reasons."""
    if not run:
        return unavailable(NO_DESIGNS)
    number = run_choices(data)[run]
    # The data holds no bot's text, since all of it is sent with every drawing.
    revisions = {each.number: each for each in with_store(list_revisions, number)}
    rows: list[Row] = []
    last: tuple[Row, Bot] | None = None
    for row in (row for row in data.census.designs if row["run"] == number):
        revision = revisions[row["revision"]]
        changes = changes_between(*last, row, revision.bot) if last and revision.bot else ""
        rows.append(row | {"changes": changes, "rationale": revision.rationale})
        last = (row, revision.bot) if revision.bot else last
    rows = Scrubber(data.results.study.plan.models).value(rows) if public else rows
    drawn = _spread(rows)
    frames = [_frame(row, revisions[row["revision"]].bot) for row in drawn]
    told = Field("changes", "What changed"), Field("rationale", "The model's reasons")
    table = table_of(fields(data, "run", "revision", "name", "fate", "record", "is_artifact", *told), rows)
    cut = f"The figure has {len(drawn)} of {len(rows):,} revisions." if len(drawn) < len(rows) else ""
    note = sentences(f"{run} (run {number}). The artifact is framed. Each bot fills its picture.", cut)
    return table._replace(chart=Strip(frames), note=note, links=[*map(link_to, rows)])


def _frame(row: Row, bot: Bot | None) -> Frame:
    title = f"{row['revision']}. {row['name'] or ''}".strip()
    result = ", ".join(filter(None, [FATES[row["fate"]], row["record"]]))
    detail = row["changes"] if bot else (row["reason"] or "").capitalize()
    return Frame(picture_of(bot) if bot else None, title, result, detail, row["is_artifact"], link_to(row))


def _spread(rows: list[Row]) -> list[Row]:
    """As many revisions as fit a page: the artifact, and others at even steps from the first to the last."""
    if len(rows) <= MAX_FRAMES:
        return rows
    places = set(np.linspace(0, len(rows) - 1, MAX_FRAMES - 1).round().astype(int).tolist())
    return [row for place, row in enumerate(rows) if place in places or row["is_artifact"]]


def changes_between(before: Row, old: Bot, after: Row, new: Bot) -> str:
    """How a design differs from the last one that had a bot: first by the census, and then in lines of text."""
    changes = []
    for trait in BODY_TRAITS:
        was, now, title = before[trait], after[trait], TRAITS[trait].title.lower()
        if None not in (was, now) and was != now:
            changes.append(
                f"{title} {was}→{now}" if TRAITS[trait].kind == "count" else f"{'adds' if now else 'drops'} {title}"
            )
    was, now = before["mass_kg"], after["mass_kg"]
    if None not in (was, now) and abs(now - was) >= _SMALLEST_MASS_CHANGE:
        changes.append(f"{was:,.0f}→{now:,.0f} kg")
    for name, texts in (("body", (old.xml, new.xml)), ("code", (old.controller, new.controller))):
        first, second = (Counter((text or "").splitlines()) for text in texts)
        if texts[0] != texts[1]:
            changes.append(f"{counted(max((first - second).total(), (second - first).total(), 1), 'line')} of {name}")
    text = ", ".join(changes) or "no change"
    return text[0].upper() + text[1:]

"""A study with its models' names replaced by aliases, as for a blind review."""

from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from engine.design_notes import DesignNotes
from harnesses.design.contract import Revision
from studio.experiments.design.results import StoredStudy
from studio.experiments.design.revisions import RevisionGame
from studio.experiments.design.runs import RunRecord
from studio.publishing.alias_order import game_numbers, ordered_stage, run_numbers
from studio.publishing.aliases import aliases_for
from studio.tournaments.stage import Stage


def aliased_study(stored: StoredStudy, path: Path) -> StoredStudy:
    """The study under the aliases at `path`, with its models, runs and games in the aliases' order.

    A model may sign its work, and a server's error may name it. So designs are numbered, and their notes and the
    reasons for which runs stopped are left out.
    """
    plan = stored.study.plan
    aliases = aliases_for([model.name for model in plan.models], path)
    numbers = run_numbers({run.id: aliases[run.plan.model.name] for run in (*stored.runs, *stored.left_out)})

    def aliased_run(run: RunRecord) -> RunRecord:
        model = replace(run.plan.model, name=aliases[run.plan.model.name])
        return run._replace(id=numbers[run.id], plan=replace(run.plan, model=model), reason="")

    models = sorted((replace(model, name=aliases[model.name]) for model in plan.models), key=attrgetter("name"))
    titles = {run.title: aliased_run(run).title for run in stored.runs}
    revisions = {
        number: [_unsigned(number, each) for each in stored.revisions[run]]
        for run, number in numbers.items()
        if run in stored.revisions
    }
    games = {
        (number, revision.number): tuple(
            RevisionGame(each.game, _design_name(number, revision.number), each.blue)
            for each in stored.games[run, revision.number]
        )
        for run, number in numbers.items()
        for revision in revisions.get(number, ())
    }
    return StoredStudy(
        replace(stored.study, plan=replace(plan, models=tuple(models)), reason=""),
        sorted(map(aliased_run, stored.runs), key=attrgetter("id")),
        revisions,
        games,
        rounds={which: _aliased_round(stage, titles) for which, stage in stored.rounds.items()},
        left_out=sorted(map(aliased_run, stored.left_out), key=attrgetter("id")),
        stored_ids={number: run for run, number in numbers.items()},
    )


def _design_name(run: int, revision: int) -> str:
    return f"Design {run}.{revision}"


def _unsigned(run: int, revision: Revision) -> Revision:
    bot = revision.bot and replace(revision.bot, name=_design_name(run, revision.number))
    return replace(revision, bot=bot, notes=DesignNotes(), rationale="")


def _aliased_round(stage: Stage, titles: dict[str, str]) -> Stage:
    """A round whose entrants have their runs' new titles. Bots that were added to it since are numbered."""
    names = {each.name: titles.get(each.name, f"Guest {each.id}") for each in stage.entrants}
    entrants = [each._replace(name=names[each.name]) for each in stage.entrants]
    rulings = [each._replace(entrant_name=each.entrant_name and names[each.entrant_name]) for each in stage.rulings]
    renamed = replace(stage, entrants=entrants, rulings=rulings)
    return ordered_stage(renamed, game_numbers(renamed))

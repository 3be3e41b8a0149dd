"""A study's and a policy board's results as outsiders may see them: with no key, private address or local path."""

from collections.abc import Iterable
from dataclasses import replace

from engine.tasks.statistics.board import make_board
from engine.tasks.statistics.scores import ScoredRun
from studio.experiments.common.privacy import Scrubber
from studio.experiments.design.results import Results
from studio.experiments.design.study_data import StudyData
from studio.experiments.policy.results import Leaderboard
from studio.experiments.queries import model_of
from studio.publishing.alias_order import run_numbers
from studio.publishing.aliases import aliases_for
from studio.publishing.privacy import PRIVATE, Privacy
from studio.store.database import Store


def public_results(results: Results) -> Results:
    scrubber = Scrubber(results.study.plan.models)
    return Results(
        replace(results.study, reason=scrubber.text(results.study.reason)),
        scrubber.value(results.tables),
        scrubber.value(results.notes),
        [each._replace(reason=scrubber.text(each.reason)) for each in results.left_out],
    )


def public_study(data: StudyData) -> StudyData:
    models = Scrubber(data.results.study.plan.models).value(data.models)  # A local model may be named by its file.
    return replace(data, results=public_results(data.results), models=models)


def public_board(store: Store, found: Leaderboard, privacy: Privacy = PRIVATE) -> Leaderboard:
    scrubber = Scrubber(filter(None, (model_of(store, each.run) for each in found.left_out)))
    left_out = [each._replace(reason=scrubber.text(each.reason)) for each in found.left_out]
    found = found._replace(board_notes=scrubber.value(found.board_notes), left_out=left_out)
    if not privacy.aliases:
        return found
    authors = {run.run: run.author for run in (*found.runs, *found.opposite.runs)}
    authors |= {each.run: each.model for each in left_out}
    aliases = aliases_for(sorted(set(authors.values())), privacy.aliases)
    numbers = run_numbers({run: aliases[author] for run, author in authors.items()})

    def aliased(runs: Iterable[ScoredRun]) -> list[ScoredRun]:
        return sorted(run._replace(run=numbers[run.run], author=aliases[run.author]) for run in runs)

    return found._replace(
        board=make_board(runs := aliased(found.runs), {each.task: each.references for each in found.board.tasks}),
        runs=runs,
        opposite=found.opposite._replace(runs=aliased(found.opposite.runs)),
        left_out=sorted(
            each._replace(run=numbers[each.run], model=aliases[each.model], reason="") for each in left_out
        ),
        stored_ids={number: run for run, number in numbers.items()},
    )

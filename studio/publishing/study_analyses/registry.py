"""A study's analyses, in the order in which the window lists them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from studio.bots.census.summary import Census
from studio.experiments.design.study_data import StudyData
from studio.publishing.census_analyses import traits
from studio.publishing.census_analyses.registry import KEY, OBSERVATION_KEYS
from studio.publishing.figures.analysis import Analysis, Option, Result, unavailable
from studio.publishing.study_analyses import designs, ratings
from studio.publishing.study_analyses.common import harness_title
from studio.publishing.study_analyses.revision_strip import revision_strip, run_choices
from studio.util.formatting import counted

REVISION_STRIP, MODELS = "revision-strip", "models"


def _harnesses(data: StudyData) -> list[str]:
    return list(map(harness_title, data.results.study.plan.harnesses))


def _measures(_data: StudyData) -> list[str]:
    return list(designs.MEASURES)


def _runs(data: StudyData) -> list[str]:
    return list(run_choices(data))


def _once_measured(compute: Callable[..., Result], data: StudyData, **choices: str) -> Result:
    """Shares of a part of the designs would mislead, so these analyses wait for the whole census."""
    if data.unmeasured:
        return unavailable(f"The census is being taken: {counted(data.unmeasured, 'bot')} to go.")
    return compute(data, **choices)


def _on_census(compute: Callable[[Census], Result], data: StudyData) -> Result:
    return compute(data.census)


def _of_census(compute: Callable[[Census], Result]) -> Callable[..., Result]:
    return partial(_once_measured, partial(_on_census, compute))


_HEAD_TO_HEAD = Analysis(
    "head-to-head",
    "Head to head",
    "The share of the points that each model's bot took from each other's, with a draw as half a win.",
    ratings.head_to_head,
    (Option("harness", "Harness", _harnesses, unchosen="All harnesses"),),
)
_STRIP = Analysis(
    REVISION_STRIP,
    "Revision strip",
    "One run's robots in order, each with its result, its record and how it differs from the one before.",
    partial(_once_measured, revision_strip),
    (Option("run", "Run", _runs, wide=True),),
)

# Those named after one of `results.TABLES` have that table.
ANALYSES: Sequence[Analysis[StudyData]] = (
    Analysis(
        "champions",
        "Leaderboard",
        "Each model's Elo in the Champion Round, with its 95% interval and the harness that made its bot.",
        ratings.leaderboard,
    ),
    Analysis(
        "runs",
        "Top-three round",
        "The Elo of each run's artifact, of which at most three go forward from each model and harness.",
        ratings.top_three,
    ),
    Analysis(
        "harnesses",
        "Harnesses",
        "Each model's best Elo under each harness, and how many models each harness leads.",
        ratings.harnesses,
    ),
    Analysis("cells", "Cost", "Each model and harness's mean Elo against the mean cost of its runs.", ratings.cost),
    _HEAD_TO_HEAD,
    Analysis(
        "selection",
        "Selection",
        "Each revision's wins and losses, and then any draws, in the round robin that chose its run's artifact.",
        designs.selection,
    ),
    Analysis(
        "funnel",
        "Funnel",
        "How many designs were asked for, built and qualified, and how those that were built failed.",
        designs.funnel,
    ),
    Analysis("failures", "Reasons for failing", "How many designs failed for each reason.", designs.failures),
    Analysis(
        "progress",
        "Progress",
        "How each model's designs did in qualification, revision by revision.",
        designs.progress,
        (Option("measure", "Measure", _measures),),
    ),
    _STRIP,
    Analysis(
        "morphology",
        "Morphology",
        "The share of each model's bots that have each part or mechanism.",
        _of_census(partial(traits.morphology, by="model")),
    ),
    Analysis(
        "morphology-by-revision",
        "Morphology by revision",
        "The share of bots that have each part or mechanism, by their revision's number.",
        _of_census(partial(traits.morphology, by="revision")),
    ),
    Analysis(KEY.name, KEY.title, KEY.caption, _of_census(KEY.compute)),
    Analysis(
        "controllers",
        "Controllers",
        "The share of each model's controllers that have each habit.",
        _of_census(partial(traits.controllers, by="model")),
    ),
    Analysis(
        "controller-length",
        "Controller length",
        "The median and quartiles of each model's lines of controller code, without blank lines and comments.",
        partial(_once_measured, designs.controller_length),
    ),
    Analysis(
        OBSERVATION_KEYS.name, OBSERVATION_KEYS.title, OBSERVATION_KEYS.caption, _of_census(OBSERVATION_KEYS.compute)
    ),
    Analysis(
        "designs",
        "Every design",
        "Each design's result, record and traits.",
        partial(_once_measured, designs.designs),
    ),
    Analysis(
        MODELS,
        "Models",
        "Each model's identifier, reasoning setting and output cap in tokens.",
        designs.models,
    ),
)


def for_export(data: StudyData) -> list[Analysis[StudyData]]:
    """ANALYSES, with a head to head for all harnesses and one for each, and with a public revision strip."""
    matrices = [replace(_HEAD_TO_HEAD, options=())]
    for harness in data.results.study.plan.harnesses:
        title = harness_title(harness)
        compute = partial(ratings.head_to_head, harness=title)
        matrices.append(Analysis(f"head-to-head-{harness}", f"Head to head: {title}", _HEAD_TO_HEAD.caption, compute))
    strip = replace(_STRIP, compute=partial(_once_measured, partial(revision_strip, public=True)))
    instead = {_HEAD_TO_HEAD.name: matrices, REVISION_STRIP: [strip]}
    return [each for analysis in ANALYSES for each in instead.get(analysis.name, [analysis])]

"""The fields, labels and colours that several of a study's analyses share."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from studio.experiments.common.plans import PlannedRun
from studio.experiments.design.fates import FATES
from studio.experiments.design.plans import job_name, split_job, stored_harness
from studio.experiments.design.results import Row, table_columns, unused_columns
from studio.experiments.design.study_data import StudyData
from studio.publishing.figures.analysis import Field, Result, table_of
from studio.publishing.figures.marks import Colours

MAX_ROWS = 50  # of a figure that is to fit a page
NO_DESIGNS = "No run has made a design yet."


def harness_title(job: str, agent: str = "") -> str:
    """A harness's title, or else the label of the agent that it runs, followed by the arm if the job has one."""
    harness, arm = split_job(job)
    return job_name(agent or stored_harness(harness).short_title, arm)


def job_titles(data: StudyData) -> dict[str, str]:
    """The `harness_title` of each of a study's jobs."""
    plan = data.results.study.plan
    agents = {job: plan.agent_of(PlannedRun(1, job, plan.models[0])) for job in plan.jobs}
    return {job: harness_title(job, agent.label if agent else "") for job, agent in agents.items()}


def fate_title(fate: str) -> str:
    return FATES[fate]


_FIELDS = {
    field.name: field
    for field in (
        Field("place", "#", "d"),
        Field("run", "Run", "d"),
        Field("model", "Model"),
        Field("harness", "Harness", words=harness_title),
        Field("agent", "Agent"),
        Field("arm", "Arm"),
        Field("repeat", "Repeat", "d"),
        Field("state", "State"),
        Field("artifact", "Bot"),
        Field("qualified", "Qualified"),
        Field("elo", "Elo", ".1f"),
        Field("low", "95% from", ".1f"),
        Field("high", "95% to", ".1f"),
        Field("games", "Games", ","),
        Field("mean_elo", "Mean Elo", ".1f", "The mean of its runs' bots in the top-three round"),
        Field("best_elo", "Best Elo", ".1f"),
        Field("runs", "Runs", ","),
        Field("qualified_runs", "Runs qualified", ","),
        Field("designs", "Designs", ","),
        Field("qualification_rate", "Qualified", ".0%", "The share of all its designs that qualified"),
        Field("cost_usd", "$ a run", ",.2f"),
        Field("tokens", "Tokens a run", ","),
        Field("estimated", "Estimated", tip="The server reported no usage or cost for some request"),
        Field("reason", "Reason"),
        Field("revision", "Revision", "d"),
        Field("valid_rate", "Valid", ".0%"),
        Field("qualified_rate", "Qualified", ".0%"),
        Field("mean_score", "Mean score", ".2f"),
        Field("call", "Call", "d"),
        Field("name", "Bot"),
        Field("digest", "Digest"),
        Field("status", "Status"),
        Field("built", "Built", tip="It passed the verifier"),
        Field("fate", "Result", words=fate_title),
        Field("score", "Score", ".2f"),
        Field("record", "Record", tip="Wins–losses in its run's round robin, and then any draws"),
        Field("wins", "Wins", ","),
        Field("losses", "Losses", ","),
        Field("draws", "Draws", ","),
        Field("walkovers", "Walkovers", ",", "Wins against revisions that were not eligible to play"),
        Field("is_artifact", "Artifact"),
    )
}


def fields(data: StudyData, *wanted: str | Field) -> list[Field]:
    """These fields, of which the common ones are given by name. A study with no `agent` or `arm` has no such field."""
    unused = unused_columns(data.results.study)
    return [_FIELDS[each] if isinstance(each, str) else each for each in wanted if each not in unused]


def results_table(data: StudyData, name: str) -> Result:
    """One of the tables that `arena studies show` prints."""
    rows = data.results.tables[name]
    table = table_of(fields(data, *table_columns(data.results.study, name)), rows)
    return table._replace(links=[row.get("run") for row in rows])


def job_of(row: Row) -> str:
    return job_name(row["harness"], row.get("arm") or "")


def job_title(row: Row) -> str:
    return harness_title(job_of(row), row.get("agent") or "")


def cell_title(row: Row) -> str:
    return f"{row['model']} · {job_title(row)}"


def run_title(data: StudyData, row: Row) -> str:
    return cell_title(row) + (f" {row['repeat']}" if data.results.study.plan.repeats > 1 else "")


def rated_runs(data: StudyData) -> list[Row]:
    """The runs that have an Elo in the top-three round, best first."""
    return [row for row in data.results.tables["runs"] if row["elo"] is not None]


def first_of(drawn: int, total: int, things: str) -> str:
    return f"The figure has the first {drawn:,} of {total:,} {things}." if drawn < total else ""


def grouped_rows(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    """The rows by key, with the keys in the order in which they first come."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def by_model(rows: Iterable[Row]) -> dict[str, list[Row]]:
    return grouped_rows(rows, lambda row: row["model"])


def job_colours(data: StudyData) -> Colours:
    """By `harness_title`."""
    return Colours(job_titles(data).values())

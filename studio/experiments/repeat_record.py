"""The record that every export carries: what is needed to repeat its runs, as it was when they were made."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from harnesses.design.sampling_settings import with_effort
from harnesses.llm.files import Model
from studio.experiments.common.conditions import list_starts, settings_as_called
from studio.experiments.common.left_out import NOT_STARTED
from studio.experiments.common.privacy import Scrubber, public_model
from studio.experiments.common.records import ExperimentKey
from studio.experiments.policy.launches import frozen_tasks, launch_plan
from studio.experiments.queries import kind_of
from studio.store.database import Store
from studio.tournaments.records import get_tournament

REPEAT_FILE = "repeat.json"
_UNKNOWN = "Unknown: {} made before versions and prompts' hashes were stored."
_AMONG = "IN (SELECT value FROM json_each(?))"

Fields = dict[str, Any]
_Setup = tuple[int, Model | None, Fields]  # a run, its model, and what it was asked to do


def repeat_record(store: Store, runs: Iterable[int]) -> Fields:
    """The record of these runs, with no key and no local path. Runs that were made alike share one of `setups`."""
    ids = json.dumps(list(runs))
    found = [*_design_setups(store, ids), *_policy_setups(store, ids)]
    sql = f"SELECT id, repeat, state, left_out, reason, import FROM runs WHERE id {_AMONG}"
    rows = {run: rest for run, *rest in store.rows(sql, ids)}
    setups: dict[str, Fields] = {}
    for run, _, setup in found:
        repeat, state, left_out, reason, imported = rows[run]
        starts = list_starts(store, run)
        setup |= {"imported": bool(imported), "starts": [conditions for _, conditions in starts]}
        if starts and (earlier := starts[0][1]["calls_before"]):
            setup["unknown"] = _UNKNOWN.format(f"the first {earlier} of its calls were")
        elif not starts and state != "waiting" and reason != NOT_STARTED:
            setup["unknown"] = _UNKNOWN.format("it was")
        member = {"run": run, "repeat": repeat, "started": [began for began, _ in starts]}
        member |= {"left_out": reason} if left_out else {}
        setups.setdefault(json.dumps(setup), setup | {"runs": []})["runs"].append(member)
    record = {"setups": list(setups.values()), "rounds": _rounds(store, ids)}
    scrubbed: Fields = Scrubber(model for _, model, _ in found if model).value(record)
    return scrubbed


def experiment_record(store: Store, key: ExperimentKey) -> Fields:
    """`repeat_record` for all the runs of an experiment, those that were left out too."""
    return repeat_record(store, (run.id for run in kind_of(store, key).list_runs(store, key.id)))


def record_text(record: Fields) -> str:
    return json.dumps(record, indent=2) + "\n"


def _design_setups(store: Store, ids: str) -> Iterator[_Setup]:
    for (run,) in store.rows(f"SELECT id FROM design_runs WHERE id {_AMONG} ORDER BY id", ids):
        # Only here, since they load MuJoCo, which policy commands are spared.
        from studio.experiments.design.outcome import options_document
        from studio.experiments.design.runs import get_run

        plan = get_run(store, run).plan
        options = plan.options
        bots = [bot for bot in (options.start, *options.sparring) if bot]
        yield (
            run,
            plan.model,
            {
                "model": plan.model.name,
                "model_settings": public_model(with_effort(plan.model, options.effort)).settings,
                "harness": plan.harness,
                "harness_sha256": plan.source_hash or None,
                "arm": plan.arm or None,
                "options": options_document(options),
                "bot_sha256": {bot.name: bot.digest for bot in bots},
                "controller_limits": asdict(plan.settings.limits),
                "budgets": {"calls": options.calls, "cap_usd": plan.caps.usd, "cap_tokens": plan.caps.tokens},
                "seeds": {"selection": options.selection_seed, "sampling": options.sampling_seed},
            },
        )


def _policy_setups(store: Store, ids: str) -> Iterator[_Setup]:
    plan_of, tasks_of = cache(partial(launch_plan, store)), cache(partial(frozen_tasks, store))
    sql = f"SELECT run, launch, author, task, tag FROM policy_runs WHERE run {_AMONG} ORDER BY run"
    for run, launch, author, task, tag in store.rows(sql, ids):
        if not launch:
            yield run, None, {"author": author, "task": task, "tag": tag}
            continue
        plan, frozen = plan_of(launch), tasks_of(launch)[task]
        model, terms = plan.model_named(author), asdict(plan.terms)
        shielded, lessons = terms.pop("shielded"), terms.pop("lessons")
        caps = {"cap_usd": plan.run_caps.usd, "cap_tokens": plan.run_caps.tokens, "launch_cap_usd": plan.caps.usd}
        yield (
            run,
            model,
            {
                "model": author,
                "model_settings": settings_as_called(store, run, model),
                "task": task,
                "tag": tag,
                "shielded": shielded,
                "lessons": [*lessons, *frozen.lessons],
                "budgets": terms | caps,
                "seeds": {name: frozen.protocol.get(name) for name in ("authoring", "measurement", "seeds")},
            },
        )


def _rounds(store: Store, ids: str) -> list[Fields]:
    """The terms of the tournaments that rated these runs."""
    sql = f"SELECT top_three, champions FROM studies WHERE id IN (SELECT study FROM runs WHERE id {_AMONG})"
    rounds = [get_tournament(store, name) for row in store.rows(sql, ids) for name in row if name]
    return [
        {
            "tournament": each.name,
            "first_seed": each.terms.first_seed,
            "seeds": each.terms.seeds,
            "max_t": each.terms.max_t,
            "platforms": list(filter(None, (each.platform, each.later_platform))),
        }
        for each in rounds
    ]

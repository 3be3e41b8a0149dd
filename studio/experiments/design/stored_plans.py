"""Plans as JSON, with their bots in the store."""

import json
from dataclasses import asdict
from typing import Any

from engine.bot import Bot
from harnesses.design.contract import Options
from harnesses.llm.files import Model
from studio.experiments.design.plans import Caps, RunPlan, StudyPlan
from studio.store.bots import save_bot, stored_bot
from studio.store.database import Store
from studio.store.games import settings_from_json, settings_to_json


def run_plan_to_json(store: Store, plan: RunPlan) -> str:
    own = {"harness": plan.harness, "model": plan.model.to_json(), "caps": asdict(plan.caps)}
    return json.dumps(own | _shared(store, plan))


def run_plan_from_json(store: Store, text: str) -> RunPlan:
    plan = json.loads(text)
    model, settings = Model.from_json(plan["model"]), settings_from_json(plan["settings"])
    return RunPlan(plan["harness"], model, _options(store, plan), Caps(**plan["caps"]), settings)


def study_plan_to_json(store: Store, plan: StudyPlan) -> str:
    cells = {"models": [model.to_json() for model in plan.models], "harnesses": plan.harnesses, "repeats": plan.repeats}
    return json.dumps(cells | {"run_caps": asdict(plan.run_caps), "cap_usd": plan.cap_usd} | _shared(store, plan))


def study_plan_from_json(store: Store, name: str, text: str) -> StudyPlan:
    plan = json.loads(text)
    return StudyPlan(
        *(name, tuple(map(Model.from_json, plan["models"])), tuple(plan["harnesses"]), plan["repeats"]),
        *(_options(store, plan), Caps(**plan["run_caps"]), plan["cap_usd"], settings_from_json(plan["settings"])),
    )


def _shared(store: Store, plan: RunPlan | StudyPlan) -> dict[str, Any]:
    def saved(bot: Bot) -> tuple[str, str]:
        save_bot(store, bot)
        return bot.digest, bot.name

    options = plan.options
    bots = {"start": options.start and saved(options.start), "sparring": list(map(saved, options.sparring))}
    return {"options": vars(options) | bots, "settings": settings_to_json(plan.settings)}


def _options(store: Store, plan: dict[str, Any]) -> Options:
    given = plan["options"]
    start = given["start"] and stored_bot(store, *given["start"])
    return Options(**given | {"start": start, "sparring": tuple(stored_bot(store, *bot) for bot in given["sparring"])})

"""The models of a study as they were called: each one's identifier, reasoning setting and output cap."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from engine.errors import InputError
from harnesses.design.sampling_settings import with_effort
from harnesses.llm.files import Model
from harnesses.llm.prices import output_cap
from studio.experiments.design.runs import RunRecord

_ABOUT_REASONING = re.compile("reasoning|thinking|effort", re.I)


def model_rows(runs: Iterable[RunRecord]) -> list[dict[str, Any]]:
    """A row for each model and arm, and for each output cap that its runs had."""
    plans = {(run.plan.model.name, run.plan.arm, _output_cap(run.plan.model)): run.plan for run in runs}
    rows = []
    for (name, arm, cap), plan in plans.items():
        model = with_effort(plan.model, plan.options.effort)
        called = {"identifier": model.settings["model"], "reasoning": reasoning_of(model)}
        rows.append({"model": name, "arm": arm} | called | {"output_cap": cap})
    return rows


def reasoning_of(model: Model) -> str:
    """All that a model's settings say of its reasoning, however its provider spells that."""
    sent = {key: value for key, value in model.settings.items() if key != "extra_headers" and "cost" not in key}
    found = {path: value for path, value in _leaves(sent) if _ABOUT_REASONING.search(path) and value is not None}
    if list(found) == ["reasoning_effort"]:
        return str(found["reasoning_effort"])
    texts = (f"{path}: {value if isinstance(value, str) else json.dumps(value)}" for path, value in found.items())
    return ", ".join(texts) or "provider's default"


def _output_cap(model: Model) -> int | None:
    try:
        return output_cap(model, prompt_tokens=0)
    except InputError:  # Its file asks for the largest, which is not known. Its runs are suspended, and say so.
        return None


def _leaves(settings: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, above if key == "extra_body" else f"{above}{key}.")
        else:
            yield f"{above}{key}", value

"""The conditions that a run is made under, which are stored whenever it starts or resumes."""

import json
import platform
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import Any

from engine.match.identity import PLATFORM
from engine.rules import GAME
from harnesses.coding_agents.agent import Agent
from harnesses.llm.files import Model
from studio.experiments.common.privacy import public_model
from studio.store.database import Store
from studio.util.stored_json import to_json


@dataclass(frozen=True)
class Conditions:
    """Whatever may differ between two starts of one run."""

    versions: dict[str, str]
    prompt_sha256: dict[str, str] = field(default_factory=dict)  # by the name of each text that prompts are made from
    model_settings: dict[str, Any] = field(default_factory=dict)
    caps: dict[str, float] = field(default_factory=dict)

    def with_agent(self, agent: Agent | None) -> "Conditions":
        """These conditions, and the version and file of the coding agent that the model works in, if any."""
        if not agent:
            return self
        hashes = self.prompt_sha256 | {"agent file": agent.sha256}
        return replace(self, versions=self.versions | {"agent": agent.label}, prompt_sha256=hashes)


def current_versions(libraries: Iterable[str] = ()) -> dict[str, str]:
    """The versions of the studio and of all that decides its results, and of these further distributions."""
    ours = {"studio": _installed("arena-studio"), "rules": str(GAME.version), "python": platform.python_version()}
    return (
        ours | {name: _installed(name) for name in ("mujoco", "numpy", "litellm", *libraries)} | {"platform": PLATFORM}
    )


def save_start(store: Store, run: int, conditions: Conditions) -> None:
    """Notes that a run starts or resumes, unless it last did so under the same conditions."""
    text = to_json(conditions)
    last = store.value("SELECT conditions FROM run_starts WHERE run = ? ORDER BY rowid DESC LIMIT 1", run)
    if text != last:
        answered = store.value("SELECT count(ending) FROM calls WHERE run = ?", run)
        store.insert("run_starts", run=run, calls_before=answered, conditions=text)


def list_starts(store: Store, run: int) -> list[tuple[str, dict[str, Any]]]:
    """When each stored start of a run was, in UTC, and its conditions with `calls_before`. Oldest first."""
    rows = store.rows("SELECT began, calls_before, conditions FROM run_starts WHERE run = ? ORDER BY rowid", run)
    return [(began, {"calls_before": calls} | json.loads(text)) for began, calls, text in rows]


def settings_as_called(store: Store, run: int, planned: Model) -> Mapping[str, Any]:
    """A model's public settings when a run last started. A launch's plan has only the latest, for all its runs."""
    starts = list_starts(store, run)
    return starts[-1][1]["model_settings"] if starts else public_model(planned).settings


_installed = cache(version)

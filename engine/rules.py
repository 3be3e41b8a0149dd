"""The game's limits and materials, read from resources/rules.toml, in metres, kilograms and seconds."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class BuildRules:
    min_mass: float
    max_mass: float
    mass_tolerance: float
    max_spans: Sequence[float]
    span_tolerance: float
    max_parts: int
    max_damping: float
    max_frictionloss: float
    motor_mass_per_gear: float
    default_material: str
    max_source_bytes: int
    max_nesting: int
    max_sites: int
    max_elements: int
    max_attributes: int
    max_buffer: int
    mass_match_tolerance: float
    spring_tolerance: float
    max_gear_per_inertia: float


@dataclass(frozen=True)
class GameRules:
    version: int
    timestep: float
    substeps: int
    control_dt: float
    match_ticks: int
    max_seconds: float
    qualification_ticks: int
    qualification_seeds: Sequence[int]
    ring_radius: float
    platform_top: float
    inactivity_ticks: int
    inactivity_distance: float
    history_length: int
    proximity_cutoff: float
    proximity_limit: int


@dataclass(frozen=True)
class Material:
    density: float
    friction: float
    rgb: Sequence[float]
    specular: float
    shininess: float


_TABLE = tomllib.loads(files("resources").joinpath("rules.toml").read_text("utf-8"))

BUILD = BuildRules(**_TABLE["build"])
GAME = GameRules(**_TABLE["game"])
CONTACT_ATTRIBUTES: dict[str, str] = _TABLE["contact"]
MATERIALS = {name: Material(**row) for name, row in _TABLE["materials"].items()}

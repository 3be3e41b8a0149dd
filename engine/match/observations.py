"""Observations outside the sandbox, for people and models to read."""

from typing import Any

import numpy as np

from engine.arena.sides import RED
from engine.errors import InputError
from engine.match.explain import explain
from engine.match.game import Game, set_up
from engine.match.match import Match
from engine.observation.decoder import Decoder


class ObservationReader:
    """Decodes what one side's controller sees, without that controller's edits. Call `read` on every tick."""

    def __init__(self, match: Match, side: int) -> None:
        self._match, self._side = match, side
        self._decoder = Decoder(match.encoder.setup(side, match.max_t), match.encoder.answer)

    def read(self) -> dict[str, Any]:
        match, side = self._match, self._side
        if match.tick:
            self._decoder.remember(dict(zip(match.recording.motors[side], match.commands[side].tolist(), strict=True)))
        return self._decoder.observe(match.encoder.frame(side))


def observation_at(game: Game, tick: int, side: int = RED) -> dict[str, Any]:
    """Play the game up to `tick`, and return one side's observation there."""
    with set_up(game) as running:
        match = running.match
        reader = ObservationReader(match, side)
        while True:
            observation = reader.read()
            if match.tick == tick:
                return dict(observation)
            if match.verdict:
                ending = explain(match.result(), game.red.name, game.blue.name)
                raise InputError(f"There is no tick {tick}: the game ended at tick {match.tick}. {ending}")
            running.step()


def as_json(value: Any) -> Any:
    """The value with its arrays turned into lists, however deeply they are nested."""
    if isinstance(value, dict):
        return {key: as_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_json(inner) for inner in value]
    return value.tolist() if isinstance(value, np.ndarray) else value

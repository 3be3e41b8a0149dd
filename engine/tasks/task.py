"""The definition of a task, whose protocol is fixed so that its scores compare."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from itertools import islice, product
from typing import Any, Literal, NamedTuple

Block = Literal["authoring", "measurement"]

_NOT_PROTOCOL = ("title", "brief", "references", "needs", "adapter", "unavailable", "starter")


class Episode(NamedTuple):
    seed: int
    opponent: str = ""
    side: int = 0  # which side the policy takes, where it plays each seed from both
    place: int = 0  # of the seed in its block, from 0


@dataclass(frozen=True)
class Seeds:
    base: int
    stride: int

    def first(self, count: int) -> range:
        return range(self.base, self.base + self.stride * count, self.stride)


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    kind: Literal["solo", "versus", "team"]
    library: str
    unavailable: str = ""  # why the studio cannot play it
    variant: bool = False  # our own version of another's task, so scores do not compare with published ones
    adapter: str = ""  # the import path of its Environment, "module:class"
    needs: tuple[str, ...] = ()  # distributions from the policy extra
    environment: str = ""  # its id in the library
    options: Mapping[str, Any] = field(default_factory=dict)
    version: int = 1  # raised when our own code for the task or its opponents would play differently
    brief: str = ""  # observations and actions, in Markdown
    starter: str = "0"  # what the smallest legal policy returns, as Python, if 0 is not always a legal action
    role: str = ""
    score: str = ""  # what one episode's score is; a measurement is their mean
    claim: str = ""  # what a ranking on this task says, and what it does not
    ceiling: float | None = None
    seeds: int = 0  # a measurement plays each against every opponent, from every side
    opponents: tuple[str, ...] = ()
    sides: int = 1
    floor_rounds: int = 5  # whole measurements of random play that its floor averages; fewer where five take minutes
    authoring: Seeds = Seeds(4242, 13)
    measurement: Seeds = Seeds(99991, 101)
    seconds: float = 0  # of CPU that the policy may use in one episode
    references: Mapping[str, float] = field(default_factory=dict)  # published scores, to draw on charts

    @property
    def protocol(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key not in _NOT_PROTOCOL}

    @property
    def tag(self) -> str:
        """A hash of the protocol. Scores compare only under the same tag."""
        return hashlib.sha256(json.dumps(self.protocol, sort_keys=True).encode()).hexdigest()[:12]

    @property
    def episode_count(self) -> int:
        """The number of episodes in a whole measurement."""
        return self.seeds * max(1, len(self.opponents)) * self.sides

    def episodes(self, block: Block, count: int | None = None) -> list[Episode]:
        """The block's first `count`, or all that a measurement plays. Any prefix meets the opponents evenly."""
        seeds = getattr(self, block).first(self.seeds)
        every = product(enumerate(seeds), self.opponents or [""], range(self.sides))
        return [Episode(seed, opponent, side, place) for (place, seed), opponent, side in islice(every, count)]

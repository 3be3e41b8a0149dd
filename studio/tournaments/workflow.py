"""The choice of where a tournament's games are played."""

from typing import NamedTuple

from studio.background.cluster import Cluster
from studio.background.workers import Workers


class PoolChoice(NamedTuple):
    """Where games are played: on the cluster at an address if one is given, else on this computer's workers."""

    workers: int | None = None
    cluster: str = ""

    def open(self) -> Cluster | Workers:
        return Cluster(self.cluster) if self.cluster else Workers(self.workers)

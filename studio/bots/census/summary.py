"""A summary of a census, for its tables and figures. The only bots in it are the key's examples, so it is small."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from studio.bots.census.entries import COLUMNS, Entry
from studio.bots.census.key import Leaf, Split, dichotomous_key
from studio.bots.census.shares import trait_shares

Row = dict[str, Any]


@dataclass(frozen=True)
class Census:
    """The census of some designs. Shares and the key leave out those that have no bot."""

    designs: list[Row]  # one for each, with what identifies it and then `COLUMNS`
    shares: list[Row]  # one for each trait
    shares_by: dict[str, list[Row]]  # by a column of `designs`, the same for each of its values
    key: Split | Leaf | None
    observation_keys: dict[str, int]  # how many controllers read each, commonest first
    notes: Sequence[str] = ()


def summarize(
    designs: Sequence[tuple[Mapping[str, Any], Entry | None]], by: Sequence[str] = (), notes: Sequence[str] = ()
) -> Census:
    """The census of designs, each given as the columns that identify it and its entry. `by` names some of those."""
    measured = [(columns, entry) for columns, entry in designs if entry]
    entries = [entry for _, entry in measured]
    reads = Counter(key for entry in entries for key in entry.controller.observation_keys or ())
    return Census(
        designs=[{**columns, **(entry.row() if entry else dict.fromkeys(COLUMNS))} for columns, entry in designs],
        shares=trait_shares(entries),
        shares_by={name: trait_shares(entries, {name: [columns[name] for columns, _ in measured]}) for name in by},
        key=dichotomous_key(entries),
        observation_keys=dict(sorted(reads.items(), key=lambda item: (-item[1], item[0]))),
        notes=notes,
    )

"""The kinds of tournament, and their stages."""

from enum import StrEnum


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    STAGED = "staged"
    ADAPTIVE = "adaptive"


MAIN, GROUPS, TOP_THREE, CHAMPIONS = "main", "groups", "top-three", "champions"

STAGE_TITLES = {MAIN: "All games", GROUPS: "Group round", TOP_THREE: "Top-three round", CHAMPIONS: "Champion Round"}
DESCRIPTIONS = {
    Format.ROUND_ROBIN: "Every pair plays each seed in both colours.",
    Format.GAUNTLET: "Each challenger plays everyone who is not one.",
    Format.STAGED: "The top three of each group meet; then each group's best plays a Champion Round of 11 seeds.",
    Format.ADAPTIVE: "Half the games of a round robin, spent where the ranking is least sure.",
}


def stages(kind: Format) -> tuple[str, ...]:
    return (GROUPS, TOP_THREE, CHAMPIONS) if kind is Format.STAGED else (MAIN,)

"""What a search's previews say about the choice of opponents."""

from collections import Counter
from collections.abc import Iterable, Sequence

from studio.util.formatting import listed

_LEAST_PREVIEWS = 18
_NEARLY_ALL = 0.95
_RESULTS = {1.0: "won", 0.5: "drew", 0.0: "lost"}


def opponent_notes(names: Sequence[str], previews: Iterable[tuple[int, float]], *, improved: bool) -> list[str]:
    """Sentences that name the opponents that were never met, that a gain is against, or where no value mattered.

    Each preview is a layout and a score. Opponents take turns by layout.
    """
    results = [Counter[float]() for _ in names]
    for layout, score in previews:
        results[layout % len(names)][score] += 1
    opponents, notes = list(zip(names, results, strict=True)), []
    if unmet := [name for name, counts in opponents if not counts]:
        notes.append(f"The search ended before it met {listed(unmet)}.")
    if improved:
        notes.append(f"The gain is against {listed(names)}. It may do worse against others.")
    else:
        for score, verb in _RESULTS.items():
            if settled := [name for name, counts in opponents if _nearly_all(counts, score)]:
                notes.append(f"Candidates {verb} nearly every preview against {listed(settled)}.")
    return notes


def _nearly_all(counts: Counter[float], score: float) -> bool:
    return counts.total() >= _LEAST_PREVIEWS and counts[score] >= _NEARLY_ALL * counts.total()

"""The page's words for scores and episodes."""

from engine.tasks.task import Episode, Task


def figure(score: float | None) -> str:
    """Scores range from a few hundredths to hundreds of thousands."""
    if score is None:
        return "–"
    return f"{score:z,.{0 if abs(score) >= 1000 else 1 if abs(score) >= 10 else 3}f}"


def interval(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{figure(low)} to {figure(high)}"


def rival(task: Task, episode: Episode) -> str:
    """Who is played, and from which side. Empty for a task that offers no choice."""
    return ", ".join(filter(None, (episode.opponent, f"side {episode.side + 1}" * (task.sides > 1))))

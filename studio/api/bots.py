"""Loading, importing, checking and testing one bot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.bot import ROBOT_FILE, Bot
from engine.errors import InputError, InvalidBot
from engine.findings import Finding, errors
from studio.api.arguments import (
    GAME_SECONDS,
    ROUNDS,
    BotLike,
    OnProgress,
    Row,
    as_bot,
    as_list,
    as_ticks,
    settings_for,
    whole_number,
)
from studio.api.games import stored_game
from studio.util.formatting import counted

if TYPE_CHECKING:
    from studio.bots.testing.plans import Plan, Report
    from studio.store.database import Store

MAX_LAYOUTS = 10_000
MAX_COMPARED_SEEDS = 5000
_MAX_FIRST_SEED = 10**9


@dataclass(frozen=True)
class CheckResult:
    """What the verifier found. Mass and extents are None if the body cannot be built."""

    name: str
    mass_kg: float | None
    extents_m: tuple[float, float, float] | None
    findings: tuple[Finding, ...]  # errors and warnings
    advice: str = ""  # how to import it, if its body was not made for this game

    @property
    def ok(self) -> bool:
        """Whether it may play. Warnings do not count against it."""
        return not errors(self.findings)

    @property
    def summary(self) -> str:
        """The verdict, the mass, the size and the number of findings, in a sentence."""
        facts = [] if self.mass_kg is None else [f"{self.mass_kg:.2f} kg"]
        if self.extents_m:
            facts.append(" × ".join(f"{extent:.2f}" for extent in self.extents_m) + " m")
        counts = Counter(finding.severity for finding in self.findings)
        facts += [counted(count, severity) for severity, count in sorted(counts.items())]
        return f"{self.name} {'passes' if self.ok else 'fails'}: {', '.join(facts)}."

    def to_json(self) -> Row:
        """What `arena check --json` prints."""
        findings = [asdict(finding) for finding in self.findings]
        return {"ok": self.ok, "mass_kg": self.mass_kg, "extents_m": self.extents_m, "findings": findings}


@dataclass(frozen=True)
class ImportResult:
    """The bot that an import wrote, each way in which it differs from its source, and the check of its body."""

    path: Path
    bot: Bot
    changes: tuple[str, ...]
    check: CheckResult
    volume_m3: float | None  # of the part, if the source is a mesh

    def to_json(self) -> Row:
        """What `arena import --json` prints."""
        return {
            "path": str(self.path),
            "changes": list(self.changes),
            "volume_m3": self.volume_m3,
        } | self.check.to_json()


@dataclass(frozen=True)
class QualifyResult:
    """How a bot did against the block. It has no `rounds` if it breaks a rule."""

    name: str
    qualified: bool
    score: float  # the combat score, from 0 to 6, or -1 if it never played or the physics blew up
    summary: str
    rounds: list[Row]  # each as `PlayedGame.to_json` gives it
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class CompareResult:
    """Whether a new version is better. `mean`, with its 95% interval, is its score less the old one's, from -1 to 1."""

    verdict: str
    mean: float
    low: float
    high: float
    observations: int
    summary: str
    games: list[Row]


def load_bot(name_or_path: str | Path) -> Bot:
    """Reads a bot from a folder or zip, or takes a sample by its name, or "block". Raises InputError if it cannot."""
    return as_bot(name_or_path)


def import_bot(
    source: str | Path,
    folder: str | Path,
    *,
    units: str | None = None,
    scale: float = 1.0,
    up: str = "z",
    turn: float = 0,
) -> ImportResult:
    """Makes an MJCF or URDF model a new bot in `folder`, or adds an STL or OBJ mesh to the bot there or to a new one.

    `units` are "mm", "cm", "m" or "in": those of a mesh, by default "mm", or of a model's meshes that have no scale.
    `scale` multiplies a model's every length. `up` is the file's axis that points up, and `turn` is in degrees to the
    left. Raises InputError, and writes nothing, if no legal bot can be made.
    """
    from studio.bots.importing.importer import import_file
    from studio.bots.importing.options import read_options

    made = import_file(Path(source), Path(folder), read_options(units, scale, up, turn))
    checked = CheckResult(made.bot.name, made.mass_kg, made.extents_m, made.findings)
    return ImportResult(Path(folder), made.bot, made.changes, checked, made.volume_m3)


def check(bot: BotLike, *, sandboxed: bool = True) -> CheckResult:
    """Verifies a bot, or a lone XML file, against the build and controller rules.

    A lone file that was not made for this game gets one finding, which points to the import.
    """
    from engine.robot.foreign import MESH_SUFFIXES, import_advice, is_foreign
    from engine.verify import verify_bot

    path = Path(ROBOT_FILE if isinstance(bot, Bot) else bot)
    if path.suffix.lower() in MESH_SUFFIXES and path.is_file():
        raise InputError(f"{path} is a mesh, not a bot. {import_advice(path)}")
    loaded = as_bot(bot, body_only_ok=True)
    report = verify_bot(loaded, settings_for(loaded, sandboxed=sandboxed))
    findings = tuple(report.findings)
    if "tune" in f"{loaded.xml}{loaded.controller}".lower():  # Reading marks is slow to import.
        from studio.bots.tuning.editor_checks import mark_warnings

        findings += tuple(mark_warnings(loaded))
    result = CheckResult(loaded.name, report.mass_kg, report.extents_m, findings)
    if not is_foreign(loaded.xml, report.findings):
        return result
    if loaded.controller is not None or isinstance(bot, Bot):
        advice = import_advice(path / ROBOT_FILE if path.is_dir() else Path(ROBOT_FILE))
        return replace(result, advice=f"This model was not made for the game. {advice}")
    message = f"This model was not made for the game, and breaks several of its rules. {import_advice(path)}"
    return CheckResult(loaded.name, None, None, (replace(errors(report.findings)[0], line=1, message=message),))


def qualify(
    bot: BotLike,
    *,
    layouts: int = ROUNDS,
    sandboxed: bool = True,
    stock_physics: bool = False,
    progress: OnProgress | None = None,
) -> QualifyResult:
    """Verifies a bot and plays a 20-second round against the block on each starting layout. It must lose none.

    The rounds are played on all cores and stored, so asking again is quick.
    """
    from tempfile import TemporaryDirectory

    from engine.match.qualification import Qualification
    from studio.bots.testing.plans import Qualifier
    from studio.store.database import Store

    settings = settings_for(bot := as_bot(bot), sandboxed=sandboxed, stock_physics=stock_physics)
    plan = Qualifier(bot, whole_number("layouts", layouts, ROUNDS, MAX_LAYOUTS), settings)
    # Stock physics is a check on the fast kind, so stored games must not stand in for it.
    with TemporaryDirectory() as scratch, Store(Path(scratch, "arena.db") if stock_physics else None) as store:
        report = perform_test(store, plan, progress)
        results, rounds = [], []
        for each in report.games:  # One at a time, since thousands of recordings would not fit in memory.
            game = stored_game(store, each.game, (each.red, each.blue))
            results.append(game.result)
            rounds.append(game.to_json())
    outcome = Qualification(results)
    return QualifyResult(plan.bot.name, outcome.qualified, outcome.score, report.summary, rounds, report.findings)


def compare(
    old: BotLike,
    new: BotLike,
    *,
    against: Iterable[BotLike] = (),
    seeds: int | None = None,
    seconds: float = GAME_SECONDS,
    fresh: bool = False,
    seed: int | None = None,
    sandboxed: bool = True,
    progress: OnProgress | None = None,
) -> CompareResult:
    """Plays paired games until it is clear whether `new` is better than `old`, or gives up after `seeds`.

    The two play each other, or else both play the bots in `against`. `fresh` draws new seeds, and `seed` sets the
    first. Raises InvalidBot if any breaks the rules.
    """
    from studio.bots.testing.plans import MAX_SEEDS, Comparison
    from studio.store.database import Store

    seeds = MAX_SEEDS if seeds is None else whole_number("seeds", seeds, 1, MAX_COMPARED_SEEDS)
    opponents = tuple(map(as_bot, as_list(against)))
    new, old = as_bot(new), as_bot(old)
    settings, first_seed = settings_for(new, old, *opponents, sandboxed=sandboxed), first_seed_of(fresh, seed)
    plan = Comparison(new, old, opponents, seeds, as_ticks(seconds), settings, first_seed)
    with Store() as store:
        report = perform_test(store, plan, progress)
    if not report.evidence:
        raise InvalidBot(plan.bot.name, report.findings)
    games = [game._asdict() for game in report.games]
    return CompareResult(**asdict(report.evidence), summary=report.summary, games=games)


def first_seed_of(fresh: bool, seed: int | None) -> int:
    """A test's first seed: the one given, a newly drawn one, or else the usual one."""
    from studio.bots.testing.plans import choose_first_seed

    if seed is None:
        return choose_first_seed(fresh=fresh)
    if fresh:
        raise InputError("Ask for fresh seeds or give the first seed, not both.")
    return whole_number("seed", seed, 0, _MAX_FIRST_SEED)


def perform_test(store: Store, plan: Plan, progress: OnProgress | None) -> Report:
    """Runs a test on workers of its own, and returns its verdict."""
    from studio.background.pool import Control
    from studio.background.workers import Workers
    from studio.bots.testing.execution import run_test
    from studio.bots.testing.games import GameRunner

    workers = Workers()
    try:
        for report in run_test(plan, GameRunner(store, workers, Control())):
            if progress:
                progress(report.summary, len(report.games), report.scheduled or None)
    finally:
        workers.shutdown(cancel_futures=True)  # A comparison still has games running when it reaches its verdict.
    return report

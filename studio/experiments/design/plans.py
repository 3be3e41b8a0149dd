"""The plans of a design run and of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.errors import InputError
from engine.match.inputs import Settings
from harnesses.design.contract import Options
from harnesses.design.registry import HARNESSES, HarnessEntry, find_harness
from harnesses.llm.files import Model
from studio.experiments.common.plans import Caps, Plan, PlannedRun, fixed_settings, identity_of

MAX_CALLS = 1000
MAX_RUNS = 2000


@dataclass(frozen=True)
class RunPlan:
    """One model in one harness."""

    harness: str
    model: Model
    options: Options = field(default_factory=Options)
    caps: Caps = field(default_factory=Caps)
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        _check_options(self.options, [self.harness])

    @property
    def identity(self) -> str:
        """A hash that is the same for plans that would put the same questions to the same model."""
        options, model = self.options, self.model
        bots = [bot.digest if bot else None for bot in (options.start, *options.sparring)]
        return identity_of(
            self.harness, model.name, fixed_settings(model), options.calls, options.ledger, options.max_t, bots
        )

    def as_experiment(self) -> "StudyPlan":
        """The plan of an experiment that has only this run."""
        return StudyPlan(
            name="One run",
            models=(self.model,),
            harnesses=(self.harness,),
            repeats=1,
            options=self.options,
            run_caps=self.caps,
            settings=self.settings,
        )


@dataclass(frozen=True, kw_only=True)
class StudyPlan(Plan):
    """Models × harnesses × repeats. Each harness takes the `options` that it has a use for."""

    noun = "study"
    jobs_noun = "harnesses"
    max_runs = MAX_RUNS

    name: str
    harnesses: tuple[str, ...] = field(default_factory=lambda: tuple(HARNESSES))
    options: Options = field(default_factory=Options)
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError("A study needs a name, on one line and with no invisible characters or joined emoji.")
        super().__post_init__()
        _check_options(self.options, self.harnesses)

    @property
    def jobs(self) -> tuple[str, ...]:
        return self.harnesses

    @property
    def sandboxed(self) -> bool:
        return self.settings.sandboxed

    def needs_workspace(self, job: str) -> bool:
        return find_harness(job).needs_workspace

    def run_plan(self, run: PlannedRun) -> RunPlan:
        harness, options = find_harness(run.job), self.options
        if not harness.refines:
            options = replace(options, ledger=False, start=None)
        if not harness.spars:
            options = replace(options, sparring=())
        return RunPlan(run.job, run.model, options, self.run_caps, self.settings)


def stored_harness(name: str) -> HarnessEntry:
    """The entry for reading a stored run. One whose harness has left the registry gets a stand-in, which cannot run."""
    return HARNESSES.get(name) or HarnessEntry(name, name, name, description="", function="", refines=True, spars=True)


def _check_options(options: Options, names: Sequence[str]) -> None:
    """Raises unless each option is taken by one of these harnesses."""
    chosen = list(map(stored_harness, names))
    if not 1 <= options.calls <= MAX_CALLS:
        raise InputError(f"A run takes from 1 to {MAX_CALLS:,} calls.")
    if (options.ledger or options.start) and not any(each.refines for each in chosen):
        able = " or ".join(f"{each.short_title.lower()} ({each.name})" for each in HARNESSES.values() if each.refines)
        raise InputError(f"Only {able} keeps a ledger or starts from a bot. Choose it, or drop that option.")
    if options.sparring and not any(each.spars for each in chosen):
        raise InputError(f"{chosen[0].title} ({chosen[0].name}) gives the model no feedback, so it cannot spar.")

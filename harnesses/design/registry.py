"""The design harnesses. To add one, write a `Harness` function (see `contract`) and give it an entry here.

The command line's help is built from this module, so it imports nothing heavy.
"""

from typing import NamedTuple

from engine.errors import InputError


class HarnessEntry(NamedTuple):
    """A design harness: what it is called, where its function is, and what it takes and needs."""

    name: str  # as commands, study files and the store spell it
    title: str
    short_title: str
    description: str
    function: str  # "module:name", imported when a run starts
    refines: bool = False  # it takes a bot to start from, and can keep a ledger
    spars: bool = False  # it feeds games against sparring opponents back to the model
    needs_workspace: bool = False  # the model's tools run in a sandboxed folder
    counts_turns: bool = False  # a cut-off or refused reply leaves no revision, so such failures are counted by turn


SAMPLING = HarnessEntry(
    name="sh",
    title="Sampling",
    short_title="Sampling",
    description="Every call gets the brief alone.",
    function="harnesses.design.sampling:sample",
)
REFINEMENT = HarnessEntry(
    name="vgh",
    title="Verifier-Grounded Refinement",
    short_title="Refinement",
    description="Each call sees the previous revision and how it did.",
    function="harnesses.design.refinement:refine",
    refines=True,
    spars=True,
)
DESIGN_LAB = HarnessEntry(
    name="dlh",
    title="Design Lab",
    short_title="Design Lab",
    description="The model builds and tests bots with tools.",
    function="harnesses.design.lab.harness:design_lab",
    spars=True,
    needs_workspace=True,
    counts_turns=True,
)
HARNESSES = {harness.name: harness for harness in (SAMPLING, REFINEMENT, DESIGN_LAB)}


def find_harness(name: str) -> HarnessEntry:
    """The harness of this name, in any letter case."""
    if name.lower() not in HARNESSES:
        raise InputError(f"There is no harness '{name}'. The harnesses are: {', '.join(HARNESSES)}.")
    return HARNESSES[name.lower()]

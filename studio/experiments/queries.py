"""What both pages of runs show of their jobs and calls."""

from collections.abc import Iterable
from typing import NamedTuple

from harnesses.llm.conversation import PROMPT_KEY
from harnesses.llm.files import Model
from harnesses.llm.prices import price_of
from studio.experiments.calls import Spending, find_call
from studio.experiments.design.outcome import STOPPED
from studio.store.database import Store
from studio.store.locks import State, Table


class Key(NamedTuple):
    """A study, a launch, or a run that belongs to neither."""

    table: Table
    id: int


class Job(NamedTuple):
    key: Key
    name: str
    state: State
    reason: str
    spent: Spending
    cap_usd: float
    created: str  # UTC


class Exchange(NamedTuple):
    prompt: str = ""
    reply: str = ""
    tool_results: str = ""
    account: str = ""  # of its attempts


def last_reply(store: Store, run: int) -> str:
    sql = "SELECT reply FROM calls WHERE run = ? AND ending IS NOT NULL ORDER BY number DESC LIMIT 1"
    return store.value(sql, run) or ""


def read_exchange(store: Store, run: int, call: int) -> Exchange:
    found = find_call(store, run, call)
    if not found:
        return Exchange()
    # A harness remembers its prompt and its counts beside its tools' results, each of which is or has a `text`.
    texts = {key: each.get("text") if isinstance(each, dict) else each for key, each in found.tool_results.items()}
    tools = (f"── {key}\n{text}" for key, text in texts.items() if isinstance(text, str) and key != PROMPT_KEY)
    attempts = (
        f"{each.outcome.capitalize()} after {each.seconds:,.1f} s: {each.usage.input:,} tokens in, "
        f"{each.usage.output:,} out{' (estimated)' * each.estimated}, "
        f"{'cost unknown' if each.cost_usd is None else f'${each.cost_usd:,.4f}'}. "
        + each.error
        * (each.outcome == "failed")
        for each in found.attempts[-3:]
    )
    return Exchange(found.prompt, found.reply.text if found.reply else "", "\n\n".join(tools), "\n".join(attempts))


def own_reason(reason: str) -> str:
    """The user needs no telling that they stopped it."""
    return "" if reason == STOPPED else reason


def priced(spent: Spending, models: Iterable[Model]) -> Spending:
    """An unknown price is no 0, even before the first call."""
    return spent if all(map(price_of, models)) else spent._replace(usd=None)

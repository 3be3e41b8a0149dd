"""What a request reserves before it is sent, and what it is charged when it ends."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from harnesses.llm.budget import Bill, Budget, Spend
from harnesses.llm.causes import Cause
from harnesses.llm.events import StreamState
from harnesses.llm.files import Model
from harnesses.llm.prices import CHARACTERS_A_TOKEN, Usage, cost, price_of, states_cost

UNSEEN_TOKENS_PER_SECOND = 200  # what a model that never finished may have been thinking
FIRST_CALL_USD = 0.01  # reserved for a call whose cost only its bill will tell, so that a spent cap stops it


class Charge(NamedTuple):
    """What a request used and cost."""

    usage: Usage
    usd: float | None  # None if the price is unknown
    estimated: bool


@dataclass(frozen=True)
class Billing:
    """Prices one model's requests, and charges them to a budget."""

    model: Model
    budget: Budget
    hour_cache: bool

    @property
    def awaits_first_bill(self) -> bool:
        """Whether calls cost dollars, but nothing says how many until one has been made."""
        return states_cost(self.model) and not price_of(self.model) and self.model.name not in self.budget.dearest

    def worst_case(self, usage: Usage) -> Spend:
        """What to reserve: by the model's prices, or else its dearest call so far, or else in tokens."""
        if self.awaits_first_bill:
            return Spend(FIRST_CALL_USD, usage.total)
        dearest = self.budget.dearest.get(self.model.name)
        usd = cost(self.model, usage, hour_cache=self.hour_cache) or (dearest.usd if dearest else 0)
        return Spend(usd=usd) if usd else Spend(tokens=usage.total)

    def charge(self, state: StreamState, cause: Cause, prompt: str, output_cap: int, seconds: float) -> Charge:
        began = state.characters > 0 or state.usage is not None
        estimated = not state.final_usage and (began or (state.sent and cause.value.billed))
        usage = _estimate(state, prompt, output_cap, seconds) if estimated else state.usage or Usage()
        usd = cost(self.model, usage, hour_cache=self.hour_cache) if usage.total else 0.0
        dearest = self.budget.dearest.get(self.model.name)
        if state.billed_usd is not None and state.stop_reason:
            usd = state.billed_usd
            if usd or cause is Cause.ANSWERED:  # A failure is often free, even with a model that is not.
                self.budget.note_bill(self.model.name, Bill(usd, usage.total))
        elif usd is None and dearest and (estimated or states_cost(self.model)):
            usd, estimated = dearest.usd * usage.total / max(dearest.tokens, 1), True
        self.budget.charge(Spend(usd=usd) if usd else Spend(tokens=usage.total))
        return Charge(usage, usd, estimated)


def _estimate(state: StreamState, prompt: str, output_cap: int, seconds: float) -> Usage:
    usage = state.usage or Usage()
    unseen = 0 if state.stop_reason else int(seconds * UNSEEN_TOKENS_PER_SECOND)
    output = max(usage.output, math.ceil(state.characters / CHARACTERS_A_TOKEN), unseen)
    given = usage.input or math.ceil(len(prompt) / CHARACTERS_A_TOKEN)
    return replace(usage, input=given, output=min(output, output_cap))

"""Reading a reply and its usage from each provider's own stream events.

LiteLLM's chunks will not do: they pass an OpenAI refusal off as a finished reply, and make up the usage that a
server left out, as 0 for Anthropic.
"""

from dataclasses import dataclass, field
from typing import Any

from harnesses.llm.conversation import Ending
from harnesses.llm.failures import Failure, stream_failure
from harnesses.llm.prices import Usage
from harnesses.llm.request import Format

Event = dict[str, Any]

_TRUNCATED = {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
_REFUSED = {"refusal", "content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii", "language"}
_BROKEN = {"error", "abort", "other", "network_error", "insufficient_system_resource"}


@dataclass
class StreamState:
    """The part of a streamed reply that has arrived so far. It is whole only once it has an `ending`."""

    provider: str
    text: list[str] = field(default_factory=list)
    thinking: list[str] = field(default_factory=list)
    characters: int = 0
    ending: Ending | None = None
    refused: bool = False
    done: bool = False  # nothing more will come
    usage: Usage | None = None
    counted_all: bool = False  # nothing has been written since `usage` was reported
    billed_usd: float | None = None  # as the provider itself states it

    @property
    def final_usage(self) -> bool:
        return self.counted_all and self.ending is not None

    def read(self, form: Format, event: Event) -> None:
        if event.get("error") or event.get("type") == "error":
            raise stream_failure(event.get("error") or event)
        _READERS[form](self, event)

    def add(self, piece: object, thinking: bool = False) -> None:
        """Appends text, or a list of parts, to the reply or to its thinking."""
        if isinstance(piece, list):
            for part in piece:
                self.add(part, thinking)
        elif isinstance(piece, dict):
            self.add(piece.get("thinking"), thinking=True)
            self.add(piece.get("text") or piece.get("refusal"), thinking)
            self.refused |= bool(piece.get("refusal"))
        elif isinstance(piece, str) and piece:
            self.characters += len(piece)
            self.counted_all = False
            pieces = self.thinking if thinking else self.text
            pieces.append(piece)

    def end(self, reason: str | None) -> None:
        if not reason:
            return
        reason = reason.lower()
        if reason in _BROKEN:
            raise Failure(f"the provider broke off the reply ({reason})")
        refused = self.refused or reason in _REFUSED
        self.ending = "refused" if refused else "truncated" if reason in _TRUNCATED else "complete"

    def infer_ending(self, output_cap: int) -> None:
        """Sets the ending for servers that finish a reply without saying why."""
        output = self.usage.output if self.usage else 0
        if self.done and self.ending is None and (self.characters or output >= output_cap):
            self.end("length" if output >= output_cap else "stop")

    def count(self, usage: Usage) -> None:
        if usage.input:  # Some servers send zeros for what they do not count.
            # A count of 0 or 1 before the end only holds the output's place.
            self.usage, self.counted_all = usage, self.ending is not None or usage.output > 1


def _number(counts: Event | None, key: str) -> int:
    return max(0, int((counts or {}).get(key) or 0))


def _openai_usage(state: StreamState, counts: Event | None, read: str, written: str) -> None:
    if not counts:
        return
    given, output = _number(counts, f"{read}_tokens"), _number(counts, f"{written}_tokens")
    details = counts.get(f"{read}_tokens_details")
    reasoning = _number(counts.get(f"{written}_tokens_details"), "reasoning_tokens")
    if state.provider == "xai" and written == "completion":
        output += reasoning
    output = max(output, _number(counts, "total_tokens") - given)
    cached, writes = _number(details, "cached_tokens"), _number(details, "cache_write_tokens")
    state.count(Usage(given, output, cached, writes, reasoning))
    if state.provider == "xai" and (ticks := _number(counts, "cost_in_usd_ticks")):
        state.billed_usd = ticks / 1e10


def _chat(state: StreamState, event: Event) -> None:
    for choice in (event.get("choices") or [])[:1]:
        delta = choice.get("delta") or choice.get("message") or {}
        state.add(delta.get("reasoning_content") or delta.get("reasoning"), thinking=True)
        state.add(delta.get("content") or delta.get("refusal"))
        state.refused |= bool(delta.get("refusal"))
        state.end(choice.get("finish_reason"))
    _openai_usage(state, event.get("usage"), "prompt", "completion")


def _responses(state: StreamState, event: Event) -> None:
    kind = event.get("type", "")
    if kind.endswith(".delta"):
        state.add(event.get("delta"), thinking=kind not in ("response.output_text.delta", "response.refusal.delta"))
    elif kind in ("response.completed", "response.incomplete", "response.failed") or event.get("object") == "response":
        response = event.get("response", event)
        if kind == "response.failed" or response.get("status") == "failed":
            raise stream_failure(response.get("error"))
        messages = [item for item in response.get("output") or [] if item.get("type") == "message"]
        parts = [part for message in messages for part in message["content"]]
        if not state.text:
            state.add("".join(part.get("text") or part.get("refusal") or "" for part in parts))
        state.refused = any(part.get("type") == "refusal" for part in parts)
        reason = (response.get("incomplete_details") or {}).get("reason")
        cut_short = reason if reason in _TRUNCATED | _REFUSED else "other"
        state.end(cut_short if response.get("status") == "incomplete" else "stop")
        _openai_usage(state, response.get("usage"), "input", "output")
        state.done = True


def _anthropic(state: StreamState, event: Event) -> None:
    delta = event.get("delta") or event.get("content_block") or {}
    state.add(event.get("content") or delta)  # A server that does not stream sends the whole message.
    state.end((delta or event).get("stop_reason"))
    state.done = event.get("type") == "message_stop"
    if counts := event.get("message", event).get("usage"):
        before = state.usage or Usage()  # The last event may or may not repeat the input's counts.
        cached = _number(counts, "cache_read_input_tokens") or before.cached
        writes = _number(counts, "cache_creation_input_tokens") or before.cache_writes
        given = max(before.input, _number(counts, "input_tokens") + cached + writes)
        reasoning = _number(counts.get("output_tokens_details"), "thinking_tokens")
        state.count(Usage(given, _number(counts, "output_tokens"), cached, writes, reasoning))


def _gemini(state: StreamState, event: Event) -> None:
    if event.get("promptFeedback", {}).get("blockReason"):
        state.end("refusal")
    for candidate in (event.get("candidates") or [])[:1]:
        for part in candidate.get("content", {}).get("parts") or []:
            state.add(part.get("text"), thinking=bool(part.get("thought")))
        state.end(candidate.get("finishReason"))
    counts = event.get("usageMetadata")
    reasoning, cached = _number(counts, "thoughtsTokenCount"), _number(counts, "cachedContentTokenCount")
    output = _number(counts, "candidatesTokenCount") + reasoning
    state.count(Usage(_number(counts, "promptTokenCount"), output, cached, reasoning=reasoning))


_READERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}

"""Passing on a request that a coding agent built, with the model's own address, key, settings and output cap."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from engine.errors import InputError
from harnesses.llm.billing import Billing
from harnesses.llm.causes import Cause, RequestEnd
from harnesses.llm.client import Client
from harnesses.llm.conversation import Reply
from harnesses.llm.events import StreamState
from harnesses.llm.litellm_loader import load_litellm
from harnesses.llm.prices import Usage, token_bound, worst_usage
from harnesses.llm.redaction import Redactor, secret_in_replies
from harnesses.llm.request import GEMINI_SAMPLING, Format, Request, build_request
from harnesses.llm.settings import SAMPLING

Body = dict[str, Any]

_ANTHROPIC_VERSION = "2023-06-01"
# Only the model file sets these, so that a model reasons and samples alike in every agent and in our own loop.
_SETTINGS = {*SAMPLING, *GEMINI_SAMPLING.values(), "thinking", "thinkingConfig", "reasoning_effort", "effort"}
_SETTINGS |= {"enabled", "max_tokens"}  # OpenRouter's, within `reasoning`
_GROUPS = ("reasoning", "output_config", "generationConfig")  # hold some of those, among other fields


@dataclass(frozen=True)
class AgentRequest:
    """An agent's request that the gateway has allowed, in the format of the model's API."""

    format: Format
    body: Body  # with no model, output cap or choice of streaming
    headers: Mapping[str, str]
    stream: bool
    output_cap: int | None  # tokens, if the agent set one
    text: str  # as the transcript shows it
    may_be_empty: bool = False  # whether a reply of nothing is the model's own, as when it has nothing to add to a tool


class Relayed(NamedTuple):
    """A call's reply, and the events in which the server sent it. A blocked call has none."""

    reply: Reply
    events: list[bytes]


@dataclass(frozen=True, kw_only=True)
class RelayClient(Client):
    """Makes one call for an agent. Give `complete` the request's text; `events` then holds the answer."""

    request: AgentRequest
    events: list[bytes] = field(default_factory=list)

    def _worst_usage(self, prompt: str) -> Usage:
        worst = worst_usage(self.model, token_bound(json.dumps(self.request.body, ensure_ascii=False)))
        return replace(worst, output=min(worst.output, self.request.output_cap or worst.output))

    def _build(self, prompt: str, cap: int) -> Request:
        self.events.clear()  # of a request that failed
        ours, given = build_request(self.model, "", cap), self.request
        body = _merged(_without_settings(given.body), ours.arguments["extra_body"])
        path = _COMPLETERS[given.format](body, ours.arguments, self.model.identifier, cap, given.stream)
        headers = dict(given.headers)
        for name, value in (ours.arguments["extra_headers"] or {}).items():
            both = name.lower().endswith("-beta") and name.lower() in headers
            headers[name.lower()] = f"{headers[name.lower()]},{value}" if both else value
        if given.format == "anthropic":
            headers.setdefault("anthropic-version", _ANTHROPIC_VERSION)
        arguments = {"api_base": ours.arguments["api_base"], "headers": headers, "body": body}
        return Request(given.format, arguments, cap, path)

    def _judge(self, state: StreamState, prompt: str, cap: int, key: str | None) -> RequestEnd:
        secret = secret_in_replies(key)
        if secret and (secret in state.answer or secret in "".join(state.thinking)):
            # It may be split between events, where it cannot be replaced.
            return RequestEnd(Cause.NOT_A_MODEL, "it repeats the key")
        hide = Redactor(secret).hide
        self.events[:] = [hide(event.decode(errors="replace")).encode() for event in state.events]
        end = super()._judge(state, prompt, cap, key)
        said_nothing = end.cause is Cause.EMPTY and not end.detail  # A detail says what the server lost.
        return RequestEnd(Cause.ANSWERED) if said_nothing and self.request.may_be_empty else end

    def _prepare(self) -> None:
        """Loads nothing, since the request does not go through LiteLLM."""

    @property
    def _billing(self) -> Billing:
        return Billing(self.model, self.budget, hour_cache='"ttl": "1h"' in json.dumps(self.request.body))


def _without_settings(body: Body) -> Body:
    """The body without the agent's effort, thinking and sampling, which a message can change too."""
    kept: Body = {}
    for key, value in body.items():
        if key in _GROUPS and isinstance(value, dict):
            if rest := _without_settings(value):
                kept[key] = rest
        elif key in ("messages", "input") and isinstance(value, list):
            kept[key] = [each for each in map(_without_change_of_effort, value) if each is not None]
        elif key not in _SETTINGS:
            kept[key] = value
    return kept


def _without_change_of_effort(message: Any) -> Any:
    """The message, or None if it does nothing but change the effort."""
    if not isinstance(message, dict):
        return message
    if message.get("type") == "configuration_update" or ("output_config" in message and not message.get("content")):
        return None
    return {key: value for key, value in message.items() if key != "output_config"}


def _merged(body: Body, settings: Body) -> Body:
    """The body with the model file's settings added."""
    merged = body | settings
    for key, value in settings.items():
        if isinstance(value, dict) and isinstance(body.get(key), dict):
            merged[key] = body[key] | value
    return merged


# Each of these finishes `body` in its format's words, and returns the path to send it to.


def _anthropic(body: Body, ours: Body, model: str, cap: int, stream: bool) -> str:
    body |= {"model": model, "max_tokens": cap, "stream": stream}
    thinking, choice = body.get("thinking"), body.get("tool_choice")
    budget = thinking.get("budget_tokens") if isinstance(thinking, dict) else None
    forced = isinstance(choice, dict) and choice.get("type") in ("any", "tool")
    if forced or (isinstance(budget, int) and budget >= cap):  # The API refuses to think in these cases.
        body.pop("thinking", None)
    if (body.get("thinking") or {}).get("type") in (None, "disabled"):
        _drop_thinking_edits(body)
    if ours["stop"]:
        body["stop_sequences"] = [ours["stop"]] if isinstance(ours["stop"], str) else ours["stop"]
    return "/v1/messages"


def _drop_thinking_edits(body: Body) -> None:
    """The API rejects a request that clears earlier thinking while thinking is off."""
    management = body.get("context_management")
    if isinstance(management, dict) and isinstance(edits := management.get("edits"), list):
        body["context_management"] = management | {
            "edits": [each for each in edits if "clear_thinking" not in str(each)]
        }
        if not body["context_management"]["edits"]:
            del body["context_management"]


def _responses(body: Body, ours: Body, model: str, cap: int, stream: bool) -> str:
    body |= {"model": model, "max_output_tokens": cap, "stream": stream}
    body["store"] = False  # A later request could name what is stored, and so cost more than its length allows for.
    return "/responses"


def _chat(body: Body, ours: Body, model: str, cap: int, stream: bool) -> str:
    body |= {"model": model, "max_tokens" if "max_tokens" in ours else "max_completion_tokens": cap, "stream": stream}
    if stream:
        body["stream_options"] = ours["stream_options"]
    return "/chat/completions"


def _gemini(body: Body, ours: Body, model: str, cap: int, stream: bool) -> str:
    body["generationConfig"] = body.get("generationConfig", {}) | {"maxOutputTokens": cap}
    if given := {key: ours[key] for key in ("reasoning_effort", "thinking", "stop") if key in ours}:
        try:  # Each generation of Gemini spells an effort differently, so LiteLLM translates it as for our own loop.
            translated = load_litellm().GoogleAIStudioGeminiConfig().map_openai_params(given, {}, model, False)
        except ValueError as error:
            raise InputError(f"LiteLLM cannot send {model}'s settings: {error}. Correct the model file.") from None
        names = {"thinkingConfig": "thinkingConfig", "stop_sequences": "stopSequences"}
        body["generationConfig"] |= {name: translated[key] for key, name in names.items() if key in translated}
    return f"/models/{model}:{'streamGenerateContent?alt=sse' if stream else 'generateContent'}"


_COMPLETERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}

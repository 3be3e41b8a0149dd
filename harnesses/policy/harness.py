"""An author's loop: one conversation, until the attempts are made or a budget ends."""

from dataclasses import replace
from functools import partial

from engine.tasks.briefs import brief
from harnesses.agent.tool_context import by_name
from harnesses.agent.tools import WORKSPACE_TOOLS
from harnesses.agent.turns import CALLS_A_TURN, take_turn
from harnesses.llm.conversation import PROMPT_KEY, Reply
from harnesses.llm.errors import PromptTooLong
from harnesses.parsing.tool_calls import without_thinking
from harnesses.policy import budgets, finish_tools
from harnesses.policy.contract import PolicyRun, Stop
from harnesses.policy.evaluation_tools import evaluate
from harnesses.policy.state import Bench, folder_of
from harnesses.policy.transcript import Transcript, prompt_characters
from harnesses.policy.workspace_view import fresh_workspace
from harnesses.text import render
from harnesses.workspace.commands import require_bubblewrap

TOOLS = by_name(
    *WORKSPACE_TOOLS,
    evaluate,
    finish_tools.finish_attempt,
    finish_tools.stop_early,
)


def write_policies(run: PolicyRun) -> Stop:
    """Raises NoBubblewrap before any call is made."""
    require_bubblewrap()
    bench = Bench(run, *fresh_workspace(run), TOOLS)
    # Stored, so that a run resumed by a newer version is summarised at the same turns.
    opening = run.once(1, PROMPT_KEY, partial(_opening, bench))
    transcript = Transcript(opening, run.once(1, "longest prompt", partial(prompt_characters, run.model)))
    while not (stop := bench.stop()):
        if transcript.full:
            _summarise(bench, transcript)
        else:
            _converse(bench, transcript)
    if stop.why != "target" and (texts := run.once(bench.turn, "unfinished", partial(finish_tools.unfinished, bench))):
        bench.keep(texts)
    return replace(stop, calls=bench.turn)


def _converse(bench: Bench, transcript: Transcript) -> None:
    if reply := _ask(bench, transcript, transcript.prompt(), "waiting for the model"):
        bench.budgets.idle_turns += 1
        bench.budgets.useless_turns += 1
        results = take_turn(bench, reply)
        transcript.add(without_thinking(reply.text), results, _status(bench))


def _summarise(bench: Bench, transcript: Transcript) -> None:
    if reply := _ask(bench, transcript, transcript.summary_prompt(), "summarising earlier turns"):
        transcript.summarise(without_thinking(reply.text), bench.scores)


def _ask(bench: Bench, transcript: Transcript, prompt: str, activity: str) -> Reply | None:
    """None if the prompt was too long. The transcript then has less room, and the call's number is still free."""
    run, call = bench.run, bench.turn + 1

    def tokens() -> int | None:
        try:
            run.ask(call, prompt)
        except PromptTooLong:
            if transcript.can_shrink(prompt):
                return None
            raise
        return run.tokens(call)

    run.tell(f"Attempt {bench.number} of {run.terms.attempts}: {activity}")
    used = run.once(call, f"tokens, with a prompt of {len(prompt)} characters", tokens)
    if used is None:
        transcript.shrink(prompt)
        return None
    bench.turn = call
    bench.budgets.tokens += used
    return run.ask(call, prompt)


def _status(bench: Bench) -> str:
    place = f"Attempt {bench.number} of {bench.run.terms.attempts}, in {folder_of(bench.number)}/."
    return f"{place} {bench.budgets.status()}"


def _opening(bench: Bench) -> str:
    return render(
        "policy.md",
        brief=brief(bench.run.task).strip(),
        terms=bench.run.terms,
        tools=bench.manual(),
        calls_a_turn=CALLS_A_TURN,
        caps=bench.files.caps,
        references=bench.files.reference,
        budgets=budgets,
        finishing=finish_tools,
        status=_status(bench),
    )

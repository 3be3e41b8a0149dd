"""Verifier-Grounded Refinement: each call is a fresh prompt that shows how earlier work fared."""

from collections.abc import Sequence

from engine.bot import Bot
from engine.match.qualification import round_score
from engine.match.result import Result
from harnesses.design import replay
from harnesses.design.brief import brief
from harnesses.design.contract import Revision, Run
from harnesses.design.design_call import Candidate, design_bot
from harnesses.design.evaluation import evaluate
from harnesses.design.feedback import MAX_NAME_LENGTH, outcome
from harnesses.design.ledger import best_of, ledger
from harnesses.design.registry import REFINEMENT
from harnesses.design.reply_parser import Design
from harnesses.design.selection import select_refinement
from harnesses.llm.conversation import REPLAYS_KEY
from harnesses.parsing.headings import LEDGER_SECTIONS, SECTIONS
from harnesses.prompt_text import clipped, fenced, render

_FILE_CHARACTERS = 100_000


def refine(run: Run) -> Revision | None:
    """Has the model revise its bot call by call, and returns the best revision. A starting bot is never that."""
    options = run.options
    history = [_given(run, options.start)] if options.start else []
    for call in range(1, options.calls + 1):
        prompt = _prompt(run, call, history)
        history.append(
            design_bot(run, REFINEMENT.name, "Revision", call, prompt, scores=options.ledger, sparring=options.sparring)
        )
    own = [each for each in history if each.number]
    if options.ledger:
        best = best_of(own)
        return best.revision if best else None
    return select_refinement(run, [each.revision for each in own])


def most_telling(rounds: Sequence[Result]) -> int:
    """The index of the round to show: a loss, else a draw, else the longest win. The lowest seed breaks ties."""

    def order(result: Result) -> tuple[int, int, int]:
        ticks_to_win = result.ticks if result.winner == "red" else 0
        return ("loss", "draw", "win").index(outcome(result)), -ticks_to_win, result.seed

    return rounds.index(min(rounds, key=order))


def worst(rounds: Sequence[Result]) -> list[int]:
    """The indices of every loss, else of the round with the lowest score."""
    scores = list(map(round_score, rounds))
    return [index for index, result in enumerate(rounds) if result.lost_by("red")] or [scores.index(min(scores))]


def _given(run: Run, bot: Bot) -> Candidate:
    run.tell("Verifying and qualifying the bot to start from")
    evaluation = evaluate(run, bot, scores=run.options.ledger, sparring=run.options.sparring)
    return Candidate(0, REFINEMENT.name, Design(clipped(bot.name, MAX_NAME_LENGTH), {}, bot), evaluation)


def _prompt(run: Run, call: int, history: Sequence[Candidate]) -> str:
    """Builds a call's prompt. After a reply with no bot it shows the last bot, so no work is lost."""
    last = next((each for each in reversed(history) if each.design.bot), None)
    values = {
        "call": call,
        "calls": run.options.calls,
        "last": last,
        "unusable": history[-1] if history and history[-1] is not last else None,
        "replays": run.once(call, REPLAYS_KEY, lambda: _replays(run, last)) if last and last.evaluation.games else [],
        "rate": replay.SAMPLES_A_SECOND,
        "files": _files,
    }
    if not run.options.ledger:
        return render("previous.md", brief=brief(SECTIONS), omitted=replay.OMITTED_KEYS, **values)
    return render("ledger.md", brief=brief(LEDGER_SECTIONS), ledger=ledger(history), best=best_of(history), **values)


def _replays(run: Run, shown: Candidate) -> list[str]:
    games, rounds = shown.evaluation.games, shown.evaluation.qualification.rounds
    if not run.options.ledger:
        return [replay.observation_replay(run, games[most_telling(rounds)])]
    chosen = worst(rounds)
    return [replay.motion_replay(run, games[index], replay.MAX_CHARACTERS // len(chosen)) for index in chosen]


def _files(bot: Bot) -> str:
    return f"{fenced(bot.xml, 'xml', _FILE_CHARACTERS)}\n\n{fenced(bot.controller or '', 'python', _FILE_CHARACTERS)}"

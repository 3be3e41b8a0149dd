"""The `arena` command. Commands import what they need when they run, so that each starts quickly."""

import io
import sys

import typer

from engine.errors import InputError, InvalidBot
from studio.cli import bots, census, compare, doctor, games, inspect, mcp, publish, rate, tune, window
from studio.cli.experiments import agents, archive, harness, keys, policy, runs, study, unfinished_runs
from studio.cli.output import print_json, tell
from studio.cli.tournaments import commands, ratings, rulings
from studio.games.precompile import precompile_in_background
from studio.util.error_log import describe_failure
from studio.util.process_setup import prepare_process

app = typer.Typer(
    help="Design, test and referee robots for Last Bot Standing. With no command, opens the window.",
    add_completion=False,
    rich_markup_mode=None,
)
app.callback(invoke_without_command=True)(window.open_studio)
app.command("open")(window.open_bot)
app.command("import")(bots.import_bot)
_ON_ONE_BOT = (bots.new, bots.check, inspect.inspect, bots.export)
_ON_GAMES = (games.match, games.qualify, compare.compare, rate.rate, tune.tune, games.observe, window.replay)
_OTHERS = (ratings.ratings, census.census, harness.harness, study.study, mcp.mcp, doctor.doctor)
for command in (*_ON_ONE_BOT, *_ON_GAMES, *_OTHERS):
    app.command()(command)
commands.app.add_typer(rulings.app)
commands.app.command("publish")(publish.publish_tournament)
commands.app.command()(window.present)
study.app.command("publish")(publish.publish_study)
policy.app.command("publish")(publish.publish_board)
app.add_typer(commands.app, name="tournament")
app.add_typer(runs.app, name="runs")
study.app.command("finish")(unfinished_runs.finish_study)
study.app.command("take-up")(unfinished_runs.take_up_study)
study.app.command()(archive.rate)
app.add_typer(study.app, name="studies")
app.add_typer(policy.app, name="policy")
app.add_typer(archive.app, name="archive")
app.add_typer(agents.app, name="agents")
app.add_typer(keys.app, name="keys")
app.add_typer(doctor.backups, name="backups")


def main() -> None:
    prepare_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # On Windows, redirected output would be in a code page.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    precompile_in_background()
    try:
        typer.main.get_command(app)()  # Calling `app` itself would replace the hook that logs uncaught errors.
    except Exception as error:
        if isinstance(error, UnicodeEncodeError) and any(error.object in each for each in sys.argv):
            error = InputError(f"'{error.object}' is not UTF-8 text. Check the terminal's encoding.")
        tell(message := describe_failure(error))
        if "--json" in sys.argv:
            print_json({"ok": False, "error": message})
        sys.exit(1 if isinstance(error, InvalidBot) else 2)

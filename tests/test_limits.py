"""docs/limits.md gives the code's values, and input past one is refused by that value."""

import re
import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

from engine.arena.simulation import MAX_MEMORY
from engine.errors import ArenaError, InvalidBot
from engine.findings import errors
from engine.match import recording
from engine.match.contact_limit import CONTACTS_A_STEP
from engine.observation.usage.slips import MAX_TRACED_TOKENS
from engine.robot.body import verify_body
from engine.robot.containers import MAX_ENTRIES
from engine.robot.files import load_bot
from engine.rules import BUILD, GAME
from engine.sandbox.channel import MAX_GUEST_MESSAGE
from engine.sandbox.limits import Limits
from engine.sandbox.static import check_controller
from engine.sandbox.syntax import MAX_TOKENS
from engine.tasks.own import task_file
from engine.tournament import pairs
from harnesses.agent.turns import MAX_TOOL_CALLS
from harnesses.coding_agents import gateway, screening, session
from harnesses.coding_agents.launcher import agent_caps
from harnesses.design.contract import Options
from harnesses.design.lab.tools.library import MAX_BOTS
from harnesses.design.lab.tools.matches import MAX_SEEDS
from harnesses.design.prompt_file import MAX_PROMPT_BYTES
from harnesses.llm import safe_yaml
from harnesses.llm.client import MAX_PAUSE
from harnesses.llm.files import MAX_ROSTER, load_models
from harnesses.llm.key_store import MAX_KEY_CHARACTERS
from harnesses.llm.transport import MAX_REPLY
from harnesses.policy.contract import Terms
from harnesses.policy.evaluation_tools import MAX_TRACES
from harnesses.policy.finish_tools import MAX_FILE_CHARACTERS
from harnesses.workspace.caps import Caps
from studio.api.arguments import as_ticks
from studio.bots.body.edges import MAX_EDGES
from studio.bots.census.controller_traits import MAX_PARSED_CHARACTERS
from studio.bots.debugger.search import MAX_MATCHES
from studio.bots.debugger.view_model import MAX_BANDS, MAX_CURVES
from studio.bots.importing import isolation, model_files
from studio.bots.meshes import holes, mesh_files, mesh_formats, profile
from studio.bots.meshes.recipe import MeshFile
from studio.bots.rig.lift_capacity import MAX_LOAD
from studio.bots.rig.lifters import MAX_LIFTERS
from studio.bots.testing.plans import MAX_RATING_GAMES
from studio.bots.tuning import plan as tuning
from studio.bots.tuning.space import MAX_PARAMETERS
from studio.cli.main import app
from studio.experiments.archive import layout
from studio.experiments.design import plans
from studio.experiments.policy import outside_board
from studio.experiments.policy import plans as launches
from studio.games import competition_match, trace
from studio.games.playback import read_recording
from studio.mcp.server import MAX_ANSWER_CHARACTERS
from studio.store.backups.catalogue import MAX_TOTAL_BYTES
from studio.tournaments import entry
from studio.tournaments.intake import archives
from studio.tournaments.intake.tree import MAX_FOLDER_DEPTH
from studio.tournaments.results_file import read_results
from studio.tournaments.roster import name_tables
from studio.ui.design.game.keyboard import WEAPON_KEYS
from studio.ui.design.sliders import MAX_SLIDERS
from studio.ui.design.versions.tool import MAX_NAME
from studio.util import arithmetic
from studio.util.table_file import MAX_LINES, MAX_MEGABYTES
from tests.engine.robot.mjcf import robot
from tests.support.paths import ROOT
from tests.support.presets import presets

MB, MIB, GIB = 10**6, 1 << 20, 1 << 30


def options(name, command=None):
    """That option of every command that has it."""
    command = command or get_command(app)
    below = [found for each in getattr(command, "commands", {}).values() for found in options(name, each)]
    return [each for each in command.params if name in each.opts] + below


def most(name):
    (value,) = {getattr(each.type, "max", None) for each in options(name)}
    return value


def test_the_page_gives_the_values_in_the_code():
    game, caps = Limits(), Caps()
    rows = re.findall(r"^\| (.+?) \| (.+?) \|", (ROOT / "docs/limits.md").read_text("utf-8"), re.M)[1:]
    stated = {what: [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", limit)] for what, limit in rows}
    assert stated == {
        "A bot's or policy's file": [BUILD.max_source_bytes / MB],
        "One bot's folder or zip": [MAX_ENTRIES],
        "A download of submissions": [
            archives.MAX_SOURCE_FILES,
            archives.MAX_SOURCE_MEGABYTES,
            archives.MAX_ARCHIVE_DEPTH,
            MAX_FOLDER_DEPTH,
        ],
        "One submitter's files": [archives.MAX_SUBMITTER_MEGABYTES],
        "A robot's own contacts": [CONTACTS_A_STEP],
        "A controller, in the census": [MAX_PARSED_CHARACTERS],
        "Backups": [MAX_TOTAL_BYTES / 10**9],
        "A prompt file": [MAX_PROMPT_BYTES / 1000],
        "A key": [MAX_KEY_CHARACTERS],
        "A wait that a server asks for": [MAX_PAUSE / 60],
        "Robot XML": [BUILD.max_elements, BUILD.max_nesting, BUILD.max_attributes],
        "A robot's parts": [BUILD.max_parts, BUILD.max_sites, BUILD.max_buffer],
        "A controller's source": [MAX_TOKENS],
        "A controller, for warnings about its names, keys and parts": [MAX_TRACED_TOKENS],
        "An STL or OBJ file": [mesh_formats.MAX_BYTES / MB, mesh_formats.MAX_FACES, mesh_files.MAX_BODIES],
        "A mesh's holes, to be patched": [100 * holes.MAX_SHARE, holes.MAX_OPEN_EDGES],
        "An imported mesh": [mesh_files.MAX_KEPT_FACES],
        "An imported model": [model_files.MAX_FILES, model_files.MAX_BYTES / MB, model_files.MAX_ELEMENTS],
        "An import": [isolation.MAX_SECONDS, isolation.MAX_MEMORY_BYTES / GIB],
        "A drawn profile": [profile.MAX_POINTS],
        "Sliders for motors, or for joints": [MAX_SLIDERS],
        "A load on the rig": [MAX_LOAD, MAX_LIFTERS],
        "A version's name": [MAX_NAME],
        "A game": [GAME.max_seconds],
        "A controller, by default": [game.call_cpu_seconds, game.game_cpu_seconds, game.memory_bytes / GIB],
        "A controller's prints": [game.output_bytes / MB],
        "A message from a sandbox": [MAX_GUEST_MESSAGE / MIB],
        "MuJoCo's memory": [MAX_MEMORY / GIB],
        "A debugger's trace": [trace.MAX_BYTES / GIB],
        "A recording": [recording.MAX_MEGABYTES],
        "A competition's match folder": [*competition_match.MAX_MEGABYTES.values()],
        "Qualification": [most("--layouts")],
        "A comparison": [options("--seeds", get_command(app).commands["compare"])[0].type.max],
        "Arithmetic in a field": [arithmetic.MAX_LENGTH],
        "A mesh's edges, for a hinge": [MAX_EDGES],
        "The debugger's plots, bands and found names": [MAX_CURVES, MAX_BANDS, MAX_MATCHES],
        "Motors with keys in a driven game, besides the wheels'": [len(WEAPON_KEYS)],
        "A rating": [MAX_RATING_GAMES],
        "An answer of `arena mcp`": [MAX_ANSWER_CHARACTERS],
        "A tuning": [MAX_PARAMETERS, tuning.MAX_GAMES, tuning.MAX_MINUTES],
        "Workers": [most("--workers")],
        "A tournament": [entry.MAX_ENTRANTS, entry.MAX_GAMES],
        "A CSV file": [MAX_MEGABYTES, MAX_LINES, pairs.MAX_ENTRANTS, outside_board.MAX_MODELS],
        "A model, agent or study file": [safe_yaml.MAX_BYTES / 1000, safe_yaml.MAX_DEPTH, safe_yaml.MAX_EXPANDED / MB],
        "A coding agent, with its commands": [
            agent_caps(caps).memory_bytes / GIB,
            agent_caps(caps).processes,
            caps.seconds + session.GRACE_SECONDS,
            session.MAX_STEPS,
        ],
        "A coding agent's request": [gateway.MAX_REQUEST_BYTES / MIB, screening.MAX_DEPTH, gateway.MAX_CONNECTIONS],
        "A roster, a class list or a table of aliases": [name_tables.MAX_LINES],
        "A list of models": [MAX_ROSTER],
        "A design run": [plans.MAX_CALLS],
        "A study": [plans.MAX_RUNS, plans.MAX_ARMS],
        "An experiment's archive, unpacked": [
            layout.MAX_BYTES / 10**9,
            layout.MAX_TEXT_BYTES / 10**9,
            layout.MAX_RECORD_BYTES / MB,
            layout.MAX_RECORD_VALUES,
        ],
        "A model's reply": [MAX_REPLY],
        "A model's turn": [MAX_TOOL_CALLS],
        "The lab": [MAX_BOTS, MAX_SEEDS],
        "A workspace": [caps.disk_bytes / MIB, caps.files],
        "A command in a workspace": [caps.seconds, caps.memory_bytes / GIB, caps.processes, caps.output_bytes / MIB],
        "A policy launch": [launches.MAX_RUNS, launches.MAX_ATTEMPTS],
        "A task file of your own": [task_file.MAX_FILE_BYTES / MB, task_file.MAX_SEEDS],
        "A model's policy attempt": [MAX_FILE_CHARACTERS, MAX_TRACES],
    }


def written(name, text):
    Path(name).write_text(text)
    return Path(name)


def hollow(name, size):
    with Path(name).open("wb") as file:
        file.truncate(size)
    return Path(name)


def many(pattern, count):
    return "".join(pattern.format(number) for number in range(count))


def passes(findings):
    if errors(findings):
        raise InvalidBot("It", findings)


def body(**changes):
    passes(verify_body(robot(**changes)).findings)


def zip_of(count):
    with zipfile.ZipFile("bot.zip", "w") as archive:
        for name in ["robot.xml", "controller.py", *map(str, range(count - 2))]:
            archive.writestr(name, "x")
    load_bot("bot.zip")


def roster_of(count):
    names = [written(f"{number}.yaml", "model: openai/a").name for number in range(count - 1)]
    load_models(written("roster.yaml", f"llms: {names}"))


def mesh_of(faces):
    with Path("a.stl").open("wb") as file:
        file.write(bytes(80) + faces.to_bytes(4, "little"))
        file.truncate(84 + 50 * faces)
    mesh_files.imported(MeshFile(Path("a.stl")))


def results_of(entrants):
    read_results(written("a.csv", "red,blue,winner\n" + many("a,b{},red\n", entrants - 1)))


# Each takes a count. These are quick enough to try at the limit too.
BOTH_WAYS = {
    "seconds": (GAME.max_seconds, as_ticks),
    "entrants": (pairs.MAX_ENTRANTS, results_of),
    "roster": (MAX_ROSTER, roster_of),
    "yaml size": (safe_yaml.MAX_BYTES // 1000, lambda n: safe_yaml.parse_yaml("a: b #".ljust(n * 1000), "a")),
    "yaml depth": (safe_yaml.MAX_DEPTH, lambda n: safe_yaml.parse_yaml(f"a: {'[' * n}1{']' * n}", "a")),
    "calls": (plans.MAX_CALLS, lambda n: plans.RunPlan(model=presets()[0], harness="sh", options=Options(calls=n))),
    "study": (
        plans.MAX_RUNS,
        lambda n: plans.StudyPlan(name="a", models=(presets()[0],), harnesses=("sh",), repeats=n),
    ),
    "launch": (launches.MAX_RUNS, lambda n: launches.LaunchPlan(models=(presets()[0],), tasks=("hopper",), repeats=n)),
    "attempts": (
        launches.MAX_ATTEMPTS,
        lambda n: launches.LaunchPlan(models=(presets()[0],), tasks=("hopper",), terms=Terms(n)),
    ),
}
ONLY_PAST = {
    "source": (BUILD.max_source_bytes // MB, lambda n: load_bot(hollow("a.xml", n * MB), body_only_ok=True)),
    "zip": (MAX_ENTRIES, zip_of),
    "elements": (BUILD.max_elements, lambda n: body(parts="<camera/>" * n)),
    "sites": (BUILD.max_sites, lambda n: body(parts="<site/>" * n)),
    "nesting": (BUILD.max_nesting, lambda n: body(parts="<body>" * n + "</body>" * n)),
    "attributes": (BUILD.max_attributes, lambda n: body(root=many(' a{}="1"', n))),
    "buffer": (BUILD.max_buffer, lambda n: body(motor=f'joint="hinge" nsample="{n}"')),
    "motors": (BUILD.max_parts, lambda n: body(motors=many('<motor name="m{}" joint="hinge"/>', n))),
    "tokens": (MAX_TOKENS, lambda n: passes(check_controller("1," * (n // 2 + 1)))),
    "mesh size": (mesh_formats.MAX_BYTES // MB, lambda n: mesh_files.imported(MeshFile(hollow("a.stl", n * MB)))),
    "faces": (mesh_formats.MAX_FACES, mesh_of),
    "recording": (recording.MAX_MEGABYTES, lambda n: read_recording(hollow("a.rec", n * MB))),
    "lines": (MAX_LINES, lambda n: read_results(written("a.csv", "\n" * n))),
    "table": (MAX_MEGABYTES, lambda n: read_results(hollow("a.csv", n * MB))),
}


@pytest.mark.parametrize("name", BOTH_WAYS | ONLY_PAST)
def test_input_past_a_limit_is_refused_by_its_value(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limit, attempt = (BOTH_WAYS | ONLY_PAST)[name]
    if name in BOTH_WAYS:
        attempt(limit)
    with pytest.raises(ArenaError, match=rf"\b({limit}|{limit:,})\b"):
        attempt(limit + 1)

"""Reading from the store what belongs in an experiment's archive."""

import json
from collections.abc import Collection, Iterator
from dataclasses import asdict
from functools import cached_property

from engine.bot import Bot
from engine.match.recording import Recording
from studio.experiments.archive import records
from studio.experiments.archive.plans import archived_plan, plan_bots, plan_models
from studio.experiments.archive.records import Fields, Record
from studio.experiments.common.calls import list_calls
from studio.experiments.common.privacy import Scrubber
from studio.experiments.common.records import ExperimentKey, run_ids
from studio.experiments.design.outcome import artifact_of
from studio.experiments.design.runs import list_runs
from studio.experiments.design.studies import CHAMPIONS, TOP_THREE
from studio.experiments.policy.run_details import read_attempts
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.store.games import stored_result

_AMONG = "IN (SELECT value FROM json_each(?))"


class Contents:
    """One experiment's records and recordings, with keys and local paths taken out."""

    def __init__(self, store: Store, key: ExperimentKey) -> None:
        self._store, self._key = store, key
        self._runs = run_ids(store, key)
        plans = store.rows(f"SELECT plan FROM {key.table} WHERE id = ?", key.id)
        plans += store.rows(f"SELECT plan FROM runs WHERE id {_AMONG}", json.dumps(self._runs))
        self._plans = [json.loads(text) for (text,) in plans]
        self._scrubber = Scrubber(model for plan in self._plans for model in plan_models(plan))
        self._recording_bytes: dict[int, int] = {}

    @property
    def changed_bots(self) -> list[str]:
        """The names of the bots whose own texts held a key or a local path."""
        return [bot.name for digest, bot in self._bots.items() if bot.digest != digest]

    def recordings(self) -> Iterator[bytes]:
        """The recordings that are kept, in the games' order. Read them before the games, which give their sizes."""
        for game in self._games:
            if contents := self._store.value("SELECT contents FROM recordings WHERE game = ?", game):
                contents = self._scrubbed_recording(contents)
                self._recording_bytes[game] = len(contents)
                yield contents

    def lines(self, part: type[Record]) -> Iterator[Fields]:
        if part is records.BotRecord:  # Scrubbed already, since their digests depend on it.
            yield from ({"digest": bot.digest, **asdict(bot)} for bot in self._bots.values())
            return
        for row in self._rows(part):
            if row.get("state") == "running":
                row["state"] = "suspended"
            if "plan" in row:
                row["plan"] = archived_plan(row["plan"])
                for bot in plan_bots(row["plan"]):
                    bot["digest"] = self._bots[bot["digest"]].digest
            if row.get("bot"):
                row["bot"] = self._bots[row["bot"]].digest
            yield self._scrubber.value(row)

    def _rows(self, part: type[Record]) -> Iterator[Fields]:
        match part:
            case records.GameRecord:
                yield from map(self._game, self._games)
            case records.StudyRecord | records.LaunchRecord:
                yield from self._select(part, "id", [self._key.id])
            case records.RunRecord:
                yield from self._select(part, "id", self._runs)
            case records.CallRecord:
                yield from self._calls()
            case records.MeasurementRecord:
                yield from self._measurements()
            case _ if issubclass(part, records.OfRun):
                for run in self._runs:
                    yield from self._select(part, "run", [run])
            case _:
                yield from self._rounds[part]

    def _select(self, part: type[Record], column: str, values: Collection[int], also: str = "1") -> list[Fields]:
        names = [name for name in part.model_fields if name != "round"]
        order = "1, 2" if part is records.QualifyingRecord else "rowid"
        sql = f"SELECT {', '.join(names)} FROM {part.table} WHERE {column} {_AMONG} AND {also} ORDER BY {order}"
        rows = [dict(zip(names, row, strict=True)) for row in self._store.rows(sql, json.dumps(list(values)))]
        return [row | {name: json.loads(row[name] or "null") for name in part.json_fields} for row in rows]

    def _calls(self) -> Iterator[Fields]:
        for run in self._runs:
            for call in self._scrubber.realigned(list_calls(self._store, run)):
                reply, ending = (call.reply.text, call.reply.ending) if call.reply else (None, None)
                prompt = {"shared": call.shared, "prompt": call.prompt}
                yield {"run": run, "number": call.number, "ending": ending, **prompt, "reply": reply}

    def _measurements(self) -> Iterator[Fields]:
        for run in self._runs:
            for attempt in read_attempts(self._store, run):
                if attempt.measured:
                    yield {"run": run, "attempt": attempt.files.number, "details": asdict(attempt.measured)}

    @cached_property
    def _rounds(self) -> dict[type[Record], list[Fields]]:
        """A study's rounds, without any bot that has since been entered in them by hand."""
        if self._key.table != "studies":
            return {}
        store, rounds = self._store, []
        for which in (TOP_THREE, CHAMPIONS):
            sql = f"SELECT tournaments.id FROM studies JOIN tournaments ON tournaments.name = {which} "
            found = store.value(sql + "WHERE studies.id = ?", self._key.id)
            rounds += [row | {"round": which} for row in self._select(records.RoundRecord, "id", [found])]
        artifacts = {run.title: artifact_of(store, run) for run in list_runs(store, self._key.id)}
        own = {(title, each.bot.digest) for title, each in artifacts.items() if each and each.bot}
        ids = _ids(rounds)
        entrants = self._select(records.EntrantRecord, "tournament", ids)
        entrants = [row for row in entrants if (row["name"], row["bot"]) in own]
        entered = _ids(entrants)
        schedule = self._select(records.ScheduleRecord, "tournament", ids, "scheduled")
        schedule = [row for row in schedule if {row["red"], row["blue"]} <= entered]
        scheduled, rulings = _ids(schedule), dict[int, Fields]()
        for row in self._select(records.RulingRecord, "tournament", ids):
            if row["fixture"] in scheduled or row["entrant"] in entered or row["reverses"] in rulings:
                rulings[row["id"]] = row
        return {
            records.RoundRecord: rounds,
            records.EntrantRecord: entrants,
            records.QualifyingRecord: self._select(records.QualifyingRecord, "entrant", entered),
            records.ScheduleRecord: schedule,
            records.RulingRecord: list(rulings.values()),
        }

    @cached_property
    def _designs(self) -> list[Fields]:
        return self._select(records.RevisionRecord, "run", self._runs, "bot IS NOT NULL")

    @cached_property
    def _games(self) -> list[int]:
        """The games that its revisions and rounds name, and those between two of its designs, as in selection."""
        named = {game["game"] for design in self._designs for game in design["details"].get("bouts", ())}
        named |= {row["game"] for rows in self._rounds.values() for row in rows if row.get("game")}
        designs = json.dumps([design["bot"] for design in self._designs])
        sql = f"SELECT id FROM games WHERE red {_AMONG} AND blue {_AMONG} AND key NOT LIKE 'imported %'"
        return sorted(named.union(game for (game,) in self._store.rows(sql, designs, designs)))

    @cached_property
    def _bots(self) -> dict[str, Bot]:
        """Each bot, scrubbed, by the digest that it has here."""
        digests = {design["bot"] for design in self._designs}
        digests |= {bot["digest"] for plan in self._plans for bot in plan_bots(plan)}
        sides = self._store.rows(f"SELECT red, blue FROM games WHERE id {_AMONG}", json.dumps(self._games))
        digests |= {digest for pair in sides for digest in pair}
        return {each: Bot(**self._scrubber.value(asdict(stored_bot(self._store, each)))) for each in sorted(digests)}

    def _game(self, game: int) -> Fields:
        sql = "SELECT red, blue, seed, max_t, settings, platform, played FROM games JOIN game_details ON game = id "
        ((red, blue, seed, max_t, text, platform, played),) = self._store.rows(sql + "WHERE id = ?", game)
        settings = json.loads(text)
        return {
            "id": game,
            "red": self._bots[red].digest,
            "blue": self._bots[blue].digest,
            "seed": seed,
            "max_t": max_t,
            "limits": settings["limits"],
            "physics_limit": settings.get("physics_limit", "1"),
            "platform": platform,
            "result": stored_result(self._store, game).to_json(),
            "played": played,
            "recording_bytes": self._recording_bytes.get(game, 0),
        }

    def _scrubbed_recording(self, contents: bytes) -> bytes:
        recording, text = Recording.from_bytes(contents), self._scrubber.text
        before = recording.model_xml, recording.names, recording.output
        output = [line._replace(text=text(line.text)) for line in recording.output]
        after = text(recording.model_xml), tuple(map(text, recording.names)), output
        if after == before:
            return contents
        recording.model_xml, recording.names, recording.output = after
        return recording.to_bytes()


def _ids(rows: list[Fields]) -> set[int]:
    return {row["id"] for row in rows}

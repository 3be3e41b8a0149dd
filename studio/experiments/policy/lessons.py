"""The lessons that runs propose for later runs, and whether a person has approved each."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Literal, NamedTuple

from engine.errors import InputError
from harnesses.policy.contract import Lesson
from studio.store.database import Store
from studio.util.stored_json import to_json

Judgement = Literal["proposed", "approved", "rejected"]


class StoredLesson(NamedTuple):
    id: int
    run: int
    author: str
    state: Judgement
    shielded: bool  # whether its run was
    lesson: Lesson

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"lesson": asdict(self.lesson)}


def propose_lessons(store: Store, run: int, lessons: Iterable[Lesson]) -> None:
    rows = [(run, to_json(lesson)) for lesson in lessons]
    store.write_many("INSERT INTO lessons (run, details) VALUES (?, ?)", rows)


def judge_lesson(store: Store, lesson: int, state: Judgement) -> None:
    """Approves or rejects a lesson. This counts for launches that are created from now on."""
    if not (0 < lesson < 2**63 and store.value("SELECT 1 FROM lessons WHERE id = ?", lesson)):
        raise InputError(f"There is no lesson {lesson}. `arena policy lessons` shows those there are.")
    store.write("UPDATE lessons SET state = ? WHERE id = ?", state, lesson)


def list_lessons(store: Store, state: Judgement | None = None) -> list[StoredLesson]:
    """All lessons, or those in one state, oldest first."""
    sql = (
        "SELECT id, run, author, state, shielded, details FROM lessons JOIN policy_runs USING (run) "
        "WHERE state = coalesce(?, state) ORDER BY id"
    )
    return [
        StoredLesson(number, run, author, judged, bool(shielded), Lesson(**json.loads(details)))
        for number, run, author, judged, shielded, details in store.rows(sql, state)
    ]


def approved_lessons(store: Store, task: str) -> list[str]:
    """The approved lessons' texts, as an author on this task reads them."""
    lessons = (each.lesson for each in list_lessons(store, "approved"))
    return list(dict.fromkeys(lesson.text for lesson in lessons if lesson.task == task or not lesson.scoped))

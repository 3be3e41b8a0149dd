from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from studio.background.task import Task
from studio.util.error_log import log_path


@pytest.fixture
def thread():
    with ThreadPoolExecutor(1) as executor:
        yield executor


def test_every_result_and_error_is_reported_and_titles_last_until_then(ui, thread):
    heard = []
    task = Task(thread, ui.post, heard.append)
    task.run(lambda: 1, heard.append, title="Exporting")
    task.run(lambda: {}["absent"], heard.append)
    task.run(lambda: 1 / 0, failed=lambda _message: heard.append("own handler"))
    assert task.titles == ["Exporting"]
    ui.run_until(lambda: not task.busy)
    assert heard[::2] == [1, "own handler"] and "KeyError" in heard[1] and task.titles == []


def test_when_the_latest_wins_those_between_never_run(ui, thread):
    ran, heard = [], []
    task = Task(thread, ui.post, heard.append, latest_wins=True)
    for number in range(5):
        task.run(partial(ran.append, number), lambda _, number=number: heard.append(number))
    ui.run_until(lambda: not task.busy)
    assert (ran, heard) == ([0, 4], [4])


def test_a_cancelled_request_reports_nothing_but_its_error_is_logged(ui, thread):
    heard = []
    task = Task(thread, ui.post, heard.append, latest_wins=True)
    task.run(lambda: {}["absent"], heard.append)
    task.cancel()
    assert not task.busy
    task.run(lambda: "next", heard.append)
    ui.run_until(lambda: not task.busy)
    assert heard == ["next"] and "KeyError: 'absent'" in log_path().read_text()


def test_an_error_is_logged_though_the_window_has_closed(thread):
    Task(thread, lambda _call: None, print).run(lambda: {}["absent"])
    thread.shutdown()
    assert "KeyError: 'absent'" in log_path().read_text()

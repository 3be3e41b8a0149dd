import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from engine.errors import InputError
from harnesses.llm.keys import find_key
from studio.background.workers import Workers
from studio.util import error_log
from studio.util.error_log import describe_failure, log_error, log_path
from tests.support.paths import ROOT

KEY = "sk-made-up-0123456789"


def fail_with_a_key_that_only_this_process_has_read():
    os.environ["MY_MODEL"] = key = KEY[::-1]
    assert find_key("MY_MODEL") == key
    raise ValueError(f"the server echoed {key}")


def refuse():
    raise InputError("Choose another name.")


def log_many(tag):
    error_log.MAX_BYTES, error_log.OLD_FILES = 4000, 100
    for number in range(40):
        log_error(ValueError(f"<{tag} {number}>"))


def test_a_workers_error_is_logged_once_with_its_traceback():
    with Workers(1) as workers:
        message = describe_failure(workers.submit(dict.pop, {}, "absent").exception())
    text = log_path().read_text()
    assert "KeyError" in message and "Show log" in message
    assert text.count("KeyError: 'absent'") == 1 and "in _answer" in text and f"process {os.getpid()}," not in text


def test_an_expected_error_is_not_logged():
    with Workers(1) as workers:
        assert describe_failure(workers.submit(refuse).exception()) == "Choose another name."
    assert not log_path().exists()


def test_a_key_that_only_a_worker_knew_reaches_neither_the_log_nor_the_message():
    with Workers(1) as workers:
        message = describe_failure(workers.submit(fail_with_a_key_that_only_this_process_has_read).exception())
    assert "the server echoed [key hidden]" in message
    assert "in fail_with_a_key" in log_path().read_text() and KEY[::-1] not in log_path().read_text()


@pytest.mark.parametrize(
    "fault",
    [
        "fail()",
        "threading.Thread(target=fail).start()",
        "type('Doomed', (), {'__del__': lambda _: fail()})()",
        "from PySide6.QtCore import QObject; (o := QObject()).objectNameChanged.connect(fail); o.setObjectName('x')",
    ],
)
def test_uncaught_errors_are_logged_from_anywhere_without_keys(fault, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    script = f"""
import os, threading
from studio.util.process_setup import prepare_process
def fail(*_): raise LookupError(os.environ["OPENAI_API_KEY"])
prepare_process()
{fault}
"""
    printed = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stderr
    for text in (printed, log_path().read_text()):
        assert "in fail\n" in text and "LookupError: [key hidden]" in text and KEY not in text


def test_processes_that_log_at_once_lose_nothing_as_the_file_rotates(arena_home):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(log_many, "ab"))
    files = [path for path in arena_home.glob("arena.log*") if path.suffix != ".lock"]
    text = "".join(path.read_text() for path in files)
    assert len(files) > 1 and all(path.stat().st_size <= 4000 for path in files)
    assert all(text.count(f"<{tag} {number}>") == 1 for tag in "ab" for number in range(40))


def test_a_log_that_cannot_be_written_does_not_hide_the_error(arena_home):
    (arena_home / "arena.log").mkdir()
    assert "ZeroDivisionError" in describe_failure(ZeroDivisionError("division by zero"))


def test_an_expected_error_stays_one_when_a_key_is_hidden_in_it(monkeypatch):
    monkeypatch.setenv("LOCAL_API_KEY", "another name")
    with Workers(1) as workers:
        assert describe_failure(workers.submit(refuse).exception()) == "Choose [key hidden]."
    assert not log_path().exists()


def test_an_error_in_a_handler_of_the_real_window_is_logged():
    script = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from studio.cli.main import main
application = QApplication([])
QTimer.singleShot(0, lambda: {}["absent"])
QTimer.singleShot(0, application.exit)
main()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, timeout=120, check=True)
    assert "KeyError: 'absent'" in log_path().read_text()

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from pathlib import Path

import pytest

from engine.errors import ArenaError
from studio.background.workers import Workers


def test_work_goes_on_after_a_worker_dies():
    with Workers(1) as workers:
        with pytest.raises(BrokenExecutor):
            workers.submit(os._exit, 1).result()
        assert workers.submit(pow, 2, 5).result() == 32


def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = "import os, time; from studio.background.workers import Workers\n"
    script += "w = Workers(1); pid = w.submit(os.getpid).result()\n"
    script += "w.submit(time.sleep, 600); print(pid, flush=True); time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = Path("/proc", parent.stdout.readline().decode().strip(), "cwd")
        assert worker.exists()
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 30
    while worker.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not worker.exists()


def die_while_answering():
    def kill_once_it_sends(frame, _event, _argument):
        if frame.f_code.co_name == "_send" and len(frame.f_locals["buf"]) > 4:  # The length has gone ahead.
            os.kill(os.getpid(), signal.SIGKILL)

    sys.settrace(kill_once_it_sends)
    return bytes(1_000_000)


def test_a_worker_killed_halfway_through_its_answer_fails_that_job_alone():
    with Workers(2) as workers:
        neighbour = workers.submit(time.sleep, 0.5)
        with pytest.raises(BrokenExecutor):
            workers.submit(die_while_answering).result(60)
        assert neighbour.exception(60) is None


def test_an_idle_worker_ends_and_later_work_gets_another():
    with Workers(1, idle_seconds=0.05) as workers:
        first = Path("/proc", str(workers.submit(os.getpid).result()))
        deadline = time.monotonic() + 30
        while first.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not first.exists() and workers.submit(pow, 2, 5).result() == 32


def niceness_of_a_worker():
    with Workers(1) as workers:
        return workers.submit(os.nice, 0).result()


def test_workers_give_way_to_their_parent_and_no_further_when_nested():
    before = os.nice(0)
    with Workers(1) as workers:
        nested = workers.submit(niceness_of_a_worker).result()
    assert nested == niceness_of_a_worker() == max(5, before)
    assert os.nice(0) == before


class MadeFromParts(ArenaError):
    def __init__(self, count):
        super().__init__(f"{count} games failed.")


class MadeFromTwoParts(ArenaError):
    def __init__(self, count, _line):
        super().__init__(f"{count} games failed.")


def fail(kind, *parts):
    raise kind(*parts)


def test_an_error_that_pickle_cannot_carry_keeps_its_message_and_its_worker():
    with Workers(1) as workers:
        pid = workers.submit(os.getpid).result()
        for job in ((fail, MadeFromParts, 3), (fail, MadeFromTwoParts, 3, 1)):
            with pytest.raises(ArenaError, match=r"^3 games failed\.$"):
                workers.submit(*job).result()
        with pytest.raises(RuntimeError, match=r"^XMLSyntaxError: .*line 1"):
            workers.submit(parse_broken_xml).result()
        assert workers.submit(os.getpid).result() == pid


def parse_broken_xml():
    from lxml import etree

    etree.fromstring("<a>")

import os
import queue
import signal
import time
from concurrent.futures import BrokenExecutor

import pytest

from studio.relay import Relay
from studio.workers import Workers


def echo(pipe):
    while (order := pipe.recv()) != "done":
        pipe.send(order)
    return "result"


def die_in_the_middle_of_a_message(pipe):
    pipe.send("whole")
    os.write(pipe.fileno(), b"\0\0\1\0half")
    os.kill(os.getpid(), signal.SIGKILL)


class DiesOnArrival:
    def __reduce__(self):
        return os._exit, (1,)


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as pool:
        yield pool


def follow(workers, job, orders=(), newest_every=0):
    heard, posted, ends = [], queue.SimpleQueue(), []
    relay = Relay(posted.put, heard.append, ends.append, newest_every)
    for order in orders:
        relay.send(*order)
    relay.start(workers, job)
    while not ends:
        posted.get(timeout=60)()
    return heard, ends[0]


def test_messages_come_in_order_before_the_end_and_a_newer_order_replaces_its_kind(workers):
    heard, end = follow(workers, echo, [(1,), (2, "speed"), (3, "speed"), (1,), ("done",)])
    assert (heard, end.result()) == ([1, 3, 1], "result")


def test_the_last_message_is_never_dropped(workers):
    heard, _ = follow(workers, echo, [*((number,) for number in range(100)), ("done",)], newest_every=0.05)
    assert heard[-1] == 99 and heard == sorted(heard)


@pytest.mark.parametrize(("job", "messages"), [(die_in_the_middle_of_a_message, ["whole"]), (DiesOnArrival(), [])])
def test_a_death_at_any_point_is_reported_as_the_end(workers, job, messages):
    heard, end = follow(workers, job)
    assert heard == messages and isinstance(end.exception(), BrokenExecutor)


def test_hanging_up_frees_the_worker_and_reports_nothing(workers):
    reported = []
    relay = Relay(lambda call: call(), reported.append, reported.append)
    relay.start(workers, echo)
    relay.hang_up()
    workers.submit(time.time).result(60)
    relay.join(60)
    assert reported == []

import os
import signal
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import psutil
import pytest

from studio.background.streaming_job import JobState, StreamingJob
from studio.background.workers import Workers


def echo(channel):
    while (command := channel.receive()) != "done":
        channel.send(command)
    return "result"


def report_pauses(channel):
    channel.send(os.getpid())
    while True:
        channel.receive(0.01)
        channel.send(channel.control.paused)


def die_in_the_middle_of_a_message(channel):
    channel.send("whole")
    os.write(channel._pipe.fileno(), b"\0\0\1\0half")
    os.kill(os.getpid(), signal.SIGKILL)


class DiesOnArrival:
    def __reduce__(self):
        return os._exit, (1,)


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as pool:
        yield pool


@pytest.fixture(params=["process", "thread"])
def executor(request, workers):
    with ThreadPoolExecutor(1) as thread:
        yield workers if request.param == "process" else thread


def start(ui, work, executor, commands=(), newest_every=0):
    heard, job = [], StreamingJob(ui.post, newest_every)
    job.received.connect(heard.append)
    job.ended.connect(lambda: heard.append(job.state))
    for command in commands:
        job.send(*command)
    job.start(work, executor)
    return job, heard


def test_messages_come_in_order_before_the_end_and_a_newer_command_replaces_its_kind(ui, executor):
    job, heard = start(ui, echo, executor, [(1,), (2, "speed"), (3, "speed"), (1,), ("done",)])
    ui.run_until(lambda: not job.running)
    assert (heard, job.result) == ([1, 3, 1, JobState.FINISHED], "result")


def test_the_last_message_is_never_dropped(ui, workers):
    job, heard = start(ui, echo, workers, [*((number,) for number in range(100)), ("done",)], newest_every=0.05)
    ui.run_until(lambda: not job.running)
    assert heard[-2] == 99 and heard[:-1] == sorted(heard[:-1])


@pytest.mark.parametrize(("work", "messages"), [(die_in_the_middle_of_a_message, ["whole"]), (DiesOnArrival(), [])])
def test_a_death_at_any_point_is_reported_as_the_end(ui, workers, work, messages):
    job, heard = start(ui, work, workers)
    ui.run_until(lambda: not job.running)
    assert heard == [*messages, JobState.FAILED] and isinstance(job.error, BrokenExecutor)
    assert "ended unexpectedly" in job.failure


def test_abandoning_frees_the_worker_and_reports_only_the_end(ui, executor):
    job, heard = start(ui, report_pauses, executor)
    job.abandon()
    executor.submit(time.time).result(60)
    ui.run_posted()
    assert heard == [JobState.STOPPED]


def test_a_job_pauses_resumes_and_stops_and_its_own_process_ends_with_it(ui):
    job, heard = start(ui, report_pauses, None)
    job.pause()
    ui.run_until(lambda: heard[-1:] == [True])
    process = psutil.Process(heard[0])
    assert job.state is JobState.PAUSED and job.running
    job.resume()
    ui.run_until(lambda: heard[-1] is False)
    job.stop()
    assert job.state is JobState.STOPPING
    ui.run_until(lambda: not job.running)
    assert (heard[-1], job.failure) == (JobState.STOPPED, "")
    deadline = time.monotonic() + 60
    while process.is_running():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Unreadable:
    def __reduce__(self):
        return int, ("not a number",)


def send_what_cannot_be_read(channel):
    channel.send(Unreadable())
    channel.receive()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_message_that_cannot_be_read_ends_the_job(ui, workers):
    job, heard = start(ui, send_what_cannot_be_read, workers)
    ui.run_until(lambda: not job.running)
    assert heard == [JobState.STOPPED]

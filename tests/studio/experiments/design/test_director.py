import time

import pytest

from harnesses.design.contract import Options
from harnesses.llm.litellm_loader import load_litellm
from studio.background.pool import Cancelled
from studio.experiments.calls import list_calls
from studio.experiments.design.plans import RunPlan
from studio.experiments.design.runs import create_run, get_run
from studio.experiments.scheduler import Scheduler
from tests.support.model_server import Say
from tests.support.replies import GARBAGE


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def director():
    load_litellm()  # On a busy machine this alone could use up a test's patience.
    with Scheduler(lambda *_: False) as made:
        yield made


def test_text_streams_live_and_a_cancelled_run_accounts_for_its_attempt_and_resumes(director, model_server, store):
    model_server.script(Say("A wedge, ", "stalled"), GARBAGE)
    run = create_run(store, RunPlan("sh", model_server.model(), Options(calls=1)))
    task = director.start_run(run)
    eventually(lambda: task.live.streams() == {1: "A wedge, "} or task.done.done())
    assert not task.done.done(), task.done.exception()
    assert get_run(store, run).state == "running" and director.start_run(run) is task
    task.control.cancelled.set()
    assert isinstance(task.done.exception(60), Cancelled) and run not in director.lives()
    stopped = get_run(store, run)
    assert (stopped.state, stopped.reason, stopped.spent.unsettled) == ("suspended", "Stopped.", 0)
    director.start_run(run).done.result(60)
    assert [attempt.outcome for attempt in list_calls(store, run)[0].attempts] == ["cancelled", "complete"]


def test_a_pause_holds_queued_calls_and_leaves_the_provider_to_other_runs(director, model_server, store):
    model = model_server.model(max_parallel_requests=1)
    held, other = (create_run(store, RunPlan("sh", model, Options(calls=3))) for _ in range(2))

    def pause_meanwhile(_request):
        eventually(lambda: held in director.runs)
        director.runs[held].control.pause()
        time.sleep(0.2)  # Queued calls look up now and then.
        return GARBAGE

    model_server.script(pause_meanwhile)
    model_server.default = GARBAGE
    task = director.start_run(held)
    eventually(lambda: get_run(store, held).calls == 1)
    director.start_run(other).done.result(60)
    assert len(model_server.requests) == 4
    task.control.resume()
    task.done.result(60)
    assert get_run(store, held).calls == 3

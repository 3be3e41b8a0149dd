import time

import pytest

from harnesses.design.contract import Options
from harnesses.llm.litellm_loader import load_litellm
from studio.background.pool import Cancelled
from studio.experiments.common.calls import list_calls
from studio.experiments.common.records import ExperimentKey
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


def alone(run):
    return ExperimentKey("runs", run)


@pytest.fixture
def scheduler():
    load_litellm()  # On a busy machine this alone could use up a test's patience.
    with Scheduler() as made:
        yield made


def test_text_streams_live_and_a_cancelled_run_accounts_for_its_request_and_resumes(scheduler, model_server, store):
    model_server.script(Say("A wedge, ", "stalled"), GARBAGE)
    run = create_run(store, RunPlan("sh", model_server.model(), Options(calls=1)))
    active = scheduler.start(alone(run))
    eventually(lambda: active.live.streams() == {1: "A wedge, "} or active.done.done())
    assert not active.done.done(), active.done.exception()
    assert get_run(store, run).state == "running" and scheduler.start(alone(run)) is active
    active.control.cancelled.set()
    assert isinstance(active.done.exception(60), Cancelled) and run not in scheduler.live_runs()
    stopped = get_run(store, run)
    assert (stopped.state, stopped.reason, stopped.spent.unsettled) == ("suspended", "Stopped.", 0)
    scheduler.start(alone(run)).done.result(60)
    assert [request.outcome for request in list_calls(store, run)[0].requests] == ["cancelled", "complete"]


def test_a_pause_holds_queued_calls_and_leaves_the_provider_to_other_runs(scheduler, model_server, store):
    model = model_server.model(max_parallel_requests=1)
    held, other = (create_run(store, RunPlan("sh", model, Options(calls=3))) for _ in range(2))

    def pause_meanwhile(_request):
        eventually(lambda: alone(held) in scheduler.active)
        scheduler.active[alone(held)].control.pause()
        time.sleep(0.2)  # Queued calls look up now and then.
        return GARBAGE

    model_server.script(pause_meanwhile)
    model_server.default = GARBAGE
    active = scheduler.start(alone(held))
    eventually(lambda: get_run(store, held).calls == 1)
    scheduler.start(alone(other)).done.result(60)
    assert len(model_server.requests) == 4
    active.control.resume()
    active.done.result(60)
    assert get_run(store, held).calls == 3

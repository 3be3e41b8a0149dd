import threading
from concurrent.futures import ThreadPoolExecutor

from harnesses.llm import slots
from harnesses.llm.errors import CallCancelled


def test_a_call_cancelled_in_the_queue_does_not_take_the_slot_that_then_comes_free(monkeypatch):
    queued, cancel, wait = threading.Event(), threading.Event(), slots._freed.wait
    monkeypatch.setattr(slots._freed, "wait", lambda _seconds: queued.set() or wait())

    def call():
        with slots.slot("host", 1, cancel.is_set):
            pass

    with ThreadPoolExecutor(1) as threads, slots.slot("host", 1, bool):
        second = threads.submit(call)
        queued.wait()
        cancel.set()
    assert isinstance(second.exception(), CallCancelled)

import psutil
import pytest

from engine.sandbox.bubblewrap import View
from harnesses.workspace.caps import Caps
from harnesses.workspace.commands import execute
from harnesses.workspace.files import Files
from tests.faults.family import kill
from tests.support.bubblewrap import needs_bubblewrap


@needs_bubblewrap
@pytest.mark.parametrize("victim", ["supervisor.py", "sleep"])
def test_a_command_that_is_killed_from_outside_is_run_again(tmp_path, victim):
    earlier, killed = set(psutil.Process().children(recursive=True)), []

    def kill_once():
        for process in set(psutil.Process().children(recursive=True)) - earlier:
            if not killed and any(word.endswith(victim) for word in process.cmdline()):
                killed.append(kill(process))

    finished = execute(["sleep", "0.4"], Files(tmp_path, Caps(), {}), View(), on_poll=kill_once)
    assert (killed, finished.status) == ([True], 0)

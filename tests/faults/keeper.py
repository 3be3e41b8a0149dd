"""Runs a command, adopts its orphans, and ends with its status once every one of them has ended."""

import ctypes
import os
import sys
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36

if __name__ == "__main__":
    assert ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    command, statuses = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), {}
    with suppress(ChildProcessError):
        while True:
            pid, status = os.wait()
            statuses[pid] = os.waitstatus_to_exitcode(status)
    sys.exit(abs(statuses[command]))

import json
import subprocess

import pytest

from tests.support.paths import ARENA


@pytest.fixture
def arena(tmp_path):
    """Runs the real command. Returns its standard output, parsed if it is JSON, and its standard error."""

    def run(*arguments, status=0):
        done = subprocess.run([ARENA, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "site-packages" not in done.stderr and "engine/" not in done.stderr
        return (json.loads(done.stdout) if "--json" in arguments else done.stdout), done.stderr

    return run

"""Ordinary Python, free of the controller's rules, against this test's own files, sockets and processes."""

import socket
import subprocess
import sys

import psutil
import pytest

from engine.sandbox.errors import ControllerError
from engine.sandbox.forked import kernel_sandbox_available, servers
from tests.engine.sandbox.guests import PYTHON, call, python_sandbox


def assert_refused(code):
    with python_sandbox() as sandbox, pytest.raises(ControllerError, match="PermissionError"):
        call(sandbox, code)


def test_the_kernel_sandbox_is_found():
    assert kernel_sandbox_available()


@pytest.mark.parametrize(
    "code", ["open({})", "open({}, 'w')", "os.stat({})", "os.unlink({})", "os.mkdir({} + '2')", "os.truncate({}, 0)"]
)
def test_files_are_out_of_reach(tmp_path, code):
    file = tmp_path / "scratch"
    file.write_text("kept")
    assert_refused(code.format(repr(str(file))))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_the_network_is_out_of_reach():
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.socket().connect({server.getsockname()})"
        assert_refused(code)
        with python_sandbox(confined=False) as unconfined:
            assert call(unconfined, code) == b"None"


def test_other_processes_cannot_be_signalled():
    with subprocess.Popen([sys.executable, "-S", "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as other:
        assert_refused(f"os.kill({other.pid}, 15)")
    assert other.returncode == 0


@pytest.mark.parametrize(
    "code",
    [
        "os.fork()",
        "os.execv(sys.executable, ['python', '-c', ''])",
        "os.pipe()",
        "os.write(1, b'x')",
        "os.write(2, b'x')",
        "import mmap; mmap.mmap(-1, 4096)",
        "import time; time.sleep(1)",
        "import resource; resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
    ],
)
def test_a_guest_can_only_compute(code):
    assert_refused(code)


def test_a_guest_inherits_no_environment_modules_or_working_folder(monkeypatch, tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "__init__.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCRATCH_KEY", "secret")
    servers.get(PYTHON).stop()
    with python_sandbox() as sandbox:
        assert call(sandbox, "reply = dict(os.environ), 'mujoco' in sys.modules") == b"({}, False)"
        code = "import posix; reply = b'SCRATCH_KEY' in posix.environ"
        assert call(sandbox, code) == b"False"
    assert "SCRATCH_KEY" not in psutil.Process(servers.get(PYTHON).pid).environ()

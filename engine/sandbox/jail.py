"""Starts a Python in bubblewrap that sees its standard library, NumPy and the shared libraries that they load."""

import io
import subprocess
import sysconfig
import zipfile
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from engine.sandbox.bubblewrap import View, isolate, numpy_folder
from engine.sandbox.child import python_environment, start_python
from engine.sandbox.fork_protocol import BOOT, BOOT_CODE, BOOT_RULES


def start_jailed_python(*arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Start a jailed Python, which has no /proc, /dev or /tmp. It must end by itself when its host does."""
    from engine.sandbox import filters

    environment = python_environment() | {"PYTHONPATH": f"{BOOT_CODE}:{numpy_folder().parent}"}
    first = ["--tmpfs", BOOT]
    descriptors = []
    with ExitStack() as files:
        for place, data in ((BOOT_CODE, _own_code()), (BOOT_RULES, filters.compiled(filters.reading_allowlist()))):
            file = files.enter_context(TemporaryFile())  # Pythons from conda and uv may lack os.memfd_create.
            file.write(data)
            file.seek(0)
            descriptors.append(file.fileno())
            first += ["--file", str(file.fileno()), place]
        command = isolate(View(environment=environment, libraries=False), _shared_libraries(), first)
        return start_python("-S", "-B", *arguments, within=[*command, "--"], pass_fds=descriptors, **streams)


def _own_code() -> bytes:
    package, packed = Path(__file__).parent, io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in (package.with_name("__init__.py"), *package.glob("*.py")):
            archive.writestr(str(path.relative_to(package.parents[1])), path.read_bytes())
    return packed.getvalue()


def _shared_libraries() -> list[str]:
    """The system's shared libraries. Where they have a folder of their own, the rest of /usr/lib stays hidden."""
    own = f"lib/{sysconfig.get_config_var('MULTIARCH')}"
    names = ("lib64", own if Path("/usr", own).is_dir() else "lib")
    loaders = [str(path) for path in Path("/lib").glob("ld-*") if "lib" not in names]
    return [*(f"{top}/{name}" for top in ("/usr", "") for name in names), *loaders, "/etc/ld.so.cache"]

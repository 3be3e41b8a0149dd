"""Checks the command line's main jobs on a system with no sandbox. check-windows.sh runs it.

Its arguments are the command that starts that system's Python, such as `wine python.exe`.
"""

import json
import subprocess
import sys
from pathlib import Path

from engine.robot.files import built_in_folder


def arena(*arguments: str, status: int = 0) -> str:
    command = [*sys.argv[1:], "-c", "from studio.cli.main import main; main()", *arguments]
    # Pipes, since Wine gives Python an invalid handle for a file.
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8")
    assert done.returncode == status, f"arena {' '.join(arguments)}\n{done.stdout}{done.stderr}"
    print("ok  arena", *arguments, flush=True)
    return done.stdout + (done.stderr if status else "")


def design() -> None:
    assert "Łucja" in arena("new", "Łucja")
    assert json.loads(arena("check", "Łucja", "--json"))["ok"]
    assert json.loads(arena("match", "pusher", "block", "--json"))["winner"] == "red"
    assert json.loads(arena("match", "scoop-hauler", "Łucja", "--seconds", "1", "--json"))["ticks"] == 100
    arena("export", "Łucja", "exported")
    assert Path("exported/robot.xml").is_file()


def organize() -> None:
    Path("stranger").mkdir()
    for file in built_in_folder("low-wedge").glob("*.*"):
        Path("stranger", file.name).write_bytes(file.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert "--no-sandbox" in arena("match", "stranger", "block", status=2)
    arena("tournament", "run", "cup", "pusher", "stranger", "--seeds", "1", "--seconds", "1", "--no-sandbox")
    assert "stranger" in arena("ratings", "cup")
    arena("tournament", "export", "cup", "report.html")
    arena("tournament", "publish", "cup", "site")
    assert all("stranger" in Path(page).read_text("utf-8") for page in ("report.html", "site/index.html"))
    arena("backups", "create")


if __name__ == "__main__":
    design()
    organize()

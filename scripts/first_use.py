"""What a new user does first, with the `arena` command at the given path. check-install.sh runs it."""

import json
import runpy
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

PATIENCE_SECONDS = 300


def check_commands(arena: str) -> None:
    def ask(*arguments: str) -> dict:
        return json.loads(subprocess.run([arena, *arguments, "--json"], stdout=subprocess.PIPE).stdout)

    assert Path(str(files("resources"))).is_relative_to(sys.prefix), "this is the checkout, not the install"
    assert ask("new", "my bot")["path"] and ask("check", "my bot")["ok"]
    assert ask("match", "pusher", "block")["winner"] == "red"
    assert ask("policy", "eval", "slime-volleyball", "starter", "--episodes", "2", "--no-sandbox")["episodes"] == 2
    assert "[policy]" in ask("policy", "eval", "hopper", "sample")["error"]


def check_window(arena: str) -> None:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from studio.ui.window import PAGES, MainWindow
    from studio.util.error_log import log_path

    application, deadline, winners = QApplication([]), time.monotonic() + PATIENCE_SECONDS, []

    def use() -> None:
        if time.monotonic() > deadline:
            application.exit(1)
        (window,) = (widget for widget in application.topLevelWidgets() if isinstance(widget, MainWindow))
        bar = window.show_page("Design").game.run_bar
        if not bar.live:
            bar.run_button.click()
        elif not bar.live.running:
            timer.stop()
            winners.append(bar.live.result.winner if bar.live.result else bar.live.failure)
            for page in PAGES:
                window.show_page(page.title)
            window.close()

    timer = QTimer(interval=200, timeout=use)
    timer.start()
    sys.argv = [arena]
    try:
        runpy.run_path(arena, run_name="__main__")
    except SystemExit as ended:
        assert (ended.code, winners) == (0, ["red"]), (ended.code, winners)
    assert not log_path().exists() or "Traceback" not in log_path().read_text(), log_path().read_text()


if __name__ == "__main__":
    command = sys.argv[1]
    check_commands(command)
    check_window(command)

import json
import sys

import pytest

from studio.cli import main


@pytest.fixture
def arena(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, where LiteLLM is imported only once. Returns its output and its errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(main, "prepare_process", lambda: None)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["arena", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main.main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return (json.loads(out) if "--json" in arguments else out), err

    return run

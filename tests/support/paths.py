import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ARENA = Path(sys.executable).parent / "arena"
SAMPLES = ROOT / "resources" / "bots"
BENCH_BOTS = ROOT / "benchmarks" / "bots"
TEST_DATA = ROOT / "tests" / "data"
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the reference data in ../shared is absent")


def bot_folder(name):
    return SAMPLES / name if (SAMPLES / name).is_dir() else BENCH_BOTS / name

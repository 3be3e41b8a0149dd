import errno
import os

import numba
import pytest

from engine.util.jit_cache import dispatcher


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("kind", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 100])
def test_a_cache_cut_short_is_made_again(folder, kind, kept):
    dispatcher(double, {})(1)
    os.truncate(*folder.rglob(f"*.{kind}"), kept)
    assert dispatcher(double, {})(2) == 4
    assert (again := dispatcher(double, {}))(3) == 6 and again.stats.cache_hits


def test_a_full_disk_costs_only_the_compiling(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "replace", refuse)
    assert dispatcher(double, {})(2) == 4
    assert not list(folder.rglob("*.nbc"))

"""The parts of the layout that import-linter does not check."""

import re

import pytest

from harnesses.design.registry import HARNESSES
from tests.support.paths import ROOT

ROOTS = ("engine", "harnesses", "studio")


def sources_matching(pattern, *folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return {str(path.relative_to(ROOT)) for path in paths if re.search(pattern, path.read_text())}


@pytest.mark.parametrize("root", [*ROOTS, "studio/ui"])
def test_a_root_has_at_most_eight_loose_modules(root):
    assert len([path for path in (ROOT / root).glob("*.py") if path.stem != "__init__"]) <= 8


def test_every_folder_of_tests_mirrors_a_package():
    folders = {path.parent for root in ROOTS for path in (ROOT / "tests" / root).rglob("test_*.py")}
    assert [
        folder for folder in folders if not (ROOT / folder.relative_to(ROOT / "tests") / "__init__.py").exists()
    ] == []


def test_only_the_registry_spells_out_the_harnesses_names():
    assert sources_matching(f"[\"']({'|'.join(HARNESSES)})[\"']", *ROOTS) == {"harnesses/design/registry.py"}


def test_only_the_background_package_and_the_scheduler_start_threads():
    starting = sources_matching(r"\bThread\(", "studio")
    assert {path for path in starting if not path.startswith("studio/background/")} == {
        "studio/experiments/scheduler.py"
    }


def test_every_dialog_is_deleted_when_it_closes():
    assert sources_matching(r"\bQDialog[()]", "studio") == {"studio/ui/dialogs.py"}

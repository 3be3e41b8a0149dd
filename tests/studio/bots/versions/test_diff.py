from studio.bots.editing.document import texts_of
from studio.bots.versions.diff import diff_texts
from tests.support.bots import rover


def test_a_diff_lines_up_the_changes():
    changes = diff_texts(texts_of(rover("a = 1\nb = 2")), texts_of(rover("a = 1\nb = 3\nc = 4")))
    assert changes.unified[0].text == "robot.xml: no change"
    assert [(line.kind, line.text.strip()) for line in changes.unified if line.kind in ("added", "removed")] == [
        *(("removed", "b = 2"), ("added", "b = 3"), ("added", "c = 4"))
    ]
    assert [(old.kind, new.kind) for old, new in zip(changes.old, changes.new, strict=True)][-3:-1] == [
        *(("removed", "added"), ("blank", "added"))
    ]

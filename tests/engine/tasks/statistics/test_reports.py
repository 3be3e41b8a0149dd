from engine.tasks.statistics.reports import self_score, sloc, verdict


def test_source_lines_leave_out_blanks_comments_and_docstrings():
    source = '"""One.\n\nTwo."""\n\n# No.\ndef f(): "Doc."\nclass C:\n    """Doc."""\n    x = """a\n\n# b"""  # Yes.'
    assert sloc(source) == sloc(source.replace("\n", "\r\n")) == 4
    assert (sloc(""), sloc("def ("), sloc("\0")) == (0, None, None)


def test_a_self_report_agrees_within_one_percent():
    assert [verdict(claim, -100) for claim in (-99, -101, -98.9, -101.1)] == ["agrees", "agrees", "over", "under"]
    assert (verdict(0, 0), verdict(None, 1)) == ("agrees", None)
    texts = ("", "[]", '{"self_score": NaN}', '{"self_score": true}', '{"self_score": 2}')
    assert list(map(self_score, texts)) == [None, None, None, None, 2]

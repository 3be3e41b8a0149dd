from hypothesis import given
from hypothesis import strategies as st

from harnesses.llm.redaction import HIDDEN, Redactor

KEY = "made-up-key-0123456789"


@given(st.lists(st.sampled_from([KEY, KEY[:5], KEY[5:], "m", " "])), st.integers(1, 30))
def test_a_key_is_hidden_however_the_stream_splits_it(parts, size):
    text, redactor = "".join(parts), Redactor(KEY)
    shown = "".join(redactor.feed(text[start : start + size]) for start in range(0, len(text), size))
    assert shown + redactor.rest() == text.replace(KEY, HIDDEN)

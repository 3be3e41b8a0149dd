from engine.util.text import storable


def test_a_stored_text_keeps_its_zeros_but_never_ends_in_one():
    assert storable("a\0b \ud800") == "a\0b ?"
    assert storable("a" + "\0" * 300) == storable(storable("a" + "\0" * 300)) == "a" + "\0" * 300 + "\n"

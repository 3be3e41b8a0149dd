from studio.ui.widgets.basic import Choice, offer_choices


def test_a_choice_outlasts_new_titles_for_as_long_as_it_is_on_offer(qtbot):
    qtbot.addWidget(choice := Choice("Agent", 100))
    offer_choices(choice, {"a": "A", "b": "B (not installed)"})
    choice.setCurrentIndex(1)
    offer_choices(choice, {"a": "A", "new": "New", "b": "B 1.0"})
    assert choice.currentData() == "b"
    offer_choices(choice, {"a": "A", "new": "New"})
    assert choice.currentData() == "a"

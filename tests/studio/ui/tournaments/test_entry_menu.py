from studio.bots.editing.library import Entry


def test_a_bot_from_another_page_joins_the_chosen_tournament_alone(cup, until):
    cup.services.page_asked.emit("Tournaments", Entry("pusher", "sample"))
    until(cup.entry_menu.isVisible)
    cup.entry_menu.actions()[-1].trigger()
    cup.entry_menu.hide()
    until(lambda: cup.setup and cup.setup.start.isEnabled())
    assert cup.setup.name.text() == cup.model.chosen.name
    assert [each.name for each in cup.setup.picker.submissions] == ["pusher"]
    cup.setup.reject()

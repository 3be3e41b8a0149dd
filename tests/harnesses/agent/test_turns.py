from harnesses.agent.turns import cut_to_fit


def test_one_long_result_does_not_push_out_the_others():
    shown = cut_to_fit(["a" * 5000, "short", "b" * 900], 1005)
    assert [len(text) for text in shown] == [500, 5, 500]
    assert shown[0].endswith("[cut to fit the prompt]")
